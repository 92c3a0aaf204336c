/* A commented, runnable scenario from what is known of a database. */
#ifndef PARTSIM_IMPORT_IMPORT_H
#define PARTSIM_IMPORT_IMPORT_H

#include "import/coverage.h"
#include "import/inventory.h"
#include "import/log/log.h"

typedef struct {
    Words tables;       /* names, with or without a schema; none: the partitioned ones */
    int32_t statements; /* how many of the most called become scripts; 0: as many as fit */
    const char
        *schema_file;    /* that will hold the inventory's DDL; NULL puts that in the scenario */
    ServerLog *log;      /* that gives the workload, or NULL */
    const char *machine; /* the profile that the scenario is anchored on, or NULL */
} ImportChoice;

/* What the user should know is added to the inventory's warnings. */
bool import_scenario(Inventory *inventory, const ImportChoice *choice, Text *text,
                     ImportedScripts *imported, Error *error);

#endif
