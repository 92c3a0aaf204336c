/* What a script is compiled to. Jumps only go forwards, so every run ends. */
#ifndef PARTSIM_SCENARIO_PGBENCH_PROGRAM_H
#define PARTSIM_SCENARIO_PGBENCH_PROGRAM_H

#include "scenario/pgbench/expression.h"
#include "scenario/script.h"

typedef enum {
    INSTRUCTION_SET,         /* variable `target` = expression */
    INSTRUCTION_CAPTURE,     /* the free variable `target` = result, or else a new draw */
    INSTRUCTION_STATEMENT,   /* at position `target` of the script */
    INSTRUCTION_SLEEP,       /* for expression * unit_ns */
    INSTRUCTION_JUMP,        /* to instruction `target` */
    INSTRUCTION_JUMP_UNLESS, /* the expression is true */
    INSTRUCTION_END,
} InstructionKind;

/* A column of a statement's result, as \gset sees it. */
typedef struct {
    const Query *query;
    const Expr *value;
    const Expr *inserted; /* the target's column, if the value is what an INSERT stores there */
} CapturedColumn;

typedef struct {
    InstructionKind kind;
    int32_t line;
    int32_t target;
    const Expression *expression;
    double unit_ns;
    CapturedColumn result;
} Instruction;

/* Of the columns that a free variable meets, the first with the strongest claim gives its values.
 */
typedef enum {
    CLAIM_NONE,
    CLAIM_STORED,
    CLAIM_COMPARED,
    CLAIM_PLAIN_KEY,
    CLAIM_SUBKEY,
    CLAIM_KEY
} Claim;

typedef struct {
    Claim claim;
    int32_t table;
    int32_t column;
    const Expr *value; /* that meets the column, and holds the variable; may be NULL */
} Meeting;

/* A variable that is no time itself leads to the time origin + unit * variable. */
typedef struct {
    double origin_s;
    double unit_s; /* 0 if it is a time, or its seconds since 1970 */
} TimeScale;

typedef struct {
    const char *name; /* NULL: one of our own */
    int32_t line;     /* of its first mention */
    int32_t statement;
    Scalar initial_value;
    bool is_set;        /* by a command above */
    bool is_always_set; /* by one outside every \if */
    bool is_free;
    bool is_captured;
    bool is_new;
    bool is_computed;   /* the model knows the result that is captured */
    bool steers;        /* a backslash command reads it while it is free */
    bool matters;       /* SQL computes a key from it */
    bool sleeps;        /* pg_sleep takes it */
    const char *counts; /* "LIMIT" or "OFFSET", if it stands there */
    SqlType type;
    double array_length;
    int32_t list_length; /* of the first list, as in IN ($1, $2), that it is an element of */
    int32_t list_position;
    bool begins_range;
    int32_t range_start; /* a variable, or NO_VARIABLE */
    Meeting meeting;
    TimeScale scale;
} ScriptVariable;

struct ScriptProgram {
    const Schema *schema;
    Instruction *instructions;
    int32_t instruction_count;
    ScriptVariable *variables; /* Script.variable_count of them */
    int32_t client_id_variable;
    bool captures_unnamed; /* a \gset may have set any variable */
};

#endif
