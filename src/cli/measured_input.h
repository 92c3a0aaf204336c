/* The measurements that `calibrate` and `validate` read. */
#ifndef PARTSIM_CLI_MEASURED_INPUT_H
#define PARTSIM_CLI_MEASURED_INPUT_H

#include "cli/arguments.h"
#include "study/observations.h"

/* Rows for a command's table of options. */
#define MEASURED_INPUT_OPTIONS                                                                     \
    {"where", "CONDITION", "use only the rows that meet it, such as 'client.clients<=32'", true}

/* Adds the rows of the files that meet --where, with `settings` laid over them. */
bool measured_input_read(const Arguments *arguments, Words paths, const Setting *settings,
                         int32_t setting_count, Observations *observations, Error *error);

#endif
