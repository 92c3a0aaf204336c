/* ALTER TABLE takes the strongest lock that any of its commands needs, changes the catalogs, and
 * then reads or copies each table at most once. */
#include "schema/change/rules/columns.h"
#include "schema/change/rules/constraints.h"
#include "schema/change/rules/keys.h"
#include "schema/change/rules/partitions.h"
#include "schema/change/rules/removal.h"
#include "schema/change/rules/statements.h"
#include "schema/change/rules/storage.h"
#include "schema/change/rules/undo.h"
#include "schema/ddl/indexes.h"
#include "schema/ddl/triggers.h"

#include <assert.h>
#include <string.h>

static const char TRIGGER_SWITCHES[] =
    "EnableTrig EnableAlwaysTrig EnableReplicaTrig EnableTrigAll "
    "EnableTrigUser DisableTrig DisableTrigAll DisableTrigUser";

static LockMode mode_of_options(const Change *change, const json_t *options)
{
    for (int32_t i = 0; i < list_length(options); i++) {
        if (name_is_among(node_text(node_get(list_item(options, i), "DefElem"), "defname"),
                          "user_catalog_table security_barrier security_invoker check_option")) {
            return LOCK_ACCESS_EXCLUSIVE;
        }
    }
    return change->rules->mild_locks >= MILD_OPTIONS ? LOCK_SHARE_UPDATE_EXCLUSIVE
                                                     : LOCK_ACCESS_EXCLUSIVE;
}

static LockMode mode_of(const Change *change, const Alteration *command)
{
    const char *kind = command->kind;
    const json_t *definition = node_get(command->body, "def");
    if (name_is_among(kind, "SetRelOptions ResetRelOptions")) {
        return mode_of_options(change, node_items(definition));
    }
    if (strcmp(kind, "AttachPartition") == 0) {
        return change->rules->attach_parent_mode;
    }
    if (name_is_among(kind, "SetStatistics SetOptions ResetOptions ClusterOn DropCluster "
                            "ValidateConstraint DetachPartitionFinalize") ||
        node_flag(node_get(definition, "PartitionCmd"), "concurrent")) {
        return LOCK_SHARE_UPDATE_EXCLUSIVE;
    }
    return name_is_among(kind, TRIGGER_SWITCHES) ||
                   node_says(node_get(definition, "Constraint"), "contype", "CONSTR_FOREIGN")
               ? LOCK_SHARE_ROW_EXCLUSIVE
               : LOCK_ACCESS_EXCLUSIVE;
}

static bool set_plainly(Change *change, const Alteration *command)
{
    act_alter(change, command->table);
    return alteration_apply(command);
}

static bool set_options(Change *change, const Alteration *command)
{
    const json_t *options = node_items(node_get(command->body, "def"));
    for (int32_t i = 0; is_partitioned(command->table) && i < list_length(options); i++) {
        if (starts_with(command->kind, "Set") &&
            !node_says(node_get(list_item(options, i), "DefElem"), "defnamespace", "toast")) {
            return refuse(change,
                          "the partitioned table %s has no storage parameters; set them on "
                          "its partitions",
                          command->table->name.name);
        }
    }
    hold_number(change, state_toast_number(change->state, command->table), change->mode);
    return set_plainly(change, command);
}

static bool switch_triggers(Change *change, const Alteration *command)
{
    const DdlRelation *table = command->table;
    assert(table != NULL);
    bool is_found = *command->name == '\0';
    bool has_copies = ends_with(command->kind, "All") && change->rules->has_parent_key_triggers &&
                      keys_from(change, table).count + keys_to(change, table).count > 0;
    for (const DdlRelation *at = table; at != NULL; at = partition_parent(at)) {
        for (int32_t i = 0; i < at->trigger_count; i++) {
            const Trigger *trigger = &at->triggers[i].trigger;
            if ((*command->name == '\0' || strcmp(trigger->name, command->name) == 0) &&
                (at == table || trigger->for_each_row)) {
                is_found = true;
                has_copies = has_copies || trigger->for_each_row;
            }
        }
    }
    if (has_copies && command->recurses) {
        hold_partitions(change, table, change->mode);
    }
    return is_found ? set_plainly(change, command)
                    : refuse(change, "table %s has no trigger %s", table->name.name, command->name);
}

static void hold_owned_sequences(Change *change, const DdlRelation *table, LockMode mode)
{
    for (int32_t i = 0; i < table->column_count; i++) {
        const DdlRelation *sequence = table->columns[i].sequence;
        if (sequence != NULL && sequence->owner == table) {
            hold(change, sequence, mode);
        }
    }
}

