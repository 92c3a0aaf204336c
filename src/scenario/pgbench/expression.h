/* The expression language of \set, \if and \elif. */
#ifndef PARTSIM_SCENARIO_PGBENCH_EXPRESSION_H
#define PARTSIM_SCENARIO_PGBENCH_EXPRESSION_H

#include "base/error.h"

#include <gsl/gsl_rng.h>

typedef enum {
    SCALAR_UNSET,
    SCALAR_NULL,
    SCALAR_BOOLEAN, /* in `integer` */
    SCALAR_INTEGER,
    SCALAR_DOUBLE,
} ScalarKind;

typedef struct {
    ScalarKind kind;
    union {
        int64_t integer;
        double real;
    };
} Scalar;

typedef enum {
    OPERATION_CONSTANT,
    OPERATION_VARIABLE,
    OPERATION_CASE, /* condition, result, ... and the result otherwise */
    OPERATION_AND,
    OPERATION_OR,
    OPERATION_IS,
    OPERATION_DEBUG,
    OPERATION_LEAST,
    OPERATION_GREATEST,
    /* From here on, a NULL argument gives NULL. */
    OPERATION_NOT,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    OPERATION_EQUAL,
    OPERATION_UNEQUAL,
    OPERATION_LESS,
    OPERATION_AT_MOST,
    OPERATION_GREATER,
    OPERATION_AT_LEAST,
    OPERATION_ABS,
    /* On doubles. */
    OPERATION_DOUBLE,
    OPERATION_PI,
    OPERATION_SQRT,
    OPERATION_LN,
    OPERATION_EXP,
    OPERATION_POW,
    /* On integers. */
    OPERATION_INT,
    OPERATION_MOD,
    OPERATION_BIT_AND,
    OPERATION_BIT_OR,
    OPERATION_BIT_XOR,
    OPERATION_SHIFT_LEFT,
    OPERATION_SHIFT_RIGHT,
    OPERATION_HASH_MURMUR2,
    OPERATION_HASH_FNV1A,
    OPERATION_PERMUTE,
    /* On two integers and, but for the first, a double. */
    OPERATION_RANDOM,
    OPERATION_RANDOM_EXPONENTIAL,
    OPERATION_RANDOM_GAUSSIAN,
    OPERATION_RANDOM_ZIPFIAN,
} Operation;

typedef struct Expression {
    Operation operation;
    int32_t height;
    Scalar constant;
    int32_t variable;
    const char *name; /* of the variable */
    const struct Expression **arguments;
    int32_t argument_count;
} Expression;

typedef struct {
    Scalar *variables;
    gsl_rng *random;
    Error *error; /* gets no place: the caller knows the line */
} Evaluator;

bool pgbench_evaluate(const Evaluator *evaluator, const Expression *expression, Scalar *result);

static inline Scalar scalar_integer(int64_t value)
{
    return (Scalar){.kind = SCALAR_INTEGER, .integer = value};
}

static inline Scalar scalar_double(double value)
{
    return (Scalar){.kind = SCALAR_DOUBLE, .real = value};
}

static inline Scalar scalar_boolean(bool value)
{
    return (Scalar){.kind = SCALAR_BOOLEAN, .integer = value};
}

/* NULL and false are 0. */
static inline double scalar_number(Scalar scalar)
{
    return scalar.kind == SCALAR_DOUBLE ? scalar.real : (double)scalar.integer;
}

#endif
