/* One statement while it runs: the actions so far, and what it would take to undo it. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_CHANGE_H
#define PARTSIM_SCHEMA_CHANGE_RULES_CHANGE_H

#include "schema/change/rules/rules.h"
#include "schema/change/state_objects.h"
#include "schema/ddl/relations.h"

/* A relation that the statement may change. */
typedef struct {
    DdlRelation *relation;
    DdlRelation before;
    RelationFacts facts;
    /* ALTER TABLE reads each table once, after all its commands: */
    bool is_rewritten;
    bool is_verified;
} Kept;

/* A foreign key whose rows ALTER TABLE checks at its end. */
typedef struct {
    const DdlRelation *leaf;
    const DdlRelation *referenced;
} KeyCheck;

typedef struct {
    SchemaState *state;
    DdlReader *reader; /* its `error` is that of the statement */
    const CommandRules *rules;
    bool in_block;
    Arena *arena; /* for the effect */
    Arena scratch;
    json_t *node;
    json_t *body;
    LockMode mode; /* of an ALTER TABLE: the strongest that any of its commands needs */

    CommandEffect *effect;
    CommandAction *actions;
    uint8_t *held; /* by RelationNumber: a bit for each mode that this transaction has asked for */
    int32_t held_capacity;
    const void **shared; /* the dependencies that it has locked */
    int32_t shared_count;

    Kept **kept;
    int32_t kept_count;
    Kept **kept_by_number; /* of the relations that existed before */
    int32_t old_relation_count;
    int32_t old_name_count; /* a newer index has a higher serial */
    json_t *old_names;
    bool **flags; /* the is_dropped of types and routines that were not */
    int32_t flag_count;

    KeyCheck *key_checks;
    int32_t key_check_count;
} Change;

/* Both are false. The second is for what another version would take. */
#define refuse(change, ...) reader_fail((change)->reader, __VA_ARGS__)
#define refuse_here(change, ...)                                                                   \
    error_at((change)->reader->error, ERROR_UNSUPPORTED, reader_origin((change)->reader),          \
             __VA_ARGS__)
/* True, as the statement goes on. The first reason is kept. */
bool change_unmodelled(Change *change, const char *format, ...) PRINTF_LIKE(2, 3);
/* Fails inside a transaction block. */
bool change_needs_own_transaction(Change *change, const char *what);
/* Hands the whole statement to the DDL reader. */
bool change_apply(Change *change);

void act_add(Change *change, CommandAction action);
/* With the relation's own rows. */
void act_on(Change *change, ActionKind kind, const DdlRelation *relation);
void act_on_index(Change *change, ActionKind kind, const DdlRelation *table, const DdlIndex *index);
/* Changes its catalog rows, of which other backends hear at the commit. */
void act_alter(Change *change, const DdlRelation *relation);
void act_invalidate(Change *change, const DdlRelation *relation);
void act_commit(Change *change);
void act_with_mode(Change *change, ActionKind kind, const DdlRelation *relation, LockMode mode);

/* These take NULL and NO_RELATION_NUMBER for nothing, and leave out a lock that is held. */
void hold_number(Change *change, RelationNumber relation, LockMode mode);
void hold(Change *change, const DdlRelation *relation, LockMode mode);
/* Takes it, and gives it back at once. */
void hold_briefly(Change *change, const DdlRelation *relation, LockMode mode);
void hold_index(Change *change, const DdlRelation *table, const DdlIndex *index, LockMode mode);
void hold_indexes(Change *change, const DdlRelation *table, LockMode mode);
/* The TOAST table and its index. */
void hold_toast(Change *change, const DdlRelation *table, LockMode mode);
/* With all that are below it. */
void hold_tree(Change *change, const DdlRelation *top, LockMode mode);
/* The same, but not with children by inheritance. */
void hold_partitions(Change *change, const DdlRelation *top, LockMode mode);
/* The server reads those above a partition when it works out the partition's constraint. */
void hold_ancestors(Change *change, const DdlRelation *table);
void hold_objects(Change *change, int32_t count);
/* A server may lock what a new object depends on, unless it has a lock on that already. */
void hold_dependency(Change *change, RelationNumber relation);
void hold_dependencies(Change *change, int32_t objects);
/* The same, for an object that the statement may come upon many times. NULL is the schema. */
void hold_shared_dependency(Change *change, const void *object);

static inline bool is_partitioned(const DdlRelation *table)
{
    return table->strategy != PARTITION_NONE;
}

static inline bool has_storage(const DdlRelation *relation)
{
    return relation->kind == DDL_TABLE && !is_partitioned(relation) && !relation->is_foreign;
}

/* As relation_walk, but not into children by inheritance. */
static inline DdlRelation *partition_walk(const DdlRelation *top, const DdlRelation *at)
{
    return is_partitioned(top) ? relation_walk(top, at) : NULL;
}

/* The table of which it is a partition, or NULL. */
static inline DdlRelation *partition_parent(const DdlRelation *table)
{
    return relation_is_partition(table) ? table->parent : NULL;
}

/* NULL if it has none. */
DdlRelation *default_partition(const DdlRelation *parent);
bool is_new_relation(const Change *change, const DdlRelation *relation);
bool is_new_index(const Change *change, const DdlIndex *index);
/* The DefElem of that name in a list, or NULL. */
const json_t *option_named(const json_t *options, const char *name);
/* Whether the list has it, and not as false. */
bool option_is_on(const json_t *options, const char *name);

#endif
