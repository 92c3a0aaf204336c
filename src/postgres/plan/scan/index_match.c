#include "postgres/plan/scan/index_match.h"

#include "postgres/cost/footprints.h"
#include "postgres/cost/mechanisms.h"
#include "postgres/plan/scan/restriction.h"

#include <math.h>
#include <string.h>

static bool has_option(const KeyPart *part, const char *word)
{
    return part->options_sql != NULL && strstr(part->options_sql, word) != NULL;
}

/* Such an index orders text by its bytes, and not as the database does. */
static bool orders_bytes(const KeyPart *part)
{
    return has_option(part, "pattern_ops") || has_option(part, "\"C\"") ||
           has_option(part, "\"POSIX\"");
}

/* A pattern that the model cannot compute is taken to have a fixed start unless it says otherwise.
 */
static MatchKind match_pattern(const PlanContext *context, const KeyPart *part, const Term *term)
{
    if (term->is_commuted || term->known_at > planner_knows(context) ||
        !(term_is_named(term, "~~") || term_is_named(term, "^@"))) {
        return MATCH_NONE;
    }
    const char *pattern = term_pattern(term, context->bindings);
    const size_t fixed = pattern != NULL ? strcspn(pattern, "%_") : 1;
    if (pattern != NULL && pattern[fixed] == '\0' && term_is_named(term, "~~")) {
        return MATCH_EQUAL;
    }
    return fixed > 0 && orders_bytes(part) ? MATCH_PREFIX : MATCH_NONE;
}

static MatchKind match_comparison(const KeyPart *part, const Term *term)
{
    if (term->comparison == COMPARE_EQUAL) {
        return term->kind == TERM_ANY ? MATCH_LIST : MATCH_EQUAL;
    }
    if (!comparison_is_bound(term->comparison) || orders_bytes(part)) {
        return MATCH_NONE;
    }
    return term->kind == TERM_ROW ? MATCH_ROW : MATCH_BOUND;
}

static MatchKind match_ordered(const PlanContext *context, const KeyPart *part, const Term *term)
{
    switch (term->kind) {
    case TERM_IS_NULL:
        return MATCH_NULL;
    case TERM_IS_NOT_NULL:
        return MATCH_BOUND;
    case TERM_OPERATOR:
        return match_pattern(context, part, term);
    case TERM_ALL:
        return MATCH_NONE;
    default:
        return match_comparison(part, term);
    }
}

static bool is_named_any_of(const Term *term, const char *const *names)
{
    while (*names != NULL && !term_is_named(term, *names)) {
        names++;
    }
    return *names != NULL;
}

/* GIN and GiST. Plain types have their operators through btree_gin and btree_gist. */
static MatchKind match_general(const KeyPart *part, const Term *term, IndexMethod method)
{
    static const char *const TRIGRAMS[] = {"~~", "~~*", "~", "~*", "%", "<%", "%>", NULL};
    static const char *const PATHS[] = {"@>", "@?", "@@", NULL};
    static const char *const OTHERS[] = {"@>", "<@", "&&", "?",   "?|",  "?&",  "@?",
                                         "@@", "<<", ">>", "<<=", ">>=", "-|-", NULL};
    const SqlType type = term->subject->type;
    if (term->kind == TERM_ALL || term->kind == TERM_ROW || term->operand == NULL) {
        return term->kind == TERM_IS_NULL && method == INDEX_GIST ? MATCH_NULL : MATCH_NONE;
    }
    if (term->comparison != COMPARE_NONE) {
        const bool is_plain =
            type.kind <= TYPE_BYTEA && !type.is_array && !has_option(part, "trgm");
        return is_plain || (term->comparison == COMPARE_EQUAL && type.kind != TYPE_JSONB)
                   ? match_comparison(part, term)
                   : MATCH_NONE;
    }
    const char *const *names = has_option(part, "jsonb_path_ops") ? PATHS : OTHERS;
    const bool is_inside_jsonb = type.kind == TYPE_JSONB && !type.is_array &&
                                 term_is_named(term, term->is_commuted ? "@>" : "<@");
    return is_named_any_of(term, has_option(part, "trgm") ? TRIGRAMS : names) && !is_inside_jsonb
               ? MATCH_OPERATOR
               : MATCH_NONE;
}

static MatchKind match_term(const PlanContext *context, const Index *index, int32_t part,
                            const Term *term)
{
    const KeyPart *key = &index->parts[part];
    if (index->method == INDEX_GIN || index->method == INDEX_GIST) {
        return match_general(key, term, index->method);
    }
    const MatchKind kind = match_ordered(context, key, term);
    if (index->method == INDEX_HASH) {
        return kind == MATCH_EQUAL || kind == MATCH_LIST ? kind : MATCH_NONE;
    }
    return index->method == INDEX_BRIN && kind >= MATCH_ROW ? MATCH_NONE : kind;
}

