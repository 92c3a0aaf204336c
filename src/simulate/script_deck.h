/* Draws a group's scripts by their weights.
 *
 * Drawn independently, as pgbench does, a script with one run in 10,000 needs millions of
 * transactions before its share is known to 1%. Dealt from a shuffled deck, it has its exact share
 * in every deck.
 *
 * Rare scripts have a pile of their own, and the number of draws before the next of them is known
 * beforehand, so that those can be skipped. */
#ifndef PARTSIM_SIMULATE_SCRIPT_DECK_H
#define PARTSIM_SIMULATE_SCRIPT_DECK_H

#include "scenario/scenario.h"

typedef struct {
    int32_t script;
    double share; /* of its pile */
    double cards; /* left; a fraction carries over to the next deck */
} DeckSuit;

typedef struct {
    DeckSuit *suits;
    int32_t suit_count;
    double size;
    double cards_left;
} DeckPile;

typedef struct {
    DeckSuit *suits; /* the frequent ones first */
    int32_t suit_count;
    bool dealt; /* false: independent draws */
    double size;
    DeckPile frequent; /* is shuffled again whenever it runs out */
    DeckPile rare;
    double frequent_left; /* in this deck, after the gap */
    double gap; /* frequent draws that are sure to come next; negative until it has been drawn */
} ScriptDeck;

typedef struct {
    int32_t script;
    bool is_rare;
} DeckCard;

ScriptDeck script_deck_make(const Scenario *scenario, const ClientGroup *group, bool dealt);
void script_deck_free(ScriptDeck *deck);
/* Begins a whole deck. */
void script_deck_shuffle(ScriptDeck *deck);
DeckCard script_deck_draw(ScriptDeck *deck, const gsl_rng *random);

#endif
