/* What SET and set_config have changed at each point of a script. */
#ifndef PARTSIM_SCENARIO_PGBENCH_SETTINGS_H
#define PARTSIM_SCENARIO_PGBENCH_SETTINGS_H

#include "scenario/pgbench/builder.h"

/* Gives the statement the settings in force, and then takes in its own changes. */
void settings_follow(BindContext *context, Statement *statement);
/* The same, with a warning for each change that the model ignores. */
void settings_track(Builder *builder, Statement *statement);
void settings_end_transaction(BindContext *context);

#endif
