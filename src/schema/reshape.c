#include "schema/reshape.h"

#include "schema/calendar.h"
#include "schema/data/key_columns.h"
#include "schema/partitions.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const IndexSet NO_INDEXES = {0};

PartitionKey key_of_column(Arena *arena, const Table *table, PartitionStrategy strategy,
                           int32_t column)
{
    KeyPart *part = ARENA_NEW(arena, KeyPart, 1);
    *part = (KeyPart){.column = column, .type = table->columns[column].type};
    return (PartitionKey){strategy, part, 1};
}

LevelShape hash_level(Arena *arena, PartitionKey key, int32_t count)
{
    const LevelShape level = {key, ARENA_NEW(arena, PartitionBound, count), NULL, count};
    for (int32_t i = 0; i < count; i++) {
        level.bounds[i] = (PartitionBound){.kind = BOUND_HASH, .modulus = count, .remainder = i};
    }
    return level;
}

LevelShape range_level(Arena *arena, PartitionKey key, const Datum *edges, int32_t count)
{
    const LevelShape level = {key, ARENA_NEW(arena, PartitionBound, count), NULL, count};
    for (int32_t i = 0; i < count; i++) {
        level.bounds[i] =
            (PartitionBound){.kind = BOUND_RANGE, .values = &edges[i], .upper = &edges[i + 1]};
    }
    return level;
}

int32_t table_model_partition(const Table *table)
{
    const int32_t count = partition_bounded_children(table, 0);
    const int32_t newest = table->partitions[0].first_child + count - 1;
    if (count == 0) {
        return NO_PARTITION;
    }
    const PartitionBound *bound = &table->partitions[newest].bound;
    return count > 1 && bound->kind == BOUND_RANGE && bound->upper[0].kind == DATUM_MAXVALUE
               ? newest - 1
               : newest;
}

/* A table with room for more nodes. The old ones keep their positions. */
typedef struct {
    Arena *arena;
    Table *table;
    Table before;
    int32_t capacity;
} Rebuild;

static Rebuild rebuild_start(Arena *arena, Table *table, int32_t added)
{
    Rebuild rebuild = {arena, table, *table, table->partition_count + added};
    table->partitions = ARENA_NEW(arena, Partition, rebuild.capacity);
    memcpy(table->partitions, rebuild.before.partitions,
           (size_t)table->partition_count * sizeof(Partition));
    table->keys = NULL;
    table->key_count = 0;
    table->foreign_keys = NULL;
    table->foreign_key_count = 0;
    table->triggers = NULL;
    table->trigger_count = 0;
    const Table *before = &rebuild.before;
    for (int32_t i = 0; i < before->key_count; i++) {
        *ARENA_PUSH(arena, table->keys, table->key_count) = before->keys[i];
    }
    for (int32_t i = 0; i < before->foreign_key_count; i++) {
        *ARENA_PUSH(arena, table->foreign_keys, table->foreign_key_count) = before->foreign_keys[i];
    }
    for (int32_t i = 0; i < before->trigger_count; i++) {
        *ARENA_PUSH(arena, table->triggers, table->trigger_count) = before->triggers[i];
    }
    return rebuild;
}

/* The keys that no node uses any more go, and the others come in the order of their levels. */
static void rebuild_finish(Rebuild *rebuild)
{
    Table *table = rebuild->table;
    partitions_arrange(rebuild->arena, table, NULL);
    const PartitionKey *keys = table->keys;
    int32_t *places = NEW(int32_t, table->key_count);
    table->keys = NULL;
    table->key_count = 0;
    for (int32_t i = 0; i < table->partition_count; i++) {
        int32_t *key = &table->partitions[i].key;
        if (*key != NO_KEY && places[*key] == 0) {
            *ARENA_PUSH(rebuild->arena, table->keys, table->key_count) = keys[*key];
            places[*key] = table->key_count;
        }
        *key = *key != NO_KEY ? places[*key] - 1 : NO_KEY;
    }
    free(places);
}

