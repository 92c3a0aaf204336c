/* SQL's types and values, as far as pruning, estimates and sizes depend on them. */
#ifndef PARTSIM_SCHEMA_DATUM_H
#define PARTSIM_SCHEMA_DATUM_H

#include "base/memory.h"
#include "base/text.h"
#include "base/words.h"

typedef enum {
    TYPE_UNKNOWN, /* a literal or a parameter that has met no type yet */
    TYPE_BOOLEAN,
    TYPE_SMALLINT,
    TYPE_INTEGER,
    TYPE_BIGINT,
    TYPE_NUMERIC,
    TYPE_REAL,
    TYPE_DOUBLE,
    TYPE_DATE,
    TYPE_TIMESTAMP,
    TYPE_TIMESTAMPTZ,
    TYPE_TIME,
    TYPE_INTERVAL,
    TYPE_ENUM,
    TYPE_TEXT, /* also varchar, char and citext */
    TYPE_UUID,
    TYPE_BYTEA,
    TYPE_JSON,
    TYPE_JSONB,
    TYPE_TSVECTOR,
    TYPE_OTHER, /* ranges, addresses, composite types and those of extensions */
} TypeKind;

/* A domain is its base type, under the domain's name. */
typedef struct {
    TypeKind kind; /* of an array: its elements' */
    bool is_array;
    bool is_padded;      /* char(n) */
    int32_t length;      /* of varchar(n) and char(n), or the digits of numeric(n, s); else 0 */
    int32_t scale;       /* of numeric(n, s) */
    const Words *labels; /* of an enum, in order */
    const char *sql;     /* as DDL spells it; NULL for the kind's usual name */
} SqlType;

typedef enum {
    DATUM_UNKNOWN, /* the model cannot compute it */
    DATUM_NULL,
    DATUM_MINVALUE,
    DATUM_NUMBER, /* also 0 or 1, an enum's position, and seconds: of a time, since 1970 in UTC */
    DATUM_TEXT,   /* also a UUID, in lower case with hyphens, and any other type's literal */
    DATUM_MAXVALUE,
} DatumKind;

typedef struct {
    DatumKind kind;
    int32_t months; /* of an interval, besides its seconds */
    union {
        double number;
        const char *text;
    };
} Datum;

static inline Datum datum_number(double number)
{
    return (Datum){.kind = DATUM_NUMBER, .number = number};
}

static inline Datum datum_text(const char *text)
{
    return (Datum){.kind = DATUM_TEXT, .text = text};
}

static inline bool type_is_integer(TypeKind kind)
{
    return kind >= TYPE_SMALLINT && kind <= TYPE_BIGINT;
}

static inline bool type_is_number(TypeKind kind)
{
    return kind >= TYPE_SMALLINT && kind <= TYPE_DOUBLE;
}

/* A point in time. */
static inline bool type_is_time(TypeKind kind)
{
    return kind >= TYPE_DATE && kind <= TYPE_TIMESTAMPTZ;
}

/* By any of its names, such as int8 or varchar; TYPE_OTHER if it is not built in. */
TypeKind type_kind_named(const char *name);
const char *type_name(SqlType type);

/* Below, equal to or above 0. Text is compared byte by byte. */
int32_t datum_compare(Datum left, Datum right);
/* The same, for qsort and bsearch. */
int datum_order(const void *left, const void *right);
/* Part by part, as the bounds of ranges are ordered. */
int32_t datums_compare(const Datum *left, const Datum *right, int32_t count);
/* Reads a literal as that type's input function would. False if it is no such value. */
bool datum_parse(Arena *arena, SqlType type, const char *text, Datum *datum);
/* What that type's output function would give. */
const char *datum_format(Arena *arena, SqlType type, Datum datum);
/* Appends it as a constant of SQL, quoted if need be. */
void datum_write_sql(Text *text, SqlType type, Datum datum);
/* The hash that PostgreSQL divides by the modulus, for a key of these values. */
uint64_t datums_partition_hash(const SqlType *types, const Datum *datums, int32_t count);

#endif
