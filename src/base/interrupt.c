#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

/* A signal handler has no other place to write. */
static atomic_int received_signal; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static void note_signal(int number)
{
    atomic_store(&received_signal, number);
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
    return atomic_load_explicit(&received_signal, memory_order_relaxed);
}

bool interrupt_requested(void)
{
    return interrupt_signal() != 0;
}

bool interrupt_check(Error *error)
{
    return !interrupt_requested() || error_set(error, ERROR_INTERRUPTED, "interrupted");
}
