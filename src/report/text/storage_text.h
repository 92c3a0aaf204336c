/* The lines of `explain` about sizes, caches and the disk. Their values start at `column`. */
#ifndef PARTSIM_REPORT_TEXT_STORAGE_TEXT_H
#define PARTSIM_REPORT_TEXT_STORAGE_TEXT_H

#include "results/result.h"
#include "scenario/scenario.h"

void storage_format(const Scenario *scenario, const Result *result, int32_t column, Text *text);
/* The rest of a line about the pages of a transaction. */
void pages_format(const StorageCounts *counts, int32_t column, Text *text);
/* What to write after a bottleneck's name; mostly nothing. */
const char *bottleneck_gloss(const char *name);

#endif
