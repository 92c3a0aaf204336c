/* What was measured of one point. A figure that was not measured is NAN. */
#ifndef PARTSIM_LIVE_PGBENCH_FIGURES_H
#define PARTSIM_LIVE_PGBENCH_FIGURES_H

#include "base/words.h"

/* For each transaction. */
typedef struct {
    double buffers;
    double buffer_reads;
    double disk_reads;
    double wal_bytes;
    double full_page_images;
} PageFigures;

typedef struct {
    double tps;
    double tps_second_best;
    double latency_ms;
    double latency_sd_ms;
    double p50_ms;
    double p95_ms;
    double p99_ms;
    double max_ms;
    double schedule_lag_ms;
    double first_ms;
    double transactions;
    double errors;
    double skipped;
    double late;
    double slower_than_100_ms;
    double locks;
    double fastpath_locks;
    double locks_sixth;
    double max_locks;
    double lock_table_capacity;
    double backend_mb;
    double heap_mb;
    double index_mb;
    PageFigures pages;
    double uncorrected_tps; /* while the control took control_ms */
    double control_ms;
    double event_failures; /* runs of events that gave up */
} Figures;

Figures figures_unknown(void);
/* Takes over every figure that `other` knows. */
void figures_merge(Figures *figures, const Figures *other);
/* Their columns in a measurement file, in order. */
Words figure_names(Arena *arena);
double figure_value(const Figures *figures, int32_t position);

#endif
