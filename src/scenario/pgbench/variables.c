#include "scenario/pgbench/builder.h"

#include <stdlib.h>
#include <string.h>

/* pgbench seeds its hash functions from the clock; a simulation must not. */
enum { DEFAULT_SEED = 5432, ESTIMATE_INSTRUCTIONS = 8192 };

int32_t variable_add(Builder *builder, const char *name, bool is_free)
{
    *ARENA_PUSH(&builder->scratch, builder->variables, builder->script->variable_count) =
        (Variable){.name = name, .line = builder->line, .statement = -1, .is_free = is_free};
    return builder->script->variable_count - 1;
}

static int32_t add_named(Builder *builder, const char *name, size_t length)
{
    if (builder->named_count >= MAX_SCRIPT_VARIABLES) {
        builder_fail(builder, "a script may have at most %d variables", MAX_SCRIPT_VARIABLES);
        return builder->named[0];
    }
    const int32_t variable =
        variable_add(builder, arena_substring(builder->context->arena, name, length), false);
    *ARENA_PUSH(&builder->scratch, builder->named, builder->named_count) = variable;
    return variable;
}

static bool is_named(const char *name, size_t length, const char *other)
{
    return strncmp(name, other, length) == 0 && other[length] == '\0';
}

static int32_t add_automatic(Builder *builder, const char *name, size_t length, int64_t value)
{
    const int32_t position = add_named(builder, name, length);
    Variable *variable = &builder->variables[position];
    variable->initial_value = scalar_integer(value);
    variable->is_set = true;
    variable->is_always_set = true;
    return position;
}

int32_t variable_find(Builder *builder, const char *name, size_t length)
{
    for (int32_t i = 0; i < builder->named_count; i++) {
        if (is_named(name, length, builder->variables[builder->named[i]].name)) {
            return builder->named[i];
        }
    }
    if (is_named(name, length, "scale")) {
        return add_automatic(builder, name, length, builder->context->scale);
    }
    if (is_named(name, length, "client_id")) {
        builder->program->client_id_variable = add_automatic(builder, name, length, 0);
        return builder->program->client_id_variable;
    }
    if (is_named(name, length, "default_seed") || is_named(name, length, "random_seed")) {
        return add_automatic(builder, name, length, DEFAULT_SEED);
    }
    return NO_VARIABLE;
}

static int32_t find_or_add(Builder *builder, const char *name, size_t length)
{
    const int32_t found = variable_find(builder, name, length);
    return found != NO_VARIABLE ? found : add_named(builder, name, length);
}

int32_t variable_read(Builder *builder, const char *name, size_t length)
{
    const int32_t position = find_or_add(builder, name, length);
    builder->variables[position].is_free |= !builder->variables[position].is_set;
    return position;
}

int32_t variable_write(Builder *builder, const char *name, size_t length)
{
    const int32_t position = find_or_add(builder, name, length);
    builder->variables[position].is_set = true;
    builder->variables[position].is_always_set |= builder->open_ifs == 0;
    return position;
}

void variable_meet(Builder *builder, int32_t variable, Meeting meeting)
{
    if (meeting.claim > builder->variables[variable].meeting.claim) {
        builder->variables[variable].meeting = meeting;
    }
}

const Expression *variable_expression(Builder *builder, int32_t variable)
{
    Expression *expression = ARENA_NEW(builder->context->arena, Expression, 1);
    expression->operation = OPERATION_VARIABLE;
    expression->variable = variable;
    expression->name = builder->variables[variable].name;
    return expression;
}

static bool is_known(const Operand *operand, const Scalar *variables)
{
    return operand->variable == NO_VARIABLE || variables[operand->variable].kind != SCALAR_UNSET;
}

