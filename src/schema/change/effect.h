/* What a server does to run one DDL or maintenance statement, in the server's order. */
#ifndef PARTSIM_SCHEMA_CHANGE_EFFECT_H
#define PARTSIM_SCHEMA_CHANGE_EFFECT_H

#include "base/error.h"
#include "schema/lock_mode.h"

#include <stdbool.h>
#include <stdint.h>

/* Names a relation for as long as it exists, as an OID does: renaming, attaching and detaching keep
 * it. Those of one SchemaState are dense, and none is used twice. */
typedef int32_t RelationNumber;
enum { NO_RELATION_NUMBER = -1 };

typedef enum {
    ACT_LOCK,               /* `relation` in `mode`, until the transaction ends */
    ACT_UNLOCK,             /* releases that lock early */
    ACT_LOCK_FOR_SESSION,   /* the same as ACT_LOCK, but it outlasts commits until ACT_UNLOCK */
    ACT_LOCK_OBJECTS,       /* `count` types, constraints and the like, for which nobody waits */
    ACT_WAIT_FOR_LOCKERS,   /* until those who now hold `relation` in conflict with `mode` end */
    ACT_WAIT_FOR_SNAPSHOTS, /* until every statement that is now running has ended */
    ACT_CREATE,             /* the catalog rows and files of `relation` */
    ACT_ALTER,              /* its catalog rows */
    ACT_REMOVE,             /* its catalog rows and files */
    ACT_TRUNCATE,           /* gives it a new, empty file */
    ACT_SCAN,               /* reads every row of a leaf, to test a constraint */
    ACT_CHECK_KEY,          /* the same for a foreign key, which references `other` */
    ACT_REWRITE,            /* copies every row of a leaf to a new file */
    ACT_BUILD_INDEX,        /* `relation`, from the rows of the leaf `other` */
    ACT_VALIDATE_INDEX,     /* the second pass of a concurrent build; the same two relations */
    ACT_SAMPLE,             /* ANALYZE of a leaf, or of a parent over all its leaves */
    ACT_VACUUM,             /* a leaf, with its indexes */
    ACT_COPY_OUT,           /* a leaf's rows, as pg_dump reads them */
    ACT_INVALIDATE,         /* at the next commit, other backends forget `relation` and its plans */
    ACT_COMMIT, /* ends a transaction within the statement. The last commit is the caller's */
} ActionKind;

typedef struct {
    ActionKind kind;
    RelationNumber relation;
    RelationNumber other;
    LockMode mode;
    int32_t count;
    double rows;  /* that it reads or writes, as the relation was at that moment */
    double pages; /* left at 0 here; postgres/catalog knows the sizes */
} CommandAction;

typedef struct {
    const char *tag; /* as the server reports the command: "ALTER TABLE" */
    const CommandAction *actions;
    int32_t action_count;
    bool changes_schema;        /* so that queries must be bound and planned again */
    bool needs_own_transaction; /* the server refuses it inside a transaction block */
    /* What the actions leave out, as a whole sentence; NULL if they are complete. */
    const char *unmodelled;
} CommandEffect;

#endif
