/* Hands a statement to the rule for its kind, and undoes it if that fails. */
#include "schema/change/rules/statements.h"
#include "schema/change/rules/undo.h"
#include "schema/ddl/read.h"
#include "schema/ddl/session.h"
#include "sql/newer.h"
#include "sql/statements.h"

#include <stdlib.h>
#include <string.h>

/* A statement, or the several of a DO block, which stand or fall together. */
typedef struct {
    Change pattern;
    Change **changes;
    int32_t count;
    Arena arena;
} Running;

static bool rule_nothing(Change *change)
{
    (void)change;
    return true;
}

static bool rule_set(Change *change)
{
    return session_set(change->reader, change->body);
}

static bool rule_select(Change *change)
{
    const json_t *call =
        node_field(list_item(node_get(change->body, "targetList"), 0), "ResTarget", "val");
    if (strcmp(node_function(call), "set_config") == 0) {
        return session_select(change->reader, change->body);
    }
    return change_unmodelled(change, "It is a query, so what it locks and what its functions do to "
                                     "the schema is unknown here.");
}

static bool rule_unknown(Change *change)
{
    return change_unmodelled(change, "%s is not modelled, so its locks and its time are unknown.",
                             change->effect->tag);
}

typedef bool Rule(Change *change);

static Rule *rule_for(const char *type)
{
    static const struct {
        Rule *run;
        const char *types;
    } RULES[] = {
        {rule_alter_table, "AlterTableStmt"},
        {rule_create_table, "CreateStmt CreateForeignTableStmt"},
        {rule_create_index, "IndexStmt"},
        {rule_drop, "DropStmt"},
        {rule_truncate, "TruncateStmt"},
        {rule_vacuum, "VacuumStmt"},
        {rule_reindex, "ReindexStmt"},
        {rule_cluster, "ClusterStmt"},
        {rule_refresh, "RefreshMatViewStmt"},
        {rule_lock, "LockStmt"},
        {rule_create_table_as, "CreateTableAsStmt"},
        {rule_create_view, "ViewStmt"},
        {rule_create_sequence, "CreateSeqStmt"},
        {rule_alter_sequence, "AlterSeqStmt"},
        {rule_create_trigger, "CreateTrigStmt"},
        {rule_create_routine, "CreateFunctionStmt"},
        {rule_create_rule, "RuleStmt"},
        {rule_create_extension, "CreateExtensionStmt"},
        {rule_policy, "CreatePolicyStmt AlterPolicyStmt"},
        {rule_rename, "RenameStmt AlterObjectSchemaStmt"},
        {rule_comment, "CommentStmt"},
        {rule_grant, "GrantStmt"},
        {rule_alter_enum, "AlterEnumStmt"},
        {rule_alter_domain, "AlterDomainStmt"},
        {rule_name_tables, "CreateStatsStmt CreatePublicationStmt AlterPublicationStmt"},
        {rule_catalog_only,
         "CreateEnumStmt CreateDomainStmt CompositeTypeStmt CreateRangeStmt CreateSchemaStmt "
         "DefineStmt AlterFunctionStmt AlterOwnerStmt CreateCastStmt "
         "CreateRoleStmt AlterRoleStmt DropRoleStmt GrantRoleStmt AlterRoleSetStmt "
         "AlterDatabaseSetStmt AlterDefaultPrivilegesStmt AlterStatsStmt"},
        {rule_set, "VariableSetStmt"},
        {rule_select, "SelectStmt"},
        {rule_nothing,
         "TransactionStmt VariableShowStmt ConstraintsSetStmt DiscardStmt NotifyStmt"},
    };
    for (int32_t i = 0; i < LENGTH_OF(RULES); i++) {
        if (name_is_among(type, RULES[i].types)) {
            return RULES[i].run;
        }
    }
    return rule_unknown;
}

static void append_upper(Text *text, SqlPiece word)
{
    text_append(text, text->length > 0 ? " " : "");
    for (const char *at = word.start; word.kind == PIECE_WORD && at < word.end; at++) {
        text_append_char(text, (char)(*at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at));
    }
}

static const char *tag_of(Arena *arena, const char *sql)
{
    SqlPiece word = token_at(sql);
    if (token_is(word, "truncate lock")) {
        return token_is(word, "lock") ? "LOCK TABLE" : "TRUNCATE TABLE";
    }
    Text tag = {0};
    append_upper(&tag, word);
    for (bool goes_on = token_is(word, "create alter drop refresh"); goes_on;) {
        word = token_at(word.end);
        goes_on = token_is(word, "or replace unique temp temporary unlogged constraint recursive");
        if (!goes_on) {
            append_upper(&tag, word);
            goes_on = token_is(word, "materialized foreign default event");
        }
    }
    return arena_take_text(arena, &tag);
}

/* The parser knows ONLY in VACUUM and ANALYZE from version 18 on, so it is taken out of the text
 * and then put into the tree. */
static json_t *parse_with_only(Change *change, const char *sql, size_t *offset, Error *error)
{
    char *text = arena_string(&change->scratch, sql);
    for (SqlPiece only = sql_find(text, "only"); only.kind != PIECE_END;
         only = sql_find(only.end, "only")) {
        memset(text + (only.start - text), ' ', (size_t)(only.end - only.start));
    }
    json_t *tree = tree_parse(text, offset, error);
    const json_t *named =
        node_field(node_get(list_item(node_get(tree, "stmts"), 0), "stmt"), "VacuumStmt", "rels");
    for (SqlPiece only = sql_find(sql, "only"); only.kind != PIECE_END;
         only = sql_find(only.end, "only")) {
        for (int32_t i = 0; i < list_length(named); i++) {
            json_t *range = node_field(list_item(named, i), "VacuumRelation", "relation");
            if (json_integer_value(node_get(range, "location")) == token_at(only.end).start - sql) {
                json_object_del(range, "inh");
            }
        }
    }
    return tree;
}

