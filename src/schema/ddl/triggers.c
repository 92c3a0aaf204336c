#include "schema/ddl/triggers.h"

#include "schema/ddl/relations.h"
#include "schema/ddl/routines.h"
#include "schema/type_reader.h"

#include <string.h>

/* The bits of pg_trigger.tgtype. */
enum { BIT_BEFORE = 2, BIT_INSERT = 4, BIT_DELETE = 8, BIT_UPDATE = 16, BIT_INSTEAD = 64 };

int32_t triggers_find(const DdlRelation *relation, const char *name)
{
    for (int32_t i = 0; i < relation->trigger_count; i++) {
        if (strcmp(relation->triggers[i].trigger.name, name) == 0) {
            return i;
        }
    }
    return -1;
}

static void read_events(const json_t *body, Trigger *trigger)
{
    const uint32_t timing = (uint32_t)json_integer_value(node_get(body, "timing"));
    const uint32_t events = (uint32_t)json_integer_value(node_get(body, "events"));
    trigger->timing = (timing & BIT_BEFORE) != 0 ? FIRES_BEFORE : FIRES_AFTER;
    trigger->timing = (timing & BIT_INSTEAD) != 0 ? FIRES_INSTEAD : trigger->timing;
    trigger->commands = ((events & BIT_INSERT) != 0 ? ON_INSERT : 0U) |
                        ((events & BIT_UPDATE) != 0 ? ON_UPDATE : 0U) |
                        ((events & BIT_DELETE) != 0 ? ON_DELETE : 0U);
    trigger->for_each_row = node_flag(body, "row");
}

static void read_texts(DdlReader *reader, const json_t *body, DdlTrigger *trigger)
{
    Arena *arena = reader->arena;
    const char *table = reader_text_at(reader, node_get(body, "relation"));
    const char *rest = sql_name_end(table);
    trigger->events_sql = sql_slice(arena, sql_name_end(sql_find(reader->sql, "trigger").end),
                                    sql_find(reader->sql, "on").start);
    trigger->options_sql = sql_slice(arena, rest, sql_find(rest, "when execute").start);
    if (node_get(body, "whenClause") != NULL) {
        trigger->trigger.when_sql = sql_group(arena, sql_find(rest, "when").end);
    }
    trigger->arguments_sql = sql_group(arena, sql_find(rest, "execute").end);
}

bool triggers_create(DdlReader *reader, const json_t *body)
{
    reader_point_at(reader, node_get(body, "relation"));
    DdlRelation *relation = relation_require(reader, name_of_range(node_get(body, "relation")));
    if (relation == NULL) {
        return false;
    }
    const QualifiedName function = name_of_list(node_get(body, "funcname"));
    DdlTrigger trigger = {
        .trigger = {.name = reader_word(reader, body, "trigname"),
                    .function = {arena_string(reader->arena,
                                              function.schema != NULL ? function.schema : "public"),
                                 arena_string(reader->arena, function.name)}},
        .columns = reader_words(reader, node_get(body, "columns")),
        .routine = routines_named(reader, function),
        .function_has_schema = function.schema != NULL,
        .is_constraint = node_flag(body, "isconstraint")};
    read_events(body, &trigger.trigger);
    read_texts(reader, body, &trigger);
    if (!relation_require_columns(reader, relation, trigger.columns)) {
        return false;
    }
    const int32_t earlier = triggers_find(relation, trigger.trigger.name);
    if (earlier >= 0) {
        relation->triggers[earlier] = trigger;
        return node_flag(body, "replace") ||
               reader_fail_repeated(reader, "%s already has a trigger %s", relation->name.name,
                                    trigger.trigger.name);
    }
    *ARENA_PUSH(&reader->scratch, relation->triggers, relation->trigger_count) = trigger;
    return reader_check_room(reader, relation, relation->trigger_count - 1, "triggers");
}

void triggers_enable(DdlRelation *table, const char *name, bool enabled)
{
    for (int32_t i = 0; i < table->trigger_count; i++) {
        if (name == NULL || strcmp(table->triggers[i].trigger.name, name) == 0) {
            table->triggers[i].is_disabled = !enabled;
        }
    }
}

static bool is_copy(const DdlRelation *relation, const Trigger *trigger)
{
    for (; trigger->for_each_row && relation_is_partition(relation); relation = relation->parent) {
        if (triggers_find(relation->parent, trigger->name) >= 0) {
            return true;
        }
    }
    return false;
}

