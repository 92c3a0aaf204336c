/* Jansson's values to and from ours, and as text that people can read too. */
#ifndef PARTSIM_RESULTS_JSON_TEXT_H
#define PARTSIM_RESULTS_JSON_TEXT_H

#include "base/words.h"

#include <jansson.h>

/* null for a number that is not finite. */
json_t *json_of_number(double number);
/* null for NULL. Bytes that are not UTF-8 become question marks. */
json_t *json_of_text(const char *text);
json_t *json_of_texts(const char *const *texts, int32_t count);
json_t *json_of_words(Words words);

/* Numbers take the fewest digits that read back exactly. The outer `open_levels` levels have a
 * member on each line, indented from `depth`; those below stay on one line. */
void json_append(Text *text, const json_t *value, int32_t depth, int32_t open_levels);

#endif
