/* Ctrl-C sets a flag that long loops look at, so that they can clean up. Work that has not heeded
 * it after half a second is cut off, unless something holds that off. */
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
/* Ends the process by the signal that set the flag, so that a shell stops the script that runs us.
 */
void interrupt_end_process(void);

/* Between these two, the process is not cut off. They go around the life of whatever would be left
 * behind, such as a temporary file, a child process or a scratch database, and may be nested. */
void interrupt_hold(void);
void interrupt_release(void);
/* A file to remove and a line to print if the process is cut off. Either may be NULL, and both must
 * last until the next call. */
void interrupt_set_last_steps(const char *useless_path, const char *line);

#endif
