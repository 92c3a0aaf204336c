/* The SQL names in a [table] section: the relation, its columns and its indexes. */
#include "scenario/resolver.h"

#include <string.h>

static bool is_plain_name(const char *text)
{
    const char *at = text;
    while (is_letter(*at) || *at == '_' || (unsigned char)*at >= 0x80 ||
           (at > text && (is_digit(*at) || *at == '$'))) {
        at++;
    }
    return at > text && *at == '\0';
}

static bool is_quoted_name(const char *text)
{
    const char *at = text + (text[0] == '"' ? 1 : 0);
    while (*at != '\0' && (at[0] != '"' || at[1] == '"')) {
        at += at[0] == '"' ? 2 : 1;
    }
    return text[0] == '"' && at > text + 1 && at[0] == '"' && at[1] == '\0';
}

/* As SQL reads it: in lower case, unless it is quoted. NULL if it is not one name. */
static const char *sql_name(Arena *arena, const char *text)
{
    if (is_plain_name(text)) {
        return arena_lower(arena, text);
    }
    return is_quoted_name(text) ? arena_unquoted(arena, text) : NULL;
}

static bool add_column(Resolver *resolver, Table *table, KeyId id, const char *text,
                       int32_t *column)
{
    const char *name = sql_name(resolver->draft->arena, text);
    if (name == NULL) {
        const bool is_index = id == KEY_INDEXES || id == KEY_UNIQUE_INDEXES;
        return resolver_refuse(
            resolver, id, "'%.80s' is not one column name; put an unusual one in double quotes%s",
            text, is_index ? ", and count an index on an expression in extra_indexes" : "");
    }
    *column = table_add_column(&resolver->scenario->arena, table, name);
    return table->column_count <= MAX_COLUMNS ||
           resolver_refuse(resolver, id, "more columns than PostgreSQL's limit of %d", MAX_COLUMNS);
}

static bool resolve_relation(Resolver *resolver, Table *table)
{
    Arena *arena = &resolver->scenario->arena;
    const bool is_given = resolver->given[KEY_RELATION] != NULL;
    const char *text = is_given ? resolver->values[KEY_RELATION].text : table->name;
    const Words parts = words_split(resolver->draft->arena, text, '.');
    if (parts.count == 1 || parts.count == 2) {
        table->relation = sql_name(arena, parts.items[parts.count - 1]);
        table->schema = parts.count == 2 ? sql_name(arena, parts.items[0]) : NULL;
    }
    if (table->relation == NULL || (parts.count == 2 && table->schema == NULL)) {
        if (is_given) {
            return resolver_refuse(resolver, KEY_RELATION,
                                   "'%.80s' is not a name such as orders or billing.\"Orders\"",
                                   text);
        }
        table->schema = NULL;
        table->relation = table->name;
    }
    for (const Table *other = resolver->scenario->tables; other < table; other++) {
        if (strcmp(other->relation, table->relation) == 0 &&
            strcmp(other->schema != NULL ? other->schema : "public",
                   table->schema != NULL ? table->schema : "public") == 0) {
            return resolver_refuse(resolver, KEY_RELATION, "[table %s] already defines %s",
                                   other->name, text);
        }
    }
    return true;
}

static bool resolve_distinct(Resolver *resolver, Table *table)
{
    const DraftSection *section = resolver->section;
    for (int32_t i = 0; i < section->entry_count; i++) {
        const DraftEntry *entry = &section->entries[i];
        int32_t column = 0;
        if (entry->id != KEY_DISTINCT) {
            continue;
        }
        resolver->given[KEY_DISTINCT] = entry;
        if (!add_column(resolver, table, KEY_DISTINCT, strchr(entry->name, '.') + 1, &column)) {
            return false;
        }
        table->columns[column].distinct = entry->value.number;
    }
    return true;
}