/* The new owner is taken to be another than the present one. */
static bool change_owner(Change *change, const Alteration *command)
{
    hold_indexes(change, command->table, LOCK_ACCESS_EXCLUSIVE);
    hold_toast(change, command->table, LOCK_ACCESS_EXCLUSIVE);
    hold_owned_sequences(change, command->table, LOCK_ACCESS_EXCLUSIVE);
    return set_plainly(change, command);
}

static bool check_persistence(Change *change, const DdlRelation *table, bool is_unlogged)
{
    const KeyUses uses = is_unlogged ? keys_to(change, table) : keys_from(change, table);
    for (int32_t i = 0; i < uses.count; i++) {
        const DdlRelation *other =
            is_unlogged ? uses.items[i].table : uses.items[i].key->referenced;
        if (other != table && other->is_unlogged != is_unlogged) {
            return refuse(change,
                          "a logged table cannot reference an unlogged one, and a foreign "
                          "key joins %s and %s",
                          table->name.name, other->name.name);
        }
    }
    return true;
}

static bool set_persistence(Change *change, const Alteration *command)
{
    const DdlRelation *table = command->table;
    const bool is_unlogged = strcmp(command->kind, "SetUnLogged") == 0;
    if (is_partitioned(table) && change->rules->forms >= FORMS_VACUUM_ONLY) {
        return refuse(change,
                      "%s is partitioned, so only its partitions can be made logged or unlogged",
                      table->name.name);
    }
    if (is_unlogged == table->is_unlogged) {
        return true;
    }
    if (is_partitioned(table)) {
        return check_persistence(change, table, is_unlogged);
    }
    undo_keep(change, table)->is_rewritten = true;
    if (change->rules->forms >= FORMS_CLUSTER_PARENT) {
        hold_owned_sequences(change, table, LOCK_ACCESS_EXCLUSIVE);
        hold_owned_sequences(change, table, LOCK_ROW_EXCLUSIVE);
    }
    return check_persistence(change, table, is_unlogged) && set_plainly(change, command);
}

/* The tablespace or method is taken to be another than the present one. */
static bool move_files(Change *change, const Alteration *command)
{
    if (strcmp(command->kind, "SetAccessMethod") == 0) {
        undo_keep(change, command->table)->is_rewritten = true;
    } else if (has_storage(command->table)) {
        hold_toast(change, command->table, LOCK_ACCESS_EXCLUSIVE);
        act_on(change, ACT_REWRITE, command->table);
    }
    return set_plainly(change, command);
}

/* CLUSTER ON and REPLICA IDENTITY. */
static bool name_index(Change *change, const Alteration *command)
{
    const DdlRelation *table = command->table;
    const json_t *identity = node_get(node_get(command->body, "def"), "ReplicaIdentityStmt");
    const char *name = identity != NULL ? node_text(identity, "name") : command->name;
    const int32_t found = indexes_find(table, name);
    if (identity == NULL && is_partitioned(table)) {
        return refuse(change, "the partitioned table %s cannot be marked for CLUSTER",
                      table->name.name);
    }
    if (found != NO_INDEX) {
        hold_index(change, table, &table->indexes[found],
                   identity != NULL ? LOCK_SHARE : change->mode);
    }
    return *name == '\0' || found != NO_INDEX
               ? set_plainly(change, command)
               : refuse(change, "table %s has no index %s", table->name.name, name);
}

