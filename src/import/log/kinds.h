/* The kinds of transaction in a log, each with its totals and a random sample of its instances.
 * Memory is bounded: first the samples shrink, and then the rarest kinds are forgotten. */
#ifndef PARTSIM_IMPORT_LOG_KINDS_H
#define PARTSIM_IMPORT_LOG_KINDS_H

#include "import/log/shapes.h"
#include "scenario/scenario.h"

enum { MAX_KINDS = 20000, MAX_SAMPLES = 256, PROTOCOLS = 3 };

typedef struct {
    Shape shape;
    Protocol protocol;
    bool same_message; /* as the step before */
    bool is_inherited; /* a SET from earlier in the session */
    /* Where its terminated texts are, among those of its transaction: */
    uint32_t sql;
    uint32_t parameters; /* $1 = '7', $2 = NULL */
    /* Its place once loops are rolled up, and the turn of its loop: */
    int32_t place;
    int32_t turn;
} LoggedStep;

typedef struct {
    LoggedStep *steps;
    int32_t step_count;
    char *texts;
    size_t text_bytes;
    double start_s;
} Instance;

/* Of one transaction, or summed over a kind's. */
typedef struct {
    double calls;
    double busy_ms; /* by the logged durations */
    double elapsed_s;
    double queries[PROTOCOLS];
    double parses; /* of named statements */
} Totals;

typedef struct {
    uint64_t key;
    int32_t group;
    bool has_ddl; /* or is pg_dump */
    Totals totals;
    double first_s;
    double last_s;
    Instance *samples;
    int32_t sample_count;
    int32_t sample_capacity;
} Kind;

typedef struct {
    Kind *items;
    int32_t count;
    int32_t *positions; /* a hash table of them, each plus 1 */
    size_t sample_bytes;
    size_t bytes_per_kind;
    double forgotten_calls;
} Kinds;

Kinds kinds_new(void);
void kinds_free(Kinds *kinds);
/* Takes back one call, which was only the end of a transaction. */
void kinds_retract(Kinds *kinds, uint64_t key);
/* Sets the steps' places, and returns the kind's key. Instances with different `variant`s are of
 * different kinds. */
uint64_t kinds_add(Kinds *kinds, int32_t group, uint64_t variant, const Instance *instance,
                   const Totals *totals);

#endif
