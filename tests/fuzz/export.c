/* An export of pg_stat_statements: read, and imported as a scenario that must load. */
#include "fuzz/harness.h"
#include "import/import.h"
#include "import/stat_statements.h"
#include "postgres/cost/mechanisms.h"
#include "scenario/scenario_file.h"

static const char DDL[] = "create table t (id int primary key, k int) partition by range (id);"
                          "create table t1 partition of t for values from (0) to (100);"
                          "create table t2 partition of t for values from (100) to (200);";

bool fuzz_export(const char *text, Error *error)
{
    Inventory inventory;
    Text scenario = {0};
    inventory_init(&inventory);
    REQUIRE(inventory_take_ddl(&inventory, DDL, "schema.sql", error));
    const bool is_accepted = inventory_parse_export(&inventory, text, "fuzzed.csv", NULL, error) &&
                             import_scenario(&inventory, &(ImportChoice){.statements = 2},
                                             &scenario, &(ImportedScripts){0}, error);
    if (is_accepted) {
        ScenarioFile *file = scenario_file_parse(text_string(&scenario), "imported.ini",
                                                 postgres_vocabulary(), error);
        harness_require(file != NULL, error->message);
        scenario_file_free(file);
    }
    text_free(&scenario);
    inventory_free(&inventory);
    return is_accepted;
}
