/* The names of types, the order of values, and their text. */
#include "schema/datum.h"

#include "base/date.h"

#include <math.h>
#include <string.h>

/* The first name of each kind is its usual one. */
static const struct {
    const char *name;
    TypeKind kind;
} TYPE_NAMES[] = {
    {"unknown", TYPE_UNKNOWN},
    {"boolean", TYPE_BOOLEAN},
    {"bool", TYPE_BOOLEAN},
    {"smallint", TYPE_SMALLINT},
    {"int2", TYPE_SMALLINT},
    {"smallserial", TYPE_SMALLINT},
    {"serial2", TYPE_SMALLINT},
    {"integer", TYPE_INTEGER},
    {"int", TYPE_INTEGER},
    {"int4", TYPE_INTEGER},
    {"serial", TYPE_INTEGER},
    {"serial4", TYPE_INTEGER},
    {"bigint", TYPE_BIGINT},
    {"int8", TYPE_BIGINT},
    {"bigserial", TYPE_BIGINT},
    {"serial8", TYPE_BIGINT},
    {"numeric", TYPE_NUMERIC},
    {"decimal", TYPE_NUMERIC},
    {"real", TYPE_REAL},
    {"float4", TYPE_REAL},
    {"double precision", TYPE_DOUBLE},
    {"float8", TYPE_DOUBLE},
    {"float", TYPE_DOUBLE},
    {"date", TYPE_DATE},
    {"timestamp", TYPE_TIMESTAMP},
    {"timestamp without time zone", TYPE_TIMESTAMP},
    {"timestamptz", TYPE_TIMESTAMPTZ},
    {"timestamp with time zone", TYPE_TIMESTAMPTZ},
    {"time", TYPE_TIME},
    {"time without time zone", TYPE_TIME},
    {"timetz", TYPE_TIME},
    {"time with time zone", TYPE_TIME},
    {"interval", TYPE_INTERVAL},
    {"text", TYPE_TEXT},
    {"varchar", TYPE_TEXT},
    {"character varying", TYPE_TEXT},
    {"bpchar", TYPE_TEXT},
    {"char", TYPE_TEXT},
    {"character", TYPE_TEXT},
    {"citext", TYPE_TEXT},
    {"name", TYPE_TEXT},
    {"uuid", TYPE_UUID},
    {"bytea", TYPE_BYTEA},
    {"json", TYPE_JSON},
    {"jsonb", TYPE_JSONB},
    {"tsvector", TYPE_TSVECTOR},
};

TypeKind type_kind_named(const char *name)
{
    for (int32_t i = 0; i < LENGTH_OF(TYPE_NAMES); i++) {
        if (same_ignoring_case(TYPE_NAMES[i].name, name)) {
            return TYPE_NAMES[i].kind;
        }
    }
    return TYPE_OTHER;
}

const char *type_name(SqlType type)
{
    if (type.sql != NULL) {
        return type.sql;
    }
    for (int32_t i = 0; i < LENGTH_OF(TYPE_NAMES); i++) {
        if (TYPE_NAMES[i].kind == type.kind) {
            return TYPE_NAMES[i].name;
        }
    }
    return "text";
}

/* Intervals are ordered as if every month had 30 days. */
static double comparable(Datum datum)
{
    return datum.number + datum.months * 30 * SECONDS_PER_DAY;
}

int32_t datum_compare(Datum left, Datum right)
{
    if (left.kind != right.kind) {
        return left.kind < right.kind ? -1 : 1;
    }
    if (left.kind == DATUM_NUMBER) {
        return (comparable(left) > comparable(right)) - (comparable(left) < comparable(right));
    }
    return left.kind == DATUM_TEXT ? strcmp(left.text, right.text) : 0;
}

int datum_order(const void *left, const void *right)
{
    return datum_compare(*(const Datum *)left, *(const Datum *)right);
}

int32_t datums_compare(const Datum *left, const Datum *right, int32_t count)
{
    int32_t order = 0;
    for (int32_t i = 0; order == 0 && i < count; i++) {
        order = datum_compare(left[i], right[i]);
    }
    return order;
}

