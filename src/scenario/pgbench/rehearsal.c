/* A few runs of a compiled script, for the mistakes that only its values show. Keys that lie
 * outside a table prune every partition, and would make a workload look far cheaper than it is. */
#include "base/date.h"
#include "scenario/pgbench/builder.h"

#include <math.h>

enum { MOST_RUNS = 200, SOURCE_BYTES_IN_ALL = 200000 };
static const double NOTABLE_SHARE = 0.1;

typedef struct {
    int32_t executions;
    int32_t misses;
    const Table *missed; /* the last such table, and its key */
    double key;
} Tally;

/* Gives one of the keys if the predicate admits no partition. */
static bool misses(const ScriptRun *run, const Table *table, const Predicate *predicate,
                   double *key)
{
    bool is_missed = predicate->column == table->top.column && predicate->operand_count > 0;
    for (int32_t i = 0; is_missed && i < predicate->operand_count; i++) {
        *key = script_run_operand(run, &predicate->operands[i]);
        const int32_t partition = table_partition_of(table, &table->top, *key);
        is_missed = (partition == BELOW_ALL_PARTITIONS && predicate->kind != PREDICATE_ABOVE) ||
                    (partition == table->top.partitions && predicate->kind != PREDICATE_BELOW);
    }
    return is_missed;
}

static void tally_statement(const Builder *builder, const ScriptRun *run,
                            const Statement *statement, Tally *tally)
{
    tally->executions++;
    for (int32_t i = 0; i < statement->use_count; i++) {
        const TableUse *use = &statement->uses[i];
        const Table *table = &builder->context->tables[use->table];
        const bool is_pruned = use->role != ROLE_INSERT && use->partition == WHOLE_TABLE &&
                               table->top.strategy != PARTITION_NONE;
        for (int32_t j = 0; is_pruned && j < use->predicate_count; j++) {
            double key = 0;
            if (misses(run, table, &use->predicates[j], &key)) {
                *tally = (Tally){tally->executions, tally->misses + 1, table, key};
                return;
            }
        }
    }
}

static NumberText format_key(const Table *table, double key)
{
    return table->calendar.is_set ? format_date(key) : format_number(key);
}

static void report_misses(Builder *builder, const Statement *statement, const Tally *tally)
{
    const Table *table = tally->missed;
    if (table == NULL || tally->misses < NOTABLE_SHARE * tally->executions) {
        return;
    }
    const double end = table_lower_bound(table, &table->top, table->top.partitions);
    builder->line = statement->origin.line;
    builder_warn(
        builder,
        "about %.0f%% of the time this asks for a key outside the partitions of %s, such as "
        "%s, and so reads %s; they hold the keys from %s to below %s",
        10 * round(10.0 * tally->misses / tally->executions), table->name,
        format_key(table, tally->key).text,
        table->default_partition ? "only the default one" : "none",
        format_key(table, table->first_key).text, format_key(table, end).text);
}

static void report_rarity(Builder *builder, const Statement *statement, const Tally *tally)
{
    if (tally->executions == 0) {
        builder->line = statement->origin.line;
        builder_warn(builder, "this branch is taken seldom or never, and a run that stops at its "
                              "precision may miss it; make it a script with a weight, or set "
                              "run.duration");
    }
}

bool script_rehearse(Builder *builder, size_t source_bytes)
{
    const Script *script = builder->script;
    const int32_t runs =
        script->is_constant
            ? 1
            : (int32_t)fmin(MOST_RUNS, 1 + SOURCE_BYTES_IN_ALL / (double)source_bytes);
    Tally *tallies = ARENA_NEW(&builder->scratch, Tally, script->statement_count);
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
                tally_statement(builder, run, step.statement,
                                &tallies[step.statement - script->statements]);
            }
        }
        failures += kind == STEP_FAILED;
    }
    script_run_free(run);
    gsl_rng_free(random);
    for (int32_t i = 0; i < script->statement_count; i++) {
        report_misses(builder, &script->statements[i], &tallies[i]);
        if (!script->is_constant && failures == 0) {
            report_rarity(builder, &script->statements[i], &tallies[i]);
        }
    }
    if (failures == runs) {
        *builder->error = failure;
    }
    return failures < runs;
}
