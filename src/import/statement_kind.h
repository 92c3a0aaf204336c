/* What a recorded statement is to a workload. */
#ifndef PARTSIM_IMPORT_STATEMENT_KIND_H
#define PARTSIM_IMPORT_STATEMENT_KIND_H

#include "schema/schema.h"

/* It ends each query that `import` itself sends. */
#define OWN_QUERY_MARK "/* partsim import */"

typedef enum {
    RECORDED_QUERY,
    RECORDED_CATALOG_QUERY, /* it reads only the system's own relations */
    RECORDED_UTILITY,
    RECORDED_HIDDEN, /* another role's */
    /* These are no work of their own, and count in no share: */
    RECORDED_BEGIN,
    RECORDED_SESSION_COMMAND, /* COMMIT, SET and the like */
    RECORDED_KEY_CHECK,       /* what the server runs for a foreign key */
    RECORDED_TOOL_QUERY,      /* of `import` itself, pg_dump and the like */
} RecordedKind;

RecordedKind recorded_kind(const Schema *schema, const char *sql);
/* Whether it reads or writes a relation of the schema, as far as its words tell. */
bool statement_names_table(const Schema *schema, const char *sql);

#endif
