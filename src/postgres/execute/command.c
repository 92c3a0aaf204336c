#include "postgres/execute/command.h"

#include "postgres/execute/command_text.h"

#include <string.h>

enum { MOST_STEPS_BACK = 16 };

/* Timeouts only end a command, and change nothing of what it does. */
static const SettingChange *next_setting(const Statement *statement, int32_t *position)
{
    while (*position < statement->setting_count) {
        const SettingChange *setting = &statement->settings[(*position)++];
        if (!ends_with(setting->name, "_timeout")) {
            return setting;
        }
    }
    return NULL;
}

static bool have_same_settings(const Statement *one, const Statement *other)
{
    for (int32_t i = 0, j = 0;;) {
        const SettingChange *left = next_setting(one, &i);
        const SettingChange *right = next_setting(other, &j);
        if (left == NULL || right == NULL) {
            return left == right;
        }
        if (strcmp(left->name, right->name) != 0 || strcmp(left->value, right->value) != 0) {
            return false;
        }
    }
}

static bool is_alike_in_block(const StagedCommand *command)
{
    return command->refusal == NULL && !command->effect.needs_own_transaction &&
           (ends_with(command->effect.tag, " TABLE") || ends_with(command->effect.tag, " INDEX")) &&
           command->statement.kind == STATEMENT_COMMAND;
}

static bool is_same(const StagedCommand *command, const Statement *statement, bool in_block,
                    bool is_exact)
{
    const Statement *own = &command->statement;
    return (command->in_block == in_block || is_alike_in_block(command)) &&
           command->is_exact == is_exact && own->kind == statement->kind &&
           strcmp(own->sql, statement->sql) == 0 &&
           (command->refusal == NULL || own->origin.line == statement->origin.line) &&
           have_same_settings(own, statement);
}

static Statement copy_statement(Arena *arena, const Statement *statement)
{
    SettingChange *settings = ARENA_NEW(arena, SettingChange, statement->setting_count);
    for (int32_t i = 0; i < statement->setting_count; i++) {
        settings[i] = (SettingChange){.name = arena_string(arena, statement->settings[i].name),
                                      .value = arena_string(arena, statement->settings[i].value)};
    }
    const char *file = statement->origin.file;
    return (Statement){
        .kind = statement->kind,
        .origin = {file != NULL ? arena_string(arena, file) : NULL, statement->origin.line},
        .sql = arena_string(arena, statement->sql),
        .settings = settings,
        .setting_count = statement->setting_count};
}

bool command_has_action(const StagedCommand *command, ActionKind kind)
{
    for (int32_t i = 0; i < command->effect.action_count; i++) {
        if (command->effect.actions[i].kind == kind) {
            return true;
        }
    }
    return false;
}

static void add_effect(Arena *arena, CommandEffect *sum, CommandEffect effect)
{
    if (sum->action_count > 0) {
        CommandAction *actions =
            ARENA_NEW(arena, CommandAction, sum->action_count + effect.action_count);
        for (int32_t i = 0; i < sum->action_count + effect.action_count; i++) {
            actions[i] =
                i < sum->action_count ? sum->actions[i] : effect.actions[i - sum->action_count];
        }
        effect.actions = actions;
        effect.action_count += sum->action_count;
    }
    *sum = effect;
}

/* `effect` is NULL for statements that nobody sees. */
static bool apply(History *history, StagedCommand *command, SchemaState *state, Words sql,
                  CommandEffect *effect, Error *error)
{
    for (int32_t i = 0; i < sql.count; i++) {
        CommandEffect done;
        words_add(&history->arena, &command->tried, sql.items[i]);
        if (!schema_state_run(state, sql.items[i], command->statement.origin, history->rules,
                              command->in_block && effect != NULL, &history->arena, &done, error)) {
            return false;
        }
        words_add(&history->arena, &command->applied, sql.items[i]);
        if (effect != NULL) {
            add_effect(&history->arena, effect, done);
        }
    }
    return true;
}

/* The words that the script has come first, also after the preparation. */
static bool apply_fitted(History *history, StagedCommand *command, SchemaState *state,
                         Words written, Error *error)
{
    const PartitionLink link = partition_link_read(command->statement.sql);
    CommandText fitted;
    Error other = {0};
    if (command->is_exact || !command_text_fitted(history, command, &fitted, &other) ||
        !apply(history, command, state, fitted.preparation, NULL, &other)) {
        *error = other.kind == ERROR_UNSUPPORTED ? other : *error;
        return false;
    }
    if (fitted.sql.count == 0) {
        command->note = "the concurrent detach before it is taken to have been interrupted";
        return apply(history, command, state, written, &command->effect, error);
    }
    if (fitted.preparation.count > 0 &&
        apply(history, command, state, written, &command->effect, error)) {
        command->note = "the table that it attaches is taken to be ready: a new, empty table, or a "
                        "partition that has just been detached";
        return true;
    }
    if (link.has_bound) {
        command->note = arena_printf(&history->arena,
                                     "the new partition is taken to follow the newest, since as "
                                     "written it is refused (%s)",
                                     error->message);
    }
    return apply(history, command, state, fitted.sql, &command->effect, error);
}

static const char *search_path_of(const Statement *statement)
{
    const char *path = NULL;
    for (int32_t i = 0; i < statement->setting_count; i++) {
        const SettingChange *setting = &statement->settings[i];
        path = strcmp(setting->name, "search_path") == 0 ? setting->value : path;
    }
    return path;
}

