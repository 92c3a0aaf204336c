/* How servers differ in running DDL and maintenance commands. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_RULES_H
#define PARTSIM_SCHEMA_CHANGE_RULES_RULES_H

#include "schema/change/run.h"

/* These follow the variants of mechanisms. A server that has one also has those before it. */
typedef enum { KEYS_NONE, KEYS_FROM, KEYS_TO, KEYS_NOT_VALID } PartitionedKeys;
typedef enum { TRIGGERS_NONE, TRIGGERS_AFTER, TRIGGERS_BEFORE } PartitionedTriggers;
typedef enum { REINDEX_PLAIN, REINDEX_CONCURRENT, REINDEX_PARTITIONED } ReindexForms;
typedef enum {
    COMPUTED_NONE,
    COMPUTED_IDENTITY,
    COMPUTED_STORED,
    COMPUTED_VIRTUAL
} ComputedColumns;
typedef enum { SPARES_NOTHING, SPARES_DEFAULTS, SPARES_PROVED } SparedWork;
typedef enum { MILD_NONE, MILD_OPTIONS, MILD_INDEX_NAMES } MildLocks;

typedef enum {
    FORMS_BASIC,
    FORMS_PROCEDURES,      /* and VACUUM of several tables, and LOCK of a view */
    FORMS_ENUM_IN_BLOCK,   /* ALTER TYPE ... ADD VALUE */
    FORMS_REPLACE_TRIGGER, /* CREATE OR REPLACE TRIGGER */
    FORMS_CLUSTER_PARENT,  /* and unlogged sequences, and renaming a trigger with its copies */
    FORMS_PARENT_IDENTITY, /* and exclusion constraints there; a new materialized view is refreshed
                            */
    FORMS_VACUUM_ONLY,     /* and no partitioned table is unlogged; pg_dump locks no sequence */
} CommandForms;

struct CommandRules {
    bool has_partitions;
    bool has_partitioned_indexes; /* and hash and default partitions */
    bool has_concurrent_detach;
    bool has_parent_key_triggers;
    bool has_not_null_constraints;
    bool truncate_locks_parent;
    bool has_all_row_types;    /* also for TOAST tables and sequences */
    bool locks_parent_indexes; /* in a query */
    bool has_corrections;      /* of minor releases, most of which add locks */
    bool locks_dependencies;
    bool view_names_itself; /* in its stored query */
    LockMode attach_parent_mode;
    LockMode detach_partition_mode;
    PartitionedKeys partitioned_keys;
    PartitionedTriggers partitioned_triggers;
    ReindexForms reindex_forms;
    ComputedColumns computed_columns;
    CommandForms forms;
    SparedWork spares;
    MildLocks mild_locks;
};

#endif
