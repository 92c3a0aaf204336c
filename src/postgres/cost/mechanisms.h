/* The mechanisms that a version file chooses among. Code asks for these, never for a version. */
#ifndef PARTSIM_POSTGRES_COST_MECHANISMS_H
#define PARTSIM_POSTGRES_COST_MECHANISMS_H

#include "scenario/scenario.h"

typedef enum {
#define CHOICE(identifier, ...) MECHANISM_##identifier,
#define NUMBER(identifier, ...) MECHANISM_##identifier,
#include "postgres/cost/mechanisms.def"
#undef CHOICE
#undef NUMBER
    MECHANISM_COUNT,
} Mechanism;

typedef enum { GENERIC_LOCKS_ALL, GENERIC_LOCKS_UNPRUNED } GenericPlanLocks;
typedef enum { ALLOCATOR_MALLOC, ALLOCATOR_POOL } Allocator;
typedef enum { FAST_PATH_FIXED, FAST_PATH_BY_MAX_LOCKS } FastPathSizing;
typedef enum { PARTITIONING_INHERITANCE, PARTITIONING_RANGE_LIST, PARTITIONING_FULL } Partitioning;
typedef enum { PRUNING_EXCLUSION, PRUNING_AFTER_OPEN, PRUNING_BEFORE_OPEN } Pruning;
typedef enum { RUNTIME_PRUNING_OFF, RUNTIME_PRUNING_APPEND, RUNTIME_PRUNING_MERGE } RuntimePruning;
typedef enum { UPDATE_PER_CHILD, UPDATE_PER_UNPRUNED_CHILD, UPDATE_ONCE } UpdatePlanner;
typedef enum { TARGETS_EAGER, TARGETS_LAZY, TARGETS_UNPRUNED } ResultRelations;
typedef enum { MEMBERS_LIST, MEMBERS_ARRAY, MEMBERS_DIRECT } EquivalenceMembers;
typedef enum { PARTITION_LOOP_ALL, PARTITION_LOOP_LIVE } PartitionLoop;
typedef enum { EXECUTOR_LOCKS_OWN, EXECUTOR_LOCKS_INHERITED } ExecutorLocks;
typedef enum { RIGHT_JOINS_OUTER, RIGHT_JOINS_ANTI, RIGHT_JOINS_SEMI } RightJoins;
typedef enum { PARENT_TUPLES_MATCHING, PARENT_TUPLES_ALL } ParentTuples;
typedef enum { EMPTY_TABLES_ASSUMED, EMPTY_TABLES_KNOWN } EmptyTables;
typedef enum { APPEND_FREE, APPEND_PRICED, APPEND_ELIDED } AppendNode;
typedef enum {
    CHILDREN_TOTAL,
    CHILDREN_ORDERED_FRACTION,
    CHILDREN_STARTUP,
    CHILDREN_FRACTION,
} AppendChildren;
typedef enum { SORTS_ALL_ROWS, SORTS_MATCHING_ROWS } MergeAppendSorts;
typedef enum { PRUNED_STARTS_FIRST, PRUNED_STARTS_NONE } PrunedAppend;
typedef enum { BTREE_EACH_VALUE, BTREE_ARRAYS, BTREE_SKIP } BtreeSearch;
typedef enum { BTREE_DESCENDS, BTREE_REMEMBERS } BtreeAppend;
typedef enum { DATA_READS_SINGLE, DATA_READS_COMBINED, DATA_READS_ASYNCHRONOUS } DataReads;
typedef enum { KEY_PLANS_PER_PARTITION, KEY_PLANS_SHARED } KeyPlans;
typedef enum { SQL_FUNCTIONS_PER_QUERY, SQL_FUNCTIONS_CACHED } SqlFunctionPlans;
typedef enum { TOAST_LOCKS_RELEASED, TOAST_LOCKS_KEPT } ToastLocks;
typedef enum { INSERT_VACUUM_OFF, INSERT_VACUUM_ROWS, INSERT_VACUUM_UNFROZEN } InsertVacuum;
typedef enum { INDEX_VACUUM_ALWAYS, INDEX_VACUUM_ANY_DEAD, INDEX_VACUUM_MANY_DEAD } IndexVacuum;
typedef enum { DEAD_ROWS_ARRAY, DEAD_ROWS_RADIX_TREE } DeadRowStore;
typedef enum { JIT_NONE, JIT_OFF_BY_DEFAULT, JIT_ON_BY_DEFAULT } JitSupport;
typedef enum { ATTACH_ACCESS_EXCLUSIVE, ATTACH_SHARE_UPDATE_EXCLUSIVE } AttachLock;
typedef enum {
    DETACH_ACCESS_SHARE,
    DETACH_SHARE_UPDATE_EXCLUSIVE,
    DETACH_ACCESS_EXCLUSIVE,
} DetachLock;

/* The names of the mechanisms and unit costs, for the file readers. */
const Vocabulary *postgres_vocabulary(void);

/* Fails with ERROR_UNSUPPORTED, at the key's origin, if the version lacks what the scenario uses.
 */
bool mechanisms_support(const Scenario *scenario, Error *error);

#endif
