#include "schema/partitions.h"

#include <stdlib.h>

static const IndexSet NO_INDEXES = {0};

static int32_t compare_bounds(const PartitionBound *left, const PartitionBound *right,
                              int32_t part_count)
{
    if (left->kind != right->kind) {
        return left->kind < right->kind ? -1 : 1;
    }
    switch (left->kind) {
    case BOUND_RANGE:
        return datums_compare(left->values, right->values, part_count);
    case BOUND_LIST:
        return datum_compare(left->values[0], right->values[0]);
    case BOUND_HASH:
        return left->modulus != right->modulus ? left->modulus - right->modulus
                                               : left->remainder - right->remainder;
    default:
        return 0;
    }
}

static int compare_siblings(const void *left, const void *right, void *context)
{
    const Table *table = context;
    const int32_t first = *(const int32_t *)left;
    const int32_t second = *(const int32_t *)right;
    const int32_t key = table->partitions[table->partitions[first].parent].key;
    const int32_t order =
        compare_bounds(&table->partitions[first].bound, &table->partitions[second].bound,
                       key == NO_KEY ? 0 : table->keys[key].part_count);
    return order != 0 ? order : first - second;
}

static void sort_siblings(Table *table, int32_t *siblings, int32_t count)
{
    for (int32_t i = 1; i < count; i++) {
        if (compare_siblings(&siblings[i - 1], &siblings[i], table) > 0) {
            qsort_r(siblings, (size_t)count, sizeof *siblings, compare_siblings, table);
            return;
        }
    }
}

/* Numbers the nodes breadth first, and returns how many of them node 0 reaches. */
static int32_t find_places(Table *table, int32_t *moved_to)
{
    const int32_t count = table->partition_count;
    int32_t *links = NEW(int32_t, 3 * (size_t)count);
    int32_t *eldest = links;
    int32_t *next_sibling = links + count;
    int32_t *order = next_sibling + count;
    for (int32_t i = count - 1; i > 0; i--) {
        const int32_t parent = table->partitions[i].parent;
        moved_to[i] = NO_PARTITION;
        if (parent != NO_PARTITION) {
            next_sibling[i] = eldest[parent];
            eldest[parent] = i;
        }
    }
    int32_t placed = 1;
    for (int32_t i = 0; i < placed; i++) {
        Partition *node = &table->partitions[order[i]];
        moved_to[order[i]] = i;
        node->parent = i == 0 ? NO_PARTITION : moved_to[node->parent];
        node->indexes = node->indexes != NULL ? node->indexes : &NO_INDEXES;
        node->first_child = placed;
        for (int32_t child = eldest[order[i]]; child != 0; child = next_sibling[child]) {
            order[placed++] = child;
        }
        node->child_count = placed - node->first_child;
        sort_siblings(table, order + node->first_child, node->child_count);
    }
    free(links);
    return placed;
}

/* In place, since a second copy of a million nodes would be the peak of a run's memory. */
static void move_to_places(Partition *nodes, int32_t count, const int32_t *moved_to)
{
    bool *is_lifted = NEW(bool, count);
    for (int32_t first = 0; first < count; first++) {
        Partition carried = nodes[first];
        for (int32_t from = first; !is_lifted[from] && moved_to[from] != NO_PARTITION;
             from = moved_to[from]) {
            const Partition displaced = nodes[moved_to[from]];
            is_lifted[from] = true;
            nodes[moved_to[from]] = carried;
            carried = displaced;
        }
    }
    free(is_lifted);
}

/* Children follow their parents, so one pass upwards counts the leaves, and one downwards numbers
 * them. */
static void number_leaves(Arena *arena, Table *table)
{
    Partition *nodes = table->partitions;
    for (int32_t i = 0; i < table->partition_count; i++) {
        const bool has_storage = !partition_is_partitioned(table, i);
        nodes[i].end_leaf = has_storage ? 1 : 0;
        nodes[i].rows = has_storage ? nodes[i].rows : 0;
    }
    for (int32_t i = table->partition_count - 1; i > 0; i--) {
        nodes[nodes[i].parent].end_leaf += nodes[i].end_leaf;
        nodes[nodes[i].parent].rows += nodes[i].rows;
    }
    table->leaf_count = nodes[0].end_leaf;
    table->leaves = ARENA_NEW(arena, int32_t, table->leaf_count);
    nodes[0].first_leaf = 0;
    for (int32_t i = 0; i < table->partition_count; i++) {
        int32_t leaf = nodes[i].first_leaf;
        if (!partition_is_partitioned(table, i)) {
            table->leaves[leaf++] = i;
        }
        for (int32_t j = 0; j < nodes[i].child_count; j++) {
            Partition *child = &nodes[nodes[i].first_child + j];
            child->first_leaf = leaf;
            child->end_leaf += leaf;
            leaf = child->end_leaf;
        }
    }
}

/* In copies, since another point of a sweep may share the originals. */
static void renumber_declarations(Arena *arena, Table *table, const int32_t *moved_to)
{
    const Table before = *table;
    table->foreign_keys = NULL;
    table->foreign_key_count = 0;
    for (int32_t i = 0; i < before.foreign_key_count; i++) {
        ForeignKey key = before.foreign_keys[i];
        key.partition = moved_to[key.partition];
        if (key.partition != NO_PARTITION) {
            *ARENA_PUSH(arena, table->foreign_keys, table->foreign_key_count) = key;
        }
    }
    table->triggers = NULL;
    table->trigger_count = 0;
    for (int32_t i = 0; i < before.trigger_count; i++) {
        Trigger trigger = before.triggers[i];
        trigger.partition = moved_to[trigger.partition];
        if (trigger.partition != NO_PARTITION) {
            *ARENA_PUSH(arena, table->triggers, table->trigger_count) = trigger;
        }
    }
}

