/* The busiest statements as [script] sections, and a list of those that are left out. */
#ifndef PARTSIM_IMPORT_SCRIPT_SECTIONS_H
#define PARTSIM_IMPORT_SCRIPT_SECTIONS_H

#include "import/coverage.h"
#include "import/table_section.h"
#include "scenario/scenario_file.h"

/* The scenario that the scripts are for. */
typedef struct {
    Inventory *inventory;
    ScenarioFile *trial;
    TableSection *tables;
    int32_t table_count;
    bool has_choice; /* so partitioned tables without a section are not wanted */
    Words names;     /* of its sections so far */
} ImportDraft;

/* Takes the `most` statements with most calls, and any rarer one that takes much of the time; if
 * `most` is 0, as many as pgbench could run. Marks the tables that they use. */
bool write_scripts(ImportDraft *draft, int32_t most, Text *text, ImportedScripts *imported,
                   Error *error);

#endif