/* Only a test that cannot give a row's values away may run before the policies. */
static bool may_precede_policies(const RangeEntry *entry, const Term *term)
{
    if (entry->policies.count == 0 || expr_list_holds(entry->policies, term->clause)) {
        return true;
    }
    const SqlType type = term->subject->type;
    const bool is_leakproof = term->comparison != COMPARE_NONE && !type.is_array &&
                              type.kind <= TYPE_BYTEA && type.kind != TYPE_NUMERIC &&
                              type.kind != TYPE_ENUM;
    return term->subject->kind == EXPR_COLUMN && (term->operand == NULL || is_leakproof);
}

/* An OR of equalities of one subject, as a list. */
static Term list_of_arms(const Expr *clause, const RangeEntry *entry)
{
    Term list = term_of(clause->arguments[0], entry);
    for (int32_t i = 0; i < clause->argument_count; i++) {
        const Term arm = term_of(clause->arguments[i], entry);
        if (arm.kind != TERM_COMPARE || arm.comparison != COMPARE_EQUAL ||
            arm.known_at == KNOWN_PER_ROW || !expr_equal(arm.subject, list.subject) ||
            arm.operand->type.kind != list.operand->type.kind) {
            return (Term){.known_at = KNOWN_PER_ROW, .clause = clause};
        }
    }
    list.kind = TERM_ANY;
    list.clause = clause;
    return list;
}

static double expected_values(const PlanContext *context, const Term *term)
{
    if (term->kind != TERM_ANY) {
        return 1;
    }
    if (term->clause->kind == EXPR_OR) {
        return term->clause->argument_count;
    }
    return term->operand->kind == EXPR_ARRAY || term->known_at <= planner_knows(context)
               ? fmax(1, term_value_count(term, context->bindings))
               : DEFAULT_ARRAY_LENGTH;
}

/* A pattern is tested again, and so is a row whose later fields the index lacks. */
static bool is_exact(const RangeEntry *entry, int32_t index, int32_t part, const Term *term,
                     MatchKind kind)
{
    const int32_t fields = kind == MATCH_ROW ? term->clause->argument_count / 2 : 0;
    const Expr *const *row = term->clause->arguments + (term->is_commuted ? fields : 0);
    for (int32_t i = 1; i < fields; i++) {
        if (part + i == entry->table->indexes[index].part_count ||
            !subject_is_index_part(row[i], entry, index, part + i)) {
            return false;
        }
    }
    return term->kind != TERM_OPERATOR || kind == MATCH_OPERATOR;
}

static void insert_condition(IndexMatch *match, IndexCondition condition, const Expr *clause)
{
    int32_t position = match->count++;
    for (; position > 0 && match->conditions[position - 1].part > condition.part; position--) {
        match->conditions[position] = match->conditions[position - 1];
        match->clauses[position] = match->clauses[position - 1];
    }
    match->conditions[position] = condition;
    match->clauses[position] = clause;
}

void index_match(const PlanContext *context, const RangeEntry *entry, int32_t index,
                 ExprList clauses, IndexMatch *match)
{
    const Index *definition = &entry->table->indexes[index];
    match->index = index;
    match->count = 0;
    for (int32_t i = 0; i < clauses.count && match->count < MAX_INDEX_CONDITIONS; i++) {
        const Expr *clause = clauses.items[i];
        const Term term = clause->kind == EXPR_OR && context->mechanisms[MECHANISM_OR_CLAUSES] != 0
                              ? list_of_arms(clause, entry)
                              : term_of(clause, entry);
        for (int32_t part = 0; term.known_at < KNOWN_PER_ROW && part < definition->part_count;
             part++) {
            const MatchKind kind = subject_is_index_part(term.subject, entry, index, part)
                                       ? match_term(context, definition, part, &term)
                                       : MATCH_NONE;
            if (kind != MATCH_NONE && may_precede_policies(entry, &term)) {
                const IndexCondition condition = {kind, part, expected_values(context, &term),
                                                  is_exact(entry, index, part, &term, kind)};
                insert_condition(match, condition, clause);
                break;
            }
        }
    }
}

bool index_match_drop_later_lists(IndexMatch *match)
{
    const int32_t count = match->count;
    match->count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (match->conditions[i].kind != MATCH_LIST || match->conditions[i].part == 0) {
            match->conditions[match->count] = match->conditions[i];
            match->clauses[match->count++] = match->clauses[i];
        }
    }
    return match->count < count;
}

