#include "schema/ddl/finish.h"

#include "schema/ddl/constraints.h"
#include "schema/ddl/details.h"
#include "schema/ddl/finish_table.h"
#include "schema/ddl/relations.h"
#include "schema/ddl/routines.h"
#include "schema/ddl/triggers.h"
#include "schema/ddl/types.h"
#include "schema/ddl/views.h"

#include <string.h>

static bool is_left(const DdlRelation *relation, DdlKind kind)
{
    return relation->kind == kind && !relation->is_dropped && !relation->is_temporary;
}

static void finish_foreign_keys(Arena *arena, const DdlRelation *relation, Schema *schema)
{
    Table *table = &schema->tables[relation->position];
    for (int32_t i = 0; i < relation->foreign_key_count; i++) {
        const DdlForeignKey *made = &relation->foreign_keys[i];
        if (constraints_is_copy(relation, made) || made->referenced->position < 0) {
            continue;
        }
        ForeignKey key = made->key;
        key.partition = relation->node;
        key.referenced_table = made->referenced->position;
        key.referenced_partition = made->referenced->node;
        key.column_count = made->columns.count;
        for (int32_t j = 0; j < key.column_count; j++) {
            key.columns[j] = table_find_column(table, made->columns.items[j]);
            key.referenced_columns[j] = table_find_column(&schema->tables[key.referenced_table],
                                                          made->referenced_columns.items[j]);
        }
        *ARENA_PUSH(arena, table->foreign_keys, table->foreign_key_count) = key;
    }
}

/* A table's name alone is enough for the one in public, or if no other table has it. */
static void name_sections(Arena *arena, Schema *schema)
{
    json_t *counts = json_object();
    for (int32_t i = 0; i < schema->table_count; i++) {
        const char *name = schema->tables[i].name.name;
        json_object_set_new_nocheck(
            counts, name, json_integer(json_integer_value(json_object_get(counts, name)) + 1));
    }
    for (int32_t i = 0; i < schema->table_count; i++) {
        const QualifiedName name = schema->tables[i].name;
        const bool is_plain = strcmp(name.schema, "public") == 0 ||
                              json_integer_value(json_object_get(counts, name.name)) == 1;
        schema->tables[i].section =
            is_plain ? name.name : arena_printf(arena, "%s.%s", name.schema, name.name);
    }
    json_decref(counts);
}

static bool finish_tables(DdlReader *reader, Schema *schema)
{
    for (int32_t i = 0; i < reader->relation_count; i++) {
        DdlRelation *relation = reader->relations[i];
        if (is_left(relation, DDL_TABLE) && relation->parent == NULL) {
            relation->position = schema->table_count++;
        }
    }
    schema->tables = ARENA_NEW(reader->arena, Table, schema->table_count);
    for (int32_t i = 0; i < reader->relation_count; i++) {
        DdlRelation *relation = reader->relations[i];
        if (is_left(relation, DDL_TABLE) && relation->parent == NULL &&
            !finish_table(reader, relation, &schema->tables[relation->position])) {
            return false;
        }
    }
    for (int32_t i = 0; i < reader->relation_count; i++) {
        if (is_left(reader->relations[i], DDL_TABLE) && reader->relations[i]->position >= 0) {
            finish_foreign_keys(reader->arena, reader->relations[i], schema);
        }
    }
    name_sections(reader->arena, schema);
    return true;
}

/* Each comes after those that it reads, which CREATE OR REPLACE may have made later. */
static bool finish_view(DdlReader *reader, DdlRelation *made, Schema *schema, int32_t depth)
{
    if (!is_left(made, DDL_VIEW) || made->position >= 0) {
        return true;
    }
    if (depth > MAX_NESTING) {
        return error_at(reader->error, ERROR_INPUT, made->origin,
                        "view %s reads itself, or views are nested more than %d deep",
                        made->name.name, MAX_NESTING);
    }
    for (int32_t i = 0; i < made->view.reference_count; i++) {
        if (!finish_view(reader, made->view.references[i].relation, schema, depth + 1)) {
            return false;
        }
    }
    made->position = schema->view_count;
    View *view = ARENA_PUSH(reader->arena, schema->views, schema->view_count);
    *view = (View){.name = made->name,
                   .query_sql = views_finish_query(reader->arena, made),
                   .column_names = made->view.column_names,
                   .is_security_barrier = made->view.is_security_barrier,
                   .origin = made->origin};
    triggers_finish(reader->arena, made, NULL, &view->triggers, &view->trigger_count);
    return true;
}

static void finish_preamble(DdlReader *reader, Schema *schema)
{
    Arena *arena = reader->arena;
    for (int32_t i = 0; i < reader->schemas.count; i++) {
        const char *name = reader->schemas.items[i];
        if (strcmp(name, "public") != 0 && !starts_with(name, "pg_")) {
            words_add(arena, &schema->preamble_sql,
                      arena_printf(arena, "create schema if not exists %s",
                                   sql_name_in_quotes(arena, name)));
        }
    }
    for (int32_t i = 0; i < reader->extension_sql.count; i++) {
        words_add(arena, &schema->preamble_sql, reader->extension_sql.items[i]);
    }
    types_finish(reader, schema);
}

bool finish_schema(DdlReader *reader, Schema *schema)
{
    schema->search_path = reader->application_path;
    finish_preamble(reader, schema);
    routines_finish(reader, schema);
    for (int32_t i = 0; i < reader->relation_count; i++) {
        DdlRelation *relation = reader->relations[i];
        if (is_left(relation, DDL_SEQUENCE)) {
            relation->position = schema->sequence_count;
            *ARENA_PUSH(reader->arena, schema->sequences, schema->sequence_count) =
                (Sequence){relation->name, relation->owner != NULL};
        }
    }
    bool ok = finish_tables(reader, schema);
    details_finish(reader, schema);
    for (int32_t i = 0; ok && i < reader->relation_count; i++) {
        ok = finish_view(reader, reader->relations[i], schema, 0);
    }
    return ok;
}
