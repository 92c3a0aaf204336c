/* The statements of a migration, grouped into the transactions that they run in. */
#ifndef PARTSIM_STUDY_MIGRATION_STEPS_H
#define PARTSIM_STUDY_MIGRATION_STEPS_H

#include "base/words.h"

typedef enum {
    ROLE_WORK,
    ROLE_BEGIN,
    ROLE_COMMIT,
    ROLE_ROLLBACK,
    ROLE_SAVEPOINT, /* also RELEASE and ROLLBACK TO */
    ROLE_SETTING,
    ROLE_LOCAL_SETTING, /* until the transaction ends */
    ROLE_UNREAD,        /* a command of psql whose effect cannot be known */
} StepRole;

/* How a transaction gives up waiting for a lock, and tries again. */
typedef struct {
    double lock_timeout_ns;
    int32_t retries; /* 0: it does not */
    double delay_ns;
} Retrying;

typedef struct {
    const char *sql; /* without its semicolon */
    Origin origin;
    StepRole role;
    bool is_implied;        /* the file does not have it, so it gets no row */
    const char *unmodelled; /* why what it does is not known, whatever a simulation says */
    Retrying retrying;      /* of a BEGIN */
    /* Steps of a recipe that differ only in their partition have the same number; others have 0. */
    int32_t family;
} MigrationStep;

typedef struct {
    MigrationStep *items;
    int32_t count;
} Steps;

StepRole step_role(const char *sql);
/* Whether it is a COMMIT or ROLLBACK that begins another transaction. */
bool step_chains(const MigrationStep *step);

void steps_add(Arena *arena, Steps *steps, MigrationStep step);
void steps_add_all(Arena *arena, Steps *steps, Steps more);
Steps steps_part(Steps steps, int32_t first, int32_t end);
/* One past the last step of the transaction that begins at `first`. */
int32_t steps_transaction_end(Steps steps, int32_t first);

/* Adds the statements as one transaction that retries. */
void steps_add_retrying(Arena *arena, Steps *steps, Steps statements, Retrying retrying);
/* Whether a DO block that retries could hold the transaction. */
bool steps_can_retry(Steps transaction);
/* If the SQL is a DO block as steps_write makes them, the text of its statements; else NULL. */
const char *retry_block_read(Arena *arena, const char *sql, Retrying *retrying, int32_t *line);

/* As SQL for psql. A transaction that retries becomes a DO block. */
void steps_write(Steps steps, Text *text);

#endif
