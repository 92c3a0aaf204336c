/* Ctrl-C as a flag that long loops look at, so that they can clean up. */
#ifndef PARTSIM_BASE_INTERRUPT_H
#define PARTSIM_BASE_INTERRUPT_H

#include "base/error.h"

/* SIGINT, SIGQUIT, SIGTERM and SIGHUP set the flag from now on. */
void interrupt_install(void);
bool interrupt_requested(void);
/* The signal that set the flag, or 0. */
int interrupt_signal(void);
/* False, with ERROR_INTERRUPTED, once the flag is set. */
bool interrupt_check(Error *error);

#endif
