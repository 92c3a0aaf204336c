/* One recorded statement on its way to a [script] section, and what the model makes of it. */
#ifndef PARTSIM_IMPORT_SCRIPT_TRIAL_H
#define PARTSIM_IMPORT_SCRIPT_TRIAL_H

#include "import/workload.h"
#include "scenario/scenario_file.h"

typedef struct {
    Arena *arena;
    const ScenarioFile *file; /* from trial_open */
    const RecordedStatement *statement;
    bool guesses_range; /* on a partition key */
    bool knows_sizes;   /* of its tables */
    Words keys;         /* of its section, in order, and their values */
    Words values;
    Words assumptions; /* whole sentences */
} ScriptTrial;

/* Replaces the key's value, if it has one. */
void script_trial_set(ScriptTrial *trial, const char *key, const char *value);
/* The scenario whose first script it is; NULL if that cannot run. */
Scenario *script_trial_resolve(const ScriptTrial *trial, Error *error);

/* The mean call, on a warm connection that meets no other. */
typedef struct {
    double planning_ms; /* 0 for a generic plan */
    double locking_ms;
    double running_ms; /* without starting and ending the plan */
    double server_ms;  /* from each message's arrival to its answer */
    double blocks;
} ModelledCall;

bool script_trial_price(const ScriptTrial *trial, ModelledCall *call);

/* A call as its source counts it; NAN where that does not. A log has all its time under execution.
 */
typedef struct {
    double planning_ms;
    double execution_ms;
    double blocks;
} CallFigures;

CallFigures observed_call(const RecordedStatement *statement);
CallFigures modelled_call(const RecordedStatement *statement, const ModelledCall *call);

static inline bool plans_most_calls(const RecordedStatement *statement)
{
    return 2 * statement->plans >= statement->calls;
}

#endif
