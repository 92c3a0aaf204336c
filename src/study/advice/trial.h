/* What one layout lets the server carry: a quick estimate, or a simulated capacity. */
#ifndef PARTSIM_STUDY_ADVICE_TRIAL_H
#define PARTSIM_STUDY_ADVICE_TRIAL_H

#include "results/requirement.h"
#include "study/advice/layout.h"

/* The scenario on one date, with the layout that it has. Threads share it. */
typedef struct {
    const ScenarioFile *file;
    Settings growth; /* from today to that date */
    Scenario *reference;
    int32_t table;
    Requirements requirements;
} Outlook;

/* From the mildest to the worst. */
typedef enum {
    FLAW_NONE,
    FLAW_VACUUM, /* autovacuum falls behind, whatever its cost limit */
    FLAW_UNMET,  /* a requirement, at any load */
    FLAW_MEMORY,
    FLAW_FAILING,
    FLAW_REFUSED, /* the scenario or the version does not admit the layout */
} Flaw;

typedef struct {
    Layout layout;
    bool is_kept; /* it is the reference's own, so it needs no settings */
    Arena arena;
    double estimated_tps; /* 0 until it is screened */
    bool is_simulated;
    Flaw flaw;
    const char *trouble; /* the flaw, in words */
    Settings mends;      /* of the server, without which it would have a flaw */
    Result result;       /* at the highest load that meets the requirements */
    Result full_speed;   /* if it was run at full speed too; else its tps is 0 */
} Trial;

const Table *outlook_table(const Outlook *outlook);
/* Its result at full speed, if it has one, and else that at its load. */
const Result *trial_at_full_speed(const Trial *trial);

/* On the table in question. */
bool trial_vacuum_lags(const Outlook *outlook, const Result *result);

/* These fail only on a fault or an interrupt: a layout that is refused has a flaw. */
bool trial_screen(const Outlook *outlook, Trial *trial, Error *error);
bool trial_simulate(const Outlook *outlook, Trial *trial, Error *error);
/* With one client in each group, so that no script waits for another. The caller frees the result.
 */
bool trial_simulate_alone(const Outlook *outlook, const Trial *trial, Result *result, Error *error);

/* All that is laid over the file: growth, layout and mends. */
Settings trial_settings(Arena *arena, const Outlook *outlook, const Trial *trial,
                        TimeBounds bounds);
/* NULL on failure. */
Scenario *trial_scenario(const Outlook *outlook, const Trial *trial, TimeBounds bounds,
                         Error *error);
/* A steady state, without the events, for as long as its precision takes. */
Scenario *trial_steady_scenario(const Outlook *outlook, const Trial *trial, Error *error);
/* Sets estimated_tps. Paced groups are taken to use the server in turn. */
bool trial_estimate(const Outlook *outlook, Trial *trial, Scenario *scenario, Error *error);
/* Makes the error its flaw. False if that is no refusal, but a fault. */
bool trial_note_refusal(Trial *trial, const Error *error);
void trial_free(Trial *trial);

#endif
