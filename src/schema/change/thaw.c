/* The schema is written as DDL and read again. Parsing takes most of that time, so partitions that
 * have nothing but a name and a bound are made directly. */
#include "schema/change/thaw.h"

#include "schema/ddl/hierarchy.h"
#include "schema/ddl/indexes.h"
#include "schema/ddl/read.h"
#include "schema/ddl/relations.h"
#include "schema/partitions.h"
#include "schema/type_reader.h"

/* A routine may name one of a few partitions, and is made before those that are left out. */
enum { FEW_PARTITIONS = 4 };

static bool has_only_plain_leaves(const Table *table, int32_t partition)
{
    const Partition *node = &table->partitions[partition];
    bool are_plain =
        partition_is_partitioned(table, partition) && node->child_count > FEW_PARTITIONS;
    for (int32_t i = 0; are_plain && i < node->child_count; i++) {
        const Partition *child = &table->partitions[node->first_child + i];
        are_plain = child->key == NO_KEY && child->check_count == 0 &&
                    child->indexes->count == node->indexes->count;
        for (int32_t j = 0; are_plain && j < node->indexes->count; j++) {
            are_plain = index_set_has(child->indexes, node->indexes->indexes[j]);
        }
    }
    return are_plain;
}

/* A list partition of a [table] section may hold a run of integers. DDL names only the first. */
static PartitionBound short_bound(const Table *table, int32_t partition)
{
    const Partition *node = &table->partitions[partition];
    if (node->bound.kind == BOUND_RANGE &&
        partition_strategy(table, node->parent) == PARTITION_LIST) {
        return (PartitionBound){.kind = BOUND_LIST, .value_count = 1, .values = node->bound.values};
    }
    return node->bound;
}

/* Without its plain leaves, and what a [table] section only counts. */
static Table table_to_write(Arena *arena, const Table *table)
{
    Table written = *table;
    written.check_terms = 0;
    written.partitions =
        arena_copy(arena, table->partitions, (size_t)table->partition_count, sizeof(Partition));
    for (int32_t i = 0; i < table->partition_count; i++) {
        written.partitions[i].bound = short_bound(table, i);
        if (has_only_plain_leaves(table, i)) {
            written.partitions[i].child_count = 0;
        }
    }
    return written;
}

static const Datum *as_literals(Arena *arena, const PartitionKey *key, const Datum *values,
                                int32_t count)
{
    Datum *literals = arena_copy(arena, values, (size_t)count, sizeof *values);
    for (int32_t i = 0; i < count; i++) {
        if (values[i].kind == DATUM_NUMBER) {
            const SqlType type = key->parts[key->part_count > 1 ? i : 0].type;
            literals[i] = datum_text(datum_format(arena, type, values[i]));
        }
    }
    return literals;
}

static bool make_leaf(DdlReader *reader, DdlRelation *parent, const Table *table, int32_t partition)
{
    QualifiedName name;
    DdlRelation *leaf = name_new(reader, partition_name(&reader->scratch, table, partition), &name)
                            ? relation_create(reader, DDL_TABLE, name)
                            : NULL;
    if (leaf == NULL) {
        return false;
    }
    const PartitionKey *key =
        &table->keys[table->partitions[table->partitions[partition].parent].key];
    PartitionBound bound = short_bound(table, partition);
    if (bound.kind == BOUND_LIST) {
        bound.values = as_literals(reader->arena, key, bound.values, bound.value_count);
    } else if (bound.kind == BOUND_RANGE) {
        bound.values = as_literals(reader->arena, key, bound.values, key->part_count);
        bound.upper = as_literals(reader->arena, key, bound.upper, key->part_count);
    }
    leaf->bound = bound;
    leaf->is_unlogged = table->is_unlogged;
    leaf->fillfactor = table->fillfactor;
    reader->statement_count++;
    reader->step_count = 0;
    hierarchy_link(reader, parent, leaf);
    return indexes_copy(reader, parent, leaf);
}

