#include "scenario/pgbench/expression.h"

#include "scenario/pgbench/draw.h"

#include <math.h>

enum { MAX_STRICT_ARGUMENTS = 3 };

static const Scalar NULL_SCALAR = {.kind = SCALAR_NULL};

static bool fail(const Evaluator *evaluator, const char *message)
{
    return error_set(evaluator->error, ERROR_INPUT, "%s", message);
}

static bool give(Scalar *result, Scalar value)
{
    *result = value;
    return true;
}

static bool need_number(const Evaluator *evaluator, Scalar value)
{
    return value.kind != SCALAR_BOOLEAN || fail(evaluator, "a boolean stands where a number must");
}

static bool need_boolean(const Evaluator *evaluator, Scalar value)
{
    return value.kind <= SCALAR_BOOLEAN ||
           fail(evaluator, "AND, OR and NOT take booleans, not numbers");
}

static bool to_integer(const Evaluator *evaluator, Scalar value, int64_t *integer)
{
    if (value.kind != SCALAR_DOUBLE) {
        *integer = value.integer;
        return true;
    }
    const double rounded = rint(value.real);
    if (!(rounded >= -0x1p63 && rounded < 0x1p63)) {
        return fail(evaluator, "a double is out of the range of integers");
    }
    *integer = (int64_t)rounded;
    return true;
}

static bool compare(Operation operation, bool less, bool equal, bool greater)
{
    switch (operation) {
    case OPERATION_EQUAL:
        return equal;
    case OPERATION_UNEQUAL:
        return !equal;
    case OPERATION_LESS:
        return less;
    case OPERATION_AT_MOST:
        return less || equal;
    case OPERATION_GREATER:
        return greater;
    default:
        return greater || equal;
    }
}

static Scalar on_doubles(Operation operation, double a, double b)
{
    switch (operation) {
    case OPERATION_ADD:
        return scalar_double(a + b);
    case OPERATION_SUBTRACT:
        return scalar_double(a - b);
    case OPERATION_MULTIPLY:
        return scalar_double(a * b);
    case OPERATION_DIVIDE:
        return scalar_double(a / b);
    case OPERATION_ABS:
        return scalar_double(fabs(a));
    case OPERATION_DOUBLE:
        return scalar_double(a);
    case OPERATION_PI:
        return scalar_double(M_PI);
    case OPERATION_SQRT:
        return scalar_double(sqrt(a));
    case OPERATION_LN:
        return scalar_double(log(a));
    case OPERATION_EXP:
        return scalar_double(exp(a));
    case OPERATION_POW:
        return scalar_double(pow(a, b));
    default:
        return scalar_boolean(compare(operation, a < b, a == b, b < a));
    }
}

static bool arithmetic(const Evaluator *evaluator, Operation operation, int64_t a, int64_t b,
                       Scalar *result)
{
    int64_t value = a;
    bool overflows = false;
    switch (operation) {
    case OPERATION_ADD:
        overflows = __builtin_add_overflow(a, b, &value);
        break;
    case OPERATION_SUBTRACT:
        overflows = __builtin_sub_overflow(a, b, &value);
        break;
    case OPERATION_MULTIPLY:
        overflows = __builtin_mul_overflow(a, b, &value);
        break;
    case OPERATION_ABS:
        value = a < 0 ? (int64_t)(0 - (uint64_t)a) : a;
        break;
    case OPERATION_DIVIDE:
        if (b == 0) {
            return fail(evaluator, "division by zero");
        }
        overflows = a == INT64_MIN && b == -1;
        value = overflows ? 0 : a / b;
        break;
    default:
        return give(result, scalar_boolean(compare(operation, a < b, a == b, b < a)));
    }
    return overflows ? fail(evaluator, "an integer overflows")
                     : give(result, scalar_integer(value));
}

