/* A script while it is compiled: its instructions, its variables and what was assumed.
 *
 * The first failure is kept and later ones are dropped, so code may go on after one. */
#ifndef PARTSIM_SCENARIO_PGBENCH_BUILDER_H
#define PARTSIM_SCENARIO_PGBENCH_BUILDER_H

#include "scenario/pgbench/program.h"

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
    /* Unless the unit is 0, the variable is no time itself: origin + unit * variable is. */
    double unit_s;
    double origin_s;
} Meeting;

typedef struct {
    const char *name; /* NULL: one of our own */
    int32_t line;     /* of its first mention */
    int32_t statement;
    Scalar initial_value;
    bool is_set;        /* by a command above */
    bool is_always_set; /* by one outside every \if */
    bool is_free;
    bool is_captured;
    bool steers;  /* a backslash command reads it while it is free */
    bool matters; /* SQL computes a key from it */
    Meeting meeting;
} Variable;

typedef struct {
    ScriptContext *context;
    Script *script;
    ScriptProgram *program;
    Arena scratch;
    Variable *variables; /* Script.variable_count of them */
    int32_t *named;      /* those that a :name reaches */
    int32_t named_count;
    int32_t line; /* of the command at hand, counted as Script.origin is */
    int32_t open_ifs;
    bool captures_unnamed; /* a \gset may have set any variable */
    bool draws;            /* an expression calls a random function */
    int64_t steps_left;    /* for the work on SQL */
    Error *error;
    bool has_failed;
} Builder;

Origin builder_origin(const Builder *builder);
/* Always false. */
bool builder_fail(Builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);
void builder_warn(Builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);
/* Returns the instruction's position. */
int32_t builder_emit(Builder *builder, Instruction instruction);

/* NO_VARIABLE if the script has not mentioned it yet and pgbench does not define it. */
int32_t variable_find(Builder *builder, const char *name, size_t length);
/* A mention: the variable becomes free if nothing has set it. */
int32_t variable_read(Builder *builder, const char *name, size_t length);
int32_t variable_write(Builder *builder, const char *name, size_t length);
/* A variable that no :name reaches. */
int32_t variable_add(Builder *builder, const char *name, bool is_free);
void variable_meet(Builder *builder, int32_t variable, Meeting meeting);
/* The expression `:name`. */
const Expression *variable_expression(Builder *builder, int32_t variable);
/* The mean that the commands so far give an operand; false if it depends on a free variable. */
bool variables_estimate(Builder *builder, const Operand *operand, double *mean);
/* With all but its name and number filled in. */
FreeVariable free_variable_at(const Table *tables, Distribution distribution, Meeting meeting);
/* Gives each free variable its domain. */
bool variables_finish(Builder *builder);

/* Warns of keys that miss their table, and fails if no run of the finished script succeeds. */
bool script_rehearse(Builder *builder, size_t source_bytes);

#endif