static Change *begin_change(Running *running, const char *sql, Origin origin)
{
    Change *change = arena_copy(&running->arena, &running->pattern, 1, sizeof *change);
    *ARENA_PUSH(&running->arena, running->changes, running->count) = change;
    DdlReader *reader = change->reader;
    change->actions = (CommandAction *)change->effect->actions;
    undo_begin(change);
    reader->sql = arena_string(&change->state->arena, sql);
    reader->origin = origin;
    reader->location = 0;
    reader->step_count = 0;
    reader->statement_count++;
    reader->is_repeated = false;
    reader->waits_for_attach = true;
    return change;
}

static bool run_statement(Running *running, const char *sql, Origin origin);

/* Only a block of plain DDL is followed. What exists already is taken to be passed over. */
static bool run_block(Running *running, Change *change)
{
    const json_t *option = option_named(node_get(change->body, "args"), "as");
    const char *code = node_text(node_get(node_get(option, "arg"), "String"), "sval");
    reader_point_at(change->reader, option);
    const Origin origin = reader_origin(change->reader);
    for (SqlStatements at = {.rest = code}; statements_next(&at);) {
        const char *sql = sql_slice(&change->scratch, at.start, at.end);
        const char *ddl = block_statement_ddl(sql);
        if (ddl == NULL ||
            (*ddl == '\0' && sql_has(sql, "insert update delete comment grant revoke"))) {
            return change_unmodelled(change, "This DO block would have to be run to tell what it "
                                             "locks and changes.");
        }
    }
    const bool expects_repeats = sql_has(code, "exists exception");
    running->pattern.in_block = true;
    for (SqlStatements at = {.rest = code}; statements_next(&at);) {
        const char *sql = block_statement_ddl(sql_slice(&change->scratch, at.start, at.end));
        const int32_t action_count = change->effect->action_count;
        if (*sql == '\0' ||
            run_statement(running, sql, (Origin){origin.file, origin.line + at.line})) {
            continue;
        }
        if (!expects_repeats || !change->reader->is_repeated) {
            return false;
        }
        undo_restore(running->changes[running->count - 1]);
        change->effect->action_count = action_count;
    }
    return true;
}

static bool run_statement(Running *running, const char *sql, Origin origin)
{
    Change *change = begin_change(running, sql, origin);
    DdlReader *reader = change->reader;
    size_t offset = 0;
    Error cause;
    json_t *tree = token_is(token_at(sql), "vacuum analyze analyse")
                       ? parse_with_only(change, sql, &offset, &cause)
                       : tree_parse(sql, &offset, &cause);
    const json_t *statements = node_get(tree, "stmts");
    bool ok;
    if (tree == NULL && newer_syntax_in(sql) != NULL) {
        ok = change_unmodelled(change, "%s is not modelled.", newer_syntax_in(sql));
    } else if (list_length(statements) != 1) {
        reader->location = (int32_t)offset;
        ok = refuse(change, "%s", tree == NULL ? cause.message : "one statement is expected here");
    } else {
        change->node = node_get(list_item(statements, 0), "stmt");
        const char *type = node_type(change->node);
        change->body = node_get(change->node, type);
        ok = strcmp(type, "DoStmt") == 0 ? run_block(running, change) : rule_for(type)(change);
    }
    json_decref(tree);
    return ok;
}

static Running begin_running(SchemaState *state, const CommandRules *rules, bool in_block,
                             Arena *arena, CommandEffect *effect)
{
    return (Running){.pattern = {.state = state,
                                 .reader = &state->reader,
                                 .rules = rules,
                                 .in_block = in_block,
                                 .arena = arena,
                                 .effect = effect}};
}

static bool end_running(Running *running, bool ok, Error *error)
{
    SchemaState *state = running->pattern.state;
    for (int32_t i = running->count - 1; i >= 0; i--) {
        Change *change = running->changes[i];
        if (!ok) {
            undo_restore(change);
        }
        json_decref(change->old_names);
        free(change->held);
        arena_free(&change->scratch);
    }
    state->reader.old_names = NULL;
    state->reader.waits_for_attach = false;
    CommandEffect *effect = running->pattern.effect;
    if (ok) {
        state->has_changed = state->has_changed || effect->changes_schema;
    } else {
        *error = state->failure;
        *effect = (CommandEffect){.tag = effect->tag,
                                  .needs_own_transaction = effect->needs_own_transaction};
    }
    arena_free(&running->arena);
    return ok;
}

bool schema_state_run(SchemaState *state, const char *sql, Origin origin, const CommandRules *rules,
                      bool in_block, Arena *arena, CommandEffect *effect, Error *error)
{
    *effect = (CommandEffect){.tag = tag_of(arena, sql)};
    Running running = begin_running(state, rules, in_block, arena, effect);
    return end_running(&running, run_statement(&running, sql, origin), error);
}

bool schema_state_dump(SchemaState *state, Words tables, bool with_data, Origin origin,
                       const CommandRules *rules, Arena *arena, CommandEffect *effect, Error *error)
{
    *effect = (CommandEffect){.tag = "pg_dump"};
    Running running = begin_running(state, rules, true, arena, effect);
    return end_running(&running, rule_dump(begin_change(&running, "", origin), tables, with_data),
                       error);
}
