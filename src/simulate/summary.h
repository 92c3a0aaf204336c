/* From what was measured to the figures, the status and the warnings of a result. */
#ifndef PARTSIM_SIMULATE_SUMMARY_H
#define PARTSIM_SIMULATE_SUMMARY_H

#include "results/result.h"
#include "simulate/tally.h"

/* Counts are those of one replication: the mean, if there were several. */
void summarize_figures(const Tally *tally, Result *result);
/* After summarize_figures. It may withdraw figures that would mislead. */
void summarize_verdict(const Tally *tally, Result *result);

#endif
