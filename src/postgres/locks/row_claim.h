/* The rows that a statement locks, and whether two statements meet on one. */
#ifndef PARTSIM_POSTGRES_LOCKS_ROW_CLAIM_H
#define PARTSIM_POSTGRES_LOCKS_ROW_CLAIM_H

#include "schema/lock_mode.h"
#include "schema/table.h"

enum { MAX_ROW_BOUNDS = 6 };

/* Both ends are included. They are what row_bound_number gives. */
typedef struct {
    int32_t column;
    double low;
    double high;
} RowBound;

/* One row, which a unique key names, or else a set of them. An advisory lock is one row of no
 * table. */
typedef struct {
    const Table *table; /* NULL for an advisory lock */
    int32_t statement;  /* that takes it: how many statements and pauses of the run come before */
    RowMode mode;
    RowWaitPolicy policy;
    bool is_set;
    bool only_waits; /* for a writer of the row, and holds nothing */
    /* Equal for one row. Sets with the same key pick the same rows from those within the bounds. */
    uint64_t key;
    double row;   /* its number in the table; NAN for a set, or if the data model cannot tell */
    double rows;  /* that its statement locks in this table */
    double share; /* of the rows within a set's bounds, those that it locks */
    double lock_timeout_ns; /* NAN unless its script sets one */
    int32_t first_leaf;     /* a set lies within these */
    int32_t end_leaf;
    int32_t bound_count;
    RowBound bounds[MAX_ROW_BOUNDS];
} RowClaim;

/* In the order in which a run of a script takes them. */
typedef struct RowClaims {
    RowClaim *items;
    int32_t count;
    int32_t capacity;
} RowClaims;

void row_claims_add(RowClaims *claims, const RowClaim *claim);

bool row_modes_conflict(RowMode one, RowMode other);
/* A number stays as it is, and text becomes one that only equality makes sense of. Else NAN. */
double row_bound_number(Datum value);
/* The share of the table's rows that lie within the bound. */
double row_bound_share(const Table *table, RowBound bound);
/* Whether the modes conflict and some row is in both. Where the conditions leave that open, it is
 * drawn from the chance, and is always the same for the same two. */
bool row_claims_conflict(const RowClaim *one, const RowClaim *other);
/* How far through the table a scan meets it, from 0 to 1. A set is met at once. */
double row_claim_place(const RowClaim *claim);

#endif
