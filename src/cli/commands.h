/* The table of commands. */
#ifndef PARTSIM_CLI_COMMANDS_H
#define PARTSIM_CLI_COMMANDS_H

#include "cli/command.h"

/* NULL past the last. */
const Command *command_at(int32_t position);
/* NULL on failure. */
const Command *command_find(const char *name, Error *error);

#endif
