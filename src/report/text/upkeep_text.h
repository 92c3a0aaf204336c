/* WAL, checkpoints, vacuum and retention of one result, for the screen. */
#ifndef PARTSIM_REPORT_TEXT_UPKEEP_TEXT_H
#define PARTSIM_REPORT_TEXT_UPKEEP_TEXT_H

#include "base/text.h"
#include "results/result.h"
#include "scenario/scenario.h"

/* Rows with a label, whose text starts at `column`. Nothing if nothing is written. */
void upkeep_format(const Scenario *scenario, const Result *result, int32_t column, Text *text);

#endif
