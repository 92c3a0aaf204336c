/* A frozen Schema from the objects as they now are. The reader gives the definitions; the rows, and
 * what is known of the values, come from the schema that the state was opened with. */
#include "schema/change/version.h"
#include "schema/ddl/finish.h"
#include "schema/ddl/relations.h"
#include "schema/partition_rows.h"
#include "schema/values.h"

#include <math.h>

/* One table of the new schema, and where it comes from. */
typedef struct {
    SchemaState *state;
    const DdlRelation *root;
    Table *table;
    const Table *old;      /* that its root was part of; NULL if it is new */
    bool has_old_rows;     /* all of them, and no others */
    bool has_foreign_rows; /* of a table that has been attached to it */
} Heir;

/* NULL unless the relation was a node of the old table. */
static const Partition *old_node(const Heir *heir, const DdlRelation *relation)
{
    const RelationFacts *facts = state_facts(heir->state, relation);
    return heir->old != NULL && facts->first_table != NO_TABLE &&
                   &heir->state->opened->tables[facts->first_table] == heir->old
               ? &heir->old->partitions[facts->first_node]
               : NULL;
}

static void inherit_keys(const Heir *heir)
{
    Table *table = heir->table;
    const Table *old = heir->old;
    table->is_from_ddl = old->is_from_ddl;
    table->fillfactor = old->fillfactor; /* a new one does not change the pages that exist */
    table->oid_stride = old->oid_stride;
    table->check_terms = old->check_terms;
    table->unpriced_foreign_keys = old->unpriced_foreign_keys;
    table->unpriced_triggers = old->unpriced_triggers;
    table->calendar.now_s = old->calendar.now_s;
    if (old_node(heir, heir->root) == old->partitions) {
        table->section = old->section;
        table->calendar = old->calendar;
    }
}

/* A [table] section keeps a list of integers as a run, and an inheritance child's range as its
 * bound alone. */
static void restore_bound(const Heir *heir, Partition *node, const Partition *old)
{
    const PartitionStrategy strategy = partition_strategy(heir->table, node->parent);
    if (strategy == PARTITION_INHERITANCE && old != NULL && old->bound.kind == BOUND_RANGE &&
        old->check_count == 0 && node->check_count > 0 && node->bound.kind == BOUND_RANGE) {
        node->checks++;
        node->check_count--;
    }
    if (node->bound.kind != BOUND_LIST || heir->old->partition_count < 2 ||
        heir->old->partitions[1].bound.kind != BOUND_RANGE || node->parent != 0) {
        return;
    }
    if (old != NULL && old->bound.kind == BOUND_RANGE &&
        datum_compare(old->bound.values[0], node->bound.values[0]) == 0) {
        node->bound = old->bound;
        return;
    }
    const Datum upper = datum_number(node->bound.values[node->bound.value_count - 1].number + 1);
    node->bound =
        (PartitionBound){.kind = BOUND_RANGE,
                         .values = node->bound.values,
                         .upper = arena_copy(&heir->state->arena, &upper, 1, sizeof upper)};
}

static void inherit_rows(Heir *heir)
{
    Table *table = heir->table;
    for (const DdlRelation *at = heir->root; at != NULL; at = relation_walk(heir->root, at)) {
        Partition *node = &table->partitions[at->node];
        const Partition *old = old_node(heir, at);
        node->rows = state_rows(heir->state, at);
        heir->has_foreign_rows |= old == NULL && node->rows > 0;
        if (!table->is_from_ddl && at != heir->root) {
            restore_bound(heir, node, old);
        }
    }
    table_sum_rows(table);
    heir->has_old_rows = heir->old != NULL && !heir->has_foreign_rows &&
                         old_node(heir, heir->root) == heir->old->partitions &&
                         fabs(table_rows(table) - table_rows(heir->old)) < 1e-3;
}

static const Column *old_column(const Heir *heir, int32_t position)
{
    const DdlColumn *made = relation_column(heir->root, heir->table->columns[position].name);
    return made != NULL ? made->described : NULL;
}

static bool holds_same_values(SqlType one, SqlType other)
{
    return one.is_array == other.is_array &&
           (one.kind == other.kind || (type_is_integer(one.kind) && type_is_number(other.kind)) ||
            (type_is_time(one.kind) && type_is_time(other.kind) && other.kind != TYPE_DATE));
}

/* The part of an ascending column's values that the remaining leaves hold. */
static Domain remaining_domain(const Heir *heir, const Column *old)
{
    const int32_t position = (int32_t)(old - heir->old->columns);
    double low = INFINITY;
    double high = -INFINITY;
    for (const DdlRelation *at = heir->root; at != NULL; at = relation_walk(heir->root, at)) {
        const Partition *node = old_node(heir, at);
        if (node != NULL && state_rows(heir->state, at) > 0) {
            const ColumnStatistics found =
                partition_statistics(heir->old, (int32_t)(node - heir->old->partitions), position);
            low = fmin(low, found.low);
            high = fmax(high, found.high);
        }
    }
    Domain domain = old->domain;
    if (low <= high && domain.listed == NULL) {
        const double first = domain_position(old->type, &domain, low);
        domain.count = fmax(1, domain_position(old->type, &domain, high) + 1 - first);
        domain.first += domain.step * first;
    }
    return domain;
}

