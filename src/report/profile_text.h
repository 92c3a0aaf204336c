/* Where one result's time, locks and memory go, for the screen. */
#ifndef PARTSIM_REPORT_PROFILE_TEXT_H
#define PARTSIM_REPORT_PROFILE_TEXT_H

#include "base/text.h"
#include "results/result.h"
#include "scenario/scenario.h"

void profile_format(const Scenario *scenario, const Result *result, Text *text);

#endif
