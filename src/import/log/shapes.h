/* Tells which statements are the same but for their values. A cheap scan hashes each one's words,
 * and only a new hash is parsed for its fingerprint. */
#ifndef PARTSIM_IMPORT_LOG_SHAPES_H
#define PARTSIM_IMPORT_LOG_SHAPES_H

#include "import/log/known.h"
#include "import/log/lexer.h"

typedef enum {
    VERB_NONE, /* an empty statement */
    VERB_CUT,  /* or not SQL */
    VERB_READ,
    VERB_WRITE,
    VERB_BEGIN,
    VERB_COMMIT,
    VERB_ROLLBACK,
    VERB_SAVEPOINT,
    VERB_RELEASE,
    VERB_ROLLBACK_TO,
    VERB_SET,     /* also a SELECT of set_config alone */
    VERB_DISCARD, /* also RESET ALL */
    VERB_TRIVIAL, /* a round trip that touches no table */
    VERB_EXECUTE,
    VERB_DDL,   /* on tables and indexes */
    VERB_DUMP,  /* stands for all of pg_dump; its text names the built-in script */
    VERB_OTHER, /* may hold a password or code, and is never written */
} Verb;

typedef struct {
    uint64_t id;
    Verb verb;
    bool names_schema; /* one of its relations or routines */
    bool lasts;        /* it sets, for the session, something that decides plans */
} Shape;

typedef struct Shapes Shapes;

Shapes *shapes_new(const Known *known);
void shapes_free(Shapes *shapes);
/* Of the first statement in the text, which `statement` becomes. `rest` is what follows it. */
Shape shapes_take(Shapes *shapes, const char *text, Slice *statement, const char **rest);

/* Whether the model plans differently for a setting of that name. */
bool setting_decides_plans(const char *name);

#endif
