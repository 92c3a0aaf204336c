#include "schema/ddl/session.h"

#include "schema/ddl/expressions.h"
#include "schema/ddl/names.h"
#include "schema/ddl/relevance.h"

#include <string.h>

static bool set_path(DdlReader *reader, Words written)
{
    if (written.count > MAX_SEARCH_PATH) {
        return reader_fail(reader, "the search path has more than %d schemas", MAX_SEARCH_PATH);
    }
    Words path = {0};
    for (int32_t i = 0; i < written.count; i++) {
        const char *schema = written.items[i];
        if (*schema != '\0' && strcmp(schema, "$user") != 0 && !starts_with(schema, "pg_")) {
            words_add(reader->arena, &path, schema);
        }
    }
    reader->search_path = path;
    /* Old dumps set one for each object, which says nothing of the clients'. */
    if (path.count > 0 && strcmp(written.items[written.count - 1], "pg_catalog") != 0) {
        reader->application_path = path;
    }
    return true;
}

static Words values_of(DdlReader *reader, const json_t *setting)
{
    const json_t *arguments = node_get(setting, "args");
    Words values = {0};
    for (int32_t i = 0; i < list_length(arguments); i++) {
        const char *value = ddl_literal(reader->arena, list_item(arguments, i));
        words_add(reader->arena, &values, value != NULL ? value : "");
    }
    return values;
}

bool session_set(DdlReader *reader, const json_t *body)
{
    const Words values = values_of(reader, body);
    const bool sets_zone = node_says(body, "name", "timezone");
    if (sets_zone) {
        reader->has_other_time_zone = values.count > 0 &&
                                      strcasestr(values.items[0], "utc") == NULL &&
                                      strcasestr(values.items[0], "gmt") == NULL;
    }
    if (sets_zone && reader->has_other_time_zone) {
        reader_warn(reader, "times that name no zone are read as UTC, whatever the setting");
    }
    return (!node_says(body, "name", "search_path") && !node_says(body, "kind", "VAR_RESET_ALL")) ||
           set_path(reader, values);
}

bool session_set_default(DdlReader *reader, const json_t *body)
{
    const Words own = reader->search_path;
    const bool ok = session_set(reader, node_get(body, "setstmt"));
    reader->search_path = own;
    return ok;
}

bool session_select(DdlReader *reader, const json_t *body)
{
    const json_t *call = node_field(list_item(node_get(body, "targetList"), 0), "ResTarget", "val");
    const json_t *arguments = node_field(call, "FuncCall", "args");
    if (strcmp(node_function(call), "set_config") != 0 ||
        strcmp(node_string(list_item(arguments, 0)), "search_path") != 0) {
        warn_of_calls(reader, reader->sql);
        return true;
    }
    const Words schemas = words_split(reader->arena, node_string(list_item(arguments, 1)), ',');
    for (int32_t i = 0; i < schemas.count; i++) {
        schemas.items[i] = arena_unquoted(reader->arena, schemas.items[i]);
    }
    return set_path(reader, schemas);
}

bool session_create_schema(DdlReader *reader, const json_t *body)
{
    if (node_get(body, "schemaElts") != NULL) {
        return reader_fail(reader, "CREATE SCHEMA with objects inside it cannot be read; create "
                                   "each in a statement of its own");
    }
    const char *name = node_get(body, "schemaname") != NULL
                           ? node_text(body, "schemaname")
                           : node_text(node_get(body, "authrole"), "rolename");
    return *name == '\0' || name_add_schema(reader, name);
}

bool session_create_extension(DdlReader *reader, const json_t *body)
{
    Arena *arena = reader->arena;
    const char *name = node_text(body, "extname");
    const json_t *options = node_get(body, "options");
    const char *schema = NULL;
    for (int32_t i = 0; i < list_length(options); i++) {
        const json_t *option = node_get(list_item(options, i), "DefElem");
        if (node_says(option, "defname", "schema")) {
            schema = node_text(node_get(node_get(option, "arg"), "String"), "sval");
        }
    }
    if (strcmp(name, "plpgsql") != 0) {
        words_add(arena, &reader->extension_sql,
                  arena_printf(arena, "create extension if not exists %s%s%s",
                               sql_name_in_quotes(arena, name), schema != NULL ? " schema " : "",
                               schema != NULL ? sql_name_in_quotes(arena, schema) : ""));
    }
    return schema == NULL || name_add_schema(reader, schema);
}

bool session_create_collation(DdlReader *reader, const json_t *body)
{
    if (node_says(body, "kind", "OBJECT_COLLATION")) {
        words_add(reader->arena, &reader->extension_sql, arena_string(reader->arena, reader->sql));
    }
    return true;
}
