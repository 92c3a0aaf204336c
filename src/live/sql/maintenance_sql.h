/* Commands on partitions, with the bounds and names of the tables that exist. `repeat` counts the
 * earlier runs of an event, after each of which the oldest and the next partition are one further
 * on. */
#ifndef PARTSIM_LIVE_SQL_MAINTENANCE_SQL_H
#define PARTSIM_LIVE_SQL_MAINTENANCE_SQL_H

#include "live/sql/names.h"
#include "sql/scan.h"

/* NULL unless the command must be written anew. */
const char *maintenance_sql(const SqlTarget *target, const Script *script, int32_t position,
                            int32_t repeat);
/* What must exist before it can run, such as the table that it attaches; "" if nothing. */
const char *maintenance_preparation_sql(const SqlTarget *target, const Script *script,
                                        int32_t position, int32_t repeat);
/* The partition that a macro or a name stands for by now; NULL if the piece begins neither. */
const char *partition_sql(const SqlTarget *target, const Script *script, SqlPiece piece,
                          int32_t repeat);

#endif
