/* The script that completes partsim's command lines in bash. */
#ifndef PARTSIM_CLI_COMPLETION_H
#define PARTSIM_CLI_COMPLETION_H

#include "base/text.h"

void completion_format_bash(Text *text);

#endif
