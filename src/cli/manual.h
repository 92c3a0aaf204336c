/* The reference to all commands, from their table. */
#ifndef PARTSIM_CLI_MANUAL_H
#define PARTSIM_CLI_MANUAL_H

#include "base/text.h"

void manual_format_man_page(Text *text);
void manual_format_markdown(Text *text);

#endif
