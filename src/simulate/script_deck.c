#include "simulate/script_deck.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_SIZE = 500;
static const double MOST_SIZE = 1.5e6;
/* With two, runs of the rarest script can still meet each other. */
static const double LEAST_CARDS = 2;
/* A few clients with few such cards meet that script at intervals that are too even, and fall into
 * step with each other. So a group's clients times its cards is at least this. */
static const double LEAST_CLIENT_CARDS = 8;
/* A script is rare if the commonest of its group runs more than so many times as often. */
static const double RARITY = 500;
static const double ROUNDING_SLACK = 1e-6;
static const double UNKNOWN_GAP = -1;

typedef struct {
    double total;
    double least;
} Weights;

/* Takes the scripts whose weights are at least `low` and under `high`. */
static Weights fill_pile(DeckPile *pile, const Scenario *scenario, const ClientGroup *group,
                         double low, double high)
{
    Weights weights = {0, INFINITY};
    for (int32_t i = 0; i < group->script_count; i++) {
        const double weight = scenario->scripts[group->scripts[i]].weight;
        if (weight > 0 && weight >= low && weight < high) {
            pile->suits[pile->suit_count++] = (DeckSuit){group->scripts[i], weight, 0};
            weights = (Weights){weights.total + weight, fmin(weights.least, weight)};
        }
    }
    for (int32_t i = 0; i < pile->suit_count; i++) {
        pile->suits[i].share /= weights.total;
    }
    return weights;
}

static double deck_size(Weights weights, double least_cards)
{
    const double spacing = weights.total / weights.least;
    return round(fmin(MOST_SIZE, spacing * fmax(least_cards, ceil(LEAST_SIZE / spacing))));
}

ScriptDeck script_deck_make(const Scenario *scenario, const ClientGroup *group, bool dealt)
{
    ScriptDeck deck = {.suits = NEW(DeckSuit, group->script_count), .dealt = dealt};
    double commonest = 0;
    for (int32_t i = 0; i < group->script_count; i++) {
        commonest = fmax(commonest, scenario->scripts[group->scripts[i]].weight);
    }
    deck.frequent.suits = deck.suits;
    const Weights frequent =
        fill_pile(&deck.frequent, scenario, group, commonest / RARITY, INFINITY);
    deck.rare.suits = deck.suits + deck.frequent.suit_count;
    const Weights rare = fill_pile(&deck.rare, scenario, group, 0, commonest / RARITY);
    const Weights all = {frequent.total + rare.total, fmin(frequent.least, rare.least)};
    deck.suit_count = deck.frequent.suit_count + deck.rare.suit_count;
    const bool is_alone = scenario->group_count == 1 && group->clients == 1;
    const double least_cards =
        is_alone ? LEAST_CARDS : fmax(LEAST_CARDS, ceil(LEAST_CLIENT_CARDS / group->clients));
    deck.size = deck_size(all, least_cards);
    deck.frequent.size = deck_size(frequent, least_cards);
    deck.rare.size = deck.size * rare.total / all.total;
    script_deck_shuffle(&deck);
    return deck;
}

void script_deck_free(ScriptDeck *deck)
{
    free(deck->suits);
}

static void shuffle_pile(DeckPile *pile)
{
    pile->cards_left = 0;
    for (DeckSuit *suit = pile->suits; suit < pile->suits + pile->suit_count; suit++) {
        suit->cards += suit->share * pile->size - floor(suit->cards + ROUNDING_SLACK);
        pile->cards_left += floor(suit->cards + ROUNDING_SLACK);
    }
}

static void shuffle_rare(ScriptDeck *deck)
{
    shuffle_pile(&deck->rare);
    deck->frequent_left = deck->size - deck->rare.cards_left;
}

void script_deck_shuffle(ScriptDeck *deck)
{
    deck->frequent.cards_left = deck->rare.cards_left = deck->frequent_left = 0;
    deck->gap = deck->rare.suit_count > 0 ? UNKNOWN_GAP : INFINITY;
}

static int32_t draw_independently(const DeckPile *pile, double uniform)
{
    const DeckSuit *suit = pile->suits;
    for (; suit < pile->suits + pile->suit_count - 1 && uniform >= suit->share; suit++) {
        uniform -= suit->share;
    }
    return suit->script;
}

static int32_t deal(DeckPile *pile, double uniform)
{
    if (pile->cards_left < 1) {
        shuffle_pile(pile);
    }
    int64_t card = (int64_t)(uniform * pile->cards_left);
    DeckSuit *suit = pile->suits;
    for (; suit < pile->suits + pile->suit_count - 1; suit++) {
        card -= (int64_t)(suit->cards + ROUNDING_SLACK);
        if (card < 0) {
            break;
        }
    }
    suit->cards--;
    pile->cards_left--;
    return suit->script;
}

static int32_t draw_from(const ScriptDeck *deck, DeckPile *pile, const gsl_rng *random)
{
    const double uniform = gsl_rng_uniform(random);
    return deck->dealt ? deal(pile, uniform) : draw_independently(pile, uniform);
}

/* The gap of independent draws is geometric. That of a deck ends at the first of its rare cards,
 * each of which lies anywhere, or else with the deck. */
static void draw_gap(ScriptDeck *deck, const gsl_rng *random)
{
    const double log_uniform = log(gsl_rng_uniform_pos(random));
    if (!deck->dealt) {
        deck->gap = floor(log_uniform / log1p(-deck->rare.size / deck->size));
        return;
    }
    if (deck->rare.cards_left < 1 && deck->frequent_left < 1) {
        shuffle_rare(deck);
    }
    deck->gap =
        deck->rare.cards_left < 1
            ? deck->frequent_left
            : floor(-expm1(log_uniform / deck->rare.cards_left) * (deck->frequent_left + 1));
    deck->frequent_left -= deck->gap;
}

DeckCard script_deck_draw(ScriptDeck *deck, const gsl_rng *random)
{
    while (deck->gap < 1) {
        if (deck->gap >= 0 && (!deck->dealt || deck->rare.cards_left >= 1)) {
            deck->gap = UNKNOWN_GAP;
            return (DeckCard){draw_from(deck, &deck->rare, random), true};
        }
        draw_gap(deck, random);
    }
    deck->gap--;
    return (DeckCard){deck->frequent.suit_count == 1 ? deck->suits[0].script
                                                     : draw_from(deck, &deck->frequent, random),
                      false};
}
