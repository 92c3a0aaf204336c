/* Draws a group's scripts by their weights.
 *
 * Drawn independently, as pgbench does, a script with one run in 10,000 needs millions of
 * transactions before its share is known to 1%. Dealt from a shuffled deck, it has its exact share
 * in every deck. */
#ifndef PARTSIM_SIMULATE_SCRIPT_DECK_H
#define PARTSIM_SIMULATE_SCRIPT_DECK_H

#include "scenario/scenario.h"

typedef struct {
    int32_t script;
    double share;
    double cards; /* left; a fraction carries over to the next deck */
} DeckSuit;

typedef struct {
    DeckSuit *suits;
    int32_t suit_count;
    bool dealt; /* false: independent draws */
    double size;
    double cards_left;
} ScriptDeck;

ScriptDeck script_deck_make(const Scenario *scenario, const ClientGroup *group, bool dealt);
void script_deck_free(ScriptDeck *deck);
/* Begins a whole deck. */
void script_deck_shuffle(ScriptDeck *deck);
int32_t script_deck_draw(ScriptDeck *deck, const gsl_rng *random);

#endif
