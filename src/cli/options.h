/* The options of a command: its own, then the common ones that it takes. */
#ifndef PARTSIM_CLI_OPTIONS_H
#define PARTSIM_CLI_OPTIONS_H

#include "cli/command.h"

/* NULL past the last. */
const Option *command_option(const Command *command, int32_t position);
int32_t command_option_count(const Command *command);
/* -1 if the command has no such option. */
int32_t command_find_option(const Command *command, const char *name);

#endif
