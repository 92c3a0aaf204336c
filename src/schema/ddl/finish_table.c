#include "schema/ddl/finish_table.h"

#include "schema/ddl/bounds.h"
#include "schema/ddl/checks.h"
#include "schema/ddl/indexes.h"
#include "schema/ddl/relations.h"
#include "schema/ddl/triggers.h"
#include "schema/ddl/types.h"
#include "schema/partitions.h"

#include <stdlib.h>
#include <string.h>

static Column finish_column(Arena *arena, const DdlColumn *made)
{
    Column column = made->column;
    column.type = types_finish_use(arena, made->type);
    column.sequence = made->sequence != NULL ? made->sequence->position : NO_SEQUENCE;
    if (made->type.named != NULL && !column.type.is_array) {
        const Column *domain = &made->type.named->base.column;
        column.not_null = column.not_null || domain->not_null;
        if (column.default_sql == NULL && column.sequence == NO_SEQUENCE &&
            column.generated_sql == NULL) {
            column.default_sql = domain->default_sql;
        }
    }
    return column;
}

static bool finish_columns(DdlReader *reader, const DdlRelation *root, Table *table)
{
    for (const DdlRelation *at = root; at != NULL; at = relation_walk(root, at)) {
        for (int32_t i = 0; i < at->column_count; i++) {
            if (at != root && table_find_column(table, at->columns[i].column.name) != NO_COLUMN) {
                continue;
            }
            if (table->column_count == MAX_TABLE_COLUMNS) {
                return error_at(reader->error, ERROR_INPUT, at->origin,
                                "table %s and its children have more than %d columns",
                                root->name.name, MAX_TABLE_COLUMNS);
            }
            Column *column = ARENA_PUSH(reader->arena, table->columns, table->column_count);
            *column = finish_column(reader->arena, &at->columns[i]);
            column->not_null =
                column->not_null && (at == root || column->identity != IDENTITY_NONE);
        }
    }
    if (table->column_count > root->column_count) {
        reader->origin = root->origin;
        reader_warn(reader,
                    "the columns that only children of %s have are taken to be in all of them",
                    root->name.name);
    }
    return true;
}

static void finish_checks(DdlReader *reader, const DdlRelation *relation, Table *table)
{
    Partition *node = &table->partitions[relation->node];
    CheckDefinition *own = NULL;
    for (int32_t i = 0; i < relation->check_count; i++) {
        const DdlCheck *check = &relation->checks[i];
        if (relation->parent == NULL && check->is_inheritable) {
            *ARENA_PUSH(reader->arena, table->checks, table->check_count) =
                checks_finish(reader, table, check);
        } else if (!checks_is_inherited(relation, check->check.name) &&
                   (check->is_inheritable || relation->parent == NULL ||
                    relation->first_child == NULL)) {
            *ARENA_PUSH(reader->arena, own, node->check_count) =
                checks_finish(reader, table, check);
        }
    }
    node->checks = own;
}

static Index finish_index(Arena *arena, const Table *table, const DdlIndex *made)
{
    Index index = made->index;
    index.parts = ARENA_NEW(arena, KeyPart, index.part_count);
    for (int32_t i = 0; i < index.part_count; i++) {
        index.parts[i] = bounds_finish_part(table, &made->parts[i]);
    }
    index.included_count = made->included.count;
    index.included = ARENA_NEW(arena, int32_t, index.included_count);
    for (int32_t i = 0; i < index.included_count; i++) {
        index.included[i] = table_find_column(table, made->included.items[i]);
    }
    return index;
}

/* What the relations of one table have had so far. */
typedef struct {
    Arena *arena;
    Table *table;
    json_t *positions; /* by signature and rank */
    json_t *nodes;     /* the first with each set, by the set's sorted positions */
    Text key;
} IndexSharing;

static int32_t position_of(IndexSharing *sharing, const DdlRelation *relation, int32_t index)
{
    const int32_t parents = indexes_parent(relation, index);
    if (parents != NO_INDEX) {
        return position_of(sharing, relation->parent, parents);
    }
    text_clear(&sharing->key);
    text_append_char(&sharing->key, (char)('a' + relation->indexes[index].index.constraint));
    text_append(&sharing->key, relation->indexes[index].signature);
    for (int32_t rank = indexes_rank(relation, index); rank > 0; rank--) {
        text_append(&sharing->key, "\n+");
    }
    const json_t *known = json_object_get(sharing->positions, text_string(&sharing->key));
    if (known != NULL) {
        return (int32_t)json_integer_value(known);
    }
    Table *table = sharing->table;
    json_object_set_new_nocheck(sharing->positions, text_string(&sharing->key),
                                json_integer(table->index_count));
    const Index finished = finish_index(sharing->arena, table, &relation->indexes[index]);
    *ARENA_PUSH(sharing->arena, table->indexes, table->index_count) = finished;
    return table->index_count - 1;
}

