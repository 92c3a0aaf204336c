/* pg_stat_statements hides a statement's constants. Its rows and blocks tell the ones that decide
 * how much is read: a LIMIT, the length of a list, and the width of a range. */
#ifndef PARTSIM_IMPORT_HIDDEN_VALUES_H
#define PARTSIM_IMPORT_HIDDEN_VALUES_H

#include "import/script_trial.h"

/* Adds them as keys. `scenario` is the trial's, as it is without them. Returns whether a range on a
 * partition key is only a guess. */
bool recover_hidden_values(ScriptTrial *trial, const Scenario *scenario);

#endif
