/* Names the rows that one execution finds or offers, by the values that it was run with. */
#ifndef PARTSIM_POSTGRES_EXECUTE_ROW_KEYS_H
#define PARTSIM_POSTGRES_EXECUTE_ROW_KEYS_H

#include "postgres/locks/row_claim.h"
#include "postgres/plan/plan.h"
#include "scenario/script.h"

/* More rows of one statement than this are locked as a set. */
enum { MAX_NAMED_ROWS = 256 };

typedef struct {
    const Script *script;
    const Bindings *bindings;
    RowClaim pattern; /* all but the rows' names. Its `key` tells the statement from others */
    RowClaims *claims;
} RowNaming;

/* `is_cut` says that a LIMIT leaves some of the rows that the conditions pass. */
void name_scanned_rows(const RowNaming *naming, const ScanLeaves *leaves, bool is_cut);
/* Those that the rows of an INSERT would conflict with. */
void name_offered_rows(const RowNaming *naming, const WriteAction *insert);
void name_advisory_lock(const RowNaming *naming, const Expr *call);

#endif