/* The values that the bounds gave a partition that now stands alone; none for any other column. */
static Domain bounded_domain(const Heir *heir, const Column *old)
{
    for (const Partition *node = old_node(heir, heir->root);
         node != NULL && node->parent != NO_PARTITION;
         node = &heir->old->partitions[node->parent]) {
        const PartitionKey *key = &heir->old->keys[heir->old->partitions[node->parent].key];
        if (key->part_count == 0 || key->parts[0].column != old - heir->old->columns) {
            continue;
        }
        if (node->bound.kind == BOUND_LIST) {
            return (Domain){0, 1, node->bound.value_count, node->bound.values};
        }
        if (node->bound.kind == BOUND_RANGE) {
            return remaining_domain(heir, old);
        }
    }
    return (Domain){0};
}

static bool is_of_old_table(const Heir *heir, const Column *old)
{
    for (int32_t i = 0; heir->old != NULL && i < heir->old->column_count; i++) {
        if (old == &heir->old->columns[i]) {
            return true;
        }
    }
    return false;
}

/* The old column, with the new definition. */
static Column redefined(const Column *old, const Column *defined)
{
    Column column = *old;
    column.name = defined->name;
    column.type = defined->type;
    column.not_null = defined->not_null;
    column.default_sql = defined->default_sql;
    column.generated_sql = defined->generated_sql;
    column.sequence = defined->sequence;
    column.identity = defined->identity;
    column.null_fraction = column.not_null ? 0 : column.null_fraction;
    return column;
}

/* Leaves the column for schema_describe_data, with what that cannot find again. */
static void prepare_column(const Heir *heir, Column *column, const Column *old)
{
    *column = redefined(old, column);
    column->domain = (Domain){0};
    column->rule = (ValueRule){0};
    if (!holds_same_values(old->type, column->type)) {
        column->stated_distinct = old->order == VALUES_CYCLE ? old->rule.distinct : 0;
    } else if (is_of_old_table(heir, old) && !heir->has_foreign_rows) {
        column->domain = bounded_domain(heir, old);
        if (column->domain.count == 0 && old->order == VALUES_ASCEND) {
            column->domain = remaining_domain(heir, old);
        }
    }
}

static bool keeps_values(const Heir *heir, const Column *column, const Column *old)
{
    return heir->has_old_rows && old != NULL && is_of_old_table(heir, old) &&
           holds_same_values(old->type, column->type);
}

static void prepare_columns(const Heir *heir)
{
    Table *table = heir->table;
    table->is_described = heir->has_old_rows;
    for (int32_t i = 0; i < table->column_count; i++) {
        const Column *old = old_column(heir, i);
        table->is_described = table->is_described && keeps_values(heir, &table->columns[i], old);
        if (old != NULL) {
            prepare_column(heir, &table->columns[i], old);
        } else if (table->columns[i].not_null) {
            table->columns[i].null_fraction = 0;
        }
    }
}

/* Where no row has moved, each has the values that it had. */
static void restore_data(const Heir *heir)
{
    Table *table = heir->table;
    for (int32_t i = 0; i < table->column_count; i++) {
        Column *column = &table->columns[i];
        const Column *old = old_column(heir, i);
        if (keeps_values(heir, column, old)) {
            *column = redefined(old, column);
            if (old->type.kind != column->type.kind && type_fixed_bytes(column->type) > 0) {
                column->width_bytes = type_fixed_bytes(column->type);
            }
        }
    }
    if (!heir->has_old_rows || heir->old == NULL) {
        return;
    }
    const double end_row = heir->old->partitions[0].end_row;
    for (const DdlRelation *at = heir->root; at != NULL; at = relation_walk(heir->root, at)) {
        Partition *node = &table->partitions[at->node];
        const Partition *old = old_node(heir, at);
        node->first_row = old != NULL ? old->first_row : end_row;
        node->end_row = old != NULL ? old->end_row : node->first_row;
    }
}

static void carry_data(SchemaState *state, Schema *schema)
{
    Heir *heirs = ARENA_NEW(&state->arena, Heir, schema->table_count);
    for (int32_t i = 0; i < state->reader.relation_count; i++) {
        const DdlRelation *root = state->reader.relations[i];
        if (root->kind != DDL_TABLE || root->position < 0 || root->parent != NULL) {
            continue;
        }
        Heir *heir = &heirs[root->position];
        const int32_t first = state_facts(state, root)->first_table;
        *heir = (Heir){state, root, &schema->tables[root->position],
                       .old = first != NO_TABLE ? &state->opened->tables[first] : NULL};
        if (heir->old != NULL) {
            inherit_keys(heir);
        }
        inherit_rows(heir);
        prepare_columns(heir);
        if (heir->table->is_described) {
            restore_data(heir);
        }
    }
    schema_describe_data(&state->arena, schema);
    for (int32_t i = 0; i < schema->table_count; i++) {
        restore_data(&heirs[i]);
    }
}

const SchemaVersion *schema_state_freeze(SchemaState *state, Error *error)
{
    if (!state->has_changed) {
        return state->version;
    }
    DdlReader *reader = &state->reader;
    for (int32_t i = 0; i < reader->relation_count; i++) {
        reader->relations[i]->position = -1;
    }
    Schema *schema = ARENA_NEW(&state->arena, Schema, 1);
    *schema = (Schema){.is_from_ddl = state->opened->is_from_ddl, .now_s = state->opened->now_s};
    reader->step_count = 0;
    if (!finish_schema(reader, schema)) {
        *error = state->failure;
        return NULL;
    }
    carry_data(state, schema);
    state->version = version_new(state, schema);
    state->has_changed = false;
    return state->version;
}