void partitions_arrange(Arena *arena, Table *table, int32_t *moved_to)
{
    int32_t *own_moves = moved_to == NULL ? NEW(int32_t, table->partition_count) : NULL;
    int32_t *moves = moved_to != NULL ? moved_to : own_moves;
    const int32_t reached = find_places(table, moves);
    move_to_places(table->partitions, table->partition_count, moves);
    table->partition_count = reached;
    number_leaves(arena, table);
    renumber_declarations(arena, table, moves);
    free(own_moves);
}

int32_t partition_default_child(const Table *table, int32_t partition)
{
    const Partition *node = &table->partitions[partition];
    const int32_t last = node->first_child + node->child_count - 1;
    return node->child_count > 0 && table->partitions[last].bound.kind == BOUND_DEFAULT
               ? last
               : NO_PARTITION;
}

int32_t partition_bounded_children(const Table *table, int32_t partition)
{
    return table->partitions[partition].child_count -
           (partition_default_child(table, partition) != NO_PARTITION ? 1 : 0);
}

static uint64_t partition_key_hash(const PartitionKey *key, const Datum *values)
{
    SqlType types[MAX_INDEX_COLUMNS];
    for (int32_t i = 0; i < key->part_count; i++) {
        types[i] = key->parts[i].type;
    }
    return datums_partition_hash(types, values, key->part_count);
}

static int32_t find_by_hash(const Partition *children, int32_t count, uint64_t hash)
{
    const uint64_t guess = hash % (uint64_t)children[0].bound.modulus;
    for (int32_t i = 0; i < count; i++) {
        const int32_t child = (int32_t)((guess + (uint64_t)i) % (uint64_t)count);
        const PartitionBound *bound = &children[child].bound;
        if (hash % (uint64_t)bound->modulus == (uint64_t)bound->remainder) {
            return child;
        }
    }
    return NO_PARTITION;
}

/* The last child whose first value is not above the key, or -1. */
static int32_t last_not_above(const Partition *children, int32_t count, const Datum *key,
                              int32_t part_count)
{
    int32_t low = -1;
    int32_t high = count - 1;
    while (low < high) {
        const int32_t middle = low + (high - low + 1) / 2;
        if (datums_compare(children[middle].bound.values, key, part_count) <= 0) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

static int32_t find_in_lists(const Partition *children, int32_t count, const Datum *key)
{
    /* Lists may interleave, so any earlier one can hold the value. */
    for (int32_t i = last_not_above(children, count, key, 1); i >= 0; i--) {
        const PartitionBound *bound = &children[i].bound;
        if (bsearch(key, bound->values, (size_t)bound->value_count, sizeof *key, datum_order) !=
            NULL) {
            return i;
        }
    }
    return NO_PARTITION;
}

/* Most ranges of numbers or times are equally wide. -1 if the key is not where that puts it. */
static int32_t guess_in_ranges(const Partition *children, int32_t count, Datum key)
{
    const Datum first = children[0].bound.upper[0];
    const Datum last = children[count - 1].bound.values[0];
    if (count < 3 || key.kind != DATUM_NUMBER || first.kind != DATUM_NUMBER ||
        last.kind != DATUM_NUMBER) {
        return -1;
    }
    const double guess =
        1 + (key.number - first.number) / (last.number - first.number) * (count - 2);
    if (!(guess >= 1 && guess < count)) {
        return -1;
    }
    const PartitionBound *bound = &children[(int32_t)guess].bound;
    return datum_compare(bound->values[0], key) <= 0 && datum_compare(key, bound->upper[0]) < 0
               ? (int32_t)guess
               : -1;
}

static int32_t find_in_ranges(const Partition *children, int32_t count, const Datum *key,
                              int32_t part_count)
{
    for (int32_t i = 0; i < part_count; i++) {
        if (key[i].kind == DATUM_NULL || key[i].kind == DATUM_UNKNOWN) {
            return NO_PARTITION;
        }
    }
    const int32_t guess = part_count == 1 ? guess_in_ranges(children, count, key[0]) : -1;
    if (guess >= 0) {
        return guess;
    }
    const int32_t child = last_not_above(children, count, key, part_count);
    return child >= 0 && datums_compare(key, children[child].bound.upper, part_count) < 0
               ? child
               : NO_PARTITION;
}

int32_t partition_child_for(const Table *table, int32_t partition, const Datum *key)
{
    const Partition *node = &table->partitions[partition];
    const Partition *children = &table->partitions[node->first_child];
    const int32_t count = partition_bounded_children(table, partition);
    const BoundKind kind = count > 0 ? children[0].bound.kind : BOUND_NONE;
    int32_t child = NO_PARTITION;
    if (kind == BOUND_HASH) {
        child = find_by_hash(children, count, partition_key_hash(&table->keys[node->key], key));
    } else if (kind == BOUND_LIST) {
        child = find_in_lists(children, count, key);
    } else if (kind == BOUND_RANGE) {
        child = find_in_ranges(children, count, key, table->keys[node->key].part_count);
    }
    return child != NO_PARTITION ? node->first_child + child
                                 : partition_default_child(table, partition);
}