static int compare_positions(const void *left, const void *right)
{
    return *(const int32_t *)left - *(const int32_t *)right;
}

static const IndexSet *share_indexes(IndexSharing *sharing, const DdlRelation *relation)
{
    const size_t count = (size_t)relation->index_count;
    int32_t positions[MAX_OBJECT_PARTS];
    int32_t sorted[MAX_OBJECT_PARTS];
    const char **names = ARENA_NEW(sharing->arena, const char *, 2 * count);
    for (size_t i = 0; i < count; i++) {
        positions[i] = sorted[i] = position_of(sharing, relation, (int32_t)i);
        names[2 * i] = sharing->table->indexes[positions[i]].name;
        names[2 * i + 1] = relation->indexes[i].index.name;
    }
    sharing->table->partitions[relation->node].index_names =
        (Words){names, 2 * relation->index_count};
    qsort(sorted, count, sizeof *sorted, compare_positions);
    const char *key = (const char *)sorted;
    const json_t *known = json_object_getn(sharing->nodes, key, count * sizeof *sorted);
    if (known != NULL) {
        return sharing->table->partitions[json_integer_value(known)].indexes;
    }
    json_object_setn_new_nocheck(sharing->nodes, key, count * sizeof *sorted,
                                 json_integer(relation->node));
    const IndexSet set = {arena_copy(sharing->arena, positions, count, sizeof *positions),
                          relation->index_count};
    return arena_copy(sharing->arena, &set, 1, sizeof set);
}

/* In the order of the nodes, so that an index takes its name from the first that has it. */
static void finish_arranged(DdlReader *reader, DdlRelation *root, Table *table,
                            const int32_t *moved_to)
{
    const DdlRelation **relations = NEW(const DdlRelation *, table->partition_count);
    for (DdlRelation *at = root; at != NULL; at = relation_walk(root, at)) {
        at->node = moved_to[at->node];
        relations[at->node] = at;
    }
    IndexSharing sharing = {reader->arena, table, json_object(), json_object(), {0}};
    for (int32_t i = 0; i < table->partition_count; i++) {
        table->partitions[i].indexes = share_indexes(&sharing, relations[i]);
        triggers_finish(reader->arena, relations[i], table, &table->triggers,
                        &table->trigger_count);
    }
    json_decref(sharing.positions);
    json_decref(sharing.nodes);
    text_free(&sharing.key);
    free((void *)relations);
}

static void warn_of_own_policies(DdlReader *reader, DdlRelation *root)
{
    const DdlRelation *at = relation_walk(root, root);
    while (at != NULL && at->policy_count == 0) {
        at = relation_walk(root, at);
    }
    if (at != NULL) {
        words_add(
            reader->arena, reader->warnings,
            arena_printf(reader->arena,
                         "%s:%d: the policies of single partitions, such as %s, are left out; "
                         "add their conditions to any statement that names the partition",
                         at->origin.file, at->origin.line, at->name.name));
    }
}

bool finish_table(DdlReader *reader, DdlRelation *root, Table *table)
{
    Arena *arena = reader->arena;
    *table = (Table){.name = root->name,
                     .origin = root->origin,
                     .has_row_security = root->has_row_security,
                     .forces_row_security = root->forces_row_security,
                     .is_unlogged = root->is_unlogged,
                     .is_materialized_view = root->is_materialized_view,
                     .is_from_ddl = true};
    if (!finish_columns(reader, root, table)) {
        return false;
    }
    for (DdlRelation *at = root; at != NULL; at = relation_walk(root, at)) {
        at->position = root->position;
        at->node = table->partition_count++;
        table->fillfactor = at->fillfactor > 0 ? at->fillfactor : table->fillfactor;
    }
    table->partitions = ARENA_NEW(arena, Partition, table->partition_count);
    for (const DdlRelation *at = root; at != NULL; at = relation_walk(root, at)) {
        table->partitions[at->node] =
            (Partition){.name = arena_copy(arena, &at->name, 1, sizeof at->name),
                        .parent = at != root ? at->parent->node : NO_PARTITION,
                        .key = NO_KEY};
        finish_checks(reader, at, table);
    }
    for (const DdlRelation *at = root; at != NULL; at = relation_walk(root, at)) {
        if ((at->strategy != PARTITION_NONE || at->first_child != NULL) &&
            !bounds_finish(reader, table, at)) {
            return false;
        }
    }
    int32_t *moved_to = ARENA_NEW(&reader->scratch, int32_t, table->partition_count);
    partitions_arrange(arena, table, moved_to);
    finish_arranged(reader, root, table, moved_to);
    for (int32_t i = 0; i < root->policy_count; i++) {
        *ARENA_PUSH(arena, table->policies, table->policy_count) = root->policies[i].policy;
    }
    warn_of_own_policies(reader, root);
    return true;
}
