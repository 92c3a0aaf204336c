/* What the values of a series are, and what may be written in place of one. */
#ifndef PARTSIM_IMPORT_LOG_VALUES_H
#define PARTSIM_IMPORT_LOG_VALUES_H

#include "import/log/outline.h"

/* Sets its kind and its numbers, which for an array are those of its first element. */
void series_classify(Arena *arena, const Known *known, int32_t sample_count, Series *series);
/* How the column that it meets divides its table; PARTITION_NONE if it does not. */
PartitionStrategy series_strategy(const Series *series);
/* The type that the server takes it for. */
TypeKind series_type(const Series *series);
/* Whether the text is the schema's or SQL's own, so that it may be written there. */
bool series_may_keep(Arena *arena, const Known *known, const Series *series, const char *value);
/* The number or the time that the text is; else NAN. */
double value_number(const char *text, bool is_time);
Words value_elements(Arena *arena, const char *array);
/* Text of the same form as the typical value, with nothing of its content. */
const char *series_stand_in(Arena *arena, const Series *series, int32_t number);

#endif