bool resolve_names(Resolver *resolver, Table *table)
{
    const Words columns =
        words_split(resolver->draft->arena, resolver->values[KEY_COLUMNS].text, ',');
    int32_t column = 0;
    bool valid = resolve_relation(resolver, table);
    for (int32_t i = 0; valid && i < columns.count; i++) {
        valid = add_column(resolver, table, KEY_COLUMNS, columns.items[i], &column);
    }
    /* A plain table that declares its columns need not have the default key among them. */
    if (valid && resolver->given[KEY_COLUMNS] != NULL && columns.count > 0 &&
        table_find_column(table, resolver->values[KEY_PARTITION_KEY].text) == NO_COLUMN) {
        (void)resolver_derive_text(resolver, KEY_PARTITION_KEY, columns.items[0]);
    }
    const char *sub_key = resolver->values[KEY_SUBPARTITION_KEY].text;
    table->sub.column = NO_COLUMN;
    return valid &&
           add_column(resolver, table, KEY_PARTITION_KEY, resolver->values[KEY_PARTITION_KEY].text,
                      &table->top.column) &&
           (sub_key == NULL ||
            add_column(resolver, table, KEY_SUBPARTITION_KEY, sub_key, &table->sub.column)) &&
           resolve_distinct(resolver, table);
}

static bool index_has(const Index *index, const PartitionLevel *level)
{
    bool found = level->strategy == PARTITION_NONE;
    for (int32_t i = 0; i < index->column_count; i++) {
        found = found || index->columns[i] == level->column;
    }
    return found;
}

/* The direction of an index column does not change what it costs. */
static const char *without_direction(Arena *arena, const char *text)
{
    const Words words = words_split(arena, text, ' ');
    return words.count == 2 && (words_find(words, "asc") == 1 || words_find(words, "desc") == 1)
               ? words.items[0]
               : text;
}

static bool add_index(Resolver *resolver, Table *table, KeyId id, const char *text)
{
    Arena *scratch = resolver->draft->arena;
    const size_t bracket = text[0] == '(' && ends_with(text, ")") ? 1 : 0;
    const Words columns = words_split(
        scratch, arena_substring(scratch, text + bracket, strlen(text) - 2 * bracket), ',');
    if (columns.count == 0 || columns.count > MAX_INDEX_COLUMNS) {
        return resolver_refuse(resolver, id, "an index has 1 to %d columns, and one here has %d",
                               MAX_INDEX_COLUMNS, columns.count);
    }
    if (table->index_count == MAX_INDEXES) {
        return resolver_refuse(resolver, id, "more indexes than the limit of %d", MAX_INDEXES);
    }
    Index *index = ARENA_PUSH(&resolver->scenario->arena, table->indexes, table->index_count);
    *index = (Index){.column_count = columns.count, .unique = id != KEY_INDEXES};
    for (int32_t i = 0; i < columns.count; i++) {
        if (!add_column(resolver, table, id, without_direction(scratch, columns.items[i]),
                        &index->columns[i])) {
            return false;
        }
    }
    return !index->unique || table->index_on == INDEX_ON_PARTITIONS ||
           (index_has(index, &table->top) && index_has(index, &table->sub)) ||
           resolver_refuse(
               resolver, id,
               "PostgreSQL needs every partition key in a unique index on the parent; "
               "add %s to %.200s, or set index_on = partitions",
               table->columns[index_has(index, &table->top) ? table->sub.column : table->top.column]
                   .name,
               text);
}

static bool add_indexes(Resolver *resolver, Table *table, KeyId id)
{
    const char *text = resolver->values[id].text;
    if (same_ignoring_case(text, "none")) {
        return true;
    }
    if (id == KEY_PRIMARY_KEY) {
        return add_index(resolver, table, id, text);
    }
    const Words indexes = words_split(resolver->draft->arena, text, ',');
    bool valid = true;
    for (int32_t i = 0; valid && i < indexes.count; i++) {
        valid = add_index(resolver, table, id, indexes.items[i]);
    }
    return valid;
}

bool resolve_indexes(Resolver *resolver, Table *table)
{
    table->index_on = table->top.strategy == PARTITION_INHERITANCE
                          ? INDEX_ON_PARTITIONS
                          : (IndexPlace)resolver_whole(resolver, KEY_INDEX_ON);
    if (!add_indexes(resolver, table, KEY_PRIMARY_KEY) ||
        !add_indexes(resolver, table, KEY_UNIQUE_INDEXES) ||
        !add_indexes(resolver, table, KEY_INDEXES)) {
        return false;
    }
    /* On the key, so that they neither widen the table nor keep an UPDATE from being HOT. */
    for (int32_t i = resolver_whole(resolver, KEY_EXTRA_INDEXES); i > 0; i--) {
        *ARENA_PUSH(&resolver->scenario->arena, table->indexes, table->index_count) =
            (Index){.columns = {table->top.column}, .column_count = 1, .unused = true};
    }
    return true;
}
