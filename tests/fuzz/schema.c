/* DDL: read, written out again, and imported as a scenario that must load. */
#include "fuzz/harness.h"
#include "import/import.h"
#include "postgres/cost/mechanisms.h"
#include "scenario/scenario_file.h"
#include "schema/ddl.h"

bool fuzz_schema(const char *text, Error *error)
{
    Inventory inventory;
    Text scenario = {0};
    inventory_init(&inventory);
    const bool is_read = inventory_take_ddl(&inventory, text, "fuzzed.sql", error);
    for (DdlPart part = DDL_BEFORE_ROWS; is_read && part <= DDL_AFTER_ROWS; part++) {
        (void)ddl_write(&inventory.arena, &inventory.schema, part, (DdlDialect){true, true, true});
    }
    const bool is_accepted =
        is_read && import_scenario(&inventory, &(ImportChoice){.statements = 1}, &scenario,
                                   &(ImportedScripts){0}, error);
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
