#include "live/sql/table_sql.h"

#include "live/sql/clock.h"
#include "live/sql/plain_tables.h"
#include "live/sql/row_sql.h"
#include "schema/ddl.h"
#include "schema/partitions.h"
#include "schema/values.h"

#include <math.h>
#include <string.h>

enum { LOCKS_PER_TRANSACTION = 300, LEAVES_PER_VACUUM = 500 };
enum { WIDE_ROW_BYTES = 1800, WIDE_VALUE_BYTES = 64 };

typedef struct {
    const SqlTarget *target;
    BuildSteps steps;
    Text open;     /* the statements of the next transaction */
    int32_t locks; /* that they take, roughly */
} StepList;

static BuildStep *add_step(StepList *list, BuildKind kind, const char *sql)
{
    BuildStep *step = ARENA_PUSH(list->target->arena, list->steps.steps, list->steps.count);
    *step = (BuildStep){kind, sql, NULL};
    return step;
}

static void commit(StepList *list)
{
    if (list->open.length > 0) {
        add_step(list, BUILD_TRANSACTION, arena_take_text(list->target->arena, &list->open));
    }
    list->open = (Text){0};
    list->locks = 0;
}

static void count_locks(StepList *list, int32_t locks)
{
    list->locks += locks;
    if (list->locks >= LOCKS_PER_TRANSACTION) {
        commit(list);
    }
}

/* The node of a table without DDL that a CREATE TABLE makes, or NO_PARTITION. */
static int32_t created_node(Arena *arena, const Table *table, const char *after_table)
{
    const char *name = token_name(arena, token_at(sql_find(after_table, ".").end));
    return strcmp(name, table->name.name) == 0 ? 0 : partition_with_made_up_name(table, name);
}

static Words written_ddl(const SqlTarget *target, const Schema *schema, DdlPart part)
{
    const DdlDialect dialect = {.has_partitioned_indexes = target->version >= 110000,
                                .has_identity = target->version >= 100000,
                                .has_unchecked_parent_keys = target->version >= 180000};
    return ddl_write(target->arena, schema, part, dialect);
}

static void create_plain_table(StepList *list, const Table *table)
{
    const SqlTarget *target = list->target;
    if (target->only_schema == NULL && strcmp(table->name.schema, "public") != 0) {
        text_printf(&list->open, "create schema if not exists %s;\n",
                    sql_name_in_quotes(target->arena, table->name.schema));
    }
    Table built = plain_table_to_build(target, table);
    const Words statements =
        written_ddl(target, &(Schema){.tables = &built, .table_count = 1}, DDL_BEFORE_ROWS);
    for (int32_t i = 0; i < statements.count; i++) {
        const char *rest = sql_after(statements.items[i], "create table");
        const int32_t node = rest != NULL ? created_node(target->arena, table, rest) : NO_PARTITION;
        text_printf(&list->open, "%s;\n", statements.items[i]);
        const int32_t locks =
            node > 0 ? plain_table_keep_stride(target, table, node, &list->open) : 0;
        count_locks(list, locks + 2 + (rest != NULL ? table->index_count : 0));
    }
}

/* Each statement is a transaction, since one may lock every partition of a table. */
static void add_ddl(StepList *list, DdlPart part)
{
    const SqlTarget *target = list->target;
    Arena *arena = target->arena;
    Schema schema = target->scenario->schema;
    schema.tables = ARENA_NEW(arena, Table, schema.table_count + 1);
    for (int32_t i = 0; i < schema.table_count; i++) {
        /* Otherwise no policy would apply to the tables' owner, who runs the scripts. */
        schema.tables[i] = target->scenario->schema.tables[i];
        schema.tables[i].forces_row_security = schema.tables[i].has_row_security;
    }
    const Words statements = written_ddl(target, &schema, part);
    for (int32_t i = 0; i < statements.count; i++) {
        const char *sql = statements.items[i];
        const SqlPiece kind = token_at(sql_past(sql_past(sql, "create"), "or replace"));
        const bool is_optional = token_is(kind, "extension function procedure view");
        const SqlClock clock = {schema.now_s, sql_after(sql, "create view") == NULL};
        add_step(list, is_optional ? BUILD_OPTIONAL : BUILD_TRANSACTION,
                 arena_printf(arena, "%s;\n", clock_rewrite(arena, clock, sql)));
    }
}

/* Made-up text is mostly zeros, which compression would keep out of TOAST. */
static void prevent_compression(StepList *list, const Table *table)
{
    double row_bytes = 0;
    for (int32_t i = 0; i < table->column_count; i++) {
        row_bytes += table->columns[i].width_bytes;
    }
    for (int32_t i = 0; row_bytes > WIDE_ROW_BYTES && i < table->column_count; i++) {
        if (table->columns[i].width_bytes > WIDE_VALUE_BYTES) {
            text_printf(&list->open, "alter table %s alter %s set storage external;\n",
                        sql_partition_name(list->target, table, 0),
                        sql_column_name(list->target, table, i));
        }
    }
    commit(list);
}

static void add_rows(StepList *list, const Table *table)
{
    const Words inserts = table_rows_sql(list->target, table);
    for (int32_t i = 0; i < inserts.count; i++) {
        add_step(list, BUILD_ROWS, inserts.items[i])->table = table;
    }
}

