/* Rows, and the planner's costs with PostgreSQL's default parameters: they choose between
 * sequential and index scans, and between custom and generic plans. */
#ifndef PARTSIM_POSTGRES_ESTIMATE_H
#define PARTSIM_POSTGRES_ESTIMATE_H

#include "postgres/plan.h"

/* Chooses how one table is read, as if it were alone. `rows` is the script's override, or NAN. */
void estimate_scan(ScanPlan *scan, const Model *model, const ScriptRun *run, bool generic,
                   double rows);
/* Joins the scans, smallest first, and sums their costs. */
void estimate_plan(Plan *plan, const Model *model);

#endif
