/* Which statements lock rows that another transaction may want, and the rows of one run.
 *
 * Traces are shared among runs, so the rows travel beside the trace. */
#ifndef PARTSIM_POSTGRES_EXECUTE_ROW_LOCKING_H
#define PARTSIM_POSTGRES_EXECUTE_ROW_LOCKING_H

#include "postgres/execute/call.h"
#include "postgres/locks/row_claim.h"

typedef struct RowLocking RowLocking;

/* NULL if no two transactions of the scenario can meet on a row. */
RowLocking *row_locking_new(const Model *model);
void row_locking_free(RowLocking *locking);
/* Whether the script locks such rows. */
bool row_locking_concerns(const RowLocking *locking, int32_t script);

void row_locking_begin(RowLocking *locking, int32_t script);
/* Takes each statement of the run while its variables last, and NULL for each \sleep. */
void row_locking_add(RowLocking *locking, const Call *call);
/* They last until the next run begins. */
const RowClaims *row_locking_claims(const RowLocking *locking);

#endif
