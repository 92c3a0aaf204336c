/* The measurements that `calibrate` and `validate` read. */
#ifndef PARTSIM_CLI_MEASURED_INPUT_H
#define PARTSIM_CLI_MEASURED_INPUT_H

#include "cli/arguments.h"
#include "study/observations.h"

/* clang-format off */
#define MEASURED_INPUT_OPTIONS                                                                     \
    {"where", "CONDITION", "use only the matching rows, as in 'client.clients<=32'", true},        \
    {"scenario", "SCENARIO", "what was run, for files that are pgbench's own output", false}
/* clang-format on */

/* Adds the rows that meet --where, with `settings` laid over them. A path is a measurement file, or
 * one of pgbench's summaries or logs. */
bool measured_input_read(const Arguments *arguments, Words paths, const Setting *settings,
                         int32_t setting_count, Observations *observations, Error *error);

#endif
