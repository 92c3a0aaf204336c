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

typedef struct {
    double stride;          /* the ratio of the first step; later ones grow */
    double tolerance;       /* the ratio left between the ends, unless what breaks is counted */
    bool looks_past_misses; /* one narrow miss may be noise or a dip, if the next step holds */
} Gait;

/* Where the requirements stop holding in that direction; behind `start` if they fail there. */
bool search_edge(Prober *prober, double start, Direction direction, Gait gait, Edge *edge,
                 Error *error);
/* An estimate of the limit between the two ends; NAN if their figures give none. */
double edge_crossing(const Dial *dial, Edge edge);

/* Narrows in on the highest score between two positions, given a probe between them that scores
 * no lower than they do. NULL on failure. */
typedef double (*Score)(const Prober *prober, const Probe *probe);
const Probe *search_peak(Prober *prober, Score score, double low, const Probe *middle, double high,
                         Error *error);

#endif
