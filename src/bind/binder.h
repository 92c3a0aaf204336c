/* The state of one statement while it is bound.
 *
 * The first failure is kept and later ones are dropped, and a step that fails gives a harmless
 * result, so code may go on after one. */
#ifndef PARTSIM_BIND_BINDER_H
#define PARTSIM_BIND_BINDER_H

#include "bind/bind.h"
#include "sql/scan.h"
#include "sql/tree.h"

typedef struct Binder Binder;
typedef struct Scope Scope;

/* SQL of the schema that is bound as a part of the statement: a view, a default and the like. */
typedef struct Passage {
    const char *owner;      /* for messages, as in "the view sales" */
    const Routine *routine; /* that is being inlined, or NULL */
    ExprList arguments;     /* of the routine: its inputs */
    bool is_unseen;         /* it is no work of the statement's, and gives no warnings */
    const struct Passage *outer;
    int32_t depth;
} Passage;

struct Binder {
    BindContext *context;
    const BindHooks *hooks;
    const Schema *schema;
    Arena *arena;
    Arena scratch;
    Statement *statement;
    const char *text; /* as it was parsed: partition macros are names */
    SqlPiece *macros;
    int32_t macro_count;
    json_t *trees; /* of passages, by their text */
    const Passage *passage;
    RangeEntry **entries;
    int32_t *entry_depths; /* of the passages that they stand in */
    Query **queries;
    SettingChange *changes;
    int32_t depth;
    int32_t table_count;
    bool must_repeat; /* a column was declared too late for what is already bound */
    bool has_failed;
    Error *error;
    /* Expressions hold queries, and queries hold expressions. */
    const Expr *(*bind_value)(Binder *binder, Scope *scope, const json_t *node);
    Scope *(*bind_query)(Binder *binder, Scope *outer, const json_t *node);
};

static inline SqlType sql_type(TypeKind kind)
{
    return (SqlType){.kind = kind};
}

/* Without DDL, columns need no declaration. */
static inline bool binder_declares_columns(const Binder *binder)
{
    return binder->context->declare_column != NULL;
}

/* At the line of `place`, a node's body with a location, or if that is NULL at the statement's. */
void binder_fail(Binder *binder, const json_t *place, const char *format, ...) PRINTF_LIKE(3, 4);
/* A failure whose message ends with the nearest of the candidates. */
void binder_fail_among(Binder *binder, const json_t *place, const char *message, Words candidates,
                       const char *word);
/* For SQL that a server would refuse. Without DDL the model cannot be sure, and only warns. */
void binder_object(Binder *binder, const json_t *place, const char *format, ...) PRINTF_LIKE(3, 4);
void binder_fail_at_byte(Binder *binder, size_t offset, const char *message);
void binder_warn(Binder *binder, const char *format, ...) PRINTF_LIKE(2, 3);
/* As binder_warn, but only for the first statement of the scenario that gives cause. */
void binder_warn_once(Binder *binder, const char *format, ...) PRINTF_LIKE(2, 3);

/* Counts steps against the scenario's limit; false past it, and after any failure. */
bool binder_spend(Binder *binder, int32_t steps);
/* The same for a step of recursion, after which the caller lowers `depth` again. */
bool binder_descend(Binder *binder);
/* Fails if the expression is too large to be walked, and then gives another. */
const Expr *binder_check_size(Binder *binder, const Expr *expr);

/* The statements of SQL that the schema holds, which last as long as the binder. NULL, without a
 * failure, if it does not parse. */
const json_t *binder_parse_stored(Binder *binder, const char *sql);
/* Each is followed by binder_leave. */
void binder_enter(Binder *binder, Passage *passage);
void binder_leave(Binder *binder);
const Expr *binder_stored_value(Binder *binder, Scope *scope, Passage passage, const char *sql);

RangeEntry *binder_add_entry(Binder *binder, EntryKind kind, const char *alias);
void binder_add_change(Binder *binder, SettingChange change);
const Expr *binder_null(Binder *binder, SqlType type);
/* A call that the model cannot compute. */
const Expr *binder_opaque(Binder *binder, const char *name, SqlType type, ExprList arguments);

#endif
