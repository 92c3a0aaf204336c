/* A server's log, made into sections that must parse. */
#include "import/log/log.h"
#include "base/ini.h"
#include "fuzz/harness.h"
#include "import/trial.h"
#include "postgres/cost/mechanisms.h"

#include <string.h>

static const char SCHEMA[] =
    "create type mood as enum ('good', 'bad');"
    "create table t (id bigint, at timestamptz, day date, m mood, name text) partition by range "
    "(at);"
    "create table t_1 partition of t for values from ('2026-01-01') to ('2026-02-01');"
    "create table h (u uuid, id int) partition by hash (u);"
    "create table h_0 partition of h for values with (modulus 1, remainder 0);"
    "create table l (k text, id int) partition by list (k);"
    "create table l_a partition of l for values in ('a', 'b');";

/* Without the simulations of a whole import, which would leave little time for the rest. */
static void check_sections(Inventory *inventory, ServerLog *log, Error *error)
{
    ScenarioFile *trial = trial_open("", SCHEMA, error);
    REQUIRE(trial != NULL && server_log_make_scripts(log, trial, 3, error));
    Text text = {0};
    Words names = {0};
    for (int32_t i = 0; i < inventory->statement_count; i++) {
        RecordedStatement *statement = &inventory->statements[i];
        statement->section = arena_printf(&inventory->arena, "script_%d", i);
        ini_write_header(&text, "script", statement->section);
        ini_write_entry(&text, "sql", statement->sql);
        text_append(&text, statement->keys != NULL ? statement->keys : "");
    }
    server_log_write_events(log, trial, &names, &text);
    (void)server_log_write_clients(log, &names, &text);
    text_append(&text, "[schema]\nsql = ;\n");
    ScenarioFile *parsed =
        scenario_file_parse(text_string(&text), "imported.ini", postgres_vocabulary(), error);
    harness_require(parsed != NULL, error->message);
    scenario_file_free(parsed);
    scenario_file_free(trial);
    text_free(&text);
}

bool fuzz_log(const char *text, Error *error)
{
    Inventory inventory;
    inventory_init(&inventory);
    REQUIRE(inventory_take_ddl(&inventory, SCHEMA, "schema.sql", error));
    /* A stream of no bytes cannot be opened everywhere. */
    char *bytes = arena_printf(&inventory.arena, "%s\n", text);
    FILE *file = fmemopen(bytes, strlen(bytes), "r");
    REQUIRE(file != NULL);
    ServerLog *log = server_log_new(&inventory, (LogChoice){.sample_rate = 1});
    const bool is_accepted =
        server_log_read_stream(log, file, "fuzzed.log", error) && server_log_finish(log, error);
    if (is_accepted) {
        check_sections(&inventory, log, error);
    }
    (void)fclose(file);
    server_log_free(log);
    inventory_free(&inventory);
    return is_accepted;
}
