#include "scenario/pgbench/capture.h"

#include "bind/stored_value.h"
#include "sql/scan.h"

#include <string.h>

static bool is_mentioned(Builder *builder, const char *name)
{
    if (builder->mentions == NULL) {
        builder->mentions = json_object();
        for (const char *at = strchr(builder->script->source, ':'); at != NULL;
             at = strchr(at + 1, ':')) {
            (void)json_object_setn_new_nocheck(builder->mentions, at + 1,
                                               sql_variable_name_length(at + 1), json_true());
        }
    }
    return json_object_get(builder->mentions, name) != NULL;
}

static CapturedColumn result_column(const Query *query, const Expr *output)
{
    const bool is_inserted = query->command == COMMAND_INSERT && output->kind == EXPR_COLUMN &&
                             output->entry == query->target;
    for (int32_t i = 0; is_inserted && i < query->actions[0].assignment_count; i++) {
        const Assignment *assignment = &query->actions[0].assignments[i];
        if (assignment->column == output->column &&
            assignment->value->constant.kind != DATUM_NULL) {
            return (CapturedColumn){query, assignment->value, output};
        }
    }
    return (CapturedColumn){query, output, NULL};
}

static void capture_column(Builder *builder, const char *name, const Query *query,
                           const Expr *output)
{
    const int32_t position = variable_read(builder, name, strlen(name));
    ScriptVariable *variable = &builder->program->variables[position];
    variable->is_free = true;
    variable->is_captured = true;
    variable->is_new = expr_is_new_value(result_column(query, output).value);
    variable->is_always_set = false;
    const bool is_extreme = output->kind == EXPR_AGGREGATE && output->argument_count > 0 &&
                            name_is_among(output->name, "min max");
    const Expr *column = column_origin(is_extreme ? output->arguments[0] : output);
    if (column != NULL) {
        variable_meet(builder, position,
                      (Meeting){.claim = CLAIM_STORED,
                                .table = column->entry->table_number,
                                .column = column->column});
    }
    builder_emit(builder, (Instruction){.kind = INSTRUCTION_CAPTURE,
                                        .target = position,
                                        .result = result_column(query, output)});
}

void capture_results(Builder *builder, const Statement *statement, const char *prefix)
{
    const Query *query = statement->query;
    /* Without DDL, a star may hold columns that nothing has declared. */
    builder->program->captures_unnamed |=
        statement->returns_rows && (query == NULL || (strchr(statement->sql, '*') != NULL &&
                                                      !builder->context->schema->is_from_ddl));
    for (int32_t i = 0; query != NULL && i < query->outputs.count && !builder->has_failed; i++) {
        const char *name =
            arena_printf(&builder->scratch, "%.100s%s", prefix, query->output_names.items[i]);
        if (is_mentioned(builder, name)) {
            capture_column(builder, name, query, query->outputs.items[i]);
        }
    }
}

Datum captured_value(const CapturedColumn *result, const Bindings *bindings)
{
    Bindings own = *bindings;
    own.query = result->query;
    const Expr *column = result->inserted;
    return column != NULL
               ? expr_evaluate_stored(result->value, &own, column->entry->table, column->column)
               : expr_evaluate(result->value, &own);
}
