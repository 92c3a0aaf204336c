/* The modes in which a relation can be locked, from the weakest to the strongest. */
#ifndef PARTSIM_SCHEMA_LOCK_MODE_H
#define PARTSIM_SCHEMA_LOCK_MODE_H

typedef enum {
    LOCK_ACCESS_SHARE,
    LOCK_ROW_SHARE,
    LOCK_ROW_EXCLUSIVE,
    LOCK_SHARE_UPDATE_EXCLUSIVE,
    LOCK_SHARE,
    LOCK_SHARE_ROW_EXCLUSIVE,
    LOCK_EXCLUSIVE,
    LOCK_ACCESS_EXCLUSIVE,
    LOCK_MODE_COUNT,
} LockMode;

/* Likewise for a row. */
typedef enum { ROW_KEY_SHARE, ROW_SHARE, ROW_NO_KEY_UPDATE, ROW_UPDATE, ROW_MODE_COUNT } RowMode;

/* What a statement does about a row that another transaction has locked. */
typedef enum { ROW_WAIT, ROW_SKIP_LOCKED, ROW_NOWAIT } RowWaitPolicy;

#endif
