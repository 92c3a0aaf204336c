/* What a script is compiled to. Jumps only go forwards, so every run ends. */
#ifndef PARTSIM_SCENARIO_PGBENCH_PROGRAM_H
#define PARTSIM_SCENARIO_PGBENCH_PROGRAM_H

#include "scenario/pgbench/expression.h"
#include "scenario/script.h"

typedef enum {
    INSTRUCTION_SET,         /* variable `target` = expression */
    INSTRUCTION_DERIVE,      /* variable `target` = a value that SQL computes from two operands */
    INSTRUCTION_REDRAW,      /* the free variable `target`, after a \set has overwritten it */
    INSTRUCTION_STATEMENT,   /* at position `target` of the script */
    INSTRUCTION_SLEEP,       /* for expression * unit_ns */
    INSTRUCTION_JUMP,        /* to instruction `target` */
    INSTRUCTION_JUMP_UNLESS, /* the expression is true */
    INSTRUCTION_END,
} InstructionKind;

typedef enum {
    DERIVE_SUM,
    DERIVE_PRODUCT,
    DERIVE_QUOTIENT,
    DERIVE_WHOLE_QUOTIENT, /* unless an operand turns out to have a fraction */
    DERIVE_REMAINDER,
    DERIVE_FLOOR, /* the greatest multiple of the right that is not above the left */
    DERIVE_MONTHS_LATER,
    DERIVE_MONTHS_FLOOR, /* the start of the run of that many months which holds the time */
    DERIVE_LEAST,
    DERIVE_GREATEST,
} Derivation;

typedef struct {
    InstructionKind kind;
    int32_t line;
    int32_t target;
    Derivation derivation;
    const Expression *expression;
    double unit_ns;
    Operand left;
    Operand right;
} Instruction;

struct ScriptProgram {
    Instruction *instructions;
    int32_t instruction_count;
    Scalar *initial_values; /* one per variable */
    int32_t client_id_variable;
};

double derivation_apply(Derivation derivation, double left, double right);
double operand_value(const Operand *operand, const Scalar *variables);
/* Carries out an INSTRUCTION_SET or INSTRUCTION_DERIVE. */
bool instruction_assign(const Instruction *instruction, const Evaluator *evaluator);

#endif
