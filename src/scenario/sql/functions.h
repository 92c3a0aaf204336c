/* What the model knows of PostgreSQL's built-in functions. */
#ifndef PARTSIM_SCENARIO_SQL_FUNCTIONS_H
#define PARTSIM_SCENARIO_SQL_FUNCTIONS_H

#include <stdbool.h>

typedef enum {
    FUNCTION_IMMUTABLE, /* these three are cheap, and read no table */
    FUNCTION_STABLE,
    FUNCTION_VOLATILE,
    FUNCTION_AGGREGATE,
    FUNCTION_SET, /* returns rows */
    FUNCTION_SLEEP,
    FUNCTION_UNKNOWN,
} FunctionKind;

FunctionKind function_kind(const char *name);
/* Whether the name is one of the words, which are separated by single spaces. */
bool name_is_among(const char *name, const char *words);

#endif
