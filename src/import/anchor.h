/* Holds one imported script to what was observed of it, so that partsim predicts only the change.
 */
#ifndef PARTSIM_IMPORT_ANCHOR_H
#define PARTSIM_IMPORT_ANCHOR_H

#include "import/script_trial.h"

typedef struct {
    CallFigures observed;
    CallFigures modelled; /* before it is anchored */
    const char *cause;    /* the likely one, if they differ much; else NULL */
} Agreement;

/* Adds the keys that bring the script's times and blocks to the observed ones. */
Agreement anchor_script(ScriptTrial *trial);

#endif
