/* Equalities between uses: join clauses, and the constants that cross them. */
#include "scenario/sql/value.h"

bool clause_restricts(Clause clause, Place place)
{
    return place.query == clause.query && place.source >= clause.first_source &&
           place.source < clause.end_source && place.reach != REACH_NOTHING;
}

void add_edges(Translator *translator, Clause clause, Places left, Places right)
{
    mark_needed(translator, left);
    mark_needed(translator, right);
    for (int32_t i = 0; i < left.count; i++) {
        for (int32_t j = 0; j < right.count && translator_spend(translator, 16); j++) {
            const Place a = left.items[i];
            const Place b = right.items[j];
            if (a.use != b.use) {
                *ARENA_PUSH(&translator->scratch, translator->edges, translator->edge_count) =
                    (Edge){.ends = {a, b},
                           .restricts = {clause_restricts(clause, a), clause_restricts(clause, b)},
                           .implies = {left.count == 1, right.count == 1},
                           .only_at_run = a.query != b.query,
                           .query = clause.query};
            }
        }
    }
}

void pull_up_subquery(Translator *translator, Clause clause, Query *inner, bool one_way)
{
    if (inner->aggregate_count > 0 || inner->arms[0] != NULL ||
        !translator_spend(translator, translator->edge_count)) {
        return;
    }
    set_query_repeats(translator, inner, false);
    for (int32_t i = 0; i < translator->edge_count; i++) {
        Edge *edge = &translator->edges[i];
        if (edge->query == inner) {
            edge->only_at_run = false;
            for (int32_t end = 0; end < 2 && !one_way; end++) {
                edge->restricts[end] |=
                    edge->restricts[1 - end] && clause_restricts(clause, edge->ends[end]);
            }
        }
    }
}

static Predicate *find_predicate(Translator *translator, Place place, PredicateKind kind)
{
    const TableUse *use = &translator->statement.uses[place.use];
    if (use->role == ROLE_INSERT || !translator_spend(translator, 1 + use->predicate_count / 8)) {
        return NULL;
    }
    for (int32_t i = 0; i < use->predicate_count; i++) {
        Predicate *predicate = &use->predicates[i];
        if (predicate->kind == kind && predicate->column == place.column &&
            predicate->operand_count == 1 && predicate->operands[0].known_at < KNOWN_PER_ROW) {
            return predicate;
        }
    }
    return NULL;
}

/* As in the planner, only equality with one value crosses a join: not IN, and not a range. */
static bool imply(Translator *translator, const Edge *edge, int32_t from)
{
    const Place source = edge->ends[from];
    const Place target = edge->ends[1 - from];
    const Predicate *known = find_predicate(translator, source, PREDICATE_ANY_OF);
    if (known == NULL || !edge->implies[from] || !edge->restricts[1 - from] ||
        find_predicate(translator, target, PREDICATE_ANY_OF) != NULL) {
        return false;
    }
    Operand *operand =
        arena_copy(translator->builder->context->arena, known->operands, 1, sizeof *operand);
    if (edge->only_at_run || source.reach == REACH_NOTHING) {
        operand->known_at = KNOWN_AT_RUN;
    }
    if (operand->variable != NO_VARIABLE && operand->scale == 1) {
        variable_meet(translator->builder, operand->variable,
                      meeting_at(translator, target, CLAIM_COMPARED));
    }
    use_add_predicate(translator, target.use,
                      (Predicate){.kind = PREDICATE_ANY_OF,
                                  .column = target.column,
                                  .inclusive = true,
                                  .operands = operand,
                                  .operand_count = 1});
    return true;
}

static void add_join(Translator *translator, const Edge *edge, int32_t end)
{
    const Place own = edge->ends[end];
    const Place other = edge->ends[1 - end];
    TableUse *use = &translator->statement.uses[own.use];
    *ARENA_PUSH(translator->builder->context->arena, use->joins, use->join_count) = (JoinClause){
        own.column, other.use, other.column, !edge->restricts[end] || own.reach != REACH_ALL};
}

static bool is_drawn(const Builder *builder, const Operand *operand)
{
    return operand->variable != NO_VARIABLE && builder->variables[operand->variable].is_free;
}

