#include "schema/ddl/write_table.h"

#include "base/number.h"
#include "schema/ddl/write_bounds.h"
#include "schema/partitions.h"
#include "schema/type_reader.h"
#include "sql/fragments.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Arena scratch;
    const Schema *schema;
    const Table *table;
    DdlDialect dialect;
    Words *statements;
    Words own_indexes; /* statements that wait until all partitions are there */
    Text text;
    int32_t *givers;  /* for each index: the node above that gives it to all below, if any */
    int32_t *bearers; /* for each index: the node whose copy has its name */
} TableWriter;

void write_statement(Arena *arena, Text *text, Words *statements)
{
    words_add(arena, statements, arena_string(arena, text_string(text)));
    text_clear(text);
}

void write_column_list(Text *text, const Table *table, const int32_t *columns, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        text_append(text, i == 0 ? "(" : ", ");
        text_append_quoted(text, table->columns[columns[i]].name, '"');
    }
    text_append_char(text, ')');
}

void write_constraint_name(Text *text, const char *name)
{
    if (name != NULL) {
        text_append(text, "constraint ");
        text_append_quoted(text, name, '"');
        text_append_char(text, ' ');
    }
}

static const char *name_of(TableWriter *writer, int32_t partition)
{
    return qualified_name_sql(&writer->scratch,
                              partition_name(&writer->scratch, writer->table, partition));
}

/* Begins the next item of a list in parentheses. */
static void separate(Text *list)
{
    text_append(list, list->length > 0 ? ", " : "");
}

static void write_column(TableWriter *writer, Text *list, const Column *column)
{
    separate(list);
    text_append_quoted(list, column->name, '"');
    text_printf(list, " %s%s", type_name(column->type), column->not_null ? " not null" : "");
    const char *sequence =
        column->sequence == NO_SEQUENCE
            ? NULL
            : qualified_name_sql(&writer->scratch,
                                 writer->schema->sequences[column->sequence].name);
    if (column->generated_sql != NULL) {
        text_printf(list, " generated always as (%s) stored", column->generated_sql);
    } else if (column->default_sql != NULL) {
        text_printf(list, " default %s", column->default_sql);
    } else if (sequence != NULL && column->identity != IDENTITY_NONE &&
               writer->dialect.has_identity) {
        text_printf(list, " generated %s as identity (sequence name %s)",
                    column->identity == IDENTITY_ALWAYS ? "always" : "by default", sequence);
    } else if (sequence != NULL) {
        text_append(list, " default nextval(");
        text_append_quoted(list, sequence, '\'');
        text_append_char(list, ')');
    }
}

static void write_checks(Text *list, const CheckDefinition *checks, int32_t count, const char *mark)
{
    for (int32_t i = 0; i < count; i++) {
        if (checks[i].is_not_valid) {
            continue;
        }
        separate(list);
        write_constraint_name(list, checks[i].name);
        text_printf(list, "check (%s)%s", checks[i].sql, mark);
    }
}

static bool checks_limit(const Partition *node, int32_t column)
{
    for (int32_t i = 0; i < node->check_count; i++) {
        for (int32_t j = 0; j < node->checks[i].limit_count; j++) {
            if (node->checks[i].limits[j].column == column) {
                return true;
            }
        }
    }
    return false;
}

/* One constraint holds an inheritance child's range and the comparisons of check_terms, which every
 * row passes and which exclude no partition. */
static void write_implied_check(const Table *table, Text *list, int32_t partition)
{
    const Partition *node = &table->partitions[partition];
    const int32_t key = partition > 0 ? table->partitions[node->parent].key : NO_KEY;
    Text terms = {0};
    if (key != NO_KEY && table->keys[key].strategy == PARTITION_INHERITANCE &&
        node->bound.kind == BOUND_RANGE && !checks_limit(node, table->keys[key].parts[0].column)) {
        write_range_test(&terms, &table->columns[table->keys[key].parts[0].column], &node->bound);
    }
    const bool has_terms =
        partition_strategy(table, partition) == PARTITION_NONE &&
        (partition_strategy(table, 0) != PARTITION_INHERITANCE || terms.length > 0);
    for (int32_t i = 0; has_terms && i < table->check_terms; i++) {
        const PartitionKey *top = key != NO_KEY ? &table->keys[table->partitions[0].key] : NULL;
        const int32_t tested = top != NULL && top->part_count > 0 ? top->parts[0].column : 0;
        const Column *column = &table->columns[tested != NO_COLUMN ? tested : 0];
        text_append(&terms, terms.length > 0 ? " and " : "");
        const Datum below = datum_number(column->domain.first - 1 - i);
        write_comparison(
            &terms, column, "<>",
            column->type.kind == TYPE_TEXT ? datum_text(format_number(below.number).text) : below);
    }
    if (terms.length > 0) {
        separate(list);
        text_printf(list, "check (%s)", text_string(&terms));
    }
    text_free(&terms);
}

