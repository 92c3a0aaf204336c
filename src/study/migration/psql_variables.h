/* The variables of psql. */
#ifndef PARTSIM_STUDY_MIGRATION_PSQL_VARIABLES_H
#define PARTSIM_STUDY_MIGRATION_PSQL_VARIABLES_H

#include "base/words.h"

/* `{.arena = arena}` has none. */
typedef struct {
    Arena *arena;
    Words names; /* the latest of a name counts, and its value is NULL if it is unset */
    Words values;
    size_t added_bytes; /* by substitutions, which stop past the limit of a file */
} PsqlVariables;

/* NULL if it is not set. */
const char *psql_variable(const PsqlVariables *variables, const char *name, size_t length);
bool psql_set(PsqlVariables *variables, const char *name, const char *value, Origin origin,
              Error *error);
/* Replaces :name, :'name' and :"name". As in psql, one that is not set stays as it is. */
const char *psql_substituted(PsqlVariables *variables, const char *start, const char *end);
/* A command's arguments, joined as \set joins them. */
const char *psql_arguments(PsqlVariables *variables, const char *start);

#endif
