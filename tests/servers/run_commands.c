/* run_commands SCENARIO: applies the statements on standard input to the scenario's schema, one a
 * line, and prints what each does. A line begins with + if it runs in a transaction block, and
 * otherwise with -. */
#include "postgres/cost/command_rules.h"
#include "postgres/cost/mechanisms.h"
#include "scenario/scenario_file.h"
#include "schema/change/state_objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_relation(SchemaState *state, const char *what, RelationNumber number)
{
    static const char *const ROLES[] = {[RELATION_TABLE] = "",
                                        [RELATION_PARTITIONED_TABLE] = "",
                                        [RELATION_INDEX] = "index of ",
                                        [RELATION_PARTITIONED_INDEX] = "index of ",
                                        [RELATION_TOAST_TABLE] = "toast of ",
                                        [RELATION_TOAST_INDEX] = "toast index of ",
                                        [RELATION_VIEW] = "",
                                        [RELATION_SEQUENCE] = ""};
    const NumberedRelation numbered = state->numbered[number];
    const bool is_passing =
        numbered.kind == RELATION_TABLE && number != state_number(state, numbered.relation);
    printf("%s\t%s%s\n", what, ROLES[numbered.kind],
           is_passing ? "?" : numbered.relation->name.name);
}

static void print_action(SchemaState *state, const CommandAction *action)
{
    static const char *const MODES[] = {
        "AccessShare", "RowShare",          "RowExclusive", "ShareUpdateExclusive",
        "Share",       "ShareRowExclusive", "Exclusive",    "AccessExclusive"};
    switch (action->kind) {
    case ACT_LOCK:
        print_relation(state, MODES[action->mode], action->relation);
        break;
    case ACT_UNLOCK:
        printf("un");
        print_relation(state, MODES[action->mode], action->relation);
        break;
    case ACT_LOCK_OBJECTS:
        printf("objects\t%d\n", action->count);
        break;
    case ACT_COMMIT:
        printf("commit\t\n");
        break;
    case ACT_SCAN:
        print_relation(state, "scan", action->relation);
        break;
    case ACT_CHECK_KEY:
        print_relation(state, "key", action->relation);
        break;
    case ACT_REWRITE:
    case ACT_TRUNCATE:
        print_relation(state, "rewrite", action->relation);
        break;
    case ACT_BUILD_INDEX:
        print_relation(state, "build", action->other);
        break;
    default:
        break;
    }
}

static bool run_lines(SchemaState *state, const int32_t *mechanisms, Error *error)
{
    char *line = NULL;
    size_t bytes = 0;
    bool ok = true;
    for (int32_t number = 1; ok && getline(&line, &bytes, stdin) > 1; number++) {
        Arena arena = {0};
        CommandEffect effect;
        const CommandRules *rules = command_rules(&arena, mechanisms);
        printf("statement\t%d\n", number);
        if (!schema_state_run(state, line + 1, (Origin){"input", number}, rules, *line == '+',
                              &arena, &effect, error)) {
            printf("refused\t%s\n", error->message);
        } else if (effect.unmodelled != NULL) {
            printf("unmodelled\t%s\n", effect.unmodelled);
        }
        for (int32_t i = 0; i < effect.action_count; i++) {
            print_action(state, &effect.actions[i]);
        }
        ok = schema_state_freeze(state, error) != NULL;
        arena_free(&arena);
    }
    free(line);
    return ok;
}

int main(int count, char **arguments)
{
    if (count != 2) {
        return 2;
    }
    Error error;
    ScenarioFile *file = scenario_file_load(arguments[1], postgres_vocabulary(), &error);
    Scenario *scenario = file != NULL ? scenario_resolve(file, NULL, 0, &error) : NULL;
    SchemaState *state = scenario != NULL ? schema_state_open(&scenario->schema, &error) : NULL;
    const bool ok = state != NULL && run_lines(state, scenario->mechanisms, &error);
    if (!ok) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    schema_state_free(state);
    scenario_free(scenario);
    scenario_file_free(file);
    return ok ? 0 : 2;
}