static void write_fillfactor(Text *text, int32_t fillfactor)
{
    if (fillfactor > 0) {
        text_printf(text, " with (fillfactor = %d)", fillfactor);
    }
}

static void write_creation(TableWriter *writer, int32_t partition)
{
    const Table *table = writer->table;
    const Partition *node = &table->partitions[partition];
    const bool is_partitioned = partition_is_partitioned(table, partition);
    Text list = {0};
    for (int32_t i = 0; partition == 0 && i < table->column_count; i++) {
        write_column(writer, &list, &table->columns[i]);
    }
    write_checks(&list, table->checks, partition == 0 ? table->check_count : 0, "");
    write_checks(&list, node->checks, node->check_count,
                 partition == 0 && !is_partitioned ? " no inherit" : "");
    write_implied_check(table, &list, partition);

    Text *text = &writer->text;
    text_printf(text, "create %stable %s", table->is_unlogged && !is_partitioned ? "unlogged " : "",
                name_of(writer, partition));
    if (partition == 0) {
        text_printf(text, " (%s)", text_string(&list));
    } else if (!partition_is_partitioned(table, node->parent)) {
        text_printf(text, " (%s) inherits (%s)", text_string(&list), name_of(writer, node->parent));
    } else {
        text_printf(text, " partition of %s ", name_of(writer, node->parent));
        if (list.length > 0) {
            text_printf(text, "(%s) ", text_string(&list));
        }
        ddl_write_bound(text, table, &table->keys[table->partitions[node->parent].key],
                        &node->bound);
    }
    ddl_write_key(text, table, partition);
    write_fillfactor(text, is_partitioned ? 0 : table->fillfactor);
    write_statement(writer->arena, text, writer->statements);
    text_free(&list);
}

/* Otherwise each partition would get a TOAST table, which the model of such a table lacks. */
static void write_plain_storage(TableWriter *writer)
{
    for (int32_t i = 0; !writer->table->is_from_ddl && i < writer->table->column_count; i++) {
        const Column *column = &writer->table->columns[i];
        if (type_fixed_bytes(column->type) == 0) {
            text_printf(&writer->text, "alter table %s alter ", name_of(writer, 0));
            text_append_quoted(&writer->text, column->name, '"');
            text_append(&writer->text, " set storage plain");
            write_statement(writer->arena, &writer->text, writer->statements);
        }
    }
}

/* NULL leaves it to the server. A partition's index with a name like those that the server makes up
 * could find that taken by a copy of a partitioned index. */
static const char *index_name(const TableWriter *writer, int32_t partition, int32_t index)
{
    const char *name = writer->table->indexes[index].name;
    const QualifiedName *own = writer->table->partitions[partition].name;
    if (name == NULL || writer->bearers[index] != partition) {
        return NULL;
    }
    const bool looks_made_up = partition > 0 &&
                               strncmp(name, own->name, strnlen(own->name, 25)) == 0 &&
                               strstr(name, "_idx") != NULL;
    return looks_made_up ? NULL : name;
}

