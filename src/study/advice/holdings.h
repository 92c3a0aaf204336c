/* What the tables hold, today or on a later date, whatever their layout. */
#ifndef PARTSIM_STUDY_ADVICE_HOLDINGS_H
#define PARTSIM_STUDY_ADVICE_HOLDINGS_H

#include "scenario/scenario_file.h"

typedef struct {
    Setting *items;
    int32_t count;
} Settings;

/* Both copy their text, and replace an earlier value of the key. An empty value unsets it. */
void settings_put(Arena *arena, Settings *settings, const char *key, const char *value);
void settings_put_table(Arena *arena, Settings *settings, const Table *table, const char *key,
                        const char *value);
void settings_put_all(Arena *arena, Settings *settings, Settings more);

/* The time that a column's values cover, up to now; 0 unless they are times in order of arrival. */
double column_span_s(const Table *table, int32_t column);
/* Whether it has a value for each row only because nothing says otherwise. */
bool column_is_assumed_unique(const Table *table, int32_t column);
/* The column that tells a row's age, or NO_COLUMN. */
int32_t table_age_column(const Table *table);

/* The settings that state the table's rows, times and distinct keys outright, so that they no
 * longer follow from its partitions. */
Settings holdings_stated(Arena *arena, const Scenario *scenario, const Table *table);

/* Rows a day, from rows_per_day, from the time that the rows cover, or from what the scripts insert
 * at their clients' rates. 0 if none of these is known. */
double table_rows_per_day(const Scenario *scenario, int32_t table);
/* By one run of the script. An INSERT from a query counts as one. */
double script_inserted_rows(const Script *script, int32_t table);
/* The settings that give every table in use what it will hold so much later, in the layout that it
 * has. The clock stays and the rows reach further back, so dates in scripts keep their meaning. */
Settings holdings_later(Arena *arena, const Scenario *scenario, double later_s);

#endif
