/* Searches along a dial. They move by ratios, and do not assume that a curve only falls. */
#ifndef PARTSIM_STUDY_SEARCH_H
#define PARTSIM_STUDY_SEARCH_H

#include "study/probe.h"

typedef enum { DOWNWARDS, UPWARDS } Direction;

/* Neighbours on either side of a limit. */
typedef struct {
    const Probe *inside;  /* meets the requirements; NULL if nothing did */
    const Probe *outside; /* NULL if they hold to the end of the dial */
} Edge;

/* A probe that meets the requirements, at `start` or as near as it finds; failing that, the one
 * that comes closest. NULL on failure. */
const Probe *search_foothold(Prober *prober, double start, Error *error);

/* Where the requirements stop holding in that direction; behind `start` if they fail there. The
 * first step is by the ratio `stride`, and the answer is within the ratio `tolerance`, or exact if
 * what breaks is counted. */
bool search_edge(Prober *prober, double start, Direction direction, double stride, double tolerance,
                 Edge *edge, Error *error);

/* Narrows in on the highest score between two positions, given a probe between them that scores
 * no lower than they do. NULL on failure. */
typedef double (*Score)(const Prober *prober, const Probe *probe);
const Probe *search_peak(Prober *prober, Score score, double low, const Probe *middle, double high,
                         Error *error);

#endif
