/* One transaction of a rollout: its statements, and the trace that runs them. */
#ifndef PARTSIM_SIMULATE_ROLLOUT_BATCH_H
#define PARTSIM_SIMULATE_ROLLOUT_BATCH_H

#include "postgres/session/cluster.h"
#include "simulate/rollout.h"

/* The arrays have an item for each of its statements. */
typedef struct {
    const RolloutStatement *given;
    const Statement *statements;
    StatementOutcome *outcomes;
    StagedCommand **commands; /* NULL for BEGIN, SET and their kin */
    int32_t count;
    Cluster *traffic; /* whose ids the trace has */
    SchemaStage *before;
    SchemaStage *after;
    bool alters_traffic; /* so that what follows it needs a cluster of its own */
    const Trace *trace;
    int32_t *first_steps; /* and one more, for the end */
} Batch;

/* Each with the settings that those before it have made. What the model cannot follow becomes a
 * round trip, and its outcome says so. */
Statement *rollout_statements_read(Arena *arena, const Scenario *scenario,
                                   const RolloutStatement *given, int32_t count,
                                   StatementOutcome *outcomes);
/* How many of them make up the first transaction. */
int32_t batch_length(const Statement *statements, int32_t count);
/* Fills in `commands`, `after`, `trace` and `first_steps`. */
void batch_trace(Batch *batch, bool is_priced, TraceBuffer *buffer);

#endif
