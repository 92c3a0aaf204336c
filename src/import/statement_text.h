/* A statement from pg_stat_statements as one that a scenario can hold. */
#ifndef PARTSIM_IMPORT_STATEMENT_TEXT_H
#define PARTSIM_IMPORT_STATEMENT_TEXT_H

#include "import/inventory.h"

/* The statement on one line. Its constants were replaced by $n, which the scenario draws. A
 * unit of time gets a constant back, and `assumptions` says so. */
const char *statement_text(Arena *arena, const RecordedStatement *statement, int32_t version,
                           Words *assumptions);
/* What follows PREPARE name (types) AS; any other statement as it is. */
const char *statement_without_prepare(const char *sql);

#endif
