/* Where the values that a statement draws lie among a leaf's rows. */
#ifndef PARTSIM_POSTGRES_STORAGE_KEY_PLACE_H
#define PARTSIM_POSTGRES_STORAGE_KEY_PLACE_H

#include "postgres/plan/scan/relation_view.h"
#include "postgres/storage/density.h"

/* The share of the leaf's rows that have the value, in the order of the values. A value that has no
 * place in that order is given one at random, which is the same each time. */
Extent value_extent(int32_t column, ColumnStatistics values, Datum value);
/* A number outside a column's assumed values is taken to stand for one of them. */
Datum value_among_rows(const Table *table, int32_t column, Datum value);
/* That part of `outer`. */
Extent extent_within(Extent outer, Extent part);

/* The rows of a leaf that an index's conditions lead to. */
typedef struct {
    RowBox box;    /* without its leaves */
    int32_t side;  /* below or above 0 if the leaf's rows all came later or earlier than those */
    bool is_vague; /* they lie somewhere in the box, which is larger than they are */
    bool is_exact; /* equalities alone */
    bool is_found; /* they are taken to be in this leaf, whatever their side */
    bool has_key;  /* the index gives these rows in the order of AXIS_KEY */
    double values; /* in its longest list */
} Sought;

/* `turn`, from 0 to 1, picks one of the values of each list. Columns are drawn apart, so the one
 * that pruned may disagree with the others: a row that `is_found` is then placed anywhere in the
 * leaf. */
Sought index_sought(const RelationView *view, int32_t index, ExprList conditions, double turn,
                    bool is_found);

#endif
