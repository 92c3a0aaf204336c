/* A number that is always the same, or one of a few, describes no distribution: it is somebody's
 * id, amount or PIN. Each gets a stand-in with as many digits, in the same range partition. */
#ifndef PARTSIM_IMPORT_LOG_DISGUISE_H
#define PARTSIM_IMPORT_LOG_DISGUISE_H

#include "import/log/outline.h"

/* Replaces such `numbers` of a classified outline. `ordinals` has one for each number that has been
 * replaced so far, so that two scripts on one row stay on one row. */
void outline_disguise(Arena *arena, const Known *known, json_t *ordinals, const Outline *outline);

#endif
