/* Capacity against the count of partitions, above what they cost and what they save. */
#ifndef PARTSIM_REPORT_FIGURES_ADVICE_FIGURE_H
#define PARTSIM_REPORT_FIGURES_ADVICE_FIGURE_H

#include "report/figures/figure.h"
#include "study/advice/advice.h"

/* The caller frees the figure. */
void advice_figure(const Advice *advice, Figure *figure);

#endif
