/* Why the model and the server may differ on a script. */
#ifndef PARTSIM_IMPORT_CAUSES_H
#define PARTSIM_IMPORT_CAUSES_H

#include "import/coverage.h"

/* Sets the scripts' causes, and the one that most of them share. There is a trial for each. */
void name_causes(ImportedScripts *imported, const ScriptTrial *trials);

#endif
