/* A kind of transaction as a pgbench script. */
#ifndef PARTSIM_IMPORT_LOG_SCRIPT_H
#define PARTSIM_IMPORT_LOG_SCRIPT_H

#include "import/inventory.h"
#include "import/log/kinds.h"
#include "scenario/scenario_file.h"

typedef struct {
    const Known *known;
    const ScenarioFile *trial;
    double now_s;
    Protocol protocol;
    double sleep_ms;      /* inside the transaction */
    json_t *ordinals;     /* for outline_disguise, shared by a log's scripts */
    Inventory *inventory; /* that learns what the values tell of their columns, or NULL */
} ScriptRequest;

typedef struct {
    const char *sql;  /* NULL if it cannot be written safely */
    const char *keys; /* further lines of its section, or NULL */
    bool lacks_parameters;
} LoggedScript;

LoggedScript logged_script(Arena *arena, const ScriptRequest *request, const Kind *kind);

#endif
