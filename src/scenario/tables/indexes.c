#include "scenario/tables/indexes.h"

#include "scenario/tables/columns.h"
#include "schema/partitions.h"
#include "schema/reshape.h"

#include <string.h>

static bool read_part(Resolver *resolver, Table *table, KeyId id, const char *text, KeyPart *part)
{
    const Words words = words_split(resolver->draft->arena, text, ' ');
    const bool descends = words.count == 2 && words_find(words, "desc") == 1;
    const bool has_direction = descends || (words.count == 2 && words_find(words, "asc") == 1);
    *part = (KeyPart){.descending = descends, .nulls_first = descends};
    if (!resolve_column(resolver, table, id, has_direction ? words.items[0] : text,
                        &part->column)) {
        return false;
    }
    part->type = table->columns[part->column].type;
    return true;
}

static bool check_unique_index(const Resolver *resolver, const Table *table, const Index *index,
                               KeyId id, const char *text, IndexedKeys keys)
{
    for (int32_t i = 0; index->unique && i < LENGTH_OF(keys.of_unique_indexes); i++) {
        const int32_t column = keys.of_unique_indexes[i];
        if (column != NO_COLUMN && !key_parts_have(index->parts, index->part_count, column)) {
            return resolver_refuse(
                resolver, id,
                "PostgreSQL needs every partition key in a unique index on the parent; "
                "add %s to %.200s, or set index_on = partitions",
                table->columns[column].name, text);
        }
    }
    return true;
}

static bool add_index(Resolver *resolver, Table *table, KeyId id, const char *text,
                      IndexedKeys keys)
{
    Arena *scratch = resolver->draft->arena;
    Arena *arena = &resolver->scenario->arena;
    const size_t bracket = text[0] == '(' && ends_with(text, ")") ? 1 : 0;
    const Words columns = words_split(
        scratch, arena_substring(scratch, text + bracket, strlen(text) - 2 * bracket), ',');
    if (columns.count == 0 || columns.count > MAX_INDEX_COLUMNS) {
        return resolver_refuse(resolver, id, "an index has 1 to %d columns, and one here has %d",
                               MAX_INDEX_COLUMNS, columns.count);
    }
    if (table->index_count >= MAX_INDEXES) {
        return resolver_refuse(resolver, id, "more indexes than the limit of %d", MAX_INDEXES);
    }
    Index *index = ARENA_PUSH(arena, table->indexes, table->index_count);
    *index = (Index){
        .parts = ARENA_NEW(arena, KeyPart, columns.count),
        .part_count = columns.count,
        .constraint =
            id == KEY_PRIMARY_KEY && table->is_from_ddl ? BACKS_PRIMARY_KEY : BACKS_NOTHING,
        .unique = id == KEY_PRIMARY_KEY || id == KEY_UNIQUE_INDEXES,
    };
    for (int32_t i = 0; i < columns.count; i++) {
        if (!read_part(resolver, table, id, columns.items[i], &index->parts[i])) {
            return false;
        }
    }
    return check_unique_index(resolver, table, index, id, text, keys);
}

static Words listed(const Resolver *resolver, KeyId id)
{
    const char *text = resolver->values[id].text;
    Words items = {0};
    if (text == NULL || same_ignoring_case(text, "none")) {
        return items;
    }
    if (id == KEY_PRIMARY_KEY) {
        words_add(resolver->draft->arena, &items, text);
        return items;
    }
    return words_split(resolver->draft->arena, text, ',');
}

static KeyId key_listing(const Index *index)
{
    if (index->constraint == BACKS_PRIMARY_KEY) {
        return KEY_PRIMARY_KEY;
    }
    return index->unique || index->constraint != BACKS_NOTHING ? KEY_UNIQUE_INDEXES : KEY_INDEXES;
}

/* Sets the flag of each index that the key names. */
static bool mark_named(const Resolver *resolver, const Table *table, KeyId id, bool *is_named)
{
    Arena *scratch = resolver->draft->arena;
    const Words wanted = listed(resolver, id);
    if (wanted.count > 0 && !table->is_from_ddl) {
        return resolver_refuse(resolver, id, "only the indexes of a [schema] have names%s",
                               id == KEY_DROP_INDEXES ? "; shorten indexes instead" : "");
    }
    Words names = {0};
    for (int32_t i = 0; wanted.count > 0 && i < table->index_count; i++) {
        const Index *index = &table->indexes[i];
        words_add(scratch, &names,
                  index->name != NULL ? index->name : partition_index_name(scratch, table, 0, i));
    }
    for (int32_t i = 0; i < wanted.count; i++) {
        const char *name = arena_unquoted(scratch, wanted.items[i]);
        const int32_t index = words_find(names, name);
        if (index < 0) {
            (void)resolver_refuse(resolver, id, "%s has no index %.80s", table->section, name);
            error_suggest(resolver->error, names, name);
            return false;
        }
        is_named[index] = true;
    }
    return true;
}

bool resolve_indexes(Resolver *resolver, Table *table, IndexedKeys keys)
{
    static const KeyId LISTS[] = {KEY_PRIMARY_KEY, KEY_UNIQUE_INDEXES, KEY_INDEXES,
                                  KEY_ADD_INDEXES};
    Arena *arena = &resolver->scenario->arena;
    const Table before = *table;
    bool *is_dropped = ARENA_NEW(resolver->draft->arena, bool, before.index_count);
    bool *is_scanned = ARENA_NEW(resolver->draft->arena, bool, before.index_count);
    bool valid = mark_named(resolver, table, KEY_DROP_INDEXES, is_dropped) &&
                 mark_named(resolver, table, KEY_SCANNED_INDEXES, is_scanned);
    bool drops_any = false;
    table->indexes = NULL;
    table->index_count = 0;
    for (int32_t i = 0; i < before.index_count; i++) {
        *ARENA_PUSH(arena, table->indexes, table->index_count) = before.indexes[i];
        table->indexes[i].is_scanned_elsewhere = is_scanned[i];
        is_dropped[i] = is_dropped[i] || resolver->given[key_listing(&before.indexes[i])] != NULL;
        drops_any = drops_any || is_dropped[i];
    }
    for (int32_t i = 0; i < LENGTH_OF(LISTS); i++) {
        const Words indexes = listed(resolver, LISTS[i]);
        for (int32_t j = 0; valid && j < indexes.count; j++) {
            valid = add_index(resolver, table, LISTS[i], indexes.items[j], keys);
        }
    }
    /* On the key, so that they neither widen the table nor keep an UPDATE from being HOT. */
    KeyPart *key = key_of_column(arena, table, PARTITION_NONE, keys.of_extra_indexes).parts;
    for (int32_t i = resolver_whole(resolver, KEY_EXTRA_INDEXES); i > 0; i--) {
        *ARENA_PUSH(arena, table->indexes, table->index_count) =
            (Index){.parts = key, .part_count = 1, .unused = true};
    }
    if (valid && (drops_any || table->index_count > before.index_count)) {
        table_change_indexes(arena, table, is_dropped, before.index_count);
    }
    return valid;
}
