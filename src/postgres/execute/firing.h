/* How many times, and for which rows, one execution fires a statement behind it. */
#ifndef PARTSIM_POSTGRES_EXECUTE_FIRING_H
#define PARTSIM_POSTGRES_EXECUTE_FIRING_H

#include "postgres/catalog/model.h"
#include "postgres/plan/plan.h"

typedef struct {
    const Bindings *bindings; /* which can read the rows that fire it */
    int64_t rows;             /* different ones */
    double times;             /* for all of them */
    const LeafSet *leaves;    /* that the rows lie in; NULL if they are no table's */
    LeafRun within;           /* those of them that count */
    bool keeps_plans_by_leaf;
    bool moves_as_update; /* else keys that refer to a moved row take it as deleted */
} Firing;

/* Before the statement's guards. */
Firing firing_of(const Model *model, const Execution *execution, const NestedStatement *nested);
/* The `turn`-th row, in an order that soon covers the rows evenly. */
int64_t firing_row(const Firing *firing, int64_t turn);
/* NO_LEAF if the rows are no table's. */
int32_t firing_leaf(const Firing *firing, int64_t row);
/* The bindings of a statement that the row fires. They point at `of_row`. */
void firing_bind(const Firing *firing, int64_t row, Bindings *of_row, Bindings *inner);
/* How many times the guards let a statement run for the row. `found_rows` has, for each statement
 * beside it, the rows that one run of it finds. */
double firing_repeats(const Firing *firing, int64_t row, const Guard *guard,
                      const double *found_rows);

#endif
