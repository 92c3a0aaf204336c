#include "postgres/execute/history.h"

#include "base/interrupt.h"
#include "postgres/cost/command_rules.h"

#include <stdlib.h>

static StateAtStage *open_state(History *history, Error *error)
{
    SchemaState *state = schema_state_open(&history->model->scenario->schema, error);
    if (state == NULL) {
        return NULL;
    }
    StateAtStage *opened = ARENA_NEW(&history->arena, StateAtStage, 1);
    *opened = (StateAtStage){state, &history->first};
    *ARENA_PUSH(&history->arena, history->states, history->state_count) = opened;
    return opened;
}

static StateAtStage *find_state(const History *history, const SchemaStage *stage)
{
    for (int32_t i = history->state_count - 1; i >= 0; i--) {
        if (history->states[i]->stage == stage) {
            return history->states[i];
        }
    }
    return NULL;
}

static bool replay(const History *history, StateAtStage *at, const StagedCommand *command,
                   Error *error)
{
    Arena scratch = {0};
    CommandEffect effect;
    Error refusal;
    for (int32_t i = 0; i < command->tried.count; i++) {
        (void)schema_state_run(at->state, command->tried.items[i], command->statement.origin,
                               history->rules, false, &scratch, &effect, &refusal);
    }
    arena_free(&scratch);
    at->stage = command->after;
    return interrupt_check(error);
}

StateAtStage *history_state_at(History *history, const SchemaStage *stage, Error *error)
{
    const StagedCommand **path = NULL;
    int32_t capacity = 0;
    int32_t length = 0;
    StateAtStage *at = find_state(history, stage);
    for (; at == NULL && stage->made_by != NULL; at = find_state(history, stage)) {
        RESERVE(path, capacity, length + 1);
        path[length++] = stage->made_by;
        stage = stage->made_by->before;
    }
    at = at != NULL ? at : open_state(history, error);
    while (at != NULL && length > 0) {
        at = replay(history, at, path[--length], error) ? at : NULL;
    }
    free((void *)path);
    return at;
}

const SchemaVersion *history_version(History *history, SchemaStage *stage, Error *error)
{
    if (stage->version == NULL) {
        const StateAtStage *at = history_state_at(history, stage, error);
        stage->version = at != NULL ? schema_state_freeze(at->state, error) : NULL;
    }
    return stage->version;
}

History *history_new(const Model *model, Error *error)
{
    History *history = NEW(History, 1);
    history->model = model;
    history->rules = command_rules(&history->arena, model->mechanisms);
    if (history_version(history, &history->first, error) == NULL) {
        history_free(history);
        return NULL;
    }
    history->first.relation_count = schema_state_relation_count(history->states[0]->state);
    return history;
}

void history_free(History *history)
{
    if (history == NULL) {
        return;
    }
    for (int32_t i = 0; i < history->query_count; i++) {
        scenario_free(history->queries[i]);
    }
    for (int32_t i = 0; i < history->state_count; i++) {
        schema_state_free(history->states[i]->state);
    }
    arena_free(&history->arena);
    free(history);
}
