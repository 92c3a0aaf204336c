/* How much of a recorded workload an imported scenario holds, and how well the model agrees. */
#ifndef PARTSIM_IMPORT_COVERAGE_H
#define PARTSIM_IMPORT_COVERAGE_H

#include "import/anchor.h"

/* Shares of the whole workload, from 0 to 1. That of the time is NAN if the source has no times. */
typedef struct {
    double calls;
    double time;
} WorkloadShare;

typedef struct {
    const char *name;
    WorkloadShare share;
    Agreement agreement;
} ImportedScript;

/* It lives in the inventory's arena. */
typedef struct {
    ImportedScript *scripts;
    int32_t count;
    double calls; /* of those */
    WorkloadShare covered;
    double usual_ratio;      /* of observed to modelled time */
    const char *usual_cause; /* if that is far from 1; else NULL */
} ImportedScripts;

#endif