/* Two ends that are drawn apart would make half of the ranges empty, and so too cheap. */
static void order_drawn_range(Translator *translator, Place place)
{
    const Predicate *above = find_predicate(translator, place, PREDICATE_ABOVE);
    const Predicate *below = find_predicate(translator, place, PREDICATE_BELOW);
    if (above == NULL || below == NULL || !is_drawn(translator->builder, above->operands) ||
        !is_drawn(translator->builder, below->operands) ||
        above->operands->variable == below->operands->variable) {
        return;
    }
    builder_warn(translator->builder,
                 "neither end of the range on %s is known; assumed to lie between two drawn values "
                 "(\\set gives the true ends)",
                 name_of_place(translator, place));
    const Valuation valuation = {.translator = translator};
    const Value low = {.operand = *above->operands, .principal = NO_VARIABLE};
    const Value high = {.operand = *below->operands, .principal = NO_VARIABLE};
    *above->operands = value_derive(&valuation, DERIVE_LEAST, low, high).operand;
    *below->operands = value_derive(&valuation, DERIVE_GREATEST, low, high).operand;
}

static bool has_equality(const TableUse *use)
{
    bool found = false;
    for (int32_t i = 0; i < use->predicate_count; i++) {
        found |= use->predicates[i].kind == PREDICATE_ANY_OF;
    }
    return found;
}

void check_joined(Translator *translator, const Query *query)
{
    int32_t loose_count = 0;
    bool has_joined = false;
    const char *alias = NULL;
    for (int32_t i = 0; i < query->source_count && query->source_count > 1 &&
                        translator_spend(translator, translator->edge_count / 8);
         i++) {
        const int32_t use = query->sources[i].use;
        bool is_joined = false;
        for (int32_t j = 0; j < translator->edge_count; j++) {
            is_joined |=
                translator->edges[j].ends[0].use == use || translator->edges[j].ends[1].use == use;
        }
        has_joined |= is_joined;
        if (use != NO_USE && !is_joined && !has_equality(&translator->statement.uses[use])) {
            loose_count++;
            alias = query->sources[i].alias;
        }
    }
    if (loose_count + has_joined > 1) {
        builder_warn(translator->builder,
                     "%s is joined without an equality of columns; its rows are assumed to be read "
                     "once, and not to multiply the others",
                     alias);
    }
}

/* A guess matters if nothing else narrows the scan. */
static void warn_of_guesses(Translator *translator, int32_t position)
{
    const TableUse *use = &translator->statement.uses[position];
    const Table *table = table_of_use(translator, position);
    if (use->repeats > 0) {
        builder_warn(translator->builder,
                     "a correlated subquery is assumed to run once for each row of the rest");
    }
    for (int32_t i = 0; !has_equality(use) && use->join_count == 0 && i < use->predicate_count;
         i++) {
        const Predicate *filter = &use->predicates[i];
        if (filter->kind == PREDICATE_OTHER && filter->alternative_count == 0) {
            builder_warn(translator->builder,
                         "a condition on %s.%s is beyond the model; assumed to use no index, and "
                         "to pass %s of the rows (the script's `rows` says how many)",
                         table->name, table->columns[filter->column].name,
                         filter->is_equality ? "0.5%" : "a third");
            return;
        }
    }
}

void finish_equalities(Translator *translator)
{
    for (bool changed = true; changed && translator_spend(translator, 1);) {
        changed = false;
        for (int32_t i = 0; i < 2 * translator->edge_count; i++) {
            changed |= imply(translator, &translator->edges[i / 2], i % 2);
        }
    }
    for (int32_t i = 0; i < 2 * translator->edge_count; i++) {
        add_join(translator, &translator->edges[i / 2], i % 2);
    }
    for (int32_t i = 0; i < translator->statement.use_count; i++) {
        const TableUse *use = &translator->statement.uses[i];
        warn_of_guesses(translator, i);
        for (int32_t j = 0; j < use->predicate_count; j++) {
            if (use->predicates[j].kind == PREDICATE_ABOVE) {
                order_drawn_range(translator,
                                  (Place){.use = i, .column = use->predicates[j].column});
            }
        }
    }
}
