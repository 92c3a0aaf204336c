/* The time that a command's actions take, from the rows and pages that they read and write. */
#ifndef PARTSIM_POSTGRES_EXECUTE_ACTION_WORK_H
#define PARTSIM_POSTGRES_EXECUTE_ACTION_WORK_H

#include "postgres/catalog/model.h"
#include "schema/change/state.h"

/* One statement's surroundings. The model may be that of any version of the schema. */
typedef struct {
    const Model *model;
    const Server *settings; /* of the session; NULL for the server's */
    const SchemaState *state;
    /* They size the relations, so any two will do between which only other things changed. A
     * relation that is in neither is taken to be empty. */
    const SchemaVersion *before;
    const SchemaVersion *after;
    bool follows_command; /* another has run on the same connection */
} CommandContext;

typedef struct {
    double cpu_ns;     /* of the backend. The workers of a parallel build run beside it */
    double wait_ns;    /* for the disk */
    double pages;      /* read and written */
    double freeing_ns; /* CPU time to remove files, after the commit has released the locks */
} ActionTime;

/* Fills one ActionTime for each action, and returns the CPU time that the statement takes before
 * its first. Taking locks and the commits themselves are the caller's to price. */
double command_time(const CommandContext *context, const CommandEffect *effect, ActionTime *times);

#endif
