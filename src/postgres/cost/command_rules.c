#include "postgres/cost/command_rules.h"

#include "postgres/cost/mechanisms.h"
#include "schema/change/rules/rules.h"

const CommandRules *command_rules(Arena *arena, const int32_t *mechanisms)
{
    static const LockMode DETACH_MODES[] = {
        [DETACH_ACCESS_SHARE] = LOCK_ACCESS_SHARE,
        [DETACH_SHARE_UPDATE_EXCLUSIVE] = LOCK_SHARE_UPDATE_EXCLUSIVE,
        [DETACH_ACCESS_EXCLUSIVE] = LOCK_ACCESS_EXCLUSIVE,
    };
    const CommandRules rules = {
        .has_partitions = mechanisms[MECHANISM_PARTITIONING] != PARTITIONING_INHERITANCE,
        .has_partitioned_indexes = mechanisms[MECHANISM_PARTITIONING] == PARTITIONING_FULL,
        .has_concurrent_detach = mechanisms[MECHANISM_DETACH_CONCURRENTLY] != 0,
        .has_parent_key_triggers = mechanisms[MECHANISM_PARENT_KEY_TRIGGERS] != 0,
        .has_not_null_constraints = mechanisms[MECHANISM_NOT_NULL_OIDS] != 0,
        .truncate_locks_parent = mechanisms[MECHANISM_TRUNCATE_LOCKS_PARENT] != 0,
        .attach_parent_mode = mechanisms[MECHANISM_ATTACH_LOCK] == ATTACH_ACCESS_EXCLUSIVE
                                  ? LOCK_ACCESS_EXCLUSIVE
                                  : LOCK_SHARE_UPDATE_EXCLUSIVE,
        .detach_partition_mode = DETACH_MODES[mechanisms[MECHANISM_DETACH_LOCK]],
        .locks_parent_indexes = mechanisms[MECHANISM_PARENT_INDEX_LOCKS] != 0,
        .has_corrections = mechanisms[MECHANISM_DDL_CORRECTIONS] != 0,
        .locks_dependencies = mechanisms[MECHANISM_DEPENDENCY_LOCKS] != 0,
        .view_names_itself = mechanisms[MECHANISM_VIEW_READ_LOCK] != 0,
        .has_all_row_types = mechanisms[MECHANISM_ROW_TYPES] == 0,
        .partitioned_keys = (PartitionedKeys)mechanisms[MECHANISM_PARTITIONED_KEYS],
        .partitioned_triggers = (PartitionedTriggers)mechanisms[MECHANISM_PARTITIONED_TRIGGERS],
        .reindex_forms = (ReindexForms)mechanisms[MECHANISM_REINDEX_FORMS],
        .computed_columns = (ComputedColumns)mechanisms[MECHANISM_COMPUTED_COLUMNS],
        .forms = (CommandForms)mechanisms[MECHANISM_COMMAND_FORMS],
        .spares = (SparedWork)mechanisms[MECHANISM_ALTER_TABLE_WORK],
        .mild_locks = (MildLocks)mechanisms[MECHANISM_MILD_DDL_LOCKS],
    };
    return arena_copy(arena, &rules, 1, sizeof rules);
}
