/* The options of `import` that give it a server's log. */
#ifndef PARTSIM_CLI_LOG_OPTIONS_H
#define PARTSIM_CLI_LOG_OPTIONS_H

#include "cli/arguments.h"
#include "import/log/log.h"

bool log_options_check(const Arguments *arguments, Error *error);
/* Leaves `log` as it is without --log. The caller frees it, also after a failure. */
bool log_options_read(const Arguments *arguments, Inventory *inventory, ServerLog **log,
                      Error *error);

#endif
