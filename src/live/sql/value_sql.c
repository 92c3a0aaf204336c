#include "live/sql/value_sql.h"

#include "base/number.h"
#include "live/sql/names.h"

#include <math.h>
#include <string.h>

const char *element_type_name(Arena *arena, SqlType type)
{
    const char *name = type_name(type);
    return arena_substring(arena, name, ends_with(name, "]") ? strcspn(name, "[") : strlen(name));
}

static const char *element_of(Arena *arena, SqlType type, const Datum *values, int32_t count,
                              const char *position)
{
    Text sql = {0};
    text_append(&sql, "(array[");
    for (int32_t i = 0; i < count; i++) {
        text_append(&sql, i > 0 ? ", " : "");
        datum_write_sql(&sql, type, values != NULL ? values[i] : datum_number(i));
    }
    text_printf(&sql, "]::%s[])[1 + (%s)::int]", element_type_name(arena, type), position);
    return arena_take_text(arena, &sql);
}

bool type_has_made_up_values(SqlType type)
{
    const char *name = type_name(type);
    return type.kind != TYPE_OTHER || name_is_among(name, "inet cidr point money ltree oid") ||
           (ends_with(name, "range") && !ends_with(name, "multirange"));
}

static const char *range_limit(Arena *arena, const char *type, const char *number)
{
    if (starts_with(type, "date")) {
        return arena_printf(arena, "date '1970-01-01' + (%s)::int", number);
    }
    if (starts_with(type, "ts")) {
        return arena_printf(arena, "to_timestamp(%s)%s", number,
                            starts_with(type, "tstz") ? "" : " at time zone 'UTC'");
    }
    return arena_printf(arena, "(%s)::%s", number, starts_with(type, "int4") ? "int" : "bigint");
}

static const char *other_sql(Arena *arena, const char *type, const char *number)
{
    if (name_is_among(type, "inet cidr")) {
        return arena_printf(arena, "(inet '0.0.0.0' + (%s)::bigint)::%s", number, type);
    }
    if (strcmp(type, "point") == 0) {
        return arena_printf(arena, "point(%s, 0)", number);
    }
    if (ends_with(type, "range")) {
        return arena_printf(arena, "%s(%s, %s)", type, range_limit(arena, type, number),
                            range_limit(arena, type, arena_printf(arena, "%s + 1", number)));
    }
    return arena_printf(arena, "(%s)::bigint::text::%s", number, type);
}

static const char *text_sql(Arena *arena, SqlType type, int32_t digits, const char *number)
{
    const char *text = arena_printf(arena, "(%s)::bigint::text", number);
    text = digits > 1 ? arena_printf(arena, "lpad(%s, %d, '0')", text, digits) : text;
    if (type.kind == TYPE_BYTEA) {
        return arena_printf(arena, "decode(%s, 'hex')", text);
    }
    if (type.kind == TYPE_JSON || type.kind == TYPE_JSONB) {
        text = arena_printf(arena, "('{\"k\": \"' || %s || '\"}')", text);
    }
    const char *name = element_type_name(arena, type);
    return strcmp(name, "text") == 0 ? arena_printf(arena, "(%s)", text)
                                     : arena_printf(arena, "(%s::%s)", text, name);
}

static const char *single_sql(Arena *arena, SqlType type, int32_t digits, const char *number)
{
    switch (type.kind) {
    case TYPE_BOOLEAN:
        return arena_printf(arena, "((%s)::bigint %% 2 = 1)", number);
    case TYPE_TIMESTAMPTZ:
        return arena_printf(arena, "to_timestamp(%s)", number);
    case TYPE_TIMESTAMP:
        return arena_printf(arena, "(to_timestamp(%s) at time zone 'UTC')", number);
    case TYPE_DATE:
        return arena_printf(arena, "((to_timestamp(%s) at time zone 'UTC')::date)", number);
    case TYPE_INTERVAL:
        return arena_printf(arena, "make_interval(0, 0, 0, 0, 0, 0, %s)", number);
    case TYPE_TIME:
        return arena_printf(arena, "(make_interval(0, 0, 0, 0, 0, 0, %s)::time)", number);
    case TYPE_ENUM:
        return element_of(arena, type, NULL, type.labels->count, number);
    case TYPE_UUID:
        return arena_printf(arena, "(rpad(lpad(to_hex((%s)::bigint), 12, '0'), 32, '0')::uuid)",
                            number);
    case TYPE_OTHER:
        return other_sql(arena, element_type_name(arena, type), number);
    default:
        return type.kind == TYPE_UNKNOWN || type_is_number(type.kind)
                   ? number
                   : text_sql(arena, type, digits, number);
    }
}

const char *number_as_sql(Arena *arena, SqlType type, int32_t digits, const char *number)
{
    const char *single = single_sql(arena, type, digits, number);
    return type.is_array
               ? arena_printf(arena, "(array[%s]::%s[])", single, element_type_name(arena, type))
               : single;
}

/* As domain_number. */
static const char *number_at(Arena *arena, SqlType type, const Domain *domain, const char *position)
{
    const bool is_whole =
        domain->step == floor(domain->step) && domain->first == floor(domain->first);
    const char *number = position;
    if (domain->step != 1) {
        number = arena_printf(arena, "(%s) * %s::%s", number, format_number(domain->step).text,
                              is_whole ? "bigint" : "float8");
    }
    if (domain->first != 0) {
        number = arena_printf(arena, "%s + %s", format_number(domain->first).text, number);
    }
    if (!is_whole && type_is_time(type.kind) && domain->step >= 1) {
        return arena_printf(arena, "floor(%s + 1e-6)", number);
    }
    if (!is_whole && type.kind == TYPE_NUMERIC && type.scale > 0) {
        const double per_unit = pow(10, fmin(type.scale, 9));
        return arena_printf(arena, "floor((%s) * %.0f + 1e-6) / %.0f", number, per_unit, per_unit);
    }
    return number;
}

const char *position_as_sql(Arena *arena, const Column *column, const Domain *domain, SqlType type,
                            const char *position)
{
    SqlType own = column->type;
    own.is_array = type.is_array;
    const char *value = NULL;
    if (domain->listed != NULL) {
        value = element_of(arena, own, domain->listed, (int32_t)domain->count, position);
        value = own.is_array ? arena_printf(arena, "array[%s]", value) : value;
    } else {
        const double last = domain->first + domain->step * (domain->count - 1);
        const bool fits = last < pow(10, column->rule.digits);
        const char *number = number_at(arena, own, domain, position);
        value = number_as_sql(arena, own, fits ? column->rule.digits : 0, number);
        if (!fits && column->rule.digits > 1) {
            value = arena_printf(arena, "(case when %s < 1e%d then %s else %s end)", number,
                                 column->rule.digits,
                                 number_as_sql(arena, own, column->rule.digits, number), value);
        }
    }
    return type.kind == own.kind || type.kind == TYPE_UNKNOWN || type.is_array
               ? value
               : arena_printf(arena, "((%s)::text::%s)", value, element_type_name(arena, type));
}
