#include "scenario/tables/columns.h"

#include "base/number.h"
#include "scenario/sql_names.h"

#include <string.h>

int32_t declare_column(Arena *arena, Table *table, const char *name)
{
    const int32_t found = table_find_column(table, name);
    if (found != NO_COLUMN || table->column_count == MAX_TABLE_COLUMNS) {
        return found;
    }
    const bool is_id = strcmp(name, "id") == 0;
    *ARENA_PUSH(arena, table->columns, table->column_count) = (Column){
        .name = arena_string(arena, name),
        .type = {.kind = is_id ? TYPE_BIGINT : TYPE_INTEGER},
        .not_null = is_id,
        .sequence = NO_SEQUENCE,
    };
    return table->column_count - 1;
}

static bool find_ddl_column(Resolver *resolver, const Table *table, KeyId id, const char *name,
                            int32_t *column)
{
    Words names = {0};
    for (int32_t i = 0; i < table->column_count; i++) {
        words_add(resolver->draft->arena, &names, table->columns[i].name);
    }
    *column = table_find_column(table, name);
    *column = *column != NO_COLUMN ? *column : words_find(names, name);
    if (*column == NO_COLUMN) {
        (void)resolver_refuse(resolver, id, "%s has no column %.80s", table->section, name);
        error_suggest(resolver->error, names, name);
    }
    return *column != NO_COLUMN;
}

bool resolve_column(Resolver *resolver, Table *table, KeyId id, const char *text, int32_t *column)
{
    const char *name = read_sql_name(resolver->draft->arena, text);
    if (name == NULL) {
        const bool is_index =
            id == KEY_INDEXES || id == KEY_UNIQUE_INDEXES || id == KEY_ADD_INDEXES;
        return resolver_refuse(
            resolver, id, "'%.80s' is not one column name; put an unusual one in double quotes%s",
            text, is_index ? ", and count an index on an expression in extra_indexes" : "");
    }
    if (table->is_from_ddl) {
        return find_ddl_column(resolver, table, id, name, column);
    }
    *column = declare_column(&resolver->scenario->arena, table, name);
    return *column != NO_COLUMN ||
           resolver_refuse(resolver, id, "more columns than PostgreSQL's limit of %d",
                           MAX_TABLE_COLUMNS);
}

/* Without DDL, a width or a span also tells the column's type. */
static bool take_column_key(Resolver *resolver, const Table *table, const DraftEntry *entry,
                            Column *column)
{
    const double number = entry->value.number;
    switch (entry->id) {
    case KEY_WIDTH:
        column->stated_width_bytes = number;
        column->type.kind = table->is_from_ddl ? column->type.kind : TYPE_TEXT;
        if (type_fixed_bytes(column->type) > 0 && type_fixed_bytes(column->type) != number) {
            resolver_warn(resolver, "%s.%s has no effect: a value of type %s always takes %d bytes",
                          table->section, entry->name, type_name(column->type),
                          type_fixed_bytes(column->type));
        }
        return true;
    case KEY_SPAN:
        column->stated_span_s = number / NS_PER_S;
        column->type.kind = table->is_from_ddl ? column->type.kind : TYPE_TIMESTAMPTZ;
        return type_is_time(column->type.kind) ||
               resolver_refuse(resolver, entry->id,
                               "only dates and timestamps have a span, and this is %s",
                               type_name(column->type));
    case KEY_ORDER:
        column->stated_order = number == 0 ? ORDER_ASCENDING : ORDER_SCATTERED;
        return true;
    case KEY_NULL_FRACTION:
        column->null_fraction = number;
        column->has_stated_nulls = true;
        return number == 0 || !column->not_null ||
               resolver_refuse(resolver, entry->id, "the column is NOT NULL");
    default:
        column->stated_distinct = number;
        return true;
    }
}

static bool resolve_retention_key(Resolver *resolver, Table *table)
{
    const DraftEntry *entry = resolver->given[KEY_RETENTION_KEY];
    int32_t position = 0;
    if (entry == NULL) {
        return true;
    }
    if (!resolve_column(resolver, table, KEY_RETENTION_KEY, entry->value.text, &position)) {
        return false;
    }
    Column *column = &table->columns[position];
    column->counts_age = true;
    column->type.kind = table->is_from_ddl ? column->type.kind : TYPE_TIMESTAMPTZ;
    return type_is_time(column->type.kind) ||
           resolver_refuse(resolver, KEY_RETENTION_KEY,
                           "rows expire by a date or a timestamp, and this is %s",
                           type_name(column->type));
}

bool resolve_column_keys(Resolver *resolver, Table *table)
{
    const DraftSection *section = resolver->section;
    for (int32_t i = 0; i < section->entry_count; i++) {
        const DraftEntry *entry = &section->entries[i];
        int32_t column = 0;
        if (key_about_column(entry->name) == NULL) {
            continue;
        }
        resolver->given[entry->id] = entry;
        if (!resolve_column(resolver, table, entry->id, strchr(entry->name, '.') + 1, &column) ||
            !take_column_key(resolver, table, entry, &table->columns[column])) {
            return false;
        }
    }
    if (resolver->given[KEY_FILLFACTOR] != NULL) {
        table->fillfactor = resolver_whole(resolver, KEY_FILLFACTOR);
    }
    return resolve_retention_key(resolver, table);
}
