/* What the planner expects the search of an index to cost, by the formulas of its access method. */
#ifndef PARTSIM_POSTGRES_PLAN_SCAN_INDEX_SEARCH_H
#define PARTSIM_POSTGRES_PLAN_SCAN_INDEX_SEARCH_H

#include "postgres/plan/scan/index_match.h"

typedef struct {
    const RelationView *view;
    const IndexMatch *match;
    ExprList unimplied; /* the terms of its predicate that the conditions do not imply */
    double loop_count;
    double table_pages; /* of all planned leaves, which compete for the cache */
} IndexRequest;

typedef struct {
    double startup_cost;
    double total_cost;
    double selectivity;
    double correlation;
    double pages; /* of the whole index */
    bool skips;
} IndexSearch;

IndexSearch index_search(const IndexRequest *request);

#endif
