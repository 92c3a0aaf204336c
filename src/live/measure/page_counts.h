/* Pages touched and WAL, from the server's own statistics. */
#ifndef PARTSIM_LIVE_MEASURE_PAGE_COUNTS_H
#define PARTSIM_LIVE_MEASURE_PAGE_COUNTS_H

#include "live/measure/counts.h"

/* Runs the mix of scripts on one connection, and commits it: first until shared_buffers are warm,
 * and then for the transactions between two checkpoints. `superuser` leads into a cluster of our
 * own; if it is NULL, WAL is not counted. A figure that has not settled in the time allowed stays
 * unknown. */
bool take_page_counts(const SqlTarget *target, const Dsn *dsn, const Dsn *superuser,
                      PointCounts *counts, Figures *figures, Error *error);

#endif