static const char *search_path_sql(Arena *arena, const char *path)
{
    const Words schemas = words_split(arena, path, ',');
    Text text = {0};
    text_append(&text, schemas.count > 0 ? "set search_path = " : "set search_path = ''");
    for (int32_t i = 0; i < schemas.count; i++) {
        text_append(&text, i > 0 ? ", " : "");
        text_append_quoted(&text, arena_unquoted(arena, schemas.items[i]), '"');
    }
    return arena_take_text(arena, &text);
}

/* Another session's command may come next, so a search path is set for this one alone. */
static bool apply_text(History *history, StagedCommand *command, StateAtStage *at,
                       const CommandText *text, Error *error)
{
    const char *path = search_path_of(&command->statement);
    const char *around[] = {path != NULL ? search_path_sql(&history->arena, path) : NULL,
                            "reset search_path"};
    const int32_t settings = path != NULL;
    const int32_t relation_count = schema_state_relation_count(at->state);
    Error ignored;
    const bool is_applied =
        apply(history, command, at->state, (Words){around, settings}, NULL, error) &&
        apply(history, command, at->state, text->preparation, NULL, error) &&
        (apply(history, command, at->state, text->sql, &command->effect, error) ||
         (command->applied.count == settings &&
          apply_fitted(history, command, at->state, text->sql, error)));
    if (!is_applied && (command->applied.count > settings ||
                        schema_state_relation_count(at->state) > relation_count)) {
        at->stage = NULL;
    }
    (void)apply(history, command, at->state, (Words){around + 1, settings}, NULL, &ignored);
    return is_applied;
}

/* Some commands leave the schema as it was, or do so the second time. */
static bool leads_on(const StagedCommand *command, const CommandText *text, int32_t relation_count)
{
    const StagedCommand *previous = command->before->made_by;
    const bool is_repeated = previous != NULL && previous->applied.count == 1 &&
                             strcmp(previous->applied.items[0], text->sql.items[0]) == 0;
    if (relation_count > command->before->relation_count || text->preparation.count > 0) {
        return true;
    }
    if (name_is_among(command->effect.tag, "ANALYZE VACUUM REINDEX GRANT REVOKE COMMENT")) {
        return command->effect.changes_schema && !is_repeated;
    }
    return command->statement.kind != STATEMENT_LOCK && !is_repeated;
}

static bool run_command(History *history, StagedCommand *command, Error *error)
{
    const Statement *statement = &command->statement;
    CommandText text;
    if (!command_text(history, command, &text, error)) {
        return false;
    }
    StateAtStage *at = history_state_at(history, command->before, error);
    if (at == NULL) {
        return false;
    }
    command->state = at->state;
    if (statement->kind == STATEMENT_LATE_QUERY) {
        command->applied = text.sql;
        return history->run_query(history, command, error);
    }
    if (statement->kind == STATEMENT_DUMP) {
        return schema_state_dump(at->state, (Words){0}, strcmp(statement->sql, DUMP_SQL) == 0,
                                 statement->origin, history->rules, &history->arena,
                                 &command->effect, error);
    }
    if (!apply_text(history, command, at, &text, error)) {
        return false;
    }
    const int32_t relation_count = schema_state_relation_count(at->state);
    if (leads_on(command, &text, relation_count)) {
        command->after = ARENA_NEW(&history->arena, SchemaStage, 1);
        *command->after = (SchemaStage){.made_by = command,
                                        .relation_count = relation_count,
                                        .depth = command->before->depth + 1};
        at->stage = command->after;
    }
    return true;
}

StagedCommand *command_at(History *history, SchemaStage *stage, const Statement *statement,
                          bool in_block, bool is_exact)
{
    /* Scripts may lock a table outside a block, and have been warned of it. */
    in_block = in_block || (statement->kind == STATEMENT_LOCK && !is_exact);
    StagedCommand *command = stage->commands;
    while (command != NULL && !is_same(command, statement, in_block, is_exact)) {
        command = command->sibling;
    }
    if (command != NULL) {
        return command;
    }
    command = ARENA_NEW(&history->arena, StagedCommand, 1);
    *command = (StagedCommand){.statement = copy_statement(&history->arena, statement),
                               .in_block = in_block,
                               .is_exact = is_exact,
                               .before = stage,
                               .after = stage,
                               .sibling = stage->commands};
    stage->commands = command;
    Error error = {0};
    if (!run_command(history, command, &error)) {
        command->refusal = arena_copy(&history->arena, &error, 1, sizeof error);
        command->effect = (CommandEffect){.tag = ""};
        command->note = NULL;
    }
    return command;
}

void command_price(History *history, StagedCommand *command, const SchemaVersion *later,
                   bool follows_command)
{
    if (command->times != NULL || command->refusal != NULL) {
        return;
    }
    const SchemaStage *frozen = command->before;
    /* In a long list, the first version and a later one have all that matters between them. */
    for (int32_t steps = 0; frozen->version == NULL; steps++) {
        frozen =
            later != NULL && steps == MOST_STEPS_BACK ? &history->first : frozen->made_by->before;
    }
    if (later == NULL && command_has_action(command, ACT_BUILD_INDEX) &&
        !command_has_action(command, ACT_TRUNCATE)) {
        Error ignored; /* Whoever goes on to that stage meets the error again. */
        later = history_version(history, command->after, &ignored);
    }
    const Server settings = scenario_server_for(history->model->scenario, &command->statement);
    const CommandContext context = {history->model,
                                    &settings,
                                    command->state,
                                    frozen->version,
                                    later != NULL ? later : frozen->version,
                                    follows_command};
    ActionTime *times = ARENA_NEW(&history->arena, ActionTime, command->effect.action_count + 1);
    command->first_ns = command_time(&context, &command->effect, times);
    command->times = times;
}