static int32_t add_key(const Rebuild *rebuild, PartitionKey key)
{
    Table *table = rebuild->table;
    for (int32_t i = 0; i < table->key_count; i++) {
        if (table->keys[i].parts == key.parts && table->keys[i].strategy == key.strategy) {
            return i;
        }
    }
    *ARENA_PUSH(rebuild->arena, table->keys, table->key_count) = key;
    return table->key_count - 1;
}

static int32_t add_node(Rebuild *rebuild, int32_t parent, PartitionBound bound,
                        const IndexSet *indexes)
{
    Table *table = rebuild->table;
    assert(table->partition_count < rebuild->capacity);
    table->partitions[table->partition_count] =
        (Partition){.parent = parent, .key = NO_KEY, .bound = bound, .indexes = indexes};
    return table->partition_count++;
}

static void copy_declarations(const Rebuild *rebuild, int32_t from, int32_t to)
{
    Table *table = rebuild->table;
    const Table *before = &rebuild->before;
    for (int32_t i = 0; i < before->foreign_key_count; i++) {
        if (before->foreign_keys[i].partition == from) {
            ForeignKey key = before->foreign_keys[i];
            key.partition = to;
            *ARENA_PUSH(rebuild->arena, table->foreign_keys, table->foreign_key_count) = key;
        }
    }
    for (int32_t i = 0; i < before->trigger_count; i++) {
        if (before->triggers[i].partition == from) {
            Trigger trigger = before->triggers[i];
            trigger.partition = to;
            *ARENA_PUSH(rebuild->arena, table->triggers, table->trigger_count) = trigger;
        }
    }
}

/* Where a copy of the model's range lies, for ranges of the same column below it. */
typedef struct {
    int32_t column; /* NO_COLUMN if nothing moves */
    double from;
    double to;
} Move;

static const Datum *moved(Arena *arena, const Table *table, Move move, const Datum *edge)
{
    if (edge->kind != DATUM_NUMBER) {
        return edge;
    }
    const bool is_time = type_is_time(table->columns[move.column].type.kind);
    const Datum result = datum_number(is_time ? time_moved_alike(edge->number, move.from, move.to)
                                              : edge->number + move.to - move.from);
    return arena_copy(arena, &result, 1, sizeof result);
}

static bool limits_a_key(const Table *table, const Partition *node)
{
    for (int32_t i = 0; i < node->check_count; i++) {
        for (int32_t j = 0; j < node->checks[i].limit_count; j++) {
            if (is_partition_key(table, node->checks[i].limits[j].column)) {
                return true;
            }
        }
    }
    return false;
}

static void add_copy(Rebuild *rebuild, int32_t model, int32_t parent, PartitionBound bound,
                     Move move)
{
    const Table *before = &rebuild->before;
    const Partition *original = &before->partitions[model];
    const int32_t copy = add_node(rebuild, parent, bound, original->indexes);
    Partition *node = &rebuild->table->partitions[copy];
    node->key = original->key;
    if (!limits_a_key(before, original) && before->partitions[model].bound.kind != BOUND_NONE) {
        node->checks = original->checks;
        node->check_count = original->check_count;
    }
    copy_declarations(rebuild, model, copy);
    const bool moves = move.column != NO_COLUMN && dividing_part(before, model, move.column) == 0 &&
                       before->keys[original->key].part_count == 1;
    for (int32_t i = 0; i < original->child_count; i++) {
        PartitionBound lesser = before->partitions[original->first_child + i].bound;
        if (moves && lesser.kind == BOUND_RANGE) {
            lesser.values = moved(rebuild->arena, before, move, lesser.values);
            lesser.upper = moved(rebuild->arena, before, move, lesser.upper);
        }
        add_copy(rebuild, original->first_child + i, copy, lesser, move);
    }
}

