/* The names of mechanisms and unit costs. The model hands them to the readers of scenario, version
 * and machine files, which store each value at its name's position. */
#ifndef PARTSIM_SCENARIO_VOCABULARY_H
#define PARTSIM_SCENARIO_VOCABULARY_H

#include <stdint.h>

enum { MAX_MECHANISMS = 96, MAX_COSTS = 256 };

typedef struct {
    const char *name;
    const char *variants; /* "list array": the value is the word's position. NULL: a number */
    int32_t minimum;
    int32_t maximum;
    int32_t multiple_of;
    const char *help;
    const char *default_text; /* of a variant's parameter; NULL if each version must give a value */
} MechanismName;

typedef enum {
    COST_KIND_CPU,   /* nanoseconds of CPU time, scaled by server.cpu_speed */
    COST_KIND_WAIT,  /* nanoseconds that a faster CPU does not shorten */
    COST_KIND_RATIO, /* a plain number */
    COST_KIND_BYTES,
} CostKind;

typedef struct {
    const char *name;
    CostKind kind;
    const char *help;
} CostName;

typedef struct {
    const MechanismName *mechanisms;
    int32_t mechanism_count;
    const CostName *costs;
    int32_t cost_count;
} Vocabulary;

#endif