static void advance_sequences(StepList *list, const Table *table)
{
    const SqlTarget *target = list->target;
    for (int32_t i = 0; i < table->column_count; i++) {
        const double highest = table->columns[i].sequence != NO_SEQUENCE && table_rows(table) >= 1
                                   ? partition_statistics(table, 0, i).high
                                   : NAN;
        if (!(highest >= 1)) {
            continue;
        }
        const char *name = sql_relation_name(
            target, target->scenario->schema.sequences[table->columns[i].sequence].name);
        text_printf(&list->open, "select setval(%s, greatest(last_value, %.0f)) from %s;\n",
                    sql_quoted_string(target->arena, name), highest, name);
        count_locks(list, 1);
    }
}

/* Without DDL, only the leaves are analysed, as autovacuum would have it. */
static void vacuum(StepList *list, const Table *table)
{
    const SqlTarget *target = list->target;
    if (table->is_from_ddl && partition_is_partitioned(table, 0)) {
        add_step(list, BUILD_VACUUM,
                 arena_printf(target->arena, "vacuum analyze %s;\n",
                              sql_partition_name(target, table, 0)));
        return;
    }
    /* Up to 14 each VACUUM reads all of pg_class; from 11 on one may name many tables. */
    const int32_t each = target->version >= 110000 ? LEAVES_PER_VACUUM : 1;
    const int32_t first = !table->is_from_ddl && table->leaf_count > 1 && table->leaves[0] == 0;
    Text sql = {0};
    for (int32_t leaf = first; leaf < table->leaf_count; leaf++) {
        text_printf(&sql, "%s%s", sql.length == 0 ? "vacuum analyze " : ", ",
                    sql_partition_name(target, table, table->leaves[leaf]));
        if ((leaf + 1 - first) % each == 0 || leaf + 1 == table->leaf_count) {
            text_append(&sql, ";\n");
            add_step(list, BUILD_VACUUM, arena_take_text(target->arena, &sql));
            sql = (Text){0};
        }
    }
}

static void for_each_table(StepList *list, void (*add)(StepList *, const Table *))
{
    const Schema *schema = &list->target->scenario->schema;
    for (int32_t i = 0; i < schema->table_count; i++) {
        add(list, &schema->tables[i]);
    }
    commit(list);
}

/* This comes last, so that its OIDs move no table's. */
static void finish_plain_table(StepList *list, const Table *table)
{
    plain_table_finish(list->target, table, &list->open);
    commit(list);
}

BuildSteps build_steps(const SqlTarget *target)
{
    StepList list = {.target = target};
    if (target->scenario->schema.is_from_ddl) {
        add_ddl(&list, DDL_BEFORE_ROWS);
        for_each_table(&list, prevent_compression);
        for_each_table(&list, add_rows);
        for_each_table(&list, advance_sequences);
        for_each_table(&list, vacuum);
        add_ddl(&list, DDL_AFTER_ROWS);
    } else {
        for_each_table(&list, create_plain_table);
        for_each_table(&list, add_rows);
        for_each_table(&list, vacuum);
        for_each_table(&list, finish_plain_table);
    }
    return list.steps;
}

static double listed_integers(const Table *table)
{
    double count = 0;
    for (int32_t i = 1; i < table->partition_count; i++) {
        const Partition *node = &table->partitions[i];
        if (node->bound.kind == BOUND_RANGE &&
            partition_strategy(table, node->parent) == PARTITION_LIST) {
            count += node->bound.upper[0].number - node->bound.values[0].number;
        }
    }
    return count;
}

static bool table_can_be_built(const SqlTarget *target, const Table *table, Error *error)
{
    const bool is_reserved = !table->is_from_ddl && starts_with(table->name.name, "pg_");
    if (is_reserved || starts_with(table->name.schema, "pg_")) {
        return error_set(error, ERROR_INPUT,
                         "table %s: names that start with pg_ belong to the server",
                         table->section);
    }
    if (table->leaf_count > MAX_BUILT_LEAVES) {
        return error_set(error, ERROR_INPUT, "table %s: %d partitions; at most %d can be built",
                         table->section, table->leaf_count, MAX_BUILT_LEAVES);
    }
    if (listed_integers(table) > MAX_LIST_VALUES) {
        return error_set(error, ERROR_INPUT,
                         "table %s: its list partitions would name over %d values; lower "
                         "keys_per_partition, or the key's `distinct`",
                         table->section, MAX_LIST_VALUES);
    }
    for (const Table *other = target->scenario->schema.tables;
         target->only_schema != NULL && other < table; other++) {
        if (strcmp(other->name.name, table->name.name) == 0) {
            return error_set(error, ERROR_INPUT,
                             "tables %s and %s differ only in their schema; to build both, the "
                             "role needs CREATEDB",
                             other->section, table->section);
        }
    }
    return true;
}

bool tables_can_be_built(const SqlTarget *target, Error *error)
{
    const Schema *schema = &target->scenario->schema;
    if (schema->is_from_ddl && target->only_schema != NULL) {
        return error_set(error, ERROR_INPUT,
                         "a [schema] may hold code, so it is built only in a database of its own; "
                         "connect as a role with CREATEDB, or use --pg-bin");
    }
    for (int32_t i = 0; i < schema->table_count; i++) {
        if (!table_can_be_built(target, &schema->tables[i], error)) {
            return false;
        }
    }
    return true;
}
