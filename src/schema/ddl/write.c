/* A schema's statements, in an order in which each finds what it needs. */
#include "schema/ddl.h"

#include "schema/ddl/write_table.h"
#include "schema/partitions.h"
#include "schema/type_reader.h"
#include "sql/fragments.h"

#include <stdlib.h>

/* When a routine can be made; from 0 on, after the view at that position. */
enum { BEFORE_TABLES = -2, AFTER_TABLES = -1 };

typedef struct {
    Arena *arena;
    const Schema *schema;
    DdlDialect dialect;
    Words statements;
    Text text;
    int32_t *routine_stages;
    int32_t last_stage;
} SchemaWriter;

static void end_statement(SchemaWriter *writer)
{
    write_statement(writer->arena, &writer->text, &writer->statements);
}

/* The server does not look into a body in quotes, but the rest may name relations, and routines
 * that name them. */
static void stage_routines(SchemaWriter *writer)
{
    const Schema *schema = writer->schema;
    Arena scratch = {0};
    json_t *stages = json_object();
    for (int32_t i = 0; i < schema->table_count; i++) {
        json_object_set_new_nocheck(stages, schema->tables[i].name.name,
                                    json_integer(AFTER_TABLES));
    }
    for (int32_t i = 0; i < schema->view_count; i++) {
        json_object_set_new_nocheck(stages, schema->views[i].name.name, json_integer(i));
    }
    for (int32_t i = 0; i < schema->routine_count; i++) {
        const Routine *routine = &schema->routines[i];
        json_int_t stage = BEFORE_TABLES;
        for (SqlPiece token = sql_find(routine->definition_sql, "("); token.kind != PIECE_END;
             token = token_at(token.end)) {
            const json_t *named =
                token_is_name(token) ? json_object_get(stages, token_name(&scratch, token)) : NULL;
            stage = named != NULL && json_integer_value(named) > stage ? json_integer_value(named)
                                                                       : stage;
        }
        writer->routine_stages[i] = (int32_t)stage;
        writer->last_stage = stage > writer->last_stage ? (int32_t)stage : writer->last_stage;
        if (json_object_get(stages, routine->name.name) == NULL) {
            json_object_set_new_nocheck(stages, routine->name.name, json_integer(stage));
        }
    }
    json_decref(stages);
    arena_free(&scratch);
}

static void write_routines(SchemaWriter *writer, int32_t stage)
{
    for (int32_t i = 0; stage <= writer->last_stage && i < writer->schema->routine_count; i++) {
        if (writer->routine_stages[i] == stage) {
            words_add(writer->arena, &writer->statements,
                      writer->schema->routines[i].definition_sql);
        }
    }
}

static void write_sequences(SchemaWriter *writer, DdlDialect dialect)
{
    const Schema *schema = writer->schema;
    bool *comes_with_column = NEW(bool, schema->sequence_count);
    for (int32_t i = 0; dialect.has_identity && i < schema->table_count; i++) {
        for (int32_t j = 0; j < schema->tables[i].column_count; j++) {
            const Column *column = &schema->tables[i].columns[j];
            if (column->identity != IDENTITY_NONE && column->sequence != NO_SEQUENCE) {
                comes_with_column[column->sequence] = true;
            }
        }
    }
    for (int32_t i = 0; i < schema->sequence_count; i++) {
        if (!comes_with_column[i]) {
            text_printf(&writer->text, "create sequence %s",
                        qualified_name_sql(writer->arena, schema->sequences[i].name));
            end_statement(writer);
        }
    }
    free(comes_with_column);
}

static void write_before_rows(SchemaWriter *writer, DdlDialect dialect)
{
    const Schema *schema = writer->schema;
    for (int32_t i = 0; i < schema->preamble_sql.count; i++) {
        words_add(writer->arena, &writer->statements, schema->preamble_sql.items[i]);
    }
    write_sequences(writer, dialect);
    write_routines(writer, BEFORE_TABLES);
    for (int32_t i = 0; i < schema->table_count; i++) {
        write_table(writer->arena, schema, &schema->tables[i], dialect, &writer->statements);
    }
    write_routines(writer, AFTER_TABLES);
}

static const char *node_sql(Arena *arena, const Table *table, int32_t partition)
{
    return qualified_name_sql(arena, partition_name(arena, table, partition));
}

static void write_foreign_key(SchemaWriter *writer, const Table *table, const ForeignKey *key)
{
    static const char *const ACTIONS[] = {[ACTION_NONE] = "no action",
                                          [ACTION_RESTRICT] = "restrict",
                                          [ACTION_CASCADE] = "cascade",
                                          [ACTION_SET_NULL] = "set null",
                                          [ACTION_SET_DEFAULT] = "set default"};
    const Table *referenced = &writer->schema->tables[key->referenced_table];
    Text *text = &writer->text;
    text_printf(text, "alter table %s add ", node_sql(writer->arena, table, key->partition));
    write_constraint_name(text, key->name);
    text_append(text, "foreign key ");
    write_column_list(text, table, key->columns, key->column_count);
    text_printf(text, " references %s ",
                node_sql(writer->arena, referenced, key->referenced_partition));
    write_column_list(text, referenced, key->referenced_columns, key->column_count);
    text_printf(text, " on delete %s on update %s%s", ACTIONS[key->on_delete],
                ACTIONS[key->on_update], key->is_deferred ? " deferrable initially deferred" : "");
    if (key->is_not_valid && (writer->dialect.has_unchecked_parent_keys ||
                              !partition_is_partitioned(table, key->partition))) {
        text_append(text, " not valid");
    }
    end_statement(writer);
}

