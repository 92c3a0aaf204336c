/* Results as CSV: a row for each point, with the swept keys and then every column. */
#ifndef PARTSIM_RESULTS_RESULT_CSV_H
#define PARTSIM_RESULTS_RESULT_CSV_H

#include "results/result_set.h"

void result_set_format_csv(const ResultSet *set, Text *text);
/* Gives back the keys and the columns; the scenario, histograms and timelines are only in JSON. */
bool result_set_parse_csv(const char *text, const char *path, ResultSet *set, Error *error);

#endif
