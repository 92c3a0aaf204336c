/* What a transaction can wait for, other than a CPU. */
#ifndef PARTSIM_SIMULATE_WAIT_EVENT_H
#define PARTSIM_SIMULATE_WAIT_EVENT_H

typedef enum {
    WAIT_LOCK_MANAGER,
    WAIT_RELATION,
    WAIT_LOCKERS,
    WAIT_WAL_FLUSH,
    WAIT_PG_SLEEP,
    WAIT_CLIENT, /* the network, or \sleep */
    WAIT_EXTRA,
    WAIT_PAGE_FAULT,
    WAIT_FILE_REOPEN,
    WAIT_POOL,
    WAIT_CLIENT_THREAD,
    WAIT_BACKLOG, /* from the scheduled start until a client is free */
    WAIT_EVENT_COUNT,
    WAIT_NONE = WAIT_EVENT_COUNT,
} WaitEvent;

/* PostgreSQL's name, where it has one. */
const char *wait_event_name(WaitEvent event);

#endif
