/* The value that a new row has in a column. */
#ifndef PARTSIM_BIND_STORED_VALUE_H
#define PARTSIM_BIND_STORED_VALUE_H

#include "bind/evaluate.h"

/* As expr_evaluate_for, which gives every new row the newest value of a sequence. In a hashed
 * column that would send them all to one partition, so there each has a recent value. */
Datum expr_evaluate_stored(const Expr *expr, const Bindings *bindings, const Table *table,
                           int32_t column);

#endif
