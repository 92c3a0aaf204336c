#include "import/inventory.h"

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "live/server/version.h"
#include "scenario/sql_names.h"
#include "schema/ddl.h"

#include <math.h>
#include <string.h>

static const double MOST_STATED_ROWS = 1e15;

void inventory_init(Inventory *inventory)
{
    *inventory = (Inventory){
        .now_s = NAN, .connections = NAN, .statistics_age_s = NAN, .fact_positions = json_object()};
}

void inventory_free(Inventory *inventory)
{
    json_decref(inventory->fact_positions);
    arena_free(&inventory->arena);
}

void inventory_warn(Inventory *inventory, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    words_add_once(&inventory->arena, &inventory->warnings,
                   arena_take_text(&inventory->arena, &text));
}

bool inventory_take_ddl(Inventory *inventory, const char *text, const char *path, Error *error)
{
    Arena *arena = &inventory->arena;
    if (inventory->origin == NULL) {
        const char *header = strstr(text, "-- Dumped from database version ");
        inventory->version = header != NULL ? version_number(header) : 0;
        inventory->origin = arena_string(arena, path_base_name(path));
    }
    inventory->ddl = ddl_essentials(arena, text);
    return ddl_read(arena, &(DdlFile){.path = path, .text = text}, 1, &inventory->schema,
                    &inventory->warnings, error);
}

bool inventory_read_dump(Inventory *inventory, const char *path, Error *error)
{
    Text text = {0};
    const bool read = ddl_file_read(path, MAX_DUMP_BYTES, &text, error) &&
                      inventory_take_ddl(inventory, text_string(&text), path, error);
    text_free(&text);
    return read;
}

RelationFacts *inventory_add_facts(Inventory *inventory, QualifiedName name)
{
    json_t *names = json_object_get(inventory->fact_positions, name.schema);
    if (names == NULL) {
        names = json_object();
        json_object_set_new_nocheck(inventory->fact_positions, name.schema, names);
    }
    json_object_set_new_nocheck(names, name.name, json_integer(inventory->fact_count));
    return ARENA_PUSH(&inventory->arena, inventory->facts, inventory->fact_count);
}

RelationFacts *inventory_facts(const Inventory *inventory, QualifiedName name)
{
    const json_t *position =
        json_object_get(json_object_get(inventory->fact_positions, name.schema), name.name);
    return position != NULL ? &inventory->facts[json_integer_value(position)] : NULL;
}

bool inventory_state_rows(Inventory *inventory, const char *statement, Error *error)
{
    Arena *arena = &inventory->arena;
    const char *equals = strrchr(statement, '=');
    double rows = 0;
    Error cause;
    if (equals == NULL ||
        !parse_number(arena_trimmed(arena, equals + 1, strlen(equals + 1)), &rows, &cause) ||
        rows < 0 || rows > MOST_STATED_ROWS) {
        return error_set(error, ERROR_INPUT,
                         "--rows %.80s: write a table and its rows, as in orders=250M", statement);
    }
    const char *name = arena_trimmed(arena, statement, (size_t)(equals - statement));
    NamedRelation found;
    if (!find_written_relation(arena, &inventory->schema, name, &found) || found.table < 0 ||
        found.partition != 0) {
        (void)error_set(error, ERROR_INPUT,
                        "--rows %.80s: %s has no such table, other than a partition", name,
                        inventory->origin);
        error_suggest(error, schema_relation_names(arena, &inventory->schema), name);
        return false;
    }
    *inventory_add_facts(inventory, inventory->schema.tables[found.table].name) =
        (RelationFacts){.oid = NAN, .rows = round(rows), .is_stated = true};
    return true;
}