static bool make_plain_leaves(DdlReader *reader, const Table *table)
{
    bool ok = true;
    for (int32_t i = 0; ok && i < table->partition_count; i++) {
        if (!has_only_plain_leaves(table, i)) {
            continue;
        }
        const Partition *node = &table->partitions[i];
        DdlRelation *parent = relation_require(reader, partition_name(&reader->scratch, table, i));
        ok = parent != NULL;
        for (int32_t j = 0; ok && j < node->child_count; j++) {
            ok = make_leaf(reader, parent, table, node->first_child + j);
        }
    }
    return ok;
}

static bool read_part(DdlReader *reader, const Schema *schema, DdlPart part)
{
    const DdlDialect dialect = {
        .has_partitioned_indexes = true, .has_identity = true, .has_unchecked_parent_keys = true};
    const Words statements = ddl_write(reader->arena, schema, part, dialect);
    bool ok = true;
    for (int32_t i = 0; ok && i < statements.count; i++) {
        reader->step_count = 0;
        ok = reader_apply(reader, statements.items[i], (Origin){"the schema", 1});
    }
    return ok;
}

/* The query is read as that of a view, which then leaves it to the table. */
static void restore_query(DdlReader *reader, DdlRelation *table, const char *sql)
{
    const char *name = name_unused(reader, table->name, (Words){0}, "query");
    const QualifiedName own = {table->name.schema, name};
    const bool is_read = reader_apply(reader,
                                      arena_printf(reader->arena, "create view %s as %s",
                                                   qualified_name_sql(reader->arena, own), sql),
                                      table->origin);
    DdlRelation *view = relation_find(reader, own);
    if (view == NULL) {
        return;
    }
    if (is_read) {
        table->view = view->view;
        for (int32_t i = 0; i < table->view.reference_count; i++) {
            relation_add_dependent(reader, table->view.references[i].relation, table);
        }
    }
    view->view = (DdlView){0};
    view->is_dropped = true;
    name_forget(reader, NAME_OF_RELATION, own);
}

static void restore_type(DdlReader *reader, const DdlRelation *table, const SchemaDetail *detail)
{
    DdlColumn *column = relation_own_column(table, detail->text);
    const int32_t type = name_find(reader, NAME_OF_TYPE, detail->type);
    if (column != NULL && type >= 0) {
        column->type.named = reader->types[type];
    }
}

/* The scenario may have replaced the partition that a detail is about. */
static void restore_detail(DdlReader *reader, const SchemaDetail *detail)
{
    DdlRelation *table = relation_find(reader, detail->relation);
    if (table == NULL) {
        return;
    }
    const int32_t trigger_count = table->trigger_count;
    switch (detail->kind) {
    case DETAIL_FOREIGN:
        table->is_foreign = true;
        break;
    case DETAIL_QUERY:
        restore_query(reader, table, detail->text);
        break;
    case DETAIL_NOT_NULL:
        relation_set_not_null(reader, table, detail->text, true);
        break;
    case DETAIL_DISABLED_TRIGGER:
        if (reader_apply(reader, detail->text, table->origin) &&
            table->trigger_count > trigger_count) {
            table->triggers[trigger_count].is_disabled = true;
        }
        break;
    case DETAIL_OWN_TYPE:
        restore_type(reader, table, detail);
        break;
    }
}

bool thaw_schema(DdlReader *reader, const Schema *schema)
{
    Arena scratch = {0};
    Schema written = *schema;
    written.tables = ARENA_NEW(&scratch, Table, schema->table_count);
    for (int32_t i = 0; i < schema->table_count; i++) {
        written.tables[i] = table_to_write(&scratch, &schema->tables[i]);
    }
    bool ok = read_part(reader, &written, DDL_BEFORE_ROWS);
    arena_free(&scratch);
    for (int32_t i = 0; ok && i < schema->table_count; i++) {
        ok = make_plain_leaves(reader, &schema->tables[i]);
    }
    ok = ok && read_part(reader, schema, DDL_AFTER_ROWS);
    for (int32_t i = 0; ok && i < schema->detail_count; i++) {
        restore_detail(reader, &schema->details[i]);
    }
    return ok;
}
