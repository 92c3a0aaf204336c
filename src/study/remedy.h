/* Changes that might help a scenario. */
#ifndef PARTSIM_STUDY_REMEDY_H
#define PARTSIM_STUDY_REMEDY_H

#include "scenario/scenario_file.h"
#include "study/diagnosis.h"

typedef struct {
    const char *kind; /* remedies of one kind are alternatives: "version", "pool" */
    const char *action;
    const char *caveat; /* what it takes, and what the simulation leaves out; may be NULL */
    Setting *settings;
    int32_t setting_count;
    bool adds_key_predicates;    /* a change of the SQL, which no setting makes */
    int32_t row_slots;           /* likewise: see Scenario */
    bool is_patch;               /* to PostgreSQL itself; its kind is the mechanism */
    const Table *reshaped_table; /* whose layout it changes, or NULL; the scripts keep their keys */
    /* Once it is simulated: */
    Result result;
    Trouble trouble;
    bool cures;  /* the trouble that the scenario has */
    double gain; /* on the yardstick; above 1 is better. NAN if it could not run */
} Remedy;

typedef struct {
    Remedy *items;
    int32_t count;
} Remedies;

/* Those that apply, kind by kind, and within a kind the mildest first. */
Remedies remedies_propose(Arena *arena, const ScenarioFile *file, const Scenario *scenario,
                          const Result *result);

/* What a proposer reads and adds to. */
typedef struct {
    Arena *arena;
    const ScenarioFile *file;
    const Scenario *scenario;
    const Result *result;
    Remedies remedies;
} Proposals;

/* The remedy is valid until the next is added. */
Remedy *proposals_add(Proposals *proposals, const char *kind, const char *caveat,
                      const char *action_format, ...) PRINTF_LIKE(4, 5);
void remedy_set(Arena *arena, Remedy *remedy, const char *key, const char *value);
/* The key of a named section, in its short form unless names clash. */
const char *proposals_key(const Proposals *proposals, const char *section, const char *name,
                          const char *key);

/* NULL, unless the scenario hides what partitions gain. */
const char *proposals_layout_caveat(const Proposals *proposals);

void propose_server_remedies(Proposals *proposals);
void propose_client_remedies(Proposals *proposals);
void propose_row_remedies(Proposals *proposals);
void propose_storage_remedies(Proposals *proposals);
/* More partitions for a table, or some for a plain one. */
void propose_finer_layouts(Proposals *proposals, int32_t position);
void propose_schema_remedies(Proposals *proposals);
/* Call it last: it leaves out what another remedy already sets. */
void propose_patches(Proposals *proposals);

#endif
