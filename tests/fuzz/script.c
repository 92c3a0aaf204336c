/* pgbench scripts and their SQL: whatever compiles must run, and be safe to hand to the model. */
#include "fuzz/harness.h"
#include "support/workload.h"

#include <math.h>

static void check_use(const Workload *workload, const Statement *statement, const TableUse *use)
{
    REQUIRE(use->table >= 0 && use->table < TABLE_COUNT);
    const Table *table = &workload->tables[use->table];
    REQUIRE(use->partition >= PARENT_ONLY && use->partition < table->top.partitions);
    REQUIRE(use->order_column >= NO_COLUMN && use->order_column < table->column_count);
    REQUIRE(use->limit >= 0 && use->limit <= 1e19);
    REQUIRE(use->inserted_rows >= 0 && use->inserted_rows <= 1e19);
    for (int32_t i = 0; i < use->predicate_count; i++) {
        const Predicate *predicate = &use->predicates[i];
        REQUIRE(predicate->column >= 0 && predicate->column < table->column_count);
        REQUIRE((predicate->operand_count == 0) == (predicate->kind == PREDICATE_OTHER));
        for (int32_t j = 0; j < predicate->operand_count; j++) {
            REQUIRE(predicate->operands[j].variable < workload->script.variable_count);
            REQUIRE(isfinite(script_run_operand(workload->run, &predicate->operands[j])));
        }
    }
    for (int32_t i = 0; i < use->join_count; i++) {
        const int32_t other = use->joins[i].other_use;
        REQUIRE(other >= 0 && other < statement->use_count && &statement->uses[other] != use);
        REQUIRE(use->joins[i].other_column <
                workload->tables[statement->uses[other].table].column_count);
    }
}

static void check_run(Workload *workload)
{
    ScriptStep step = {0};
    script_run_start(workload->run, workload->random, 0, false);
    while (script_run_next(workload->run, &step, &workload->error) <= STEP_SLEEP) {
        const Statement *statement = step.statement;
        REQUIRE(isfinite(step.sleep_ns) && step.sleep_ns >= 0);
        if (statement != NULL) {
            REQUIRE(isfinite(statement->sleep_ns) && statement->sleep_ns >= 0);
            REQUIRE(!statement_is_maintenance(statement) || statement->use_count == 1);
            for (int32_t i = 0; i < statement->use_count; i++) {
                check_use(workload, statement, &statement->uses[i]);
            }
        }
    }
}

bool fuzz_script(const char *text, Error *error)
{
    Workload *workload = workload_new();
    workload->script.distribution = (Distribution){(DistributionKind)((unsigned char)*text % 4), 1};
    const bool is_accepted = workload_compile(workload, text);
    if (is_accepted) {
        check_run(workload);
        check_run(workload);
    }
    *error = workload->error;
    workload_free(workload);
    return is_accepted;
}
