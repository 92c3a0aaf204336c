/* Tells from the order in which transactions lock rows whether they could ever deadlock. They
 * cannot, if each takes at most one row of a table, and all take the tables in one order. */
#ifndef PARTSIM_SIMULATE_ROW_ORDER_H
#define PARTSIM_SIMULATE_ROW_ORDER_H

#include "postgres/locks/row_claim.h"

enum { MOST_ORDERED_TABLES = 64 };

/* `RowOrder order = {0}` has seen nothing. */
typedef struct {
    const Table *tables[MOST_ORDERED_TABLES];
    uint64_t later[MOST_ORDERED_TABLES]; /* the tables that are locked after each one */
    int32_t table_count;
    bool may_fail; /* by a deadlock, or by NOWAIT */
} RowOrder;

void row_order_note(RowOrder *order, const RowClaims *claims);

#endif