static void write_clock(Text *text, double seconds)
{
    const int64_t micros = llround(fmin(seconds, 9e12) * 1e6);
    const int64_t whole = micros / 1000000;
    text_printf(text, "%02lld:%02d:%02d", (long long)(whole / 3600), (int)(whole / 60 % 60),
                (int)(whole % 60));
    int32_t fraction = (int32_t)(micros % 1000000);
    int digits = 6;
    for (; fraction > 0 && fraction % 10 == 0; fraction /= 10) {
        digits--;
    }
    if (fraction > 0) {
        text_printf(text, ".%0*d", digits, fraction);
    }
}

static void write_time(Text *text, TypeKind kind, double seconds)
{
    const double rounded_s = floor(seconds) + round((seconds - floor(seconds)) * 1e6) / 1e6;
    const double midnight_s = floor(rounded_s / SECONDS_PER_DAY) * SECONDS_PER_DAY;
    text_append(text, format_date(midnight_s).text);
    if (kind != TYPE_DATE) {
        text_append_char(text, ' ');
        write_clock(text, rounded_s - midnight_s);
        text_append(text, kind == TYPE_TIMESTAMPTZ ? "+00" : "");
    }
}

static void write_interval(Text *text, Datum interval)
{
    const size_t start = text->length;
    const double days = trunc(interval.number / SECONDS_PER_DAY);
    const double rest_s = interval.number - days * SECONDS_PER_DAY;
    const double counts[] = {trunc(interval.months / 12.0), interval.months % 12, days};
    static const char *const UNITS[] = {"year", "mon", "day"};
    for (int32_t i = 0; i < LENGTH_OF(UNITS); i++) {
        if (counts[i] != 0) {
            text_printf(text, "%s%.0f %s%s", text->length > start ? " " : "", counts[i], UNITS[i],
                        counts[i] == 1 ? "" : "s");
        }
    }
    if (rest_s != 0 || text->length == start) {
        text_printf(text, "%s%s", text->length > start ? " " : "", rest_s < 0 ? "-" : "");
        write_clock(text, fabs(rest_s));
    }
}

static void write_number(Text *text, SqlType type, Datum datum)
{
    const double number = datum.number;
    if (isinf(number)) {
        text_append(text, number < 0 ? "-infinity" : "infinity");
    } else if (type_is_time(type.kind)) {
        write_time(text, type.kind, number);
    } else if (type.kind == TYPE_TIME) {
        write_clock(text, fabs(number));
    } else if (type.kind == TYPE_INTERVAL) {
        write_interval(text, datum);
    } else if (type.kind == TYPE_BOOLEAN) {
        text_append(text, number != 0 ? "t" : "f");
    } else if (type.labels != NULL && number >= 0 && number < type.labels->count) {
        text_append(text, type.labels->items[(int32_t)number]);
    } else if (type.kind == TYPE_NUMERIC && type.scale > 0) {
        text_printf(text, "%.*f", type.scale, number);
    } else {
        text_append(text, format_number(number).text);
    }
}

static const char *word_for(DatumKind kind)
{
    if (kind == DATUM_MINVALUE) {
        return "MINVALUE";
    }
    return kind == DATUM_MAXVALUE ? "MAXVALUE" : "NULL";
}

const char *datum_format(Arena *arena, SqlType type, Datum datum)
{
    if (datum.kind != DATUM_NUMBER) {
        return datum.kind == DATUM_TEXT ? datum.text : word_for(datum.kind);
    }
    Text text = {0};
    write_number(&text, type, datum);
    return arena_take_text(arena, &text);
}

void datum_write_sql(Text *text, SqlType type, Datum datum)
{
    if (datum.kind == DATUM_TEXT) {
        text_append_quoted(text, datum.text, '\'');
    } else if (datum.kind != DATUM_NUMBER) {
        text_append(text, word_for(datum.kind));
    } else if (type.kind == TYPE_BOOLEAN) {
        /* Before version 12, a partition bound takes no bare true or false. */
        text_append(text, datum.number != 0 ? "'true'" : "'false'");
    } else if ((type_is_number(type.kind) || type.kind == TYPE_UNKNOWN) && isfinite(datum.number)) {
        write_number(text, type, datum);
    } else {
        Text plain = {0};
        write_number(&plain, type, datum);
        text_append_quoted(text, text_string(&plain), '\'');
        text_free(&plain);
    }
}
