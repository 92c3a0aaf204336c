#include "base/process.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRACE_S 10.0
#define POLL_S 0.05

enum { STREAM_COUNT = 3, EXIT_NOT_STARTED = 127, SIGNAL_STATUS = 128, MOST_OUTPUT_BYTES = 1 << 30 };

/* Its streams are files in memory, so neither side can block on a full pipe. */
struct Process {
    char *name;
    pid_t id;
    int streams[STREAM_COUNT];
    int end_notice; /* readable once it has ended; -1 on a kernel without pidfd */
    int stop_signal;
    double deadline_s;
    bool captures;
    bool ignore_interrupt;
    bool ended;
    int32_t status;
};

char *program_find(Arena *arena, const char *name)
{
    const char *variable = getenv("PATH");
    const char *folders = variable != NULL ? variable : "/usr/bin:/bin";
    folders = strchr(name, '/') != NULL ? "." : folders;
    for (;;) {
        const size_t length = strcspn(folders, ":");
        char *path = path_join(arena, arena_substring(arena, folders, length), name);
        if (access(path, X_OK) == 0 && !path_is_folder(path)) {
            /* Absolute, but under its own name: some programs are links that look at it. */
            return path_join(arena, path_absolute(arena, path_folder(arena, path)),
                             path_base_name(path));
        }
        if (folders[length] == '\0') {
            return NULL;
        }
        folders += length + 1;
    }
}

static bool is_changed(const char *variable, const char *const *changes)
{
    const size_t length = strcspn(variable, "=");
    for (; changes != NULL && *changes != NULL; changes++) {
        if (strcspn(*changes, "=") == length && strncmp(*changes, variable, length) == 0) {
            return true;
        }
    }
    return false;
}

static Words changed_environment(Arena *arena, const char *const *changes)
{
    Words variables = {0};
    for (char **variable = environ; *variable != NULL; variable++) {
        if (!is_changed(*variable, changes)) {
            words_add(arena, &variables, *variable);
        }
    }
    for (; changes != NULL && *changes != NULL; changes++) {
        if (strchr(*changes, '=') != NULL) {
            words_add(arena, &variables, *changes);
        }
    }
    words_add(arena, &variables, NULL);
    return variables;
}

/* If we were started with a standard stream closed, a new descriptor could take its number. */
static int above_standard_streams(int descriptor)
{
    if (descriptor < 0 || descriptor >= STREAM_COUNT) {
        return descriptor;
    }
    const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STREAM_COUNT);
    (void)close(descriptor);
    return moved;
}

