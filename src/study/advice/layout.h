/* One way to partition a table, and the settings that give it to the table's own rows. */
#ifndef PARTSIM_STUDY_ADVICE_LAYOUT_H
#define PARTSIM_STUDY_ADVICE_LAYOUT_H

#include "study/advice/holdings.h"

/* Of a range of time. One of the two is 0; for any other layout, both are. */
typedef struct {
    int32_t months;
    double seconds;
} Interval;

typedef struct {
    PartitionStrategy strategy;
    int32_t column; /* NO_COLUMN in a plain table, and for a key that is not one column */
    Interval interval;
    int32_t count; /* of the top level; with an interval, it follows from the span */
    PartitionStrategy sub_strategy;
    int32_t sub_column;
    int32_t sub_count;
} Layout;

#define PLAIN_LAYOUT ((Layout){.column = NO_COLUMN, .sub_column = NO_COLUMN})

double interval_length_s(Interval interval);
/* "1 day", "3 months"; NULL for none. */
const char *interval_words(Arena *arena, Interval interval);
const char *strategy_name(PartitionStrategy strategy);

Layout layout_of(const Table *table);
/* Ranges of that length, as many as the column's times need, with the table's premade ones. */
Layout layout_by_time(const Table *table, int32_t column, Interval interval);
double layout_leaves(Layout layout);
bool layouts_are_equal(Layout left, Layout right);
/* "range on created_at, 1 week each (53 partitions)". */
const char *layout_words(Arena *arena, const Table *table, Layout layout);

typedef enum {
    BOUNDS_BY_CALENDAR,
    /* The newest range of time ends now. A layout then does not look better for having just begun
     * a partition. */
    BOUNDS_END_NOW,
} TimeBounds;

/* They include holdings_stated. */
Settings layout_settings(Arena *arena, const Scenario *scenario, const Table *table, Layout layout,
                         TimeBounds bounds);

/* The key columns that a unique index lacks, and must gain. There are two at most. */
int32_t layout_lacking_columns(Layout layout, const Index *index, int32_t *columns);

#endif
