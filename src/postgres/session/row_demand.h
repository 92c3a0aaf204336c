/* How often transactions meet on a row, how long they hold it, and what a wait costs. */
#ifndef PARTSIM_POSTGRES_SESSION_ROW_DEMAND_H
#define PARTSIM_POSTGRES_SESSION_ROW_DEMAND_H

#include "postgres/execute/trace.h"
#include "postgres/locks/row_claim.h"

/* CPU times. */
typedef struct {
    double sleep_ns;   /* going to sleep on a transaction's lock, and being woken */
    double recheck_ns; /* locking the row's new version, and testing the conditions on it */
} RowWaitPrices;

RowWaitPrices row_wait_prices(const Prices *prices);
/* The share of a WORK step's CPU time that comes after it has taken the claim. */
double row_locked_share(const Step *step, const RowClaim *claim);

/* From taking a row until the commit. */
typedef struct {
    double cpu_share; /* of the mean transaction's CPU time */
    double round_trips;
    double wait_ns;
    double flushes;
} RowHold;

/* Transactions whose most contested row is about equally so. */
typedef struct {
    double share;  /* of all transactions */
    double chance; /* that another transaction wants that row too */
    RowHold hold;  /* of that other one */
} RowQueue;

/* The hottest rows, and the rest. */
enum { ROW_QUEUES = 2 };

typedef struct RowSample RowSample;

/* `RowSamples samples = {0}` is ready. */
typedef struct {
    RowSample *items;
    int32_t count;
    int32_t capacity;
    int32_t claiming_runs;
} RowSamples;

/* Takes in a run of the script at that position in its group. */
void row_samples_add(RowSamples *samples, int32_t script, const Transaction *run);
/* Compares the runs in pairs, and frees them. `shares` are the scripts' shares of the runs. */
void row_samples_finish(RowSamples *samples, const double *shares, int32_t script_count,
                        RowQueue *queues);

#endif
