/* The finished points of an unfinished sweep: the results' header, then a line for each point.
 *
 * The file's name holds the sweep's fingerprint, so a run with other inputs neither reads nor
 * replaces it. A line that a kill cut short is dropped. */
#ifndef PARTSIM_STUDY_JOURNAL_H
#define PARTSIM_STUDY_JOURNAL_H

#include "results/result_set.h"

typedef struct Journal Journal;

/* Makes the folder, and keeps other processes out of the file. The set must outlive the journal.
 * NULL on failure. */
Journal *journal_open(const char *folder, const ResultSet *set, const char *fingerprint,
                      Error *error);
/* The next point that an earlier run saved; false after the last. Read them all before saving. */
bool journal_read(Journal *journal, ResultPoint *point);
/* Any thread may call it. */
bool journal_save(Journal *journal, const ResultPoint *point, Error *error);
int32_t journal_point_count(const Journal *journal);
/* The path of a journal of the same name with another fingerprint; NULL if there is none. */
const char *journal_stale_path(Journal *journal);
/* Removes the file if the sweep's results are safe elsewhere, or if it holds no point. */
void journal_close(Journal *journal, bool results_are_saved);

#endif