static void write_unchecked(SchemaWriter *writer, const Table *table, int32_t partition,
                            const CheckDefinition *checks, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        if (checks[i].is_not_valid) {
            text_printf(&writer->text, "alter table %s add ",
                        node_sql(writer->arena, table, partition));
            write_constraint_name(&writer->text, checks[i].name);
            text_printf(&writer->text, "check (%s)%s not valid", checks[i].sql,
                        partition == 0 && checks != table->checks ? " no inherit" : "");
            end_statement(writer);
        }
    }
}

static void write_constraints(SchemaWriter *writer, const Table *table)
{
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        write_foreign_key(writer, table, &table->foreign_keys[i]);
    }
    write_unchecked(writer, table, 0, table->checks, table->check_count);
    for (int32_t i = 0; i < table->partition_count; i++) {
        write_unchecked(writer, table, i, table->partitions[i].checks,
                        table->partitions[i].check_count);
    }
}

static void write_view(SchemaWriter *writer, const View *view)
{
    Text *text = &writer->text;
    text_printf(text, "create view %s", qualified_name_sql(writer->arena, view->name));
    for (int32_t i = 0; i < view->column_names.count; i++) {
        text_append(text, i == 0 ? " (" : ", ");
        text_append_quoted(text, view->column_names.items[i], '"');
    }
    text_printf(text, "%s%s as %s", view->column_names.count > 0 ? ")" : "",
                view->is_security_barrier ? " with (security_barrier)" : "", view->query_sql);
    end_statement(writer);
}

static void write_triggers(SchemaWriter *writer, const Trigger *triggers, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        words_add(writer->arena, &writer->statements, triggers[i].definition_sql);
    }
}

static const char *command_of(const Policy *policy)
{
    switch (policy->commands) {
    case ON_SELECT:
        return "select";
    case ON_INSERT:
        return "insert";
    case ON_UPDATE:
        return "update";
    case ON_DELETE:
        return "delete";
    default:
        return "all";
    }
}

static void write_row_security(SchemaWriter *writer, const Table *table)
{
    const char *name = qualified_name_sql(writer->arena, table->name);
    Text *text = &writer->text;
    for (int32_t i = 0; i < table->policy_count; i++) {
        const Policy *policy = &table->policies[i];
        text_printf(text, "create policy %s on %s%s for %s",
                    sql_name_in_quotes(writer->arena, policy->name), name,
                    policy->is_restrictive ? " as restrictive" : "", command_of(policy));
        if (policy->using_sql != NULL) {
            text_printf(text, " using (%s)", policy->using_sql);
        }
        if (policy->check_sql != NULL) {
            text_printf(text, " with check (%s)", policy->check_sql);
        }
        end_statement(writer);
    }
    if (table->has_row_security) {
        text_printf(text, "alter table %s enable row level security%s", name,
                    table->forces_row_security ? ", force row level security" : "");
        end_statement(writer);
    }
}

static void write_after_rows(SchemaWriter *writer)
{
    const Schema *schema = writer->schema;
    for (int32_t i = 0; i < schema->table_count; i++) {
        write_constraints(writer, &schema->tables[i]);
    }
    for (int32_t i = 0; i < schema->view_count; i++) {
        write_view(writer, &schema->views[i]);
        write_routines(writer, i);
    }
    for (int32_t i = 0; i < schema->view_count; i++) {
        write_triggers(writer, schema->views[i].triggers, schema->views[i].trigger_count);
    }
    for (int32_t i = 0; i < schema->table_count; i++) {
        write_triggers(writer, schema->tables[i].triggers, schema->tables[i].trigger_count);
        write_row_security(writer, &schema->tables[i]);
    }
}

Words ddl_write(Arena *arena, const Schema *schema, DdlPart part, DdlDialect dialect)
{
    SchemaWriter writer = {.arena = arena,
                           .schema = schema,
                           .dialect = dialect,
                           .routine_stages = NEW(int32_t, schema->routine_count)};
    if (schema->routine_count > 0) {
        words_add(arena, &writer.statements, "set check_function_bodies = off");
        stage_routines(&writer);
    }
    if (part == DDL_BEFORE_ROWS) {
        write_before_rows(&writer, dialect);
    } else {
        write_after_rows(&writer);
    }
    free(writer.routine_stages);
    text_free(&writer.text);
    return writer.statements;
}
