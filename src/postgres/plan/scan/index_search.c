#include "postgres/plan/scan/index_search.h"

#include "postgres/cost/footprints.h"
#include "postgres/cost/mechanisms.h"
#include "postgres/plan/scan/costs.h"
#include "postgres/plan/scan/restriction.h"

#include <math.h>
#include <string.h>

enum {
    OPERATORS_PER_PAGE = 50,
    GIST_FAN_OUT = 100,
    BRIN_RANGES_PER_MAP_PAGE = 1360,
    GIN_ROWS_PER_PAGE = PAGE_BYTES / 3,
};

/* The planner trusts the order of a table less for an index with several columns. */
static const double MULTI_COLUMN_CORRELATION = 0.75;

/* With only the rows that a partial index holds. */
static IndexSize viewed_index_size(const RelationView *view, int32_t index)
{
    IndexSize size = view->class->index_sizes[index];
    const Expr *predicate = index_predicate(view->entry, index);
    if (predicate != NULL && view->has_statistics) {
        const double entries =
            view->rows * restrictions_selectivity(view, clause_terms(&predicate));
        return index_size(view->entry->table, view->class, index, rint(entries),
                          view->context->mechanisms[MECHANISM_BTREE_DEDUPLICATION] != 0);
    }
    size.entries = predicate != NULL ? 0 : view->rows;
    return size;
}

/* Of the first `count` conditions, together with the index's predicate. */
static double conditions_selectivity(const IndexRequest *request, int32_t count)
{
    const Expr *clauses[2 * MAX_INDEX_CONDITIONS];
    ExprList all = {clauses, 0};
    for (int32_t i = 0; i < count; i++) {
        clauses[all.count++] = request->match->clauses[i];
    }
    for (int32_t i = 0; i < request->unimplied.count && all.count < LENGTH_OF(clauses); i++) {
        clauses[all.count++] = request->unimplied.items[i];
    }
    return restrictions_selectivity(request->view, all);
}

static double operands_cost(const IndexRequest *request)
{
    double cost = 0;
    for (int32_t i = 0; i < request->match->count; i++) {
        Term term = term_of(request->match->clauses[i], request->view->entry);
        if (term.operand != NULL) {
            cost += planned_exprs_cost(request->view->context, (ExprList){&term.operand, 1});
        }
    }
    return cost;
}

static double comparisons_cost(const IndexMatch *match)
{
    double count = 0;
    for (int32_t i = 0; i < match->count; i++) {
        count += match->conditions[i].kind == MATCH_PREFIX ? 2 : 1;
    }
    return count * CPU_OPERATOR_COST;
}

static double listed_searches(const IndexMatch *match)
{
    double searches = 1;
    for (int32_t i = 0; i < match->count; i++) {
        searches *= match->conditions[i].values;
    }
    return searches;
}

/* The pages of one loop, when each of its searches reads `pages` and later ones find them cached.
 */
static double repeated_pages(const IndexRequest *request, double pages, double searches,
                             double of_pages)
{
    const double runs = searches * request->loop_count;
    return runs <= 1 ? pages
                     : pages_fetched(request->view->context, pages * runs, of_pages,
                                     request->table_pages + of_pages) /
                           request->loop_count;
}

static void add_entries(const IndexRequest *request, IndexSize size, double entries_each,
                        double searches, IndexSearch *search)
{
    const double entries = fmax(1, fmin(entries_each, size.entries));
    const double pages =
        size.pages > 1 && size.entries > 1 ? ceil(entries * size.pages / size.entries) : 1;
    search->total_cost +=
        repeated_pages(request, pages, searches, size.pages) *
            request->view->context->server->random_page_cost +
        entries * searches * (CPU_INDEX_TUPLE_COST + comparisons_cost(request->match));
}

static void add_descents(double comparisons, double height, double searches, IndexSearch *search)
{
    const double cost = (comparisons + (height + 1) * OPERATORS_PER_PAGE) * CPU_OPERATOR_COST;
    search->startup_cost += cost;
    search->total_cost += searches * cost;
}

static void search_btree(const IndexRequest *request, IndexSize size, IndexSearch *search)
{
    const RelationView *view = request->view;
    const IndexMatch *match = request->match;
    const BtreeDescent descent = btree_descent(view, match, size.pages);
    double descents = descent.descents;
    double searches = listed_searches(match);
    if (view->context->mechanisms[MECHANISM_BTREE_SEARCH] != BTREE_EACH_VALUE) {
        searches = descents = fmax(1, fmin(descents, ceil(size.pages * 0.3333333)));
    }
    const double entries =
        descent.finds_one
            ? 1
            : rint(conditions_selectivity(request, descent.bound_count) * view->rows / descents);
    add_entries(request, size, entries, searches, search);
    add_descents(size.entries > 1 ? ceil(log2(size.entries)) : 0, size.height, searches, search);
    const bool has_several = view->entry->table->indexes[match->index].part_count > 1;
    search->correlation = index_part_statistics(view, match->index, 0).values.correlation *
                          (has_several ? MULTI_COLUMN_CORRELATION : 1);
    search->skips = descent.skips;
}

