/* A logged statement in the form that a script takes. Where a statement may hold a value that is no
 * literal, as SET and SAVEPOINT do, it is written anew. */
#ifndef PARTSIM_IMPORT_LOG_PLAIN_H
#define PARTSIM_IMPORT_LOG_PLAIN_H

#include "import/log/shapes.h"

typedef struct {
    const char *sql;
    bool is_final; /* it has no value to replace */
} Plain;

Plain plain_statement(Arena *arena, const Known *known, Verb verb, const char *sql);

#endif
