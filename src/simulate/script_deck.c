#include "simulate/script_deck.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_SIZE = 500;
static const double MOST_SIZE = 1.5e6;
/* With two, runs of the rarest script can still meet each other. */
static const double LEAST_CARDS = 2;
static const double ROUNDING_SLACK = 1e-6;

ScriptDeck script_deck_make(const Scenario *scenario, const ClientGroup *group, bool dealt)
{
    ScriptDeck deck = {.suits = NEW(DeckSuit, group->script_count), .dealt = dealt};
    double total = 0;
    double rarest = INFINITY;
    for (int32_t i = 0; i < group->script_count; i++) {
        const double weight = scenario->scripts[group->scripts[i]].weight;
        if (weight > 0) {
            deck.suits[deck.suit_count++] = (DeckSuit){group->scripts[i], weight, 0};
            total += weight;
            rarest = fmin(rarest, weight);
        }
    }
    for (int32_t i = 0; i < deck.suit_count; i++) {
        deck.suits[i].share /= total;
    }
    const double spacing = total / rarest;
    deck.size = round(fmin(MOST_SIZE, spacing * fmax(LEAST_CARDS, ceil(LEAST_SIZE / spacing))));
    return deck;
}

void script_deck_free(ScriptDeck *deck)
{
    free(deck->suits);
}

void script_deck_shuffle(ScriptDeck *deck)
{
    deck->cards_left = 0;
    for (DeckSuit *suit = deck->suits; suit < deck->suits + deck->suit_count; suit++) {
        suit->cards += suit->share * deck->size - floor(suit->cards + ROUNDING_SLACK);
        deck->cards_left += floor(suit->cards + ROUNDING_SLACK);
    }
}

static int32_t draw_independently(const ScriptDeck *deck, double uniform)
{
    const DeckSuit *suit = deck->suits;
    for (; suit < deck->suits + deck->suit_count - 1 && uniform >= suit->share; suit++) {
        uniform -= suit->share;
    }
    return suit->script;
}

int32_t script_deck_draw(ScriptDeck *deck, const gsl_rng *random)
{
    if (deck->suit_count == 1) {
        return deck->suits[0].script;
    }
    if (!deck->dealt) {
        return draw_independently(deck, gsl_rng_uniform(random));
    }
    if (deck->cards_left < 1) {
        script_deck_shuffle(deck);
    }
    int64_t card = (int64_t)(gsl_rng_uniform(random) * deck->cards_left);
    DeckSuit *suit = deck->suits;
    for (; suit < deck->suits + deck->suit_count - 1; suit++) {
        card -= (int64_t)(suit->cards + ROUNDING_SLACK);
        if (card < 0) {
            break;
        }
    }
    suit->cards--;
    deck->cards_left--;
    return suit->script;
}