/* The schema keeps no operators, so an exclusion constraint becomes the index that backs it. */
static void write_index(TableWriter *writer, int32_t partition, int32_t position, bool is_alone)
{
    static const char *const METHODS[] = {[INDEX_BTREE] = "btree",
                                          [INDEX_HASH] = "hash",
                                          [INDEX_GIN] = "gin",
                                          [INDEX_GIST] = "gist",
                                          [INDEX_BRIN] = "brin"};
    const Index *index = &writer->table->indexes[position];
    const char *name = index_name(writer, partition, position);
    const char *only = is_alone ? "only " : "";
    Text *text = &writer->text;
    if (index->unique && index->constraint != BACKS_NOTHING) {
        text_printf(text, "alter table %s%s add ", only, name_of(writer, partition));
        write_constraint_name(text, name);
        text_append(text, index->constraint == BACKS_PRIMARY_KEY ? "primary key " : "unique ");
    } else {
        text_printf(text, "create %sindex ", index->unique ? "unique " : "");
        if (name != NULL) {
            text_printf(text, "%s ", sql_name_in_quotes(&writer->scratch, name));
        }
        text_printf(text, "on %s%s using %s ", only, name_of(writer, partition),
                    index->other_method != NULL
                        ? sql_plain_name(&writer->scratch, index->other_method)
                        : METHODS[index->method]);
    }
    write_parts(text, writer->table, index->parts, index->part_count);
    if (index->included_count > 0) {
        text_append(text, " include ");
        write_column_list(text, writer->table, index->included, index->included_count);
    }
    write_fillfactor(text, index->fillfactor);
    if (index->predicate_sql != NULL) {
        text_printf(text, " where %s", index->predicate_sql);
    }
}

static bool all_below_have(const Table *table, int32_t partition, int32_t index)
{
    const Partition *node = &table->partitions[partition];
    bool all = index_set_has(node->indexes, index);
    for (int32_t i = 0; all && i < node->child_count; i++) {
        all = all_below_have(table, node->first_child + i, index);
    }
    return all;
}

static void write_indexes(TableWriter *writer, int32_t partition)
{
    const IndexSet *set = writer->table->partitions[partition].indexes;
    const bool is_partitioned = partition_is_partitioned(writer->table, partition);
    for (int32_t i = 0; i < set->count; i++) {
        const int32_t index = set->indexes[i];
        if (writer->givers[index] != NO_PARTITION ||
            (is_partitioned && !writer->dialect.has_partitioned_indexes)) {
            continue;
        }
        const bool gives = is_partitioned && all_below_have(writer->table, partition, index);
        writer->givers[index] = gives ? partition : NO_PARTITION;
        write_index(writer, partition, index, is_partitioned && !gives);
        write_statement(writer->arena, &writer->text,
                        gives ? writer->statements : &writer->own_indexes);
    }
}

static void write_node(TableWriter *writer, int32_t partition)
{
    const Partition *node = &writer->table->partitions[partition];
    write_creation(writer, partition);
    if (partition == 0) {
        write_plain_storage(writer);
    }
    write_indexes(writer, partition);
    for (int32_t i = 0; i < node->child_count; i++) {
        write_node(writer, node->first_child + i);
    }
    for (int32_t i = 0; i < node->indexes->count; i++) {
        int32_t *giver = &writer->givers[node->indexes->indexes[i]];
        *giver = *giver == partition ? NO_PARTITION : *giver;
    }
}

void write_table(Arena *arena, const Schema *schema, const Table *table, DdlDialect dialect,
                 Words *statements)
{
    TableWriter writer = {.arena = arena,
                          .schema = schema,
                          .table = table,
                          .dialect = dialect,
                          .statements = statements};
    writer.givers = ARENA_NEW(&writer.scratch, int32_t, table->index_count);
    writer.bearers = ARENA_NEW(&writer.scratch, int32_t, table->index_count);
    for (int32_t i = 0; i < table->index_count; i++) {
        writer.givers[i] = writer.bearers[i] = NO_PARTITION;
    }
    for (int32_t i = table->partition_count - 1; i >= 0; i--) {
        const Partition *node = &table->partitions[i];
        for (int32_t j = 0; (i == 0 || node->name != NULL) && j < node->indexes->count; j++) {
            writer.bearers[node->indexes->indexes[j]] = i;
        }
    }
    write_node(&writer, 0);
    for (int32_t i = 0; i < writer.own_indexes.count; i++) {
        words_add(arena, statements, writer.own_indexes.items[i]);
    }
    text_free(&writer.text);
    arena_free(&writer.scratch);
}