static Trigger finish(Arena *arena, const DdlRelation *relation, const DdlTrigger *made)
{
    Trigger trigger = made->trigger;
    trigger.partition = relation->node;
    trigger.function = made->routine != NULL ? made->routine->routine.name : trigger.function;
    const char *function = made->routine != NULL || made->function_has_schema
                               ? qualified_name_sql(arena, trigger.function)
                               : sql_name_in_quotes(arena, trigger.function.name);
    /* Every version takes the word PROCEDURE. */
    trigger.definition_sql = arena_printf(
        arena, "create %strigger %s %s on %s %s%s execute procedure %s(%s)",
        made->is_constraint ? "constraint " : "", sql_name_in_quotes(arena, trigger.name),
        made->events_sql, qualified_name_sql(arena, relation->name), made->options_sql,
        trigger.when_sql != NULL ? arena_printf(arena, " when (%s)", trigger.when_sql) : "",
        function, made->arguments_sql);
    return trigger;
}

const char *triggers_definition(Arena *arena, const DdlRelation *relation, const DdlTrigger *made)
{
    return finish(arena, relation, made).definition_sql;
}

void triggers_finish(Arena *arena, const DdlRelation *relation, const Table *table,
                     Trigger **triggers, int32_t *count)
{
    for (int32_t i = 0; i < relation->trigger_count; i++) {
        const DdlTrigger *made = &relation->triggers[i];
        if (made->is_disabled || (made->routine != NULL && made->routine->is_dropped) ||
            is_copy(relation, &made->trigger)) {
            continue;
        }
        Trigger trigger = finish(arena, relation, made);
        for (int32_t j = 0; table != NULL && j < made->columns.count; j++) {
            *ARENA_PUSH(arena, trigger.columns, trigger.column_count) =
                table_find_column(table, made->columns.items[j]);
        }
        *ARENA_PUSH(arena, *triggers, *count) = trigger;
    }
}

int32_t policies_find(const DdlRelation *table, const char *name)
{
    for (int32_t i = 0; i < table->policy_count; i++) {
        if (strcmp(table->policies[i].policy.name, name) == 0) {
            return i;
        }
    }
    return -1;
}

static void read_policy(DdlReader *reader, const json_t *body, DdlPolicy *policy)
{
    const char *text = sql_name_end(reader_text_at(reader, node_get(body, "table")));
    if (node_get(body, "qual") != NULL) {
        policy->policy.using_sql = sql_group(reader->arena, sql_find(text, "using").end);
    }
    if (node_get(body, "with_check") != NULL) {
        policy->policy.check_sql = sql_group(reader->arena, sql_find(text, "check").end);
    }
    const SqlPiece to = sql_find(text, "to");
    if (to.kind != PIECE_END) {
        policy->roles =
            sql_after(to.end, "public") != NULL
                ? ""
                : sql_slice(&reader->scratch, to.end, sql_find(to.end, "using with").start);
    }
}

static uint32_t commands_named(const char *name)
{
    static const char *const NAMES[] = {"select", "insert", "update", "delete"};
    for (uint32_t i = 0; i < LENGTH_OF(NAMES); i++) {
        if (strcmp(name, NAMES[i]) == 0) {
            return 1U << i;
        }
    }
    return ON_SELECT | ON_INSERT | ON_UPDATE | ON_DELETE;
}

static void warn_of_roles(DdlReader *reader, const DdlRelation *table, const DdlPolicy *policy)
{
    for (int32_t i = 0; i < table->policy_count; i++) {
        const DdlPolicy *other = &table->policies[i];
        if ((other->policy.commands & policy->policy.commands) != 0 &&
            strcmp(other->roles, policy->roles) != 0) {
            reader_warn(reader,
                        "the policies of %s are for different roles, and all are taken to apply; "
                        "drop those that are not for your clients' role",
                        table->name.name);
            return;
        }
    }
}

bool policies_create(DdlReader *reader, const json_t *body)
{
    DdlRelation *table = relation_require_table(reader, node_get(body, "table"));
    if (table == NULL) {
        return false;
    }
    DdlPolicy policy = {.policy = {.name = reader_word(reader, body, "policy_name"),
                                   .commands = commands_named(node_text(body, "cmd_name")),
                                   .is_restrictive = !node_flag(body, "permissive")},
                        .roles = ""};
    if (policies_find(table, policy.policy.name) >= 0) {
        return reader_fail_repeated(reader, "table %s already has a policy %s", table->name.name,
                                    policy.policy.name);
    }
    read_policy(reader, body, &policy);
    warn_of_roles(reader, table, &policy);
    *ARENA_PUSH(&reader->scratch, table->policies, table->policy_count) = policy;
    return reader_check_room(reader, table, table->policy_count - 1, "policies");
}

bool policies_alter(DdlReader *reader, const json_t *body)
{
    DdlRelation *table = relation_require_table(reader, node_get(body, "table"));
    if (table == NULL) {
        return false;
    }
    const char *name = node_text(body, "policy_name");
    const int32_t found = policies_find(table, name);
    if (found < 0) {
        return reader_fail(reader, "table %s has no policy %s", table->name.name, name);
    }
    read_policy(reader, body, &table->policies[found]);
    return true;
}
