/* What is measured, summed over a point's replications. */
#ifndef PARTSIM_SIMULATE_TALLY_H
#define PARTSIM_SIMULATE_TALLY_H

#include "engine/estimate.h"
#include "engine/histogram.h"
#include "results/result.h"
#include "scenario/scenario.h"

/* Of one script or one client group. */
typedef struct {
    Histogram latencies;
    double wait_ns[RESOURCE_COUNT];
    int64_t errors;
    BatchSeries rate; /* transactions over nanoseconds */
    int64_t count_at_last_batch;
} FlowTally;

typedef struct {
    int64_t runs;
    int64_t outcomes[FAILURE_COUNT]; /* of each attempt */
    int64_t given_up;
    bool cut_short;  /* the run ended before the event did */
    double first_ns; /* the length of its first run */
    double longest_ns;
    const char *unrepeatable; /* why a later run would be refused, or NULL */
    bool has_outrun_epochs;   /* so its later runs changed nothing */
} EventTally;

/* The first of each kind, or NULL. They live as long as the cluster. */
typedef struct {
    const struct StagedCommand *assumed;
    const char *refusal;
} CommandNotes;

typedef struct {
    const Scenario *scenario;
    FlowTally *scripts;
    FlowTally *groups; /* NULL if there is only one: the scripts then add up to it */
    EventTally *events;
    CommandNotes *notes; /* by script */
    BatchSeries rate;
    int64_t outcomes[FAILURE_COUNT];
    int64_t done_at_last_batch;
    double latency_ns;
    int64_t *done;   /* by group, then by script */
    double *skipped; /* by group */
    int64_t late;
    int64_t slower_than_100_ms;
    double measured_ns;
    double measured_at_last_batch_ns;
    double busy_cpu_ns;
    int64_t lock_table_peak;
    int32_t replications;
    bool *overloaded;    /* by group */
    bool imprecise_rate; /* a run was cut short of its precision */
    bool imprecise_latency;
    double unfinished_share; /* the most of a group's time that its figures leave out */
    bool is_seldom_idle;     /* few arrivals of some open load found their client free */
    bool undrained;          /* a run ended before an event's backlog was served */
} Tally;

void tally_init(Tally *tally, const Scenario *scenario);
void tally_free(Tally *tally);
/* `wait_ns` has a figure for each resource, or is NULL. It counts `weight` times. */
void tally_transaction(Tally *tally, int32_t group, int32_t script, Failure outcome,
                       double latency_ns, const double *wait_ns, int64_t weight);
void tally_note_commands(Tally *tally, int32_t script, const struct StagedCommand *assumed,
                         const char *refusal);
/* What was counted since the last call becomes one observation of each rate. */
void tally_close_batch(Tally *tally);
/* Adds it to the last observation instead. */
void tally_extend_batch(Tally *tally);

#endif