static bool run_command(Change *change, const Alteration *command)
{
    static const struct {
        bool (*run)(Change *change, const Alteration *command);
        const char *kinds;
    } RULES[] = {
        {column_rule_add, "AddColumn"},
        {column_rule_drop, "DropColumn"},
        {column_rule_retype, "AlterColumnType"},
        {column_rule_null, "SetNotNull DropNotNull"},
        {column_rule_set, "ColumnDefault AddIdentity SetIdentity DropIdentity DropExpression "
                          "SetExpression SetStatistics SetOptions ResetOptions SetStorage "
                          "SetCompression"},
        {constraint_rule_add, "AddConstraint"},
        {constraint_rule_drop, "DropConstraint"},
        {constraint_rule_alter, "AlterConstraint ValidateConstraint"},
        {partition_rule_attach, "AttachPartition"},
        {partition_rule_detach, "DetachPartition DetachPartitionFinalize"},
        {partition_rule_inherit, "AddInherit DropInherit"},
        {set_options, "SetRelOptions ResetRelOptions"},
        {switch_triggers, TRIGGER_SWITCHES},
        {change_owner, "ChangeOwner"},
        {set_persistence, "SetLogged SetUnLogged"},
        {move_files, "SetTableSpace SetAccessMethod"},
        {name_index, "ClusterOn DropCluster ReplicaIdentity"},
        {set_plainly, "EnableRowSecurity DisableRowSecurity ForceRowSecurity NoForceRowSecurity "
                      "EnableRule EnableAlwaysRule EnableReplicaRule DisableRule DropOids "
                      "GenericOptions AlterColumnGenericOptions"},
    };
    const DdlRelation *table = command->table;
    if ((table->kind != DDL_TABLE || table->is_materialized_view) &&
        !name_is_among(command->kind,
                       "ChangeOwner SetRelOptions ResetRelOptions ColumnDefault "
                       "SetLogged SetUnLogged SetTableSpace SetStatistics SetOptions "
                       "ResetOptions SetStorage SetCompression ClusterOn DropCluster")) {
        return refuse(change, "%s is not a table", table->name.name);
    }
    if (ends_with(command->kind, "tachPartition") && !change->rules->has_partitions) {
        return refuse_here(change, "this version has no declarative partitioning");
    }
    for (int32_t i = 0; i < LENGTH_OF(RULES); i++) {
        if (name_is_among(command->kind, RULES[i].kinds)) {
            return RULES[i].run(change, command);
        }
    }
    return change_unmodelled(change, "Of its command number %d, only the lock on %s is modelled.",
                             command->next, table->name.name) &&
           set_plainly(change, command);
}

static void read_tables(Change *change, const DdlRelation *table)
{
    storage_make_sequences(change);
    for (const DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        storage_make_indexes(change, at, !undo_keep(change, at)->is_rewritten);
        storage_make_toast(change, at);
    }
    for (const DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        const Kept *kept = undo_keep(change, at);
        if (has_storage(at) && kept->is_rewritten) {
            storage_rewrite(change, at, false);
        } else if (has_storage(at) && kept->is_verified) {
            act_on(change, ACT_SCAN, at);
        }
    }
}

static bool is_drop(const Alteration *command)
{
    return name_is_among(command->kind, "DropColumn DropConstraint DropIdentity DropNotNull") ||
           (strcmp(command->kind, "ColumnDefault") == 0 && node_get(command->body, "def") == NULL);
}

/* The server drops before it adds, in whatever order the commands are written. */
static bool run_commands(Change *change, DdlRelation *table, bool drops)
{
    Alteration command = alteration_begin(change->reader, table, change->body);
    bool cascades = false;
    bool has_any = false;
    while (alteration_next(&command)) {
        if (is_drop(&command) == drops) {
            has_any = true;
            cascades = cascades || node_says(command.body, "behavior", "DROP_CASCADE");
            if (!run_command(change, &command)) {
                return false;
            }
        }
    }
    if (drops && has_any) {
        if (!removal_drop_sequences(change, cascades)) {
            return false;
        }
        removal_account(change);
    }
    return true;
}

bool rule_alter_table(Change *change)
{
    DdlReader *reader = change->reader;
    const json_t *range = node_get(change->body, "relation");
    const QualifiedName name = name_of_range(range);
    if (node_says(change->body, "objtype", "OBJECT_TYPE")) {
        return change_unmodelled(change, "Changes to the attributes of a type are not modelled.");
    }
    const NamedIndex index = index_named(change, name);
    if (index.table != NULL) {
        return rule_alter_index(change, index);
    }
    if (node_flag(change->body, "missing_ok") && relation_find(reader, name) == NULL) {
        return true;
    }
    if (node_says(change->body, "objtype", "OBJECT_INDEX")) {
        return refuse(change, "there is no index %s", name.name);
    }
    reader_point_at(reader, range);
    DdlRelation *table = relation_require(reader, name);
    if (table == NULL) {
        return false;
    }
    bool moves_partition = false;
    change->mode = LOCK_SHARE_UPDATE_EXCLUSIVE;
    for (Alteration command = alteration_begin(reader, table, change->body);
         alteration_next(&command);) {
        const LockMode mode = mode_of(change, &command);
        change->mode = mode > change->mode ? mode : change->mode;
        moves_partition = strstr(command.kind, "tachPartition") != NULL;
        change->effect->changes_schema |=
            !name_is_among(command.kind, "ChangeOwner SetStatistics SetOptions ResetOptions");
    }
    if (moves_partition) {
        (void)undo_keep(change, table);
    } else {
        undo_keep_family(change, table);
    }
    hold(change, table, change->mode);
    if (!run_commands(change, table, true) || !run_commands(change, table, false)) {
        return false;
    }
    if (!moves_partition) {
        read_tables(change, table);
    }
    keys_run_checks(change);
    return true;
}
