/* The places in a statement that hold a value, and what stands around each. */
#ifndef PARTSIM_IMPORT_LOG_SLOTS_H
#define PARTSIM_IMPORT_LOG_SLOTS_H

#include "import/log/lexer.h"
#include "schema/datum.h"

typedef enum {
    USE_VALUE,
    USE_LOWER_END, /* of a range */
    USE_UPPER_END,
    USE_ORIGIN,  /* something is added to it */
    USE_COUNT,   /* LIMIT, OFFSET, the length of a sleep or a series */
    USE_EPOCH,   /* of to_timestamp */
    USE_PATTERN, /* of LIKE */
    USE_UNIT,    /* of date_trunc and its kin */
    USE_ZONE,
    USE_LANGUAGE, /* of a text search */
    USE_SETTING_NAME,
    USE_SETTING_VALUE,
    USE_RELATION,
} Use;

typedef struct {
    const char *start; /* with a sign or a type's name in front of it */
    const char *end;
    /* Equal for the elements of a list, a column of VALUES, and the turns of a loop: */
    uint64_t family;
    uint64_t address;  /* equal for the same place in another instance */
    const char *value; /* NULL for NULL, and for a parameter that the log does not give */
    bool is_null;
    bool is_parameter;
    bool is_bare_number;
    bool is_measure;       /* a factor, a width, a length or a position, which is no row's value */
    TypeKind declared;     /* by a name in front or a cast behind */
    const char *type_name; /* that stands in front; else NULL */
    Use use;
} Slot;

typedef struct {
    Slot *items;
    int32_t count;
} Slots;

Slots slots_of(Arena *arena, const char *sql, const char *parameters, int32_t place, int32_t turn);
/* Appends SQL that has no values, on one line and without its comments. */
void append_without_comments(Text *text, const char *start, const char *end);

#endif