static void add_child(Rebuild *rebuild, const LevelShape *level, int32_t model,
                      PartitionBound bound)
{
    if (model == NO_PARTITION) {
        (void)add_node(rebuild, 0, bound, rebuild->before.partitions[0].indexes);
        return;
    }
    const PartitionBound *own = &rebuild->before.partitions[model].bound;
    Move move = {.column = NO_COLUMN};
    if (own->kind == BOUND_RANGE && bound.kind == BOUND_RANGE &&
        own->values[0].kind == DATUM_NUMBER && bound.values[0].kind == DATUM_NUMBER) {
        move = (Move){level->key.parts[0].column, own->values[0].number, bound.values[0].number};
    }
    add_copy(rebuild, model, 0, bound, move);
}

static void keep_child(Table *table, int32_t child, PartitionBound bound)
{
    Partition *node = &table->partitions[child];
    if (bound.values != node->bound.values || bound.upper != node->bound.upper) {
        node->check_count = limits_a_key(table, node) ? 0 : node->check_count;
    }
    node->parent = 0;
    node->bound = bound;
}

static int32_t nodes_from(const Table *table, int32_t partition)
{
    const Partition *node = &table->partitions[partition];
    int32_t count = 1;
    for (int32_t i = 0; i < node->child_count; i++) {
        count += nodes_from(table, node->first_child + i);
    }
    return count;
}

void table_set_partitions(Arena *arena, Table *table, const LevelShape *level, bool has_default)
{
    const int32_t model = table_model_partition(table);
    const int32_t old_default = partition_default_child(table, 0);
    int32_t added = 1; /* for a default partition */
    const int32_t copied = model != NO_PARTITION ? nodes_from(table, model) : 1;
    for (int32_t i = 0; i < level->count; i++) {
        added += level->kept != NULL && level->kept[i] != NO_PARTITION ? 0 : copied;
    }
    Rebuild rebuild = rebuild_start(arena, table, added);
    table->partitions[0].key = add_key(&rebuild, level->key);
    for (int32_t i = 0; i < table->partitions[0].child_count; i++) {
        table->partitions[table->partitions[0].first_child + i].parent = NO_PARTITION;
    }
    for (int32_t i = 0; i < level->count; i++) {
        if (level->kept != NULL && level->kept[i] != NO_PARTITION) {
            keep_child(table, level->kept[i], level->bounds[i]);
        } else {
            add_child(&rebuild, level, model, level->bounds[i]);
        }
    }
    if (has_default && old_default != NO_PARTITION) {
        table->partitions[old_default].parent = 0;
    } else if (has_default) {
        const Table *before = &rebuild.before;
        (void)add_node(&rebuild, 0, (PartitionBound){.kind = BOUND_DEFAULT},
                       before->leaf_count > 0 ? table_leaf(before, before->leaf_count - 1)->indexes
                                              : before->partitions[0].indexes);
    }
    rebuild_finish(&rebuild);
}

static const IndexSet *leaf_indexes(const Table *table, int32_t partition)
{
    const Partition *node = &table->partitions[partition];
    return node->end_leaf > node->first_leaf ? table_leaf(table, node->first_leaf)->indexes
                                             : node->indexes;
}

void table_set_subpartitions(Arena *arena, Table *table, const LevelShape *level)
{
    const int32_t count = partition_bounded_children(table, 0);
    Rebuild rebuild = rebuild_start(arena, table, count * level->count);
    const Table *before = &rebuild.before;
    const int32_t key = level->count > 0 ? add_key(&rebuild, level->key) : NO_KEY;
    for (int32_t i = 0; i < count; i++) {
        const int32_t child = before->partitions[0].first_child + i;
        const Partition *old = &before->partitions[child];
        for (int32_t j = 0; j < old->child_count; j++) {
            table->partitions[old->first_child + j].parent = NO_PARTITION;
        }
        table->partitions[child].key = key;
        table->partitions[child].indexes =
            key != NO_KEY ? before->partitions[0].indexes : leaf_indexes(before, child);
        for (int32_t j = 0; j < level->count; j++) {
            (void)add_node(&rebuild, child, level->bounds[j], leaf_indexes(before, child));
        }
    }
    rebuild_finish(&rebuild);
}

