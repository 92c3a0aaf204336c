#include "scenario/pgbench/rehearsal.h"

#include "base/date.h"
#include "schema/partitions.h"

#include <math.h>
#include <string.h>

enum { MOST_RUNS = 200, SOURCE_BYTES_IN_ALL = 200000, MOST_TESTS = 64, MOST_ELEMENTS = 16 };
static const double NOTABLE_SHARE = 0.1;

/* A value that a statement compares with a partition key, or stores in one. */
typedef struct {
    const Expr *key;
    Comparison comparison; /* COMPARE_NONE if it is stored */
    const Expr *value;
} KeyTest;

typedef struct {
    Builder *builder;
    KeyTest *tests;
    int32_t test_count;
    int32_t executions;
    int32_t misses;
    const Expr *missed; /* the last such key, and its value */
    double value;
    double sleep_s; /* in all executions */
} Tally;

static void add_test(Tally *tally, const Expr *side, Comparison comparison, const Expr *value)
{
    const Expr *key = column_origin(side);
    if (key == NULL || key->entry->partition != 0 || key->entry->is_only ||
        !is_partition_key(key->entry->table, key->column) || tally->test_count == MOST_TESTS) {
        return;
    }
    const char *name = key->entry->table->columns[key->column].name;
    if (!key->entry->table->is_from_ddl && comparison != COMPARE_NONE &&
        key->type.kind == TYPE_TIMESTAMPTZ &&
        (value->type.kind == TYPE_DATE || value->type.kind == TYPE_TIMESTAMP) &&
        value->volatility == VOLATILITY_IMMUTABLE) {
        builder_warn(tally->builder,
                     "%s is taken to be a timestamptz, so the planner cannot prune by a date or a "
                     "timestamp; a bare literal or variable has the key's own type",
                     name);
    }
    *ARENA_PUSH(&tally->builder->scratch, tally->tests, tally->test_count) =
        (KeyTest){key, comparison, value};
}

static bool find_tests(void *context, const Expr *expr)
{
    if (expr->comparison != COMPARE_NONE && expr->comparison != COMPARE_UNEQUAL &&
        (expr->kind == EXPR_OPERATOR || expr->kind == EXPR_ANY)) {
        for (int32_t side = 0; side < 2; side++) {
            const Expr *value = expr->arguments[1 - side];
            if (!value->has_columns && !value->has_sublinks) {
                add_test(context, expr->arguments[side],
                         side == 0 ? expr->comparison : comparison_commuted(expr->comparison),
                         value);
            }
        }
    }
    return expr->kind == EXPR_AND;
}

static void list_tests(Tally *tally, const Statement *statement)
{
    tally->builder->line = statement->origin.line;
    for (int32_t i = 0; i < statement->query_count; i++) {
        const Query *query = statement->queries[i];
        query_walk(query, find_tests, tally);
        for (int32_t j = 0;
             query->command == COMMAND_INSERT && j < query->actions[0].assignment_count; j++) {
            const Assignment *assignment = &query->actions[0].assignments[j];
            add_test(tally,
                     expr_column(&tally->builder->scratch, query->target, assignment->column),
                     COMPARE_NONE, assignment->value);
        }
    }
}

/* The numbers that the partitions hold, if they are ranges of that column. */
static bool key_extent(const Expr *key, double *low, double *high)
{
    const Table *table = key->entry->table;
    const Partition *root = &table->partitions[0];
    const int32_t count = partition_bounded_children(table, 0);
    if (count == 0 || table->partitions[root->first_child].bound.kind != BOUND_RANGE ||
        table->keys[root->key].part_count != 1 ||
        table->keys[root->key].parts[0].column != key->column ||
        table->partitions[root->first_child + count - 1].bound.kind != BOUND_RANGE) {
        return false;
    }
    const Datum lower = table->partitions[root->first_child].bound.values[0];
    const Datum upper = table->partitions[root->first_child + count - 1].bound.upper[0];
    *low = lower.kind == DATUM_NUMBER ? lower.number : -INFINITY;
    *high = upper.kind == DATUM_NUMBER ? upper.number : INFINITY;
    return true;
}

/* Keys that lie outside a table prune every partition, and would make a workload look far cheaper
 * than it is. Gives one of the keys if the test admits no partition. */
static bool misses(const KeyTest *test, const Bindings *bindings, double *missed)
{
    const Column *column = &test->key->entry->table->columns[test->key->column];
    const bool is_list = test->value->type.is_array;
    const double count = is_list ? fmin(array_length(test->value, bindings), MOST_ELEMENTS) : 1;
    double low = 0;
    double high = 0;
    bool is_missed =
        test->comparison != COMPARE_NONE && count > 0 && key_extent(test->key, &low, &high);
    for (int32_t i = 0; is_missed && i < count; i++) {
        const Datum value = is_list ? array_element_for(test->value, i, bindings, column)
                                    : expr_evaluate_for(test->value, bindings, column);
        *missed = value.kind == DATUM_NUMBER ? value.number : NAN;
        is_missed = (*missed < low && test->comparison < COMPARE_GREATER) ||
                    (*missed >= high && test->comparison != COMPARE_LESS &&
                     test->comparison != COMPARE_AT_MOST);
    }
    return is_missed;
}

