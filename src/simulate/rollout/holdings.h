/* What each statement of a transaction holds, and whom that blocks. It needs no simulation. */
#ifndef PARTSIM_SIMULATE_ROLLOUT_HOLDINGS_H
#define PARTSIM_SIMULATE_ROLLOUT_HOLDINGS_H

#include "simulate/rollout/batch.h"
#include "simulate/rollout/script_locks.h"

/* Fills in the outcomes' `held`, `locks`, `strongest_mode`, `own_lock_entries` and `blocks`. The
 * script locks are those of the batch's traffic. */
void batch_describe_locks(Arena *arena, const Batch *batch, const ScriptLocks *scripts);
/* The table of the traffic that has those rows; NO_TABLE if there is none. */
int32_t batch_table_of(const Batch *batch, const HeldRows *rows);
/* False if it locks every partition together with its table, so that it does not matter which of
 * them a query draws. */
bool batch_contests_single_partitions(const Batch *batch);

#endif
