/* What a server tells of its tables' sizes, its buffers and its log. */
#ifndef PARTSIM_LIVE_MEASURE_STORAGE_STATISTICS_H
#define PARTSIM_LIVE_MEASURE_STORAGE_STATISTICS_H

#include "live/pgbench/figures.h"
#include "live/server/connection.h"
#include "live/sql/names.h"

/* Before it, reading the totals takes over half a second. */
enum { FLUSH_VERSION = 150000 };

typedef struct {
    double transactions;
    double buffers;
    double buffer_reads;
    double wal_bytes;
    double images;
} Totals;

/* Sets heap_mb and index_mb. */
bool take_sizes(const SqlTarget *target, const Dsn *dsn, Figures *figures, Error *error);
/* Since the server started, with all that `worker` has done. It does not count transactions, and
 * `images` is NAN where the version does not. */
bool totals_read(const SqlTarget *target, PGconn *worker, PGconn *observer, Totals *totals,
                 Error *error);
Totals totals_add(Totals a, double factor, Totals b);
/* Gives the WAL after which max_wal_size forces the next one; NAN on failure. */
double take_checkpoint(const SqlTarget *target, const Dsn *superuser, Error *error);

#endif