static void search_brin(const IndexRequest *request, IndexSize size, IndexSearch *search)
{
    const RelationView *view = request->view;
    const Server *server = view->context->server;
    double correlation = 0;
    for (int32_t i = 0; i < request->match->count; i++) {
        const SubjectStatistics statistics =
            index_part_statistics(view, request->match->index, request->match->conditions[i].part);
        correlation = fmax(correlation, fabs(statistics.values.correlation));
    }
    const double ranges = fmax(1, ceil(view->pages / BRIN_RANGE_PAGES));
    const double read =
        correlation > 0 ? fmin(ranges, ceil(ranges * search->selectivity) / correlation) : ranges;
    const double map_pages = floor(ranges / BRIN_RANGES_PER_MAP_PAGE) + 1;
    search->selectivity = read / ranges;
    search->startup_cost += server->seq_page_cost * map_pages * request->loop_count;
    search->total_cost = search->startup_cost +
                         server->random_page_cost * (size.pages - map_pages) * request->loop_count +
                         0.1 * CPU_OPERATOR_COST * read * BRIN_RANGE_PAGES;
}

/* The keys that a condition looks up: an array's elements, a document's keys and values, or a
 * pattern's trigrams. */
static double gin_keys(const IndexRequest *request, const Expr *clause)
{
    const PlanContext *context = request->view->context;
    const Term term = term_of(clause, request->view->entry);
    if (term.kind != TERM_OPERATOR || !term_is_seen(&term, context)) {
        return 1;
    }
    if (term.operand->type.is_array) {
        return fmax(1, array_length(term.operand, context->bindings));
    }
    const char *text = term_pattern(&term, context->bindings);
    double keys = 0;
    for (const char *at = text; at != NULL && *at != '\0'; at++) {
        keys += term.subject->type.kind == TYPE_TEXT ? *at != '%' : 2 * (*at == ':');
    }
    return fmax(1, term.subject->type.kind == TYPE_TEXT ? keys - 2 : keys);
}

static void search_gin(const IndexRequest *request, IndexSize size, IndexSearch *search)
{
    const RelationView *view = request->view;
    const IndexMatch *match = request->match;
    const double random_page_cost = view->context->server->random_page_cost;
    const double searches = listed_searches(match);
    double keys = 0;
    for (int32_t i = 0; i < match->count; i++) {
        keys += gin_keys(request, match->clauses[i]);
    }
    const double entry_pages = fmax(1, size.pages - 1);
    const double read_entry_pages = ceil(keys * rint(pow(entry_pages, 0.15)));
    const double read_data_pages = ceil(search->selectivity * size.entries / GIN_ROWS_PER_PAGE);
    const double rows = search->selectivity * size.entries;
    double startup =
        repeated_pages(request, read_entry_pages, searches, entry_pages) * random_page_cost;
    double rest = repeated_pages(request, read_data_pages, searches, 1) * random_page_cost +
                  rows * CPU_INDEX_TUPLE_COST;
    if (view->context->mechanisms[MECHANISM_GIN_COSTS] != 0) {
        const double distinct = index_part_statistics(view, match->index, 0).values.distinct;
        const double descent = (view->has_statistics ? ceil(log2(distinct)) : 0) * keys +
                               read_entry_pages * OPERATORS_PER_PAGE;
        startup += (descent + keys * OPERATORS_PER_PAGE) * CPU_OPERATOR_COST;
        rest += searches * ((descent + read_data_pages * OPERATORS_PER_PAGE) * CPU_OPERATOR_COST +
                            keys * comparisons_cost(match));
    } else {
        rest += rows * comparisons_cost(match);
    }
    search->startup_cost += startup;
    search->total_cost += startup + rest;
}

IndexSearch index_search(const IndexRequest *request)
{
    const IndexMatch *match = request->match;
    const IndexSize size = viewed_index_size(request->view, match->index);
    const IndexMethod method = request->view->entry->table->indexes[match->index].method;
    IndexSearch search = {.selectivity = conditions_selectivity(request, match->count),
                          .pages = size.pages};
    search.startup_cost = search.total_cost = operands_cost(request);
    if (method == INDEX_BTREE) {
        search_btree(request, size, &search);
    } else if (method == INDEX_BRIN) {
        search_brin(request, size, &search);
    } else if (method == INDEX_GIN) {
        search_gin(request, size, &search);
    } else {
        const double searches = listed_searches(match);
        add_entries(request, size, rint(search.selectivity * request->view->rows / searches),
                    searches, &search);
        if (method == INDEX_GIST) {
            add_descents(size.entries > 1 ? ceil(log(size.entries)) : 0,
                         floor(log(size.pages) / log(GIST_FAN_OUT)), searches, &search);
        }
    }
    return search;
}