static bool open_streams(Process *process, const ProcessSpec *spec)
{
    for (int i = 0; i < STREAM_COUNT; i++) {
        process->streams[i] = above_standard_streams(
            i == STDIN_FILENO || spec->log_path == NULL
                ? memfd_create("partsim", MFD_CLOEXEC)
                : open(spec->log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
        if (process->streams[i] < 0) {
            return false;
        }
    }
    const int input = process->streams[STDIN_FILENO];
    return spec->input == NULL || (descriptor_write(input, spec->input, strlen(spec->input)) &&
                                   lseek(input, 0, SEEK_SET) == 0);
}

/* Runs between fork and exec, where other threads' locks may be held: system calls only. */
static bool prepare_child(const Process *process, const ProcessSpec *spec, pid_t parent)
{
    for (int number = 1; number <= SIGSYS; number++) {
        (void)signal(number, SIG_DFL);
    }
    sigset_t none;
    (void)sigemptyset(&none);
    (void)sigprocmask(SIG_SETMASK, &none, NULL);
    for (int i = 0; i < STREAM_COUNT; i++) {
        if (dup2(process->streams[i], i) < 0) {
            return false;
        }
    }
    if (spec->switch_user &&
        (setgroups(0, NULL) != 0 || setgid(spec->group) != 0 || setuid(spec->user) != 0)) {
        return false;
    }
    /* Changing the user clears the death signal, so it is set afterwards. */
    return setpgid(0, 0) == 0 && (spec->folder == NULL || chdir(spec->folder) == 0) &&
           prctl(PR_SET_PDEATHSIG, process->stop_signal) == 0 && getppid() == parent;
}

/* 0, or the errno with which starting failed. A pipe that exec closes brings that back. */
static int spawn(Process *process, const ProcessSpec *spec, const char *program, Words environment)
{
    int report[2];
    if (!open_streams(process, spec) || pipe2(report, O_CLOEXEC) != 0) {
        return errno;
    }
    report[1] = above_standard_streams(report[1]);
    const pid_t parent = getpid();
    process->id = fork();
    int failure = process->id < 0 ? errno : 0;
    if (process->id == 0) {
        if (prepare_child(process, spec, parent)) {
            (void)execve(program, (char *const *)spec->arguments, (char *const *)environment.items);
        }
        failure = errno;
        (void)descriptor_write(report[1], (const char *)&failure, sizeof failure);
        _exit(EXIT_NOT_STARTED);
    }
    (void)close(report[1]);
    if (process->id > 0) {
        (void)TEMP_FAILURE_RETRY(read(report[0], &failure, sizeof failure));
        process->end_notice = (int)syscall(SYS_pidfd_open, process->id, 0);
        process->ended = false;
    }
    (void)close(report[0]);
    return failure;
}

Process *process_start(const ProcessSpec *spec, Error *error)
{
    interrupt_hold();
    Process *process = NEW(Process, 1);
    *process = (Process){
        .name = memory_string(spec->arguments[0]),
        .streams = {-1, -1, -1},
        .end_notice = -1,
        .stop_signal = spec->stop_signal != 0 ? spec->stop_signal : SIGTERM,
        .deadline_s = spec->timeout_s > 0 ? wall_clock_s() + spec->timeout_s : (double)INFINITY,
        .captures = spec->log_path == NULL,
        .ignore_interrupt = spec->ignore_interrupt,
        .ended = true,
    };
    Arena arena = {0};
    const char *program = program_find(&arena, process->name);
    const int failure = program == NULL ? ENOENT
                                        : spawn(process, spec, program,
                                                changed_environment(&arena, spec->environment));
    arena_free(&arena);
    if (failure != 0) {
        (void)error_set(error, ERROR_SYSTEM, "cannot run %s: %s", process->name,
                        program == NULL ? "no such program" : strerror(failure));
        process_stop(process);
        return NULL;
    }
    return process;
}

pid_t process_id(const Process *process)
{
    return process->id;
}

bool process_poll(Process *process, double seconds)
{
    const double until_s = wall_clock_s() + seconds;
    while (!process->ended) {
        int status = 0;
        const pid_t reaped = waitpid(process->id, &status, WNOHANG);
        const double left_s = until_s - wall_clock_s();
        if (reaped != 0) {
            process->ended = true;
            process->status =
                WIFSIGNALED(status) ? SIGNAL_STATUS + WTERMSIG(status) : WEXITSTATUS(status);
            process->status = reaped < 0 ? EXIT_NOT_STARTED : process->status;
        } else if (left_s <= 0) {
            break;
        } else {
            struct pollfd notice = {.fd = process->end_notice, .events = POLLIN};
            (void)poll(&notice, 1, (int)ceil(fmin(left_s, POLL_S) * 1000));
        }
    }
    return process->ended;
}

static void bring_to_an_end(Process *process)
{
    if (process_poll(process, 0)) {
        return;
    }
    (void)kill(-process->id, process->stop_signal);
    if (!process_poll(process, GRACE_S)) {
        (void)kill(-process->id, SIGKILL);
        (void)process_poll(process, GRACE_S);
    }
}

void process_stop(Process *process)
{
    if (process == NULL) {
        return;
    }
    bring_to_an_end(process);
    for (int i = 0; i < STREAM_COUNT; i++) {
        if (process->streams[i] >= 0) {
            (void)close(process->streams[i]);
        }
    }
    if (process->end_notice >= 0) {
        (void)close(process->end_notice);
    }
    free(process->name);
    free(process);
    interrupt_release();
}

static bool read_stream(int descriptor, Text *text)
{
    return lseek(descriptor, 0, SEEK_SET) == 0 &&
           descriptor_read(descriptor, MOST_OUTPUT_BYTES, text);
}

bool process_wait(Process *process, ProcessResult *result, Error *error)
{
    bool going = true;
    while (going && !process_poll(process, POLL_S)) {
        going = (process->ignore_interrupt || interrupt_check(error)) &&
                (wall_clock_s() < process->deadline_s ||
                 error_set(error, ERROR_SYSTEM, "%s did not end in time", process->name));
    }
    bring_to_an_end(process);
    *result = (ProcessResult){.status = process->status};
    const bool collected =
        !process->captures || (read_stream(process->streams[STDOUT_FILENO], &result->output) &&
                               read_stream(process->streams[STDERR_FILENO], &result->errors));
    if (going && !collected) {
        going = error_set(error, ERROR_SYSTEM, "cannot read the output of %s: %s", process->name,
                          strerror(errno));
    }
    process_stop(process);
    return going;
}

bool process_run(const ProcessSpec *spec, ProcessResult *result, Error *error)
{
    *result = (ProcessResult){.status = EXIT_NOT_STARTED};
    Process *process = process_start(spec, error);
    return process != NULL && process_wait(process, result, error);
}

void process_result_free(ProcessResult *result)
{
    text_free(&result->output);
    text_free(&result->errors);
}