static int64_t on_bits(Operation operation, int64_t a, int64_t b)
{
    const uint64_t shift = (uint64_t)b % 64;
    switch (operation) {
    case OPERATION_BIT_AND:
        return (int64_t)((uint64_t)a & (uint64_t)b);
    case OPERATION_BIT_OR:
        return (int64_t)((uint64_t)a | (uint64_t)b);
    case OPERATION_BIT_XOR:
        return (int64_t)((uint64_t)a ^ (uint64_t)b);
    case OPERATION_SHIFT_LEFT:
        return (int64_t)((uint64_t)a << shift);
    case OPERATION_SHIFT_RIGHT:
        return (int64_t)(a < 0 ? ~(~(uint64_t)a >> shift) : (uint64_t)a >> shift);
    case OPERATION_HASH_MURMUR2:
        return hash_murmur2(a, b);
    case OPERATION_HASH_FNV1A:
        return hash_fnv1a(a, b);
    default:
        return a;
    }
}

static bool draw_position(const Evaluator *evaluator, Operation operation, int64_t count,
                          double parameter, int64_t *position)
{
    if (operation == OPERATION_RANDOM) {
        *position = draw_uniform(evaluator->random, count);
    } else if (operation == OPERATION_RANDOM_EXPONENTIAL) {
        if (!(parameter > 0)) {
            return fail(evaluator, "the parameter of random_exponential must be above 0");
        }
        *position = draw_exponential(evaluator->random, count, parameter);
    } else if (operation == OPERATION_RANDOM_GAUSSIAN) {
        if (!(parameter >= 2)) {
            return fail(evaluator, "the parameter of random_gaussian must be at least 2");
        }
        *position = draw_gaussian(evaluator->random, count, parameter);
    } else {
        if (!(parameter >= 1.001 && parameter <= 1000)) {
            return fail(evaluator, "the parameter of random_zipfian must be from 1.001 to 1000");
        }
        *position = draw_zipfian(evaluator->random, count, parameter);
    }
    return true;
}

static bool draw(const Evaluator *evaluator, Operation operation, int64_t low, int64_t high,
                 double parameter, Scalar *result)
{
    int64_t span = 0;
    int64_t position = 0;
    if (high < low) {
        return fail(evaluator, "the range of a random function is empty");
    }
    if (__builtin_sub_overflow(high, low, &span) || span == INT64_MAX) {
        return fail(evaluator, "the range of a random function is too large");
    }
    return draw_position(evaluator, operation, span + 1, parameter, &position) &&
           give(result, scalar_integer(low + position));
}

static bool on_integers(const Evaluator *evaluator, Operation operation, const Scalar *values,
                        Scalar *result)
{
    int64_t a = 0;
    int64_t b = 0;
    int64_t seed = 0;
    if (!to_integer(evaluator, values[0], &a) || !to_integer(evaluator, values[1], &b)) {
        return false;
    }
    if (operation >= OPERATION_RANDOM) {
        return draw(evaluator, operation, a, b, scalar_number(values[2]), result);
    }
    if (operation == OPERATION_MOD) {
        return b == 0 ? fail(evaluator, "division by zero")
                      : give(result, scalar_integer(b == -1 ? 0 : a % b));
    }
    if (operation == OPERATION_PERMUTE) {
        return b <= 0 ? fail(evaluator, "the size given to permute must be above 0")
                      : to_integer(evaluator, values[2], &seed) &&
                            give(result, scalar_integer(hash_permute(a, b, seed)));
    }
    return give(result, scalar_integer(on_bits(operation, a, b)));
}

static bool evaluate_argument(const Evaluator *evaluator, const Expression *expression,
                              int32_t position, Scalar *value)
{
    const Expression *argument = expression->arguments[position];
    return argument->operation == OPERATION_CONSTANT ? give(value, argument->constant)
                                                     : pgbench_evaluate(evaluator, argument, value);
}

