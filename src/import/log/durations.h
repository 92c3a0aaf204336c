/* Finds log_min_duration_statement in a log that also samples: statements are far commoner just
 * above it than just below. */
#ifndef PARTSIM_IMPORT_LOG_DURATIONS_H
#define PARTSIM_IMPORT_LOG_DURATIONS_H

enum { USUAL_LIMITS = 18 };

/* Statements near each of the limits that people choose. `{0}` is empty. */
typedef struct {
    double just_below[USUAL_LIMITS];
    double just_above[USUAL_LIMITS];
    double further_above[USUAL_LIMITS];
} Durations;

void durations_add(Durations *durations, double ms);
void durations_merge(Durations *sum, const Durations *part);
/* 0 if there is no sign of one. */
double durations_limit_ms(const Durations *durations);

#endif
