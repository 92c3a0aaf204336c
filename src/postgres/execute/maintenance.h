/* The commands and savepoints of one run of a script, as steps of its trace. */
#ifndef PARTSIM_POSTGRES_EXECUTE_MAINTENANCE_H
#define PARTSIM_POSTGRES_EXECUTE_MAINTENANCE_H

#include "postgres/catalog/numbering.h"
#include "postgres/execute/backend.h"
#include "postgres/execute/command.h"
#include "structures/dynahash.h"

/* Where a run's commands are worked out. A run without any needs none of it. */
typedef struct {
    History *history;
    SchemaStage *stage;         /* at which the run begins */
    const Numbering *numbering; /* of the backend's catalog */
    bool is_exact;              /* as in command_at; and the run goes on after a refusal */
    bool is_unpriced;           /* commands that have no times yet take none */
} CommandSetting;

typedef struct {
    const char *name;
    int32_t lock_count;
    int32_t objects;
    SchemaStage *stage;
} Savepoint;

/* `(Maintenance){backend, setting}` is a run that has not begun. */
typedef struct {
    Backend *backend;
    CommandSetting setting; /* its stage is the latest that was committed */
    SchemaStage *stage;     /* as the transaction sees it; NULL: the same */
    Dynahash *held;         /* by relation */
    int32_t first_lock;     /* of the trace: all before it have been released */
    int32_t objects;        /* that the transaction has locked */
    RelationId invalidated; /* plus 1: the latest table, if its descriptor was */
    double freeing_ns;      /* that its commit will take to remove files */
    Savepoint *savepoints;
    int32_t savepoint_count;
    int32_t savepoint_capacity;
} Maintenance;

/* Adds the command's steps. The commit that ends its last transaction is the caller's. */
StagedCommand *maintenance_run(Maintenance *run, const Statement *statement, bool in_block);
void maintenance_savepoint(Maintenance *run, const Statement *statement);
/* Completes the step that ends a transaction. */
void maintenance_end_transaction(Maintenance *run, Step *end);
/* Adds what follows that step, when no lock is held any longer. */
void maintenance_remove_files(Maintenance *run);
void maintenance_free(Maintenance *run);

#endif
