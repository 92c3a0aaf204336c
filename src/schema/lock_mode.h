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

#endif
