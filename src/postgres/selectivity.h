/* The share of a leaf's rows that pass a scan's predicates. Values are spread evenly. */
#ifndef PARTSIM_POSTGRES_SELECTIVITY_H
#define PARTSIM_POSTGRES_SELECTIVITY_H

#include "postgres/plan.h"

typedef struct {
    double real;
    double expected; /* by the planner, which cannot see a generic plan's parameters */
    double values;   /* listed, each a descent of an index */
    bool restricted;
    bool is_range;
} Selectivity;

/* Of the predicates on one column, in a leaf that is scanned. */
Selectivity column_selectivity(const ScanPlan *scan, const ScriptRun *run, bool generic,
                               int32_t column);
Selectivity scan_selectivity(const ScanPlan *scan, const ScriptRun *run, bool generic);

#endif
