/* A workload as production recorded it, in pg_stat_statements or in a log. */
#ifndef PARTSIM_IMPORT_WORKLOAD_H
#define PARTSIM_IMPORT_WORKLOAD_H

#include "scenario/scenario.h"

/* One statement of pg_stat_statements, or one kind of transaction of a log. */
typedef struct {
    const char *sql; /* a statement with its $n; or, if `is_script`, the text of a pgbench script */
    bool is_script;
    const char *keys;    /* further lines for its [script] section, or NULL */
    const char *section; /* the name that it got there; NULL if it was left out */
    int32_t client;      /* of a script: which of the log's groups of clients runs it */
    Protocol protocol;
    double calls;
    /* Totals over the calls; 0 where the source does not say: */
    double plans; /* how often it was planned */
    double rows;
    double planning_ms;
    double execution_ms; /* of a script: with parsing, planning and the commit */
    double io_ms;
    double blocks_hit;
    double blocks_read;
} RecordedStatement;

#endif
