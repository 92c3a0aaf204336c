#include "schema/ddl/names.h"

#include "schema/partitions.h"

#include <string.h>

typedef struct {
    char text[2 * MAX_NAME_BYTES + 4];
} NameKey;

static NameKey key_of(char kind, const char *schema, const char *name)
{
    NameKey key;
    const size_t schema_length = strnlen(schema, MAX_NAME_BYTES);
    const size_t name_length = strnlen(name, MAX_NAME_BYTES);
    key.text[0] = kind;
    key.text[1] = (char)(schema_length + 1);
    memcpy(key.text + 2, schema, schema_length);
    memcpy(key.text + 2 + schema_length, name, name_length);
    key.text[2 + schema_length + name_length] = '\0';
    return key;
}

static char letter_of(NameKind kind)
{
    return (char)('0' + kind);
}

QualifiedName name_of_range(const json_t *range_var)
{
    return (QualifiedName){json_string_value(node_get(range_var, "schemaname")),
                           node_text(range_var, "relname")};
}

QualifiedName name_of_list(const json_t *names)
{
    const char *schema = node_name(names, 1);
    return (QualifiedName){*schema != '\0' ? schema : NULL, node_name(names, 0)};
}

static const json_t *find_schema(const DdlReader *reader, const char *schema)
{
    return json_object_get(reader->names, key_of('s', schema, "").text);
}

bool name_add_schema(DdlReader *reader, const char *schema)
{
    if (find_schema(reader, schema) != NULL) {
        return true;
    }
    if (reader->schemas.count == MAX_DDL_SCHEMAS) {
        return reader_fail(reader, "there are more than %d schemas", MAX_DDL_SCHEMAS);
    }
    json_object_set_new_nocheck(reader->names, key_of('s', schema, "").text,
                                json_integer(reader->schemas.count));
    words_add(reader->arena, &reader->schemas, arena_string(reader->arena, schema));
    return true;
}

static const char *creation_schema(const DdlReader *reader)
{
    for (int32_t i = 0; i < reader->search_path.count; i++) {
        if (find_schema(reader, reader->search_path.items[i]) != NULL) {
            return reader->search_path.items[i];
        }
    }
    return reader->search_path.count > 0 ? reader->search_path.items[0] : "public";
}

bool name_new(DdlReader *reader, QualifiedName written, QualifiedName *name)
{
    /* A dump of chosen tables has no CREATE SCHEMA. */
    const char *schema = written.schema != NULL ? written.schema : creation_schema(reader);
    if (!name_add_schema(reader, schema)) {
        return false;
    }
    name->schema = reader->schemas.items[json_integer_value(find_schema(reader, schema))];
    name->name = arena_string(reader->arena, written.name);
    return true;
}

static void keep_old_name(DdlReader *reader, const char *key)
{
    if (reader->old_names != NULL && json_object_get(reader->old_names, key) == NULL) {
        json_t *old = json_object_get(reader->names, key);
        json_object_set_nocheck(reader->old_names, key, old != NULL ? old : json_null());
    }
}

void names_restore(DdlReader *reader, json_t *old_names)
{
    const char *key;
    json_t *old;
    json_object_foreach(old_names, key, old)
    {
        if (json_is_null(old)) {
            json_object_del(reader->names, key);
        } else {
            json_object_set_nocheck(reader->names, key, old);
        }
    }
}

void name_enter(DdlReader *reader, NameKind kind, QualifiedName name, int32_t position)
{
    const NameKey key = key_of(letter_of(kind), name.schema, name.name);
    keep_old_name(reader, key.text);
    json_object_set_new_nocheck(reader->names, key.text, json_integer(position));
}

void name_forget(DdlReader *reader, NameKind kind, QualifiedName name)
{
    const NameKey key = key_of(letter_of(kind), name.schema, name.name);
    keep_old_name(reader, key.text);
    json_object_del(reader->names, key.text);
}

static int32_t find_in(const DdlReader *reader, NameKind kind, const char *schema, const char *name)
{
    const json_t *found =
        json_object_get(reader->names, key_of(letter_of(kind), schema, name).text);
    return found != NULL ? (int32_t)json_integer_value(found) : -1;
}

int32_t name_find(const DdlReader *reader, NameKind kind, QualifiedName name)
{
    if (name.schema != NULL || reader->search_path.count == 0) {
        return find_in(reader, kind, name.schema != NULL ? name.schema : "public", name.name);
    }
    int32_t found = -1;
    for (int32_t i = 0; found < 0 && i < reader->search_path.count; i++) {
        found = find_in(reader, kind, reader->search_path.items[i], name.name);
    }
    return found;
}

int32_t name_find_anywhere(const DdlReader *reader, NameKind kind, QualifiedName name)
{
    int32_t found = name_find(reader, kind, name);
    if (found >= 0 || name.schema != NULL || reader->schemas.count > MAX_SEARCH_PATH) {
        return found;
    }
    for (int32_t i = 0; i < reader->schemas.count; i++) {
        const int32_t here = find_in(reader, kind, reader->schemas.items[i], name.name);
        if (here >= 0 && found >= 0) {
            return -1;
        }
        found = here >= 0 ? here : found;
    }
    return found;
}

bool name_is_taken(const DdlReader *reader, QualifiedName name)
{
    return name_find(reader, NAME_OF_RELATION, name) >= 0 ||
           name_find(reader, NAME_OF_INDEX, name) >= 0;
}

bool name_claim(DdlReader *reader, NameKind kind, QualifiedName name, int32_t position)
{
    if (name_is_taken(reader, name)) {
        return reader_fail_repeated(reader, "relation %s already exists", name.name);
    }
    if (++reader->name_count > MAX_DDL_RELATIONS) {
        return reader_fail(reader, "there are more than %d tables, partitions and indexes",
                           MAX_DDL_RELATIONS);
    }
    name_enter(reader, kind, name, position);
    return true;
}

const char *name_unused(DdlReader *reader, QualifiedName table, Words columns, const char *label)
{
    const char *first = name_made_up(reader->arena, table.name, columns, label, 0);
    QualifiedName name = {table.schema, first};
    if (!name_is_taken(reader, name)) {
        return first;
    }
    /* The long names of many partitions are cut to the same one, so the count goes on from where
     * it was. */
    const NameKey key = key_of('p', table.schema, first);
    int32_t pass = (int32_t)json_integer_value(json_object_get(reader->names, key.text));
    while (name_is_taken(reader, name)) {
        name.name = name_made_up(reader->arena, table.name, columns, label, ++pass);
    }
    keep_old_name(reader, key.text);
    json_object_set_new_nocheck(reader->names, key.text, json_integer(pass - 1));
    return name.name;
}
