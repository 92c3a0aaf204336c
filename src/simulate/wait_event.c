#include "simulate/wait_event.h"

const char *wait_event_name(WaitEvent event)
{
    static const char *const names[WAIT_EVENT_COUNT] = {
        [WAIT_LOCK_MANAGER] = "LWLock:LockManager", [WAIT_RELATION] = "Lock:relation",
        [WAIT_LOCKERS] = "Lock:virtualxid",         [WAIT_WAL_FLUSH] = "IO:WALSync",
        [WAIT_PG_SLEEP] = "Timeout:PgSleep",        [WAIT_CLIENT] = "Client:ClientRead",
        [WAIT_EXTRA] = "Script:ExtraWait",          [WAIT_PAGE_FAULT] = "Kernel:PageFault",
        [WAIT_FILE_REOPEN] = "Kernel:FileOpen",     [WAIT_POOL] = "Pool:Queue",
        [WAIT_CLIENT_THREAD] = "Client:Thread",     [WAIT_BACKLOG] = "Client:Backlog",
    };
    return names[event];
}