static void report_unknown(Builder *builder, const KeyTest *test, const Bindings *bindings)
{
    const Table *table = test->key->entry->table;
    const Expr *value = test->value->kind == EXPR_CAST ? test->value->arguments[0] : test->value;
    const bool is_stored = test->comparison == COMPARE_NONE;
    /* A sequence, a random UUID and a row of a table are what the model takes them to be. */
    const bool is_expected =
        value->type.is_array || value->kind == EXPR_CONSTANT ||
        (is_stored && value->volatility == VOLATILITY_VOLATILE && value->argument_count == 0) ||
        (value->kind == EXPR_FUNCTION && value->sequence != NO_SEQUENCE) ||
        (value->kind == EXPR_COLUMN &&
         (value->entry->row_count > 0 || column_origin(value) != NULL));
    if (!is_expected && expr_evaluate(test->value, bindings).kind == DATUM_UNKNOWN) {
        builder_warn(
            builder,
            "a value for %s.%s cannot be computed; assumed to be any of its keys%s (\\set can give "
            "it)",
            table->name.name, table->columns[test->key->column].name,
            !is_stored && value->volatility == VOLATILITY_VOLATILE ? ", and to prune nothing" : "");
    }
}

static void tally_sleeps(const Statement *statement, const Bindings *bindings, Tally *tally)
{
    tally->builder->line = statement->origin.line;
    for (int32_t i = 0; i < statement->varying_sleeps.count; i++) {
        const Datum length = expr_evaluate(statement->varying_sleeps.items[i], bindings);
        if (length.kind == DATUM_NUMBER) {
            tally->sleep_s +=
                fmin(fmax(length.number + length.months * SECONDS_PER_MONTH, 0), INT32_MAX);
        } else {
            builder_fail(tally->builder,
                         "pg_sleep needs a number, or a variable that \\set gives a value");
        }
    }
}

static void tally_statement(const Statement *statement, const Bindings *bindings, Tally *tally)
{
    tally->builder->line = statement->origin.line;
    for (int32_t i = 0; i < tally->test_count && tally->executions == 0; i++) {
        report_unknown(tally->builder, &tally->tests[i], bindings);
    }
    tally->executions++;
    tally_sleeps(statement, bindings, tally);
    for (int32_t i = 0; i < tally->test_count; i++) {
        double value = 0;
        if (misses(&tally->tests[i], bindings, &value)) {
            tally->misses++;
            tally->missed = tally->tests[i].key;
            tally->value = value;
            return;
        }
    }
}

static NumberText format_key(const Expr *key, double value)
{
    return type_is_time(key->type.kind) && fabs(value) < 2e11 ? format_date(value)
                                                              : format_number(value);
}

static void report_misses(const Tally *tally)
{
    const Expr *key = tally->missed;
    double low = 0;
    double high = 0;
    if (key == NULL || tally->misses < NOTABLE_SHARE * tally->executions ||
        !key_extent(key, &low, &high)) {
        return;
    }
    const Table *table = key->entry->table;
    builder_warn(
        tally->builder,
        "about %.0f%% of the time this asks for a key outside the partitions of %s, such as "
        "%s, and so reads %s; they hold the keys from %s to below %s",
        10 * round(10.0 * tally->misses / tally->executions), table->section,
        format_key(key, tally->value).text,
        partition_default_child(table, 0) != NO_PARTITION ? "only the default one" : "none",
        format_key(key, low).text, format_key(key, high).text);
}

static void report(Statement *statement, const Tally *tally, bool should_have_run)
{
    Builder *builder = tally->builder;
    builder->line = statement->origin.line;
    report_misses(tally);
    if (statement->varying_sleeps.count > 0) {
        const double mean_s = tally->sleep_s / fmax(tally->executions, 1);
        statement->sleep_ns += mean_s * NS_PER_S;
        builder_warn(builder, "pg_sleep is assumed to take its mean of %s s every time",
                     format_significant(mean_s, 3).text);
    }
    if (tally->executions == 0 && should_have_run) {
        builder_warn(builder, "this branch is taken seldom or never, and a simulation that stops "
                              "as soon as it reaches run.precision may miss it; make it a script "
                              "with a weight, or set run.duration");
    }
}

bool script_rehearse(Builder *builder)
{
    Script *script = builder->script;
    const int32_t runs =
        script->is_constant
            ? 1
            : (int32_t)fmin(MOST_RUNS, 1 + SOURCE_BYTES_IN_ALL / (double)strlen(script->source));
    Tally *tallies = ARENA_NEW(&builder->scratch, Tally, script->statement_count);
    for (int32_t i = 0; i < script->statement_count; i++) {
        tallies[i].builder = builder;
        list_tests(&tallies[i], &script->statements[i]);
    }
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    ScriptRun *run = script_run_new(script);
    Error failure = {0};
    int32_t failures = 0;
    for (int32_t i = 0; i < runs; i++) {
        ScriptStep step = {0};
        script_run_start(run, random, 0, false);
        StepKind kind = script_run_next(run, &step, &failure);
        for (; kind <= STEP_SLEEP; kind = script_run_next(run, &step, &failure)) {
            if (kind == STEP_STATEMENT) {
                tally_statement(step.statement, script_run_bindings(run),
                                &tallies[step.statement - script->statements]);
            }
        }
        failures += kind == STEP_FAILED;
    }
    /* A branch that no run took sleeps by the last run's variables. */
    for (int32_t i = 0; i < script->statement_count; i++) {
        if (tallies[i].executions == 0) {
            tally_sleeps(&script->statements[i], script_run_bindings(run), &tallies[i]);
        }
    }
    script_run_free(run);
    gsl_rng_free(random);
    for (int32_t i = 0; i < script->statement_count; i++) {
        report(&script->statements[i], &tallies[i], !script->is_constant && failures == 0);
    }
    if (failures == runs) {
        *builder->error = failure;
    }
    return failures < runs && !builder->has_failed;
}
