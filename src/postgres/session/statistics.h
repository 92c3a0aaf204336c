/* A backend's table statistics between two flushes.
 *
 * A relation's entry is looked up once per interval, so the n-th entry of any interval takes the
 * same work. That is counted once, on the real structure, for all sessions. An entry's flush is
 * paid for when the entry is made, which keeps a run shorter than the interval unbiased. */
#ifndef PARTSIM_POSTGRES_SESSION_STATISTICS_H
#define PARTSIM_POSTGRES_SESSION_STATISTICS_H

#include "postgres/cost/ledger.h"
#include "postgres/session/table_use.h"
#include "structures/stats_entries.h"

typedef struct {
    const Model *model;
    StatsEntries *entries;
    Counters *after; /* [n]: the work of the first n entries */
    int32_t count;
    int32_t capacity;
    double interval_ns;
} StatsWork;

void stats_work_init(StatsWork *work, const Model *model);
void stats_work_free(StatsWork *work);

typedef struct {
    LeafMarks entered;
    LeafMarks counted; /* scanned or written, so there is something to send */
} PendingTable;

typedef struct {
    const UsedTables *used;
    PendingTable *tables; /* by position among those */
    int32_t entries;
    double next_flush_ns; /* NAN before the first transaction */
} PendingStats;

void pending_stats_init(PendingStats *pending, const UsedTables *used);
void pending_stats_free(PendingStats *pending);
void pending_stats_copy(PendingStats *copy, const PendingStats *pending, const Model *model);
/* Takes over the tables that are entered whole, as they are for most of any interval. */
void pending_stats_resemble(PendingStats *pending, const PendingStats *other, const Model *model);
void pending_stats_flush(PendingStats *pending);
/* Takes in the walk's present use. */
void pending_stats_count(PendingStats *pending, StatsWork *work, const TableUseWalk *walk,
                         Ledger *ledger);

#endif
