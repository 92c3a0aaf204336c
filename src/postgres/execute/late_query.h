/* A query among commands, which is bound when its turn comes and then counts as one of them. */
#ifndef PARTSIM_POSTGRES_EXECUTE_LATE_QUERY_H
#define PARTSIM_POSTGRES_EXECUTE_LATE_QUERY_H

#include "postgres/execute/history.h"

/* For History.run_query. The text is the first of the command's `applied`. */
bool late_query_run(History *history, StagedCommand *command, Error *error);

#endif
