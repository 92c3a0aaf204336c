/* Takes a run of a script through parse, plan, lock, execute and commit, and prices each statement.
 */
#ifndef PARTSIM_POSTGRES_EXECUTE_TRANSACTION_H
#define PARTSIM_POSTGRES_EXECUTE_TRANSACTION_H

#include "postgres/execute/maintenance.h"

typedef struct {
    const Script *script;
    Protocol protocol;
    const Call **calls;
    int32_t call_count;
    CommandSetting commands;
    StagedCommand **done; /* unless NULL, gets the command of each call that is one */
} ScriptCalls;

/* Replaces the trace and adds to the work. Returns the most memory that a statement allocated. */
double transaction_execute(Backend *backend, const ScriptCalls *run, TraceBuffer *out, Work *work);

#endif
