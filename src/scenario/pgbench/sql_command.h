/* Turns pgbench's SQL into PostgreSQL's, and binds it. */
#ifndef PARTSIM_SCENARIO_PGBENCH_SQL_COMMAND_H
#define PARTSIM_SCENARIO_PGBENCH_SQL_COMMAND_H

#include "scenario/pgbench/builder.h"

/* NULL on failure. */
const Statement *bind_sql_command(Builder *builder, const char *sql);

/* From version 18, pg_stat_statements shows a list as its first item and a comment. This gives
 * each such list the script's `array_length` parameters. */
const char *with_whole_lists(Builder *builder, const char *sql);

#endif
