#include "base/date.h"
#include "scenario/pgbench/draw.h"
#include "scenario/pgbench/program.h"

#include <math.h>
#include <stdlib.h>

/* Beyond any key; it keeps infinities away from the model. */
static const double LARGEST_OPERAND = 1e19;

struct ScriptRun {
    const Script *script;
    const Instruction *next;
    gsl_rng *random;
    Scalar *variables;
    bool free_variables_at_one;
    bool in_transaction;
};

static bool is_whole(double value)
{
    return fabs(value) < 0x1p62 && value == (double)(int64_t)value;
}

static Scalar scalar_of(double value)
{
    return is_whole(value) ? scalar_integer((int64_t)value) : scalar_double(value);
}

static double add_months(double time_s, double months)
{
    const double whole = fabs(months) < 1e6 ? trunc(months + copysign(1e-6, months)) : 0;
    return date_add_months(time_s, (int64_t)whole) + round((months - whole) * SECONDS_PER_MONTH);
}

double derivation_apply(Derivation derivation, double left, double right)
{
    switch (derivation) {
    case DERIVE_SUM:
        return left + right;
    case DERIVE_PRODUCT:
        return left * right;
    case DERIVE_QUOTIENT:
        return left / right;
    case DERIVE_WHOLE_QUOTIENT:
        return is_whole(left) && is_whole(right) ? trunc(left / right) : left / right;
    case DERIVE_REMAINDER:
        return fmod(left, right);
    case DERIVE_FLOOR:
        return floor(left / right) * right;
    case DERIVE_MONTHS_LATER:
        return add_months(left, right);
    case DERIVE_MONTHS_FLOOR:
        return add_months(0, floor((double)date_month_number(left) / right) * right);
    case DERIVE_LEAST:
        return fmin(left, right);
    default:
        return fmax(left, right);
    }
}

double operand_value(const Operand *operand, const Scalar *variables)
{
    double value = operand->offset;
    if (operand->variable != NO_VARIABLE) {
        value += operand->scale * scalar_number(variables[operand->variable]);
    }
    if (fabs(value) <= LARGEST_OPERAND) {
        return value;
    }
    return isnan(value) ? 0 : copysign(LARGEST_OPERAND, value);
}

bool instruction_assign(const Instruction *instruction, const Evaluator *evaluator)
{
    Scalar value = {0};
    if (instruction->kind == INSTRUCTION_DERIVE) {
        value = scalar_of(derivation_apply(
            instruction->derivation, operand_value(&instruction->left, evaluator->variables),
            operand_value(&instruction->right, evaluator->variables)));
    } else if (!pgbench_evaluate(evaluator, instruction->expression, &value)) {
        return false;
    }
    evaluator->variables[instruction->target] = value;
    return true;
}

ScriptRun *script_run_new(const Script *script)
{
    ScriptRun *run = NEW(ScriptRun, 1);
    run->script = script;
    run->next = script->program->instructions;
    run->variables = NEW(Scalar, script->variable_count);
    return run;
}

void script_run_free(ScriptRun *run)
{
    if (run != NULL) {
        free(run->variables);
        free(run);
    }
}

static void draw_free_variable(ScriptRun *run, const FreeVariable *variable)
{
    const Distribution *distribution = &run->script->distribution;
    double value = variable->at_one;
    if (!run->free_variables_at_one) {
        const int64_t count = (int64_t)variable->domain.count;
        const int64_t position = distribution->kind == DISTRIBUTION_ZIPFIAN
                                     ? draw_zipfian(run->random, count, distribution->parameter)
                                     : draw_uniform(run->random, count);
        value = variable->domain.first + variable->domain.step * (double)position;
    }
    run->variables[variable->variable] = scalar_of(value);
}

void script_run_start(ScriptRun *run, gsl_rng *random, int32_t client_id,
                      bool free_variables_at_one)
{
    const Script *script = run->script;
    const ScriptProgram *program = script->program;
    run->next = program->instructions;
    run->random = random;
    run->free_variables_at_one = free_variables_at_one;
    run->in_transaction = false;
    for (int32_t i = 0; i < script->variable_count; i++) {
        run->variables[i] = program->initial_values[i];
    }
    if (program->client_id_variable != NO_VARIABLE) {
        run->variables[program->client_id_variable] = scalar_integer(client_id);
    }
    for (int32_t i = 0; i < script->free_variable_count; i++) {
        draw_free_variable(run, &script->free_variables[i]);
    }
}

static StepKind give_statement(ScriptRun *run, const Statement *statement, ScriptStep *step)
{
    if (statement->kind >= STATEMENT_BEGIN && statement->kind <= STATEMENT_ROLLBACK) {
        run->in_transaction = statement->kind == STATEMENT_BEGIN;
    }
    *step = (ScriptStep){.statement = statement};
    return STEP_STATEMENT;
}

static StepKind give_sleep(Scalar length, double unit_ns, ScriptStep *step)
{
    const double units = fmin(fmax(trunc(scalar_number(length)), 0), INT32_MAX);
    *step = (ScriptStep){.sleep_ns = units * unit_ns};
    return STEP_SLEEP;
}

static StepKind give_failure(const ScriptRun *run, const Instruction *instruction, Error *error)
{
    const Error cause = *error;
    const Origin origin = {run->script->origin.file, instruction->line};
    error_record(error, ERROR_INPUT, origin, "%s", cause.message);
    return STEP_FAILED;
}

StepKind script_run_next(ScriptRun *run, ScriptStep *step, Error *error)
{
    const Script *script = run->script;
    const Evaluator evaluator = {run->variables, run->random, error};
    for (;;) {
        const Instruction *instruction = run->next++;
        Scalar value = {0};
        bool succeeded = true;
        switch (instruction->kind) {
        case INSTRUCTION_STATEMENT:
            return give_statement(run, &script->statements[instruction->target], step);
        case INSTRUCTION_END:
            run->next = instruction;
            if (!run->in_transaction) {
                return STEP_END;
            }
            succeeded = error_set(error, ERROR_INPUT,
                                  "the script ends inside a transaction; add COMMIT on every path");
            break;
        case INSTRUCTION_SET:
        case INSTRUCTION_DERIVE:
            succeeded = instruction_assign(instruction, &evaluator);
            break;
        case INSTRUCTION_REDRAW:
            draw_free_variable(run, &script->free_variables[instruction->target]);
            break;
        case INSTRUCTION_SLEEP:
            if (pgbench_evaluate(&evaluator, instruction->expression, &value)) {
                return give_sleep(value, instruction->unit_ns, step);
            }
            succeeded = false;
            break;
        case INSTRUCTION_JUMP:
        case INSTRUCTION_JUMP_UNLESS:
            succeeded = instruction->kind == INSTRUCTION_JUMP ||
                        pgbench_evaluate(&evaluator, instruction->expression, &value);
            if (scalar_number(value) == 0) {
                run->next = &script->program->instructions[instruction->target];
            }
            break;
        }
        if (!succeeded) {
            return give_failure(run, instruction, error);
        }
    }
}

double script_run_operand(const ScriptRun *run, const Operand *operand)
{
    return operand_value(operand, run->variables);
}
