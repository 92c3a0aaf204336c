/* What one statement of a migration does to a server and its traffic. An unknown figure is NAN. */
#ifndef PARTSIM_STUDY_MIGRATION_FINDING_H
#define PARTSIM_STUDY_MIGRATION_FINDING_H

#include "results/requirement.h"
#include "simulate/rollout.h"
#include "study/migration/steps.h"

/* From the best to the worst. */
typedef enum {
    VERDICT_SAFE,
    VERDICT_RISKY, /* it stalls clients, or fails, only behind a long transaction */
    VERDICT_UNKNOWN,
    VERDICT_STALLS,
    VERDICT_FAILS,
    VERDICT_COUNT,
} Verdict;

/* Of one way of arriving. */
typedef struct {
    double duration_ms;
    double waited_ms;
    double stall_ms;
    double backlog;
    double recovery_ms;
    double errors; /* of clients */
    double attempts;
    Failure failure;
    const char *remains; /* what the failure leaves behind, or NULL */
    const char *status;
} Impact;

typedef struct {
    MigrationStep step;
    double number; /* among the statements that the file has, from 1 */
    double line;
    double transaction;
    Verdict verdict;
    const char *verdict_name;
    const char *reason; /* of a verdict other than safe, in whole sentences */
    SchemaStage
        *before; /* these two last only as long as the rollout; NULL for BEGIN and its kin */
    SchemaStage *after;
    const char *refusal;
    const char *unmodelled;
    double locks;
    const char *lock_mode;   /* the strongest that it takes on a relation that others can see */
    const char *relation;    /* the first that it locks in that mode */
    bool keeps_out_writers;  /* that mode does */
    bool rewrites;           /* a table */
    double lock_table_need;  /* with the clients' entries */
    double own_lock_entries; /* without them */
    double lock_table_capacity;
    const char *blocks; /* names of scripts, with spaces between them */
    const char *breaks;
    const char *breaks_why;
    double work_ms;
    double blocked_ms; /* what a blocked script would wait, had it come at the worst moment */
    Impact alone;
    Impact behind;
    const char *behind_script;
    /* Of the proposal for its transaction: */
    const char *recipe;
    double recipe_stall_ms;
    double recipe_behind_stall_ms;
} Finding;

const char *verdict_name(Verdict verdict);
/* Sets the statuses, the verdict and the reason from the rest. */
void finding_judge(Arena *arena, Finding *finding, double tolerance_ms);
/* The longer of the simulated stall and of what a rare script could wait. */
double finding_wait_ms(const Finding *finding);

/* In CSV order. */
ColumnList finding_columns(bool has_recipes);
bool finding_requirements_parse(Arena *arena, Words texts, Requirements *requirements,
                                Error *error);
/* Fails if one names a script that the scenario lacks. */
bool finding_requirements_apply(Requirements requirements, Words scripts, Error *error);
/* Why the statement does not meet it; NULL if it does. One whose status is not ok meets none. */
const char *finding_miss(Arena *arena, const Finding *finding, const Requirement *requirement);

/* The worst of some statements. */
typedef struct {
    Verdict verdict;
    double duration_ms; /* of all of them, alone */
    double stall_ms;
    double behind_stall_ms;
    double backlog;
    double locks;
    double lock_table_need;
    int32_t refused;
    int32_t unmodelled;
    int32_t breaking;
    bool fails;
    bool fails_behind;
    bool overflows;
} Harm;

Harm harm_of(const Finding *findings, int32_t count);
Harm harm_of_both(Harm one, Harm other);
/* Whether it is clearly better in one respect, and worse in none that matters. */
bool harm_is_less(Harm after, Harm before, double tolerance_ms);

/* "350 ms", "12.5 s", "3.2 min" */
const char *duration_words(Arena *arena, double duration_ms);

#endif
