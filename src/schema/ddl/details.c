#include "schema/ddl/details.h"

#include "schema/ddl/triggers.h"
#include "schema/ddl/views.h"

static void note(Arena *arena, Schema *schema, const DdlRelation *table, DetailKind kind,
                 const char *text)
{
    *ARENA_PUSH(arena, schema->details, schema->detail_count) =
        (SchemaDetail){.relation = table->name, .kind = kind, .text = text};
}

static void note_table(Arena *arena, Schema *schema, const DdlRelation *table)
{
    if (table->is_foreign) {
        note(arena, schema, table, DETAIL_FOREIGN, NULL);
    }
    if (table->is_materialized_view && table->view.query_sql != NULL) {
        note(arena, schema, table, DETAIL_QUERY, views_finish_query(arena, table));
    }
    for (int32_t i = 0; i < table->not_null_columns.count; i++) {
        note(arena, schema, table, DETAIL_NOT_NULL,
             arena_string(arena, table->not_null_columns.items[i]));
    }
    for (int32_t i = 0; i < table->trigger_count; i++) {
        if (table->triggers[i].is_disabled) {
            note(arena, schema, table, DETAIL_DISABLED_TRIGGER,
                 triggers_definition(arena, table, &table->triggers[i]));
        }
    }
    for (int32_t i = 0; i < table->column_count; i++) {
        const DdlType *type = table->columns[i].type.named;
        if (type != NULL) {
            note(arena, schema, table, DETAIL_OWN_TYPE, table->columns[i].column.name);
            schema->details[schema->detail_count - 1].type = type->name;
        }
    }
}

void details_finish(DdlReader *reader, Schema *schema)
{
    for (int32_t i = 0; i < reader->relation_count; i++) {
        const DdlRelation *relation = reader->relations[i];
        if (relation->kind == DDL_TABLE && relation->position >= 0) {
            note_table(reader->arena, schema, relation);
        }
    }
}
