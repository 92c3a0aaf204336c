/* A dump does not say how many values a column has, so each row is taken to have its own. Scripts
 * that draw ids from 1 to 50,000 would then meet a tiny part of a large table. */
#ifndef PARTSIM_IMPORT_LOG_NUMBERED_H
#define PARTSIM_IMPORT_LOG_NUMBERED_H

#include "import/inventory.h"
#include "import/log/outline.h"

/* Where the logged values of such a column fill a range that begins near 0, takes the end of that
 * range for its distinct values. Only tables whose rows the user has stated get that fact. */
void note_numbered_columns(Inventory *inventory, const Outline *outline);

#endif
