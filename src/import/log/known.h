/* What the schema itself holds. Only such text may pass from a log to a scenario. */
#ifndef PARTSIM_IMPORT_LOG_KNOWN_H
#define PARTSIM_IMPORT_LOG_KNOWN_H

#include "schema/schema.h"

#include <jansson.h>

typedef struct {
    const Schema *schema;
    json_t *relations; /* by bare name: a table's position for its partitions, else NO_TABLE */
    json_t *constants; /* the strings and numbers of the DDL, and the names of its schemas */
    double *bounds;    /* of all ranges of numbers and times, in order */
    int32_t bound_count;
    int32_t bound_capacity;
} Known;

Known known_of(const Schema *schema, const char *ddl);
void known_free(Known *known);

/* Of a table, a partition, a view, a sequence or a routine. */
bool known_has_name(const Known *known, const char *name);
/* The table that has a partition of that name; else NO_TABLE. */
int32_t known_parent(const Known *known, const char *name);
bool known_has_constant(const Known *known, const char *text);
/* Whether no partition's bound tells the two apart. */
bool known_bounds_agree(const Known *known, double left, double right);
/* The last bound that is no greater, or else the first. There must be one. */
double known_bound_near(const Known *known, double number);

#endif
