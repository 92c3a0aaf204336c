/* How a script draws the numbers and times of a series. A time is taken relative to its
 * statement's, and placed that far from the scenario's present. */
#ifndef PARTSIM_IMPORT_LOG_DRAWS_H
#define PARTSIM_IMPORT_LOG_DRAWS_H

#include "import/log/fit.h"
#include "import/log/values.h"

typedef struct {
    Arena *arena;
    const Known *known;
    const Outline *outline;
    double now_s;
    Text commands;     /* the \set lines so far */
    json_t *stand_ins; /* the number of each text, so that equal ones stay equal */
} Drawer;

/* The one value of a series that does not vary, rounded. */
double draw_constant(const Drawer *drawer, const Series *series);
/* An earlier series from which this one keeps a distance, as a range's end does; or NULL. */
Series *draw_find_base(const Drawer *drawer, const Series *series);
bool draw_keeps_distance(const Drawer *drawer, const Series *series, const Series *base);
/* Whether all its times are the first instants of months, which no arithmetic of pgbench gives. */
bool draw_is_monthly(const Drawer *drawer, const Series *series);
double draw_shifted_month(const Drawer *drawer, const Series *series, int32_t sample);
/* For \set. */
const char *draw_expression(Drawer *drawer, const Series *series, bool is_time);

#endif
