#include "scenario/tables/constraints.h"

#include "schema/partitions.h"

#include <string.h>

static void add_part(Resolver *resolver, Table *table, int32_t position, int32_t column)
{
    Arena *arena = &resolver->scenario->arena;
    table->indexes = arena_copy(arena, table->indexes, (size_t)table->index_count, sizeof(Index));
    Index *index = &table->indexes[position];
    resolver_warn(
        resolver,
        "the unique index %s of %s gains %s, because PostgreSQL needs the partition key in "
        "it; its other columns are no longer unique by themselves",
        partition_index_name(resolver->draft->arena, table, 0, position), table->section,
        table->columns[column].name);
    KeyPart *parts = ARENA_NEW(arena, KeyPart, index->part_count + 1);
    memcpy(parts, index->parts, (size_t)index->part_count * sizeof *parts);
    parts[index->part_count++] = (KeyPart){.column = column, .type = table->columns[column].type};
    index->parts = parts;
    index->gained_parts++;
    table->columns[column].not_null |= index->constraint == BACKS_PRIMARY_KEY;
}

void complete_unique_indexes(Resolver *resolver, Table *table)
{
    const IndexSet *set = table->partitions[0].indexes;
    for (int32_t i = 0; partition_is_partitioned(table, 0) && i < set->count; i++) {
        for (int32_t column = 0; column < table->column_count; column++) {
            const Index *index = &table->indexes[set->indexes[i]];
            if (index->unique && is_partition_key(table, column) &&
                index->part_count < MAX_INDEX_COLUMNS &&
                !key_parts_have(index->parts, index->part_count, column)) {
                add_part(resolver, table, set->indexes[i], column);
            }
        }
    }
}

static bool references(const ForeignKey *key, int32_t column)
{
    for (int32_t i = 0; i < key->column_count; i++) {
        if (key->referenced_columns[i] == column) {
            return true;
        }
    }
    return false;
}

/* Widens the key to the index's columns, by columns of its own table that have their names. */
static bool widen_to(const Table *table, const Table *parent, const Index *index, ForeignKey *key)
{
    ForeignKey wider = *key;
    for (int32_t i = 0; i < key->column_count; i++) {
        if (!key_parts_have(index->parts, index->part_count, key->referenced_columns[i])) {
            return false;
        }
    }
    for (int32_t i = 0; i < index->part_count; i++) {
        const int32_t column = index->parts[i].column;
        if (column != NO_COLUMN && references(&wider, column)) {
            continue;
        }
        const int32_t own = column != NO_COLUMN && is_partition_key(parent, column)
                                ? table_find_column(table, parent->columns[column].name)
                                : NO_COLUMN;
        if (own == NO_COLUMN || wider.column_count == MAX_INDEX_COLUMNS ||
            table->columns[own].type.kind != parent->columns[column].type.kind) {
            return false;
        }
        wider.columns[wider.column_count] = own;
        wider.referenced_columns[wider.column_count++] = column;
    }
    *key = wider;
    return true;
}

/* The narrowest unique index decides. False if none can serve. */
static bool fit_to_an_index(const Table *table, const Table *parent, ForeignKey *key)
{
    const IndexSet *set = parent->partitions[key->referenced_partition].indexes;
    ForeignKey best = {.column_count = INT32_MAX};
    for (int32_t i = 0; i < set->count; i++) {
        const Index *index = &parent->indexes[set->indexes[i]];
        ForeignKey wider = *key;
        if (index->unique && index->predicate_sql == NULL &&
            widen_to(table, parent, index, &wider) && wider.column_count < best.column_count) {
            best = wider;
        }
    }
    *key = best.column_count < INT32_MAX ? best : *key;
    return best.column_count < INT32_MAX;
}

static int32_t same_partition(const Table *before, int32_t partition, const Table *after)
{
    for (int32_t i = 1; partition > 0 && i < after->partition_count; i++) {
        if (after->partitions[i].name == before->partitions[partition].name) {
            return i;
        }
    }
    return partition == 0 ? 0 : NO_PARTITION;
}

static bool follow(Resolver *resolver, const Table *table, ForeignKey *key)
{
    const Scenario *scenario = resolver->scenario;
    const Table *parent = &scenario->schema.tables[key->referenced_table];
    const int32_t width = key->column_count;
    key->referenced_partition =
        same_partition(&scenario->schema_source->schema.tables[key->referenced_table],
                       key->referenced_partition, parent);
    if (key->referenced_partition == NO_PARTITION) {
        resolver_warn(resolver,
                      "the foreign key %s of %s is left out, because the partition of %s that it "
                      "references is gone",
                      key->name, table->section, parent->section);
        return false;
    }
    if (!fit_to_an_index(table, parent, key)) {
        resolver_warn(resolver,
                      "the foreign key %s of %s is left out, with its checks, because no unique "
                      "index of %s has just its columns; to keep it, give %s a column with the "
                      "same name as the partition key",
                      key->name, table->section, parent->section, table->section);
        return false;
    }
    if (key->column_count > width) {
        resolver_warn(
            resolver, "the foreign key %s of %s gains %s, which must then equal that of %s",
            key->name, table->section, table->columns[key->columns[width]].name, parent->section);
    }
    return true;
}

void follow_referenced_tables(Resolver *resolver, const bool *is_changed)
{
    const Schema *schema = &resolver->scenario->schema;
    for (int32_t i = 0; i < schema->table_count; i++) {
        Table *table = &schema->tables[i];
        const Table before = *table;
        bool is_affected = false;
        for (int32_t j = 0; j < before.foreign_key_count; j++) {
            is_affected = is_affected || is_changed[before.foreign_keys[j].referenced_table];
        }
        if (!is_affected) {
            continue;
        }
        table->foreign_keys =
            ARENA_NEW(&resolver->scenario->arena, ForeignKey, before.foreign_key_count);
        table->foreign_key_count = 0;
        for (int32_t j = 0; j < before.foreign_key_count; j++) {
            ForeignKey key = before.foreign_keys[j];
            if (!is_changed[key.referenced_table] || follow(resolver, table, &key)) {
                table->foreign_keys[table->foreign_key_count++] = key;
            }
        }
    }
}
