/* A pgbench script: compiled once, then run once per transaction. */
#ifndef PARTSIM_SCENARIO_SCRIPT_H
#define PARTSIM_SCENARIO_SCRIPT_H

#include "bind/bind.h"
#include "bind/evaluate.h"
#include "schema/schema.h"

#include <gsl/gsl_rng.h>

enum {
    MAX_SCRIPT_BYTES = 1 << 20,
    MAX_SCRIPT_COMMANDS = 10000,
    MAX_SCRIPT_VARIABLES = 2000,
};

typedef enum {
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_ZIPFIAN,
    DISTRIBUTION_LATEST, /* uniform over the newest partition that holds rows */
    DISTRIBUTION_FIXED,
} DistributionKind;

typedef struct {
    DistributionKind kind;
    double parameter; /* the Zipfian exponent, or the fixed key */
} Distribution;

/* A :variable that no \set defines, or a $n. Each run draws a number from `domain`. That number is
 * the value itself (for a time, seconds since 1970; for an interval, seconds), unless it
 * `is_position`: then the value is column_value() at that position. */
typedef struct {
    const char *name; /* NULL if it stands for a value that the script does not give */
    int32_t variable;
    int32_t table; /* NO_TABLE if it meets no column */
    int32_t column;
    SqlType type;          /* that SQL expects where it stands, which may be an array */
    Domain domain;         /* never listed; already narrowed for the script's distribution */
    double at_one;         /* the number with `free_variables_at_one` */
    int32_t element_count; /* of an array, each of which is drawn; else 0 */
    /* A parameter, named "$1", belongs to one statement: this position in the script. Else -1. */
    int32_t statement;
    /* It ends a range that this other free variable begins, and the two draws are put in order: a
     * position in Script.free_variables, or -1. */
    int32_t range_start;
    bool begins_range; /* a column is compared with it by > or >= */
    bool is_position;
    bool is_captured; /* a real server sets it, by \gset or \aset */
    bool is_new;      /* and to a value that no other transaction has */
} FreeVariable;

/* With `free_variables_at_one`, an array's elements are spread over the domain, as drawn ones are.
 */
double element_at_one(const FreeVariable *variable, int32_t element);

typedef struct ScriptProgram ScriptProgram;

typedef struct {
    const char *name;
    double weight;
    Distribution distribution;
    double extra_cpu_ns; /* per run of the script */
    double extra_wait_ns;
    double plan_scale; /* of the modelled work; 0 if not stated, as for the next four */
    double execute_scale;
    double block_scale;
    double limit;
    double range_share;
    double rows;         /* matched by each statement; NAN: estimated */
    double array_length; /* of a parameter that is an array; 0 if not stated */
    double copy_rows;    /* of COPY FROM; 0 if not stated */
    const char *source;  /* the pgbench text */
    Origin origin;       /* of the first line of the source */
    /* Filled by script_compile: */
    int32_t scale;
    Statement *statements;
    int32_t statement_count;
    FreeVariable *free_variables;
    int32_t free_variable_count;
    const char **variable_names; /* NULL for one that only the model knows */
    int32_t variable_count;
    bool is_constant; /* no variables: every run gives the same steps */
    const ScriptProgram *program;
} Script;

/* `scale` is pgbench's :scale. Statements may still declare columns, so the data are not described
 * yet. */
bool script_compile(BindContext *context, int32_t scale, Script *script, Error *error);
/* After schema_describe_data: gives the free variables their values, and tries a few runs. */
bool script_finish(BindContext *context, Script *script, Error *error);
/* What if every scan named its partition? Gives each scan of a whole partitioned table that nothing
 * prunes the predicate `key = :drawn`, and returns how many there were. */
int32_t script_add_key_predicates(Arena *arena, const Schema *schema, Script *script);
/* The text of "tpcb-like", "simple-update", "select-only", "pg_dump" or "pg_dump-schema-only";
 * NULL for any other name. */
const char *script_builtin(const char *name);

static inline bool script_has_commands(const Script *script)
{
    for (int32_t i = 0; i < script->statement_count; i++) {
        if (statement_is_maintenance(&script->statements[i])) {
            return true;
        }
    }
    return false;
}

typedef enum { STEP_STATEMENT, STEP_SLEEP, STEP_END, STEP_FAILED } StepKind;

typedef struct {
    const Statement *statement;
    double sleep_ns;
} ScriptStep;

/* One script's variables and position. Reusable: script_run_start begins another run. */
typedef struct ScriptRun ScriptRun;

ScriptRun *script_run_new(const Script *script);
void script_run_free(ScriptRun *run);
/* With `free_variables_at_one`, every free variable is 1 (on a time key: now) instead of drawn. */
void script_run_start(ScriptRun *run, gsl_rng *random, int32_t client_id,
                      bool free_variables_at_one);
/* STEP_FAILED, with the error, is an expression that pgbench could not evaluate either. */
StepKind script_run_next(ScriptRun *run, ScriptStep *step, Error *error);
/* The values that the statement which script_run_next has just given is run with. */
const Bindings *script_run_bindings(const ScriptRun *run);

#endif
