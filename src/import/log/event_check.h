/* Whether a log's DDL can run on the schema, which may be from before it or from after it. */
#ifndef PARTSIM_IMPORT_LOG_EVENT_CHECK_H
#define PARTSIM_IMPORT_LOG_EVENT_CHECK_H

#include "scenario/scenario_file.h"

typedef struct {
    const char *sql;     /* with new names for the indexes and columns that exist by now */
    const char *refusal; /* NULL if it can run */
    bool can_repeat;
} CheckedEvent;

/* `earlier` has the scripts of the events that were accepted. It must run with and without them. */
CheckedEvent event_check(Arena *arena, const ScenarioFile *trial, Words earlier, const char *sql);

#endif
