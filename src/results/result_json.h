/* Results as JSON. What is written reads back to the same values, and so to the same bytes. */
#ifndef PARTSIM_RESULTS_RESULT_JSON_H
#define PARTSIM_RESULTS_RESULT_JSON_H

#include "results/result_set.h"

#define RESULTS_FORMAT_NAME "partsim-results"

void result_set_format_json(const ResultSet *set, Text *text);
/* `path` is for messages. On failure the set is left empty. */
bool result_set_parse_json(const char *text, const char *path, ResultSet *set, Error *error);

/* All of the set but its points, on one line with its newline: equal for shards of one run. It
 * reads back with result_set_parse_json. */
void result_set_format_header_line(const ResultSet *set, Text *text);
/* One line, with its newline. The set gives the keys' names; many threads may share it. */
void result_point_format_line(const ResultSet *set, const ResultPoint *point, Text *text);
bool result_point_parse_line(const ResultSet *set, const char *line, size_t length, Origin origin,
                             ResultPoint *point, Error *error);

#endif
