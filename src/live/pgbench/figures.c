#include "live/pgbench/figures.h"

#include <math.h>

#define FIGURE(name) #name, offsetof(Figures, name)
#define PAGE_FIGURE(name) #name, offsetof(Figures, pages.name)

static const struct {
    const char *name;
    size_t offset;
} FIGURES[] = {
    {FIGURE(tps)},
    {FIGURE(tps_second_best)},
    {FIGURE(latency_ms)},
    {FIGURE(latency_sd_ms)},
    {FIGURE(p50_ms)},
    {FIGURE(p95_ms)},
    {FIGURE(p99_ms)},
    {FIGURE(max_ms)},
    {FIGURE(schedule_lag_ms)},
    {FIGURE(first_ms)},
    {FIGURE(transactions)},
    {FIGURE(errors)},
    {FIGURE(skipped)},
    {FIGURE(late)},
    {FIGURE(slower_than_100_ms)},
    {FIGURE(locks)},
    {FIGURE(fastpath_locks)},
    {FIGURE(locks_sixth)},
    {FIGURE(max_locks)},
    {FIGURE(lock_table_capacity)},
    {FIGURE(backend_mb)},
    {FIGURE(heap_mb)},
    {FIGURE(index_mb)},
    {PAGE_FIGURE(buffers)},
    {PAGE_FIGURE(buffer_reads)},
    {PAGE_FIGURE(disk_reads)},
    {PAGE_FIGURE(wal_bytes)},
    {PAGE_FIGURE(full_page_images)},
    {FIGURE(uncorrected_tps)},
    {FIGURE(control_ms)},
    {FIGURE(event_failures)},
};

static void figure_set(Figures *figures, int32_t position, double value)
{
    *(double *)((char *)figures + FIGURES[position].offset) = value;
}

double figure_value(const Figures *figures, int32_t position)
{
    return *(const double *)((const char *)figures + FIGURES[position].offset);
}

Figures figures_unknown(void)
{
    Figures figures = {0};
    for (int32_t i = 0; i < LENGTH_OF(FIGURES); i++) {
        figure_set(&figures, i, NAN);
    }
    return figures;
}

void figures_merge(Figures *figures, const Figures *other)
{
    for (int32_t i = 0; i < LENGTH_OF(FIGURES); i++) {
        if (!isnan(figure_value(other, i))) {
            figure_set(figures, i, figure_value(other, i));
        }
    }
}

Words figure_names(Arena *arena)
{
    Words names = {0};
    for (int32_t i = 0; i < LENGTH_OF(FIGURES); i++) {
        words_add(arena, &names, FIGURES[i].name);
    }
    return names;
}
