#include "simulate/rollout/breaks.h"

#include "sql/fragments.h"

#include <string.h>

static bool is_in_some_code(const Scenario *scenario, const char *word)
{
    bool is_there = false;
    for (int32_t i = 0; !is_there && i < scenario->script_count; i++) {
        is_there = strcasestr(scenario->scripts[i].source, word) != NULL;
    }
    for (int32_t i = 0; !is_there && i < scenario->schema.routine_count; i++) {
        const char *body = scenario->schema.routines[i].body_sql;
        is_there = body != NULL && strcasestr(body, word) != NULL;
    }
    return is_there;
}

static bool names_what_code_names(const Scenario *scenario, const char *sql)
{
    for (SqlPiece token = token_at(sql); token.kind != PIECE_END; token = token_at(token.end)) {
        char name[MAX_NAME_BYTES + 1];
        token_copy_name(token, name);
        if (token_is_name(token) && !token_is(token, "if exists") &&
            sql_after(token.end, ".") == NULL && is_in_some_code(scenario, name)) {
            return true;
        }
    }
    return false;
}

/* `what` follows the word DROP. */
static bool drop_may_break(const Scenario *scenario, SqlPiece what)
{
    if (token_is(what, "table")) {
        return names_what_code_names(scenario, what.end);
    }
    if (token_is(what, "index constraint")) {
        return is_in_some_code(scenario, "conflict");
    }
    return !token_is(what, "not");
}

/* One change of an ALTER TABLE that makes a column NOT NULL, and gives it no default. */
static bool demands_value(const char *sql)
{
    for (SqlPiece end = {.kind = PIECE_WORD, .end = sql}; end.kind != PIECE_END;) {
        const SqlPiece demand = sql_find(end.end, "null primary");
        const SqlPiece supply = sql_find(end.end, "default");
        end = sql_find(end.end, ",");
        const bool is_last = end.kind == PIECE_END;
        if (demand.kind != PIECE_END && (is_last || demand.start < end.start) &&
            (supply.kind == PIECE_END || (!is_last && supply.start > end.start) ||
             token_is(token_at(supply.end), "null"))) {
            return true;
        }
    }
    return false;
}

static bool changes_schema(const StagedCommand *command)
{
    return command != NULL && command->after != command->before;
}

bool command_may_break_scripts(const Scenario *scenario, const StagedCommand *command)
{
    if (!changes_schema(command)) {
        return false;
    }
    const char *sql = command->statement.sql;
    const char *tag = command->effect.tag;
    if (starts_with(tag, "CREATE")) {
        return sql_has(sql, "replace trigger policy");
    }
    for (SqlPiece drop = sql_find(sql, "drop"); drop.kind != PIECE_END;
         drop = sql_find(drop.end, "drop")) {
        if (sql_has(sql, "cascade") || drop_may_break(scenario, token_at(drop.end))) {
            return true;
        }
    }
    if (strcmp(tag, "ALTER INDEX") == 0) {
        return sql_has(sql, "rename") && is_in_some_code(scenario, "conflict");
    }
    return strcmp(tag, "DO") == 0 || sql_has(sql, "rename type schema enable") ||
           demands_value(sql);
}

bool command_may_mend_scripts(const StagedCommand *command)
{
    return changes_schema(command) &&
           (!sql_has(command->statement.sql, "index partition constraint") ||
            sql_has(command->statement.sql, "unique primary"));
}

bool command_removes_destination(const Batch *batch, const StagedCommand *command,
                                 const ScriptLocks *scripts)
{
    if (!changes_schema(command) || (strcmp(command->effect.tag, "DROP TABLE") != 0 &&
                                     !sql_has(command->statement.sql, "detach"))) {
        return false;
    }
    for (int32_t i = 0; i < command->effect.action_count; i++) {
        const CommandAction *action = &command->effect.actions[i];
        const RelationId relation = action->kind == ACT_LOCK
                                        ? numbering_id(&batch->traffic->numbering, action->relation)
                                        : NO_RELATION;
        if (relation != NO_RELATION && relation < scripts->relation_count &&
            scripts->is_destination[relation] && action->mode == LOCK_ACCESS_EXCLUSIVE) {
            return true;
        }
    }
    return false;
}
