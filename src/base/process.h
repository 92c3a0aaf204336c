/* Child processes. No shell is involved, so arguments stay text. */
#ifndef PARTSIM_BASE_PROCESS_H
#define PARTSIM_BASE_PROCESS_H

#include "base/words.h"

#include <sys/types.h>

typedef struct {
    const char *const *arguments; /* ends with NULL; the first is looked up on PATH */
    const char *const
        *environment;     /* NULL, or changes that end with NULL: NAME=value, or NAME to unset */
    const char *folder;   /* to run in; NULL: ours */
    const char *input;    /* its standard input; NULL: none */
    const char *log_path; /* if set, both outputs are appended here instead of captured */
    bool switch_user;     /* run as `user` and `group`, which takes root */
    uid_t user;
    gid_t group;
    int stop_signal;       /* asks it to end, also if we die; 0: SIGTERM. SIGKILL follows in 10 s */
    double timeout_s;      /* 0: none */
    bool ignore_interrupt; /* for cleaning up after Ctrl-C */
} ProcessSpec;

typedef struct {
    int32_t status; /* its exit status, or 128 + the signal that ended it */
    Text output;
    Text errors;
} ProcessResult;

typedef struct Process Process;

/* True if it ran to its end, whatever its status. False if it could not start, timed out or was
 * interrupted; it is gone by then. Free the result in either case. */
bool process_run(const ProcessSpec *spec, ProcessResult *result, Error *error);
void process_result_free(ProcessResult *result);

/* The same in steps. The child has its own process group, so the terminal's Ctrl-C reaches only us.
 * It must not outlive the thread that starts it. NULL on failure. */
Process *process_start(const ProcessSpec *spec, Error *error);
pid_t process_id(const Process *process);
/* Waits for up to `seconds`; true once it has ended. */
bool process_poll(Process *process, double seconds);
/* Both release the process: one waits for its end, the other brings that about. */
bool process_wait(Process *process, ProcessResult *result, Error *error);
void process_stop(Process *process);

/* The path of an executable, looked up on PATH unless it has a slash; NULL if there is none. */
char *program_find(Arena *arena, const char *name);

#endif
