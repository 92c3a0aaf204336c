/* pgbench scripts and their SQL: whatever compiles must run, and be safe to hand to the model. */
#include "fuzz/harness.h"
#include "support/workload.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Workload *workload;
    const Statement *statement;
} Check;

static void check_column(const Check *check, const Expr *expr)
{
    const RangeEntry *entry = expr->entry;
    REQUIRE(entry->number < check->statement->entry_count);
    REQUIRE(check->statement->entries[entry->number] == entry);
    REQUIRE(expr->column <
            (entry->table != NULL ? entry->table->column_count : entry->column_names.count));
    REQUIRE(expr->column >= 0 || entry->kind == ENTRY_TABLE);
}

static bool check_expression(void *context, const Expr *expr)
{
    const Check *check = context;
    const Bindings *bindings = script_run_bindings(check->workload->run);
    const Datum value = expr_evaluate(expr, bindings);
    REQUIRE(value.kind != DATUM_NUMBER || !isnan(value.number));
    REQUIRE(expr->variable < check->workload->script->variable_count);
    REQUIRE(array_length(expr, bindings) >= 0);
    if (expr->kind == EXPR_COLUMN) {
        check_column(check, expr);
    }
    const Expr *column = expr->argument_count == 2 ? column_origin(expr->arguments[0]) : NULL;
    if (column != NULL) {
        const Column *definition = &column->entry->table->columns[column->column];
        REQUIRE(expr_evaluate_for(expr->arguments[1], bindings, definition).kind != DATUM_UNKNOWN);
        REQUIRE(array_element_for(expr->arguments[1], 0, bindings, definition).kind !=
                DATUM_UNKNOWN);
    }
    return true;
}

static void check_statement(const Workload *workload, const Statement *statement)
{
    const Schema *schema = &workload->scenario->schema;
    Check check = {workload, statement};
    REQUIRE(isfinite(statement->sleep_ns) && statement->sleep_ns >= 0);
    REQUIRE(statement_is_query(statement) == (statement->query != NULL));
    for (int32_t i = 0; i < statement->named_table_count; i++) {
        REQUIRE(statement->named_tables[i] >= 0 &&
                statement->named_tables[i] < schema->table_count);
    }
    for (int32_t i = 0; i < statement->entry_count; i++) {
        const RangeEntry *entry = statement->entries[i];
        REQUIRE(entry->table == NULL ||
                (entry->partition >= 0 && entry->partition < entry->table->partition_count));
        const double rows = entry_rows(entry, script_run_bindings(workload->run));
        REQUIRE(rows >= 0 && rows <= 1e19);
    }
    for (int32_t i = 0; i < statement->query_count; i++) {
        query_walk(statement->queries[i], check_expression, &check);
    }
}

static void check_run(Workload *workload)
{
    ScriptStep step = {0};
    script_run_start(workload->run, workload->random, 0, false);
    while (script_run_next(workload->run, &step, &workload->error) <= STEP_SLEEP) {
        REQUIRE(isfinite(step.sleep_ns) && step.sleep_ns >= 0);
        if (step.statement != NULL) {
            check_statement(workload, step.statement);
        }
    }
}

/* A script that says so in a comment is compiled against DDL. */
bool fuzz_script(const char *text, Error *error)
{
    static const char *const distributions[] = {"s.distribution=uniform",
                                                "s.distribution=zipfian 1", "s.distribution=latest",
                                                "s.distribution=fixed 1"};
    Workload *workload = workload_new(strstr(text, "-- ddl") != NULL ? FROM_DDL : FROM_SECTIONS,
                                      distributions[strlen(text) % 4]);
    const bool is_accepted = workload_compile(workload, text);
    if (is_accepted) {
        check_run(workload);
        check_run(workload);
    }
    *error = workload->error;
    workload_free(workload);
    return is_accepted;
}
