/* All the pages that one execution of a statement touches. */
#ifndef PARTSIM_POSTGRES_STORAGE_STATEMENT_PAGES_H
#define PARTSIM_POSTGRES_STORAGE_STATEMENT_PAGES_H

#include "postgres/plan/plan.h"
#include "postgres/storage/page_survey.h"

/* `context` has the execution's bindings. `is_planned` is false if a cached plan is reused. */
void statement_pages_add(PageSurvey *survey, const PlanContext *context, const Execution *execution,
                         bool is_planned);

#endif
