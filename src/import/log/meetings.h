/* Asks the binder which column each value of a transaction is compared with or stored in. */
#ifndef PARTSIM_IMPORT_LOG_MEETINGS_H
#define PARTSIM_IMPORT_LOG_MEETINGS_H

#include "import/log/outline.h"
#include "scenario/scenario_file.h"

/* The series point into the scenario that is returned. NULL if the statements do not bind. */
Scenario *outline_meet_columns(Arena *arena, const Known *known, const ScenarioFile *trial,
                               const Outline *outline);

#endif
