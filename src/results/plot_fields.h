/* The fields of a PlotSpec as text, under the names that a [plot] section gives them. */
#ifndef PARTSIM_RESULTS_PLOT_FIELDS_H
#define PARTSIM_RESULTS_PLOT_FIELDS_H

#include "scenario/plot_spec.h"

#include <stddef.h>

typedef struct {
    const char *name;
    size_t offset;
    const char *const *choices; /* of an enum, ending with NULL; NULL for a string */
} PlotField;

/* Ends with a row whose name is NULL. */
const PlotField *plot_fields(void);
const char *plot_field_read(const PlotField *field, const PlotSpec *plot);
/* Keeps the pointer to a string. */
bool plot_field_write(const PlotField *field, PlotSpec *plot, const char *text, Error *error);
const char *plot_kind_name(PlotKind kind);

#endif
