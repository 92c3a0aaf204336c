/* Several requirements, taken together. */
#ifndef PARTSIM_REPORT_VERDICT_H
#define PARTSIM_REPORT_VERDICT_H

#include "results/requirement.h"

/* A failing server answers quickly, but meets only requirements that speak of its failures. */
bool requirements_are_met(const Requirement *requirements, int32_t count, const Result *result);
/* "p99_ms<=5 and tps>=1000". There must be at least one. */
const char *requirements_text(Arena *arena, const Requirement *requirements, int32_t count);

#endif