/* Every assignment so far, whichever branch it is in. */
static void run_assignments(const ScriptProgram *program, const Evaluator *evaluator)
{
    for (int32_t i = 0; i < program->instruction_count; i++) {
        const Instruction *instruction = &program->instructions[i];
        if (instruction->kind == INSTRUCTION_SET ||
            (instruction->kind == INSTRUCTION_DERIVE &&
             is_known(&instruction->left, evaluator->variables) &&
             is_known(&instruction->right, evaluator->variables))) {
            (void)instruction_assign(instruction, evaluator);
        }
    }
}

bool variables_estimate(Builder *builder, const Operand *operand, double *mean)
{
    if (operand->variable == NO_VARIABLE) {
        *mean = operand_value(operand, NULL);
        return true;
    }
    const int32_t count = builder->script->variable_count;
    const int32_t runs = 1 + ESTIMATE_INSTRUCTIONS / (1 + builder->program->instruction_count);
    Error ignored = {0};
    const Evaluator evaluator = {NEW(Scalar, count), gsl_rng_alloc(gsl_rng_taus2), &ignored};
    double sum = 0;
    int32_t samples = 0;
    for (int32_t run = 0; run < runs; run++) {
        for (int32_t i = 0; i < count; i++) {
            evaluator.variables[i] = builder->variables[i].initial_value;
        }
        run_assignments(builder->program, &evaluator);
        if (is_known(operand, evaluator.variables)) {
            sum += operand_value(operand, evaluator.variables);
            samples++;
        }
    }
    gsl_rng_free(evaluator.random);
    free(evaluator.variables);
    *mean = samples > 0 ? sum / samples : 0;
    return samples > 0;
}

static void report_guess(Builder *builder, const Variable *variable)
{
    const bool has_column = variable->meeting.claim != CLAIM_NONE;
    const char *colon = variable->statement < 0 ? ":" : "";
    builder->line = variable->line;
    if ((variable->is_captured || builder->captures_unnamed) && variable->steers) {
        builder_warn(builder, ":%s comes from a query, which is not run; assumed to be %s",
                     variable->name, has_column ? "any value of its column" : "1");
    } else if (variable->steers && !has_column) {
        builder_fail(builder, ":%s is not set; give it a value with \\set %s VALUE above this line",
                     variable->name, variable->name);
    } else if (variable->matters && !has_column) {
        builder_warn(builder, "%s%s is not set and meets no column; assumed to be 1", colon,
                     variable->name);
    } else if (variable->meeting.unit_s != 0) {
        builder_warn(builder, "%s%s is not set; assumed to reach any time that the table holds",
                     colon, variable->name);
    }
}

static int32_t add_free_variable(Builder *builder, int32_t position)
{
    Script *script = builder->script;
    const Variable *variable = &builder->variables[position];
    FreeVariable *added =
        ARENA_PUSH(builder->context->arena, script->free_variables, script->free_variable_count);
    *added = free_variable_at(builder->context->tables, script->distribution, variable->meeting);
    added->name = variable->name;
    added->variable = position;
    added->statement = variable->statement;
    added->is_captured = variable->is_captured;
    if (variable->name != NULL) {
        report_guess(builder, variable);
    }
    return script->free_variable_count - 1;
}

bool variables_finish(Builder *builder)
{
    ScriptProgram *program = builder->program;
    const int32_t count = builder->script->variable_count;
    int32_t *free_positions = ARENA_NEW(&builder->scratch, int32_t, count);
    builder->script->variable_names = ARENA_NEW(builder->context->arena, const char *, count);
    program->initial_values = ARENA_NEW(builder->context->arena, Scalar, count);
    for (int32_t i = 0; i < count; i++) {
        program->initial_values[i] = builder->variables[i].initial_value;
        builder->script->variable_names[i] = builder->variables[i].name;
        if (builder->variables[i].is_free) {
            free_positions[i] = add_free_variable(builder, i);
        }
    }
    for (int32_t i = 0; i < program->instruction_count; i++) {
        if (program->instructions[i].kind == INSTRUCTION_REDRAW) {
            program->instructions[i].target = free_positions[program->instructions[i].target];
        }
    }
    return !builder->has_failed;
}
