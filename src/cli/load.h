/* The scenario that a command line names. */
#ifndef PARTSIM_CLI_LOAD_H
#define PARTSIM_CLI_LOAD_H

#include "cli/arguments.h"
#include "scenario/scenario_file.h"

/* A file or a shipped scenario, with --set, --seed and --exact applied. NULL on failure. */
ScenarioFile *load_scenario_file(const Arguments *arguments, const char *path, Error *error);

/* For a command that looks at one point: says which values the swept keys took, `varied` aside. */
void load_note_fixed_sweep(const ScenarioFile *file, const Scenario *scenario, const char *varied);

/* Warns if the varied key is the interval of a table whose partition count is stated. */
void load_warn_of_span(const ScenarioFile *file, const char *varied);

#endif