/* How many values of a part the scan steps through; 0 if the planner does not count on it. */
static double skipped_values(const RelationView *view, int32_t index, int32_t part, ExprList bounds)
{
    const SubjectStatistics statistics = index_part_statistics(view, index, part);
    if (statistics.is_default) {
        return 0;
    }
    if (bounds.count == 0) {
        return statistics.values.distinct + 1;
    }
    const double share = restrictions_selectivity(view, bounds);
    return share < DEFAULT_RANGE ? 0 : whole_rows(statistics.values.distinct * share);
}

/* Tries to skip from `part`, whose conditions begin at `first`, to the next condition's part. */
static bool skip_parts(const RelationView *view, const IndexMatch *match, int32_t part,
                       int32_t first, double index_pages, BtreeDescent *descent)
{
    if (view->context->mechanisms[MECHANISM_BTREE_SEARCH] != BTREE_SKIP) {
        return false;
    }
    ExprList bounds = {(const Expr **)match->clauses + first, descent->bound_count - first};
    double descents = descent->descents;
    for (; part < match->conditions[descent->bound_count].part; part++) {
        descents *= skipped_values(view, match->index, part, bounds);
        bounds.count = 0;
        if (descents == 0 || descents > index_pages) {
            return false;
        }
    }
    descent->descents = descents;
    descent->skips = true;
    return true;
}

BtreeDescent btree_descent(const RelationView *view, const IndexMatch *match, double index_pages)
{
    const Index *index = &view->entry->table->indexes[match->index];
    BtreeDescent descent = {.descents = 1, .finds_one = index->unique};
    int32_t part = 0;
    int32_t first = 0;
    bool is_fixed = false;
    for (; descent.bound_count < match->count; descent.bound_count++) {
        const IndexCondition *condition = &match->conditions[descent.bound_count];
        if (condition->part > part) {
            const bool follows_row = descent.bound_count > 0 && condition[-1].kind == MATCH_ROW;
            part += is_fixed ? 1 : 0;
            first = is_fixed ? descent.bound_count : first;
            is_fixed = false;
            if (condition->part > part &&
                (follows_row || !skip_parts(view, match, part, first, index_pages, &descent))) {
                break;
            }
            part = condition->part;
            first = descent.bound_count;
        }
        is_fixed |= condition->kind <= MATCH_LIST;
        descent.finds_one &= condition->kind != MATCH_NULL && condition->kind != MATCH_LIST;
        descent.descents *= condition->values;
    }
    descent.finds_one &= is_fixed && part == index->part_count - 1 && !descent.skips;
    return descent;
}

static bool is_fixed_part(const SortedParts *sorted, int32_t part, const RangeEntry *entry,
                          ExprList restrictions)
{
    for (int32_t i = 0; i < restrictions.count; i++) {
        const Term term = term_of(restrictions.items[i], entry);
        if (term.kind == TERM_COMPARE && term.comparison == COMPARE_EQUAL &&
            term.known_at < KNOWN_PER_ROW &&
            subject_is_part(term.subject, sorted->parts, sorted->expressions, sorted->owner,
                            part)) {
            return true;
        }
    }
    return false;
}

static ScanDirection key_direction(const KeyPart *part, const SortKey *key)
{
    const bool is_reversed = key->descending != part->descending;
    if ((key->nulls_first != part->nulls_first) != is_reversed || orders_bytes(part)) {
        return ORDER_NONE;
    }
    return is_reversed ? ORDER_BACKWARD : ORDER_FORWARD;
}

ScanDirection parts_direction(const SortedParts *sorted, const RangeEntry *entry,
                              ExprList restrictions, SortOrder order)
{
    ScanDirection direction = ORDER_NONE;
    int32_t keys = 0;
    for (int32_t part = 0; part < sorted->part_count && keys < order.count; part++) {
        if (subject_is_part(order.keys[keys].expr, sorted->parts, sorted->expressions,
                            sorted->owner, part)) {
            const ScanDirection needed = key_direction(&sorted->parts[part], &order.keys[keys]);
            if (needed == ORDER_NONE || (keys++ > 0 && needed != direction)) {
                return ORDER_NONE;
            }
            direction = needed;
        } else if (!is_fixed_part(sorted, part, entry, restrictions)) {
            return ORDER_NONE;
        }
    }
    return keys == order.count || sorted->may_end_early ? direction : ORDER_NONE;
}

ScanDirection index_direction(const RangeEntry *entry, int32_t index, ExprList restrictions,
                              SortOrder order)
{
    const Index *definition = &entry->table->indexes[index];
    const SortedParts sorted = {definition->parts, definition->part_count,
                                entry->expressions.index_parts, index, false};
    return definition->method == INDEX_BTREE ? parts_direction(&sorted, entry, restrictions, order)
                                             : ORDER_NONE;
}
