/* Values that are too wide for their row, and lie in chunks in the leaf's TOAST table.
 *
 * A column's stated width is taken to be what is left after compression. */
#ifndef PARTSIM_POSTGRES_EXECUTE_TOAST_H
#define PARTSIM_POSTGRES_EXECUTE_TOAST_H

#include "postgres/execute/backend.h"
#include "postgres/storage/new_row.h"

/* Fetches the values that the execution needs of the rows that it returns. */
void toast_read(Backend *backend, const Execution *execution);
/* Stores the action's wide values, and deletes those that they replace or whose rows go. Returns
 * the bytes that each new row keeps in the heap. */
double toast_write(Backend *backend, const RangeEntry *target, const WriteAction *action,
                   const LeafSet *leaves, double rows);
/* Takes the wide values of rows that move to another partition along with them. */
void toast_move(Backend *backend, const Write *write);

#endif
