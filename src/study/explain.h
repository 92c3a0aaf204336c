/* One point of a scenario, with the remedies that help it, each simulated. */
#ifndef PARTSIM_STUDY_EXPLAIN_H
#define PARTSIM_STUDY_EXPLAIN_H

#include "base/words.h"
#include "scenario/scenario_file.h"
#include "study/remedy.h"

typedef struct {
    Arena arena;
    Scenario *scenario;
    Result result;
    /* Overload leaves the result without phases. They are then those of a run in which the
     * overloaded groups send as fast as they can, as they do behind a backlog. */
    Result closed_loop;
    Trouble trouble;
    Yardstick yardstick;
    Remedies tried;
    const Remedy **ranked; /* the best of each kind that helps, the largest gain first */
    int32_t ranked_count;
    Words useless_kinds;
    Remedy together; /* the ranked ones at once; its action is NULL if that adds nothing */
} Explanation;

/* Free the explanation whatever is returned. */
bool explain(const ScenarioFile *file, int32_t threads, Explanation *explanation, Error *error);
/* No trouble, no error, and no remedy with a large gain. */
bool explanation_is_all_clear(const Explanation *explanation);
void explanation_free(Explanation *explanation);

#endif
