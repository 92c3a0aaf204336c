/* The values of expressions in one execution of a statement. */
#ifndef PARTSIM_BIND_EVALUATE_H
#define PARTSIM_BIND_EVALUATE_H

#include "bind/query.h"

/* When the server learns a value. An expression is known as late as its latest part. */
typedef enum {
    KNOWN_AT_PARSE, /* constants and immutable functions */
    KNOWN_AT_BIND,  /* parameters: a custom plan's planner sees them */
    KNOWN_AT_START, /* stable, as now() is: prunes when the executor starts */
    KNOWN_AT_RUN,   /* a subquery's result, or another entry's column: prunes for each scan */
    KNOWN_PER_ROW,  /* volatile, or a column of the entry itself: prunes nothing */
} KnownAt;

KnownAt expr_known_at(const Expr *expr, const RangeEntry *scanned);

typedef struct Bindings Bindings;

/* A column of the bindings' `row`-th row of a table's entry; DATUM_UNKNOWN if it cannot tell. */
typedef Datum RowReader(const Bindings *bindings, const Expr *column);

/* A longer array repeats its first elements. */
enum { MAX_DRAWN_ELEMENTS = 4096 };

struct Bindings {
    const Datum *variables;     /* the script's */
    const Datum *const *arrays; /* by variable: the elements drawn for an array. May be NULL */
    double now_s;
    uint64_t seed;       /* of this run, for the values that are drawn in place of unknown ones */
    double row;          /* which row of VALUES, of a function or of a table is meant */
    Arena *scratch;      /* for text; whoever made the bindings empties it between runs */
    RowReader *read_row; /* may be NULL */
    const void *rows;    /* its context */
    const Bindings *firing; /* in a nested statement: those of the row that fires it */
    const Query *query;     /* whose aggregates are meant; may be NULL */
};

/* DATUM_UNKNOWN if the model cannot compute it. An array is always unknown: see below. */
Datum expr_evaluate(const Expr *expr, const Bindings *bindings);
/* As a value of that column, in its type. An unknown one is drawn from the column's values, and
 * is the same for the same expression, seed and row. */
Datum expr_evaluate_for(const Expr *expr, const Bindings *bindings, const Column *column);

/* Whether it is made for this transaction alone, as by a sequence or as a UUID. */
bool expr_is_new_value(const Expr *expr);

/* Also the rows of a call that returns a set. */
double array_length(const Expr *array, const Bindings *bindings);
/* One element, as expr_evaluate_for gives it. */
Datum array_element_for(const Expr *array, int32_t position, const Bindings *bindings,
                        const Column *column);
/* How many rows a function or VALUES really gives. */
double entry_rows(const RangeEntry *entry, const Bindings *bindings);

#endif
