/* Simulations of one scenario at positions of a dial, judged by requirements and by
 * server.memory. */
#ifndef PARTSIM_STUDY_PROBE_H
#define PARTSIM_STUDY_PROBE_H

#include "results/requirement.h"
#include "scenario/scenario_file.h"
#include "study/dial.h"

#define OVERFLOWS_COLUMN "overflows_per_day"

typedef struct {
    double position;
    const char *value;
    Result result;
    const char *refusal;       /* why the scenario does not admit the value; usually NULL */
    const Requirement *broken; /* the one that is missed by most; NULL if none, or if refused */
    bool meets;
    bool is_preview;
    double margin; /* relative slack of the tightest requirement; below 0 if it is missed */
} Probe;

/* How a real server might differ from the model. */
typedef struct {
    double speed;  /* on server.cpu_speed */
    double memory; /* on what the backends gain */
    uint64_t seed_offset;
} Deviation;

#define NO_DEVIATION ((Deviation){.speed = 1, .memory = 1})

/* One thread's probes. */
typedef struct {
    const ScenarioFile *file;
    const Dial *dial;
    Requirements requirements;
    const Requirement *objective; /* its column and direction tell which value is best */
    Deviation deviation;
    double preview_share;  /* while it is not 0, new probes are previews */
    bool confirms;         /* a full run follows each preview that does not clearly miss */
    bool waives_rare;      /* previews need not wait for rare scripts */
    const Probe *borrowed; /* of another prober, so that it need not be run again; or NULL */
    Arena arena;
    Probe **probes;
    int32_t probe_count;
} Prober;

/* Each position is simulated in full once. The probe lives as long as the prober. NULL on failure.
 */
const Probe *prober_at(Prober *prober, double position, Error *error);
void prober_free(Prober *prober);

/* The logarithm of the factor by which the probe keeps that requirement, below 0 if it misses it.
 * NAN where no such factor exists. */
double probe_slack(const Probe *probe, const Requirement *requirement);
/* Whether it misses by a count or a hard limit, rather than by a noisy time or by chance. */
bool probe_breaks_exactly(const Probe *probe);
/* Whether it is a full run, or a preview that misses so clearly that a full run would too. */
bool probe_is_conclusive(const Probe *probe);
/* Whether it misses because the lock table would overflow too often. */
bool probe_breaks_by_overflows(const Probe *probe);

#endif
