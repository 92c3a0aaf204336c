/* Labels that vary, as a CASE over one draw, so that those which went together still do. A variable
 * of pgbench cannot hold text, and the server folds such a CASE as soon as it knows the draw. */
#ifndef PARTSIM_IMPORT_LOG_CHOICES_H
#define PARTSIM_IMPORT_LOG_CHOICES_H

#include "import/log/draws.h"

/* The samples that stand for the commonest combinations. */
typedef struct {
    int32_t *samples;
    int32_t *ends; /* the highest draw that gives each */
    int32_t count;
    bool is_drawn;
} Choices;

Choices choices_of(const Drawer *drawer);
/* `results` has one for each choice. The first call adds the draw to the commands. */
const char *choices_case(Drawer *drawer, Choices *choices, const char *const *results);

#endif