static bool evaluate_strict(const Evaluator *evaluator, const Expression *expression,
                            Scalar *result)
{
    Scalar values[MAX_STRICT_ARGUMENTS] = {0};
    uint32_t kinds = 0;
    for (int32_t i = 0; i < expression->argument_count; i++) {
        if (!evaluate_argument(evaluator, expression, i, &values[i])) {
            return false;
        }
        kinds |= 1U << values[i].kind;
    }
    const Operation operation = expression->operation;
    if ((kinds & 1U << SCALAR_NULL) != 0) {
        return give(result, NULL_SCALAR);
    }
    if (operation == OPERATION_NOT) {
        return need_boolean(evaluator, values[0]) &&
               give(result, scalar_boolean(values[0].integer == 0));
    }
    if ((kinds & 1U << SCALAR_BOOLEAN) != 0) {
        return need_number(evaluator, scalar_boolean(true));
    }
    if (operation >= OPERATION_INT) {
        return on_integers(evaluator, operation, values, result);
    }
    if (operation >= OPERATION_DOUBLE || (kinds & 1U << SCALAR_DOUBLE) != 0) {
        return give(result,
                    on_doubles(operation, scalar_number(values[0]), scalar_number(values[1])));
    }
    return arithmetic(evaluator, operation, values[0].integer, values[1].integer, result);
}

static bool evaluate_extreme(const Evaluator *evaluator, const Expression *expression,
                             Scalar *result)
{
    const bool least = expression->operation == OPERATION_LEAST;
    for (int32_t i = 0; i < expression->argument_count; i++) {
        Scalar value = {0};
        if (!evaluate_argument(evaluator, expression, i, &value) ||
            !need_number(evaluator, value)) {
            return false;
        }
        if (i == 0 || value.kind == SCALAR_NULL) {
            *result = value;
        } else if (result->kind == SCALAR_INTEGER && value.kind == SCALAR_INTEGER) {
            *result = (value.integer < result->integer) == least ? value : *result;
        } else if (result->kind != SCALAR_NULL) {
            const double a = scalar_number(*result);
            const double b = scalar_number(value);
            *result = scalar_double(least ? fmin(a, b) : fmax(a, b));
        }
    }
    return true;
}

static bool evaluate_case(const Evaluator *evaluator, const Expression *expression, Scalar *result)
{
    int32_t at = 0;
    for (; at + 1 < expression->argument_count; at += 2) {
        if (!evaluate_argument(evaluator, expression, at, result)) {
            return false;
        }
        if (scalar_number(*result) != 0) {
            return evaluate_argument(evaluator, expression, at + 1, result);
        }
    }
    return evaluate_argument(evaluator, expression, at, result);
}

/* Unlike SQL's, these give NULL as soon as they meet one. */
static bool evaluate_logic(const Evaluator *evaluator, const Expression *expression, Scalar *result)
{
    if (!evaluate_argument(evaluator, expression, 0, result) || !need_boolean(evaluator, *result)) {
        return false;
    }
    const bool decides = (result->integer != 0) == (expression->operation == OPERATION_OR);
    return result->kind == SCALAR_NULL || decides ||
           (evaluate_argument(evaluator, expression, 1, result) &&
            need_boolean(evaluator, *result));
}

static bool evaluate_is(const Evaluator *evaluator, const Expression *expression, Scalar *result)
{
    const Scalar wanted = expression->arguments[1]->constant;
    return evaluate_argument(evaluator, expression, 0, result) &&
           give(result,
                scalar_boolean(result->kind == wanted.kind && result->integer == wanted.integer));
}

bool pgbench_evaluate(const Evaluator *evaluator, const Expression *expression, Scalar *result)
{
    switch (expression->operation) {
    case OPERATION_CONSTANT:
        return give(result, expression->constant);
    case OPERATION_VARIABLE:
        *result = evaluator->variables[expression->variable];
        return result->kind != SCALAR_UNSET ||
               error_set(evaluator->error, ERROR_INPUT,
                         ":%s is not set on this path through the script", expression->name);
    case OPERATION_CASE:
        return evaluate_case(evaluator, expression, result);
    case OPERATION_AND:
    case OPERATION_OR:
        return evaluate_logic(evaluator, expression, result);
    case OPERATION_IS:
        return evaluate_is(evaluator, expression, result);
    case OPERATION_DEBUG:
        return evaluate_argument(evaluator, expression, 0, result);
    case OPERATION_LEAST:
    case OPERATION_GREATEST:
        return evaluate_extreme(evaluator, expression, result);
    default:
        return evaluate_strict(evaluator, expression, result);
    }
}
