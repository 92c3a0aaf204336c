/* How far one key can go while requirements hold. */
#ifndef PARTSIM_STUDY_CAPACITY_H
#define PARTSIM_STUDY_CAPACITY_H

#include "study/search.h"

typedef struct {
    const char *key;
    const char *from; /* these two may be NULL */
    const char *to;
    Words conditions;
} CapacityQuestion;

typedef struct {
    Edge edge;
    double previewed; /* where previews put the limit, before full runs settled it */
    /* Where a real server's limit should lie, if the edge has an outside. A server at the bad end
     * of the model's error gives `cautious`, which is NAN if it meets the requirements nowhere. */
    double cautious;
    double hopeful;
    bool hopeful_is_open; /* nothing broke before the end of the dial */
} Limit;

enum { PROBER_COUNT = 6 };

typedef struct {
    Arena arena;
    Scenario *scenario; /* as it is today */
    Dial dial;
    Requirements requirements;
    const Probe *today;    /* NULL if the key has no value to probe */
    const Probe *foothold; /* meets the requirements, or else comes closest */
    Limit limits[2];       /* by Direction; not for a dial of choices */
    const Probe *best;     /* by `objective`; NULL unless it is worth naming */
    const Requirement *objective;
    const Probe **probes; /* without deviation, in order of position */
    int32_t probe_count;
    Prober probers[PROBER_COUNT];
} Capacity;

/* Free the capacity whatever is returned. The answer does not depend on the threads. */
bool capacity_find(const ScenarioFile *file, CapacityQuestion question, int32_t threads,
                   Capacity *capacity, Error *error);
void capacity_free(Capacity *capacity);

#endif
