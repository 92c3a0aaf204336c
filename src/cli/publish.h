/* What `run` and `merge` do with finished results. */
#ifndef PARTSIM_CLI_PUBLISH_H
#define PARTSIM_CLI_PUBLISH_H

#include "cli/arguments.h"
#include "results/result_set.h"

/* Writes the folder of --out, prints the results and their warnings, and names each requirement
 * that is not met. `is_saved` tells whether the folder was written. */
ExitStatus publish_results(const Arguments *arguments, const ResultSet *set, bool *is_saved,
                           Error *error);

#endif