static bool is_same_reference(const ForeignKey *left, const ForeignKey *right)
{
    return left->referenced_table == right->referenced_table &&
           left->column_count == right->column_count &&
           memcmp(left->columns, right->columns, (size_t)left->column_count * sizeof(int32_t)) == 0;
}

void table_merge_partitions(Arena *arena, Table *table)
{
    const int32_t model = table_model_partition(table);
    const bool was_inherited = partition_strategy(table, 0) == PARTITION_INHERITANCE;
    Rebuild rebuild = rebuild_start(arena, table, 0);
    const Table *before = &rebuild.before;
    if (model != NO_PARTITION) {
        table->partitions[0].indexes = leaf_indexes(before, model);
    }
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        ForeignKey *key = &table->foreign_keys[i];
        bool moves_up = key->partition == model;
        for (int32_t j = 0; moves_up && j < table->foreign_key_count; j++) {
            moves_up = table->foreign_keys[j].partition != 0 ||
                       !is_same_reference(key, &table->foreign_keys[j]);
        }
        key->partition = moves_up ? 0 : key->partition;
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < table->trigger_count; i++) {
        Trigger trigger = table->triggers[i];
        const bool routes = was_inherited && trigger.partition == 0 && trigger.for_each_row &&
                            trigger.timing == FIRES_BEFORE && trigger.commands == ON_INSERT;
        trigger.partition = trigger.partition == model ? 0 : trigger.partition;
        table->triggers[kept] = trigger;
        kept += routes ? 0 : 1;
    }
    table->trigger_count = kept;
    table->partitions[0].key = NO_KEY;
    for (int32_t i = 1; i < table->partition_count; i++) {
        table->partitions[i].parent = NO_PARTITION;
    }
    rebuild_finish(&rebuild);
}

static void own_partitions(Arena *arena, Table *table)
{
    table->partitions =
        arena_copy(arena, table->partitions, (size_t)table->partition_count, sizeof(Partition));
}

static const IndexSet *changed_set(Arena *arena, const IndexSet *old, const int32_t *places,
                                   int32_t first_added, int32_t end)
{
    int32_t *indexes = ARENA_NEW(arena, int32_t, old->count + end - first_added);
    IndexSet set = {indexes, 0};
    for (int32_t i = 0; i < old->count + end - first_added; i++) {
        const int32_t place =
            places[i < old->count ? old->indexes[i] : first_added + i - old->count];
        if (place != NO_INDEX) {
            indexes[set.count++] = place;
        }
    }
    return arena_copy(arena, &set, 1, sizeof set);
}

void table_change_indexes(Arena *arena, Table *table, const bool *is_dropped, int32_t first_added)
{
    const Table before = *table;
    int32_t *places = NEW(int32_t, before.index_count);
    table->indexes = NULL;
    table->index_count = 0;
    for (int32_t i = 0; i < before.index_count; i++) {
        places[i] =
            i < first_added && is_dropped != NULL && is_dropped[i] ? NO_INDEX : table->index_count;
        if (places[i] != NO_INDEX) {
            *ARENA_PUSH(arena, table->indexes, table->index_count) = before.indexes[i];
        }
    }
    own_partitions(arena, table);
    /* One node for each different set, so that alike partitions go on sharing theirs. */
    int32_t *examples = NEW(int32_t, table->partition_count);
    int32_t example_count = 0;
    for (int32_t i = 0; i < table->partition_count; i++) {
        const IndexSet *old = before.partitions[i].indexes;
        int32_t like = example_count - 1;
        while (like >= 0 && before.partitions[examples[like]].indexes != old) {
            like--;
        }
        table->partitions[i].indexes =
            like >= 0 ? table->partitions[examples[like]].indexes
                      : changed_set(arena, old, places, first_added, before.index_count);
        if (like < 0) {
            examples[example_count++] = i;
        }
    }
    free(examples);
    free(places);
}

void table_unindex_parents(Arena *arena, Table *table)
{
    own_partitions(arena, table);
    for (int32_t i = 0; i < table->partition_count; i++) {
        if (table->partitions[i].child_count > 0) {
            table->partitions[i].indexes = &NO_INDEXES;
        }
    }
}
