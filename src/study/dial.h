/* A scenario key as something to turn: a range of numbers, or a list of choices. */
#ifndef PARTSIM_STUDY_DIAL_H
#define PARTSIM_STUDY_DIAL_H

#include "base/words.h"
#include "scenario/scenario_file.h"

typedef enum { DIAL_WHOLE, DIAL_NUMBER, DIAL_WITH_UNIT, DIAL_CHOICE } DialKind;

/* Positions are numbers, in nanoseconds or bytes where there is a unit, or else places among the
 * choices. A number is 0 only where that is an amount, rather than "off". */
typedef struct {
    const char *key;
    Key definition;
    DialKind kind;
    Words choices;
    double today;      /* NAN if the key is unset or off */
    double least_step; /* 0 if any will do */
    double lowest;
    double highest;
    const Table *table; /* whose partitions it counts; NULL for any other key */
} Dial;

/* `from` and `to` narrow or widen the search, and may be NULL. */
bool dial_init(Arena *arena, const ScenarioFile *file, const Scenario *scenario, const char *key,
               const char *from, const char *to, Dial *dial, Error *error);
/* The position as a value of the key. */
const char *dial_text(Arena *arena, const Dial *dial, double position);
/* A position nearby that is within the range, and short to write. */
double dial_round(const Dial *dial, double position);

#endif
