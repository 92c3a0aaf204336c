/* A kind of transaction as one typical instance, with the values that all its samples have in each
 * of that one's slots. */
#ifndef PARTSIM_IMPORT_LOG_OUTLINE_H
#define PARTSIM_IMPORT_LOG_OUTLINE_H

#include "import/log/kinds.h"
#include "import/log/plain.h"
#include "import/log/slots.h"

enum { MAX_OUTLINE_SLOTS = 20000 };

typedef enum {
    VALUE_UNTOLD, /* the log does not give it */
    VALUE_NULL,
    VALUE_NUMBER,
    VALUE_TIME,
    VALUE_INTERVAL,
    VALUE_ARRAY,
    VALUE_TEXT,
    VALUE_LABEL, /* one of a few that the schema holds */
} ValueKind;

typedef struct Series Series;
struct Series {
    Slot slot;
    Verb verb;
    bool is_inserted;    /* its statement is an INSERT */
    const char **values; /* in each sample; NULL where it has none */
    const char *typical; /* one of them, if there is any */
    bool varies;
    Series *elder;     /* the first of its family, which may be itself */
    bool has_siblings; /* others of its family */
    Series *leader;    /* the first that always has the same value, which may be itself */
    /* What the binder finds: */
    const Table *table;
    int32_t column;
    SqlType expected;
    /* While the script is written: */
    ValueKind kind;
    double *numbers;    /* seconds, for times and intervals; NAN where there is none */
    bool is_disguised;  /* they are stand-ins, and need no rounding */
    const Series *base; /* it is drawn as a distance from this one */
    bool needs_number;  /* so it cannot be a free variable */
    const char *variable;
    const char *sql;
};

typedef struct {
    LoggedStep step;
    Plain plain;
    int32_t first_series;
    int32_t end_series;
} OutlineStep;

typedef struct {
    OutlineStep *steps;
    int32_t step_count;
    Series *series;
    int32_t series_count;
    double *times_s; /* of each sample */
    int32_t sample_count;
} Outline;

/* False if a statement does not parse, so that a value in it might pass for a word, or if there are
 * too many values. */
bool outline_of(Arena *arena, const Known *known, const Kind *kind, Outline *outline);
/* The statements, with each series' `sql` in its slot. A sleep goes before the end of the
 * transaction. */
void outline_write(const Outline *outline, bool joins_messages, double sleep_ms, Text *text);

/* NULL if it meets none. */
static inline const Column *series_column(const Series *series)
{
    return series->table != NULL ? &series->table->columns[series->column] : NULL;
}

#endif
