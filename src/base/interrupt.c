#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { GRACE_US = 500000, BEING_CUT_OFF = -(1 << 30) };

/* A signal handler has no other place to write. */
static struct {
    atomic_int signal;
    atomic_int holds; /* negative once the process is being cut off */
    const char *_Atomic useless_path;
    const char *_Atomic last_line;
} shared; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void interrupt_end_process(void)
{
    (void)signal(interrupt_signal(), SIG_DFL);
    (void)raise(interrupt_signal());
}

static void say(const char *text)
{
    const ssize_t ignored = text != NULL ? write(STDERR_FILENO, text, strlen(text)) : 0;
    (void)ignored;
}

static void set_alarm(void (*handler)(int), suseconds_t after_us)
{
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_NODEFER};
    (void)sigaction(SIGALRM, &action, NULL);
    (void)setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = after_us}, NULL);
}

static void end_in_silence(int alarm_number)
{
    (void)alarm_number;
    interrupt_end_process();
    _exit(128 + interrupt_signal());
}

static void cut_off(int alarm_number)
{
    int none = 0;
    if (!atomic_compare_exchange_strong(&shared.holds, &none, BEING_CUT_OFF)) {
        return; /* The last release sets the alarm again. */
    }
    const char *path = atomic_load(&shared.useless_path);
    if (path != NULL) {
        (void)unlink(path);
    }
    set_alarm(end_in_silence, GRACE_US / 5); /* in case nobody reads what we say */
    /* On a terminal, a progress bar may be on the line. */
    say(tcgetpgrp(STDERR_FILENO) >= 0 ? "\n" : NULL);
    say(atomic_load(&shared.last_line));
    say("partsim: error: interrupted\n");
    end_in_silence(alarm_number);
}

static void note_signal(int number)
{
    if (atomic_exchange(&shared.signal, number) == 0) {
        set_alarm(cut_off, GRACE_US);
    }
}

void interrupt_hold(void)
{
    if (atomic_fetch_add(&shared.holds, 1) < 0) {
        for (;;) { /* Another thread is ending the process. */
            (void)pause();
        }
    }
}

void interrupt_release(void)
{
    if (atomic_fetch_sub(&shared.holds, 1) == 1 && interrupt_requested()) {
        set_alarm(cut_off, GRACE_US);
    }
}

void interrupt_set_last_steps(const char *useless_path, const char *line)
{
    interrupt_hold();
    atomic_store(&shared.useless_path, useless_path);
    atomic_store(&shared.last_line, line);
    interrupt_release();
}

static void catch_signal(int number)
{
    struct sigaction action = {0};
    /* Under nohup, SIGHUP stays ignored. */
    if (number == SIGHUP && sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN) {
        return;
    }
    /* Without SA_RESTART, so that a wait for input ends too. */
    action = (struct sigaction){.sa_handler = note_signal};
    (void)sigaction(number, &action, NULL);
}

void interrupt_install(void)
{
    catch_signal(SIGINT);
    catch_signal(SIGQUIT);
    catch_signal(SIGTERM);
    catch_signal(SIGHUP);
}

int interrupt_signal(void)
{
    return atomic_load_explicit(&shared.signal, memory_order_relaxed);
}

bool interrupt_requested(void)
{
    return interrupt_signal() != 0;
}

bool interrupt_check(Error *error)
{
    return !interrupt_requested() || error_set(error, ERROR_INTERRUPTED, "interrupted");
}
