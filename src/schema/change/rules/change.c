#include "schema/change/rules/change.h"

#include "schema/ddl/read.h"

#include <string.h>

bool change_unmodelled(Change *change, const char *format, ...)
{
    if (change->effect->unmodelled == NULL) {
        Text text = {0};
        va_list arguments;
        va_start(arguments, format);
        text_vprintf(&text, format, arguments);
        va_end(arguments);
        change->effect->unmodelled = arena_take_text(change->arena, &text);
    }
    return true;
}

bool change_needs_own_transaction(Change *change, const char *what)
{
    change->effect->needs_own_transaction = true;
    return !change->in_block || refuse(change, "%s cannot run inside a transaction block", what);
}

bool change_apply(Change *change)
{
    change->effect->changes_schema = true;
    return reader_apply_node(change->reader, change->node);
}

void act_add(Change *change, CommandAction action)
{
    *ARENA_PUSH(change->arena, change->actions, change->effect->action_count) = action;
    change->effect->actions = change->actions;
}

static CommandAction action_on(ActionKind kind, RelationNumber relation)
{
    return (CommandAction){.kind = kind, .relation = relation, .other = NO_RELATION_NUMBER};
}

void act_on(Change *change, ActionKind kind, const DdlRelation *relation)
{
    CommandAction action = action_on(kind, state_number(change->state, relation));
    action.rows = state_rows(change->state, relation);
    act_add(change, action);
}

void act_on_index(Change *change, ActionKind kind, const DdlRelation *table, const DdlIndex *index)
{
    CommandAction action = action_on(kind, state_index_number(change->state, table, index));
    action.other = state_number(change->state, table);
    action.rows = state_rows(change->state, table);
    act_add(change, action);
}

void act_invalidate(Change *change, const DdlRelation *relation)
{
    if (relation != NULL) {
        act_add(change, action_on(ACT_INVALIDATE, state_number(change->state, relation)));
    }
}

void act_alter(Change *change, const DdlRelation *relation)
{
    act_on(change, ACT_ALTER, relation);
    act_invalidate(change, relation);
}

void act_commit(Change *change)
{
    act_add(change, action_on(ACT_COMMIT, NO_RELATION_NUMBER));
    if (change->held != NULL) {
        memset(change->held, 0, (size_t)change->held_capacity);
    }
}

void act_with_mode(Change *change, ActionKind kind, const DdlRelation *relation, LockMode mode)
{
    CommandAction action = action_on(kind, state_number(change->state, relation));
    action.mode = mode;
    act_add(change, action);
}

static bool is_held(Change *change, RelationNumber relation, LockMode mode)
{
    RESERVE(change->held, change->held_capacity, relation + 1);
    return (change->held[relation] & (1U << mode)) != 0;
}

void hold_number(Change *change, RelationNumber relation, LockMode mode)
{
    if (relation != NO_RELATION_NUMBER && !is_held(change, relation, mode)) {
        change->held[relation] |= (uint8_t)(1U << mode);
        CommandAction action = action_on(ACT_LOCK, relation);
        action.mode = mode;
        act_add(change, action);
    }
}

void hold(Change *change, const DdlRelation *relation, LockMode mode)
{
    if (relation != NULL) {
        hold_number(change, state_number(change->state, relation), mode);
    }
}

void hold_briefly(Change *change, const DdlRelation *relation, LockMode mode)
{
    if (relation != NULL && !is_held(change, state_number(change->state, relation), mode)) {
        act_with_mode(change, ACT_LOCK, relation, mode);
        act_with_mode(change, ACT_UNLOCK, relation, mode);
    }
}

void hold_index(Change *change, const DdlRelation *table, const DdlIndex *index, LockMode mode)
{
    hold_number(change, state_index_number(change->state, table, index), mode);
}

void hold_indexes(Change *change, const DdlRelation *table, LockMode mode)
{
    for (int32_t i = 0; i < table->index_count; i++) {
        hold_index(change, table, &table->indexes[i], mode);
    }
}

void hold_toast(Change *change, const DdlRelation *table, LockMode mode)
{
    hold_number(change, state_toast_number(change->state, table), mode);
    hold_number(change, state_toast_index_number(change->state, table), mode);
}

/* Level by level, as find_all_inheritors goes. */
void hold_tree(Change *change, const DdlRelation *top, LockMode mode)
{
    const DdlRelation **parents = NULL;
    int32_t count = 0;
    hold(change, top, mode);
    *ARENA_PUSH(&change->scratch, parents, count) = top;
    for (int32_t i = 0; top != NULL && i < count; i++) {
        for (const DdlRelation *child = parents[i]->first_child; child != NULL;
             child = child->next) {
            hold(change, child, mode);
            if (child->first_child != NULL) {
                *ARENA_PUSH(&change->scratch, parents, count) = child;
            }
        }
    }
}

void hold_partitions(Change *change, const DdlRelation *top, LockMode mode)
{
    for (const DdlRelation *at = top; at != NULL; at = partition_walk(top, at)) {
        hold(change, at, mode);
    }
}

void hold_ancestors(Change *change, const DdlRelation *table)
{
    for (table = partition_parent(table); table != NULL; table = partition_parent(table)) {
        hold(change, table, LOCK_ACCESS_SHARE);
    }
}

void hold_objects(Change *change, int32_t count)
{
    if (count > 0) {
        CommandAction action = action_on(ACT_LOCK_OBJECTS, NO_RELATION_NUMBER);
        action.count = count;
        act_add(change, action);
    }
}

void hold_dependency(Change *change, RelationNumber relation)
{
    if (change->rules->locks_dependencies && !is_held(change, relation, LOCK_ACCESS_SHARE) &&
        change->held[relation] == 0) {
        hold_number(change, relation, LOCK_ACCESS_SHARE);
    }
}

void hold_dependencies(Change *change, int32_t objects)
{
    hold_objects(change, change->rules->locks_dependencies ? objects : 0);
}

void hold_shared_dependency(Change *change, const void *object)
{
    for (int32_t i = 0; i < change->shared_count; i++) {
        if (change->shared[i] == object) {
            return;
        }
    }
    *ARENA_PUSH(&change->scratch, change->shared, change->shared_count) = object;
    hold_dependencies(change, 1);
}

DdlRelation *default_partition(const DdlRelation *parent)
{
    DdlRelation *child = parent->first_child;
    while (child != NULL && child->bound.kind != BOUND_DEFAULT) {
        child = child->next;
    }
    return child;
}

bool is_new_relation(const Change *change, const DdlRelation *relation)
{
    return relation->number >= change->old_relation_count;
}

bool is_new_index(const Change *change, const DdlIndex *index)
{
    return index->serial > change->old_name_count;
}

const json_t *option_named(const json_t *options, const char *name)
{
    for (int32_t i = 0; i < list_length(options); i++) {
        const json_t *option = node_get(list_item(options, i), "DefElem");
        if (node_says(option, "defname", name)) {
            return option;
        }
    }
    return NULL;
}

bool option_is_on(const json_t *options, const char *name)
{
    const json_t *option = option_named(options, name);
    const json_t *value = node_get(option, "arg");
    if (node_get(value, "Integer") != NULL) {
        return node_field(value, "Integer", "ival") != NULL;
    }
    return option != NULL &&
           !name_is_among(node_text(node_get(value, "String"), "sval"), "false off");
}
