/* The pages that planning and running the scan of one table touch. */
#ifndef PARTSIM_POSTGRES_STORAGE_SCAN_PAGES_H
#define PARTSIM_POSTGRES_STORAGE_SCAN_PAGES_H

#include "postgres/plan/plan.h"
#include "postgres/storage/page_survey.h"

typedef struct {
    RowPlace place;
    double rows;
    double pages; /* different ones of the heap */
} FoundRows;

/* One execution whose pages are being surveyed. */
typedef struct {
    PageSurvey *survey;
    const PlanContext *context; /* with the execution's bindings */
    const Execution *execution;
    FoundRows *found; /* where the latest scan read the heap */
    int32_t found_count;
    int32_t found_capacity;
    LeafSet leaves; /* working space */
} Surveyed;

void scan_pages_add(Surveyed *surveyed, const ScanLeaves *scan);

#endif
