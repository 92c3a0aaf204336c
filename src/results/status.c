#include "results/status.h"

const char *status_name(Status status)
{
    static const char *const names[] = {
        [STATUS_OK] = "ok",
        [STATUS_OVERLOADED] = "overloaded",
        [STATUS_FAILING] = "failing",
        [STATUS_UNSUPPORTED] = "unsupported",
    };
    return names[status];
}

const char *failure_words(Failure failure)
{
    static const char *const words[FAILURE_COUNT] = {
        [FAILURE_NONE] = "",
        [FAILURE_LOCK_TABLE_FULL] = "out of shared memory",
        [FAILURE_LOCK_TIMEOUT] = "lock timeout",
        [FAILURE_STATEMENT_TIMEOUT] = "statement timeout",
        [FAILURE_DEADLOCK] = "deadlock",
        [FAILURE_ROW_LOCKED] = "could not obtain lock on row",
        [FAILURE_REFUSED] = "the changed schema refuses",
        [FAILURE_CONNECTIONS] = "too many clients",
        [FAILURE_OVERLOAD] = "tps and gets",
    };
    return words[failure];
}
