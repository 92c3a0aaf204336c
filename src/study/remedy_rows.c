/* Remedies for transactions that wait for each other's rows. */
#include "study/remedy.h"

#include "base/number.h"

enum { ROW_SLOTS = 16, SHORT_DEADLOCK_TIMEOUT_MS = 100 };
/* Of the latency. */
static const double NOTABLE_WAIT = 0.05;

/* An overloaded run has no phases, but it still knows whose rows it waited for. */
static bool waits_for_rows(const Result *result)
{
    return result->awaited_table != NULL && !(time_split_waited_ms(&result->phases, RESOURCE_ROW) <
                                              NOTABLE_WAIT * result->latency_ms);
}

void propose_row_remedies(Proposals *proposals)
{
    const Server *server = &proposals->scenario->server;
    const Result *result = proposals->result;
    if (!waits_for_rows(result)) {
        return;
    }
    proposals_add(proposals, "hot_rows",
                  "This suits counters and totals. Readers must then add up the parts, and that "
                  "work is not simulated. The contested rows of other tables are split too. "
                  "Changing the row last, just before the commit, also shortens the wait.",
                  "Split each contested row of %s into %d, and write to one at random",
                  result->awaited_table, ROW_SLOTS)
        ->row_slots = ROW_SLOTS;
    if (server->fsync && server->synchronous_commit) {
        remedy_set(proposals->arena,
                   proposals_add(proposals, "synchronous_commit",
                                 "Rows are then unlocked before the log is flushed, and a crash "
                                 "loses the last commits.",
                                 "Set synchronous_commit = off"),
                   "server.synchronous_commit", "off");
    }
    const double timeout_ns = SHORT_DEADLOCK_TIMEOUT_MS * NS_PER_MS;
    if (result->failure == FAILURE_DEADLOCK && server->deadlock_timeout_ns > timeout_ns) {
        remedy_set(proposals->arena,
                   proposals_add(proposals, "deadlock_timeout",
                                 "Deadlocks end sooner, but still happen. Locking rows in the same "
                                 "order in every transaction prevents them.",
                                 "Set deadlock_timeout = %dms", SHORT_DEADLOCK_TIMEOUT_MS),
                   "server.deadlock_timeout", format_duration(timeout_ns).text);
    }
}
