/* The comment that lists the statements which did not become scripts. */
#ifndef PARTSIM_IMPORT_LEFT_OUT_H
#define PARTSIM_IMPORT_LEFT_OUT_H

#include "import/coverage.h"

typedef struct {
    const char *sql;
    const char *reason; /* NULL if it is only too rare */
    bool is_private;    /* only its first word may be shown */
    WorkloadShare share;
} LeftOut;

/* It sorts them, so that those which matter most are listed. */
void write_left_out(LeftOut *statements, int32_t count, Text *text);

#endif
