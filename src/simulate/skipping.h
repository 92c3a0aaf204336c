/* Skips steady stretches of frequent transactions.
 *
 * The simulation advances in slices. In a slice of weight w, each transaction that ends counts w
 * times, and so does the time that passes. Nothing in progress is disturbed, since the clock never
 * jumps: the rest of the time is added to Simulation.skipped_ns. Each batch thus rests on its own
 * transactions, and the confidence intervals show how many there really were.
 *
 * An episode has weight 1. It lasts from the draw of a rare script until the backlog that it left
 * has been served. Rare scripts are drawn after the same numbers of transactions as ever. */
#ifndef PARTSIM_SIMULATE_SKIPPING_H
#define PARTSIM_SIMULATE_SKIPPING_H

#include "simulate/steadiness.h"

/* The least that a run will cover: a time, or else a number of transactions. */
typedef struct {
    double span_ns;
    double transactions;
    double precision; /* that the tps of the quiet stretches must reach in it */
} SkipPlan;

typedef struct {
    Simulation *simulation;
    SkipPlan plan;
    bool is_possible;
    double limit_ns;
    QuietSample sample;
    double reviewed_transactions; /* of the sample, when the weight was last chosen */
    double most_weight;
    int32_t rounds_left; /* in each, every client must begin a transaction on time */
    double round_began_ns;
} Skipping;

/* Call it when the measuring begins. */
Skipping skipping_make(Simulation *simulation, SkipPlan plan);

/* As simulation_advance, but the times and the count of transactions include what is skipped. */
bool skipping_advance(Skipping *skipping, double until_ns, int64_t until_ended,
                      double must_reach_ns);

#endif
