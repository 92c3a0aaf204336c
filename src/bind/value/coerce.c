#include "bind/value/coerce.h"

#include "base/number.h"
#include "bind/compute/compute.h"
#include "bind/compute/times.h"

#include <string.h>

SqlType element_type(SqlType array)
{
    array.sql = array.is_array ? NULL : array.sql;
    array.is_array = false;
    return array;
}

SqlType array_type(SqlType element)
{
    element.sql = element.is_array ? element.sql : NULL;
    element.is_array = true;
    return element;
}

bool is_untyped(const Expr *value)
{
    return value->type.kind == TYPE_UNKNOWN;
}

const char *literal_text(const Expr *value)
{
    return is_untyped(value) && value->kind == EXPR_CONSTANT && value->constant.kind == DATUM_TEXT
               ? value->constant.text
               : NULL;
}

double assumed_array_length(const Binder *binder)
{
    return binder->hooks->array_length > 0 ? binder->hooks->array_length : ASSUMED_ARRAY_LENGTH;
}

static bool read_literal(Binder *binder, const char *text, SqlType type, Datum *value)
{
    static const char *const days[] = {"yesterday", "today", "tomorrow"};
    const double now_s = binder->schema->now_s;
    (void)binder_spend(binder, (int32_t)(strlen(text) / 64));
    for (int32_t i = 0; type_is_time(type.kind) && i < LENGTH_OF(days); i++) {
        if (same_ignoring_case(text, days[i])) {
            *value = datum_number(time_start_of_day(now_s) + (i - 1) * SECONDS_PER_DAY);
            return true;
        }
    }
    if (type_is_time(type.kind) && same_ignoring_case(text, "now")) {
        *value = datum_number(type.kind == TYPE_DATE ? time_start_of_day(now_s) : now_s);
        return true;
    }
    return datum_parse(binder->arena, type, text, value);
}

static bool literal_is(Binder *binder, const Expr *value, TypeKind kind)
{
    Datum ignored = {0};
    return literal_text(value) != NULL &&
           read_literal(binder, literal_text(value), sql_type(kind), &ignored);
}

bool literal_is_time(Binder *binder, const Expr *value)
{
    return !literal_is(binder, value, TYPE_NUMERIC) && literal_is(binder, value, TYPE_TIMESTAMPTZ);
}

/* Text depends on the session's styles, and an instant on its time zone. */
static bool cast_is_stable(SqlType from, SqlType to)
{
    if (from.kind == TYPE_TEXT || to.kind == TYPE_TEXT) {
        const SqlType other = from.kind == TYPE_TEXT ? to : from;
        return from.is_array != to.is_array ||
               (other.kind >= TYPE_DATE && other.kind <= TYPE_ENUM &&
                (other.kind != TYPE_TIME || to.kind == TYPE_TIME));
    }
    return from.kind != TYPE_UNKNOWN &&
           (from.kind == TYPE_TIMESTAMPTZ) != (to.kind == TYPE_TIMESTAMPTZ) &&
           !type_is_number(from.kind) && !type_is_number(to.kind);
}

static const Expr *cast(Binder *binder, const Expr *value, SqlType type)
{
    const bool has_meaning = !type_is_time(value->type.kind) || !type_is_number(type.kind);
    return expr_fold(binder->arena,
                     (Expr){.kind = EXPR_CAST,
                            .type = type,
                            .arguments = &value,
                            .argument_count = 1,
                            .compute = has_meaning ? computation_named("cast") : NULL,
                            .own_volatility = cast_is_stable(value->type, type)
                                                  ? VOLATILITY_STABLE
                                                  : VOLATILITY_IMMUTABLE});
}

static const Expr *retyped(Binder *binder, const Expr *value, SqlType type)
{
    Expr node = *value;
    node.type = type;
    if (node.kind == EXPR_PARAMETER && type.is_array && node.array_length == 0) {
        node.array_length = assumed_array_length(binder);
    }
    return expr_make(binder->arena, node);
}

/* Reads one element of an array's literal, and gives what follows it. */
static const char *read_element(Binder *binder, const char *at, ExprList *elements)
{
    Text text = {0};
    const bool is_quoted = *at == '"';
    for (at += is_quoted; *at != '\0' && strchr(is_quoted ? "\"" : ",}", *at) == NULL; at++) {
        at += *at == '\\' && at[1] != '\0';
        text_append_char(&text, *at);
    }
    const char *element = is_quoted ? arena_string(binder->arena, text_string(&text))
                                    : arena_trimmed(binder->arena, text_string(&text), text.length);
    text_free(&text);
    const bool is_null = !is_quoted && same_ignoring_case(element, "null");
    expr_list_add(&binder->scratch, elements,
                  expr_constant(binder->arena, sql_type(TYPE_UNKNOWN),
                                is_null ? (Datum){.kind = DATUM_NULL} : datum_text(element)));
    return at + (is_quoted && *at != '\0');
}

static const Expr *array_of(Binder *binder, ExprList elements, SqlType type)
{
    ExprList typed = {0};
    for (int32_t i = 0; i < elements.count && binder_spend(binder, 1); i++) {
        const Expr *element = elements.items[i];
        expr_list_add(&binder->scratch, &typed,
                      coerce(binder, element, element->type.is_array ? type : element_type(type)));
    }
    return expr_make(binder->arena, (Expr){.kind = EXPR_ARRAY,
                                           .type = type,
                                           .arguments = typed.items,
                                           .argument_count = typed.count});
}

static const Expr *coerce_literal(Binder *binder, const Expr *literal, SqlType type)
{
    const char *text = literal->constant.text;
    if (type.is_array) {
        ExprList elements = {0};
        for (const char *at = text; *(at += strspn(at, "{}, \t\n")) != '\0';) {
            at = read_element(binder, at, &elements);
        }
        return array_of(binder, elements, type);
    }
    Datum value = {0};
    if (read_literal(binder, text, type, &value)) {
        return expr_constant(binder->arena, type, value);
    }
    if (type.labels != NULL) {
        binder_fail_among(
            binder, NULL,
            arena_printf(&binder->scratch, "'%.100s' is no value of %s", text, type_name(type)),
            *type.labels, text);
    }
    return cast(binder, literal, type);
}

const Expr *coerce(Binder *binder, const Expr *value, SqlType type)
{
    const SqlType from = value->type;
    if ((type.kind == TYPE_UNKNOWN && (from.is_array || !type.is_array)) ||
        (from.kind == type.kind && from.is_array == type.is_array &&
         from.is_padded == type.is_padded)) {
        return value;
    }
    if (value->kind == EXPR_ARRAY && type.is_array) {
        return array_of(binder, (ExprList){(const Expr **)value->arguments, value->argument_count},
                        type);
    }
    if (literal_text(value) != NULL) {
        return coerce_literal(binder, value, type);
    }
    return is_untyped(value) && value->compute == NULL ? retyped(binder, value, type)
                                                       : cast(binder, value, type);
}

const Expr *coerce_untyped(Binder *binder, const Expr *value, SqlType type)
{
    return is_untyped(value) ? coerce(binder, value, type) : value;
}

SqlType common_type(SqlType left, SqlType right)
{
    if (left.kind == TYPE_UNKNOWN) {
        return left.is_array && right.kind == TYPE_UNKNOWN ? left : right;
    }
    const bool are_ranked = (type_is_number(left.kind) && type_is_number(right.kind)) ||
                            (type_is_time(left.kind) && type_is_time(right.kind));
    return are_ranked && right.kind > left.kind ? right : left;
}

SqlType coerce_to_common(Binder *binder, ExprList values)
{
    SqlType type = sql_type(TYPE_UNKNOWN);
    for (int32_t i = 0; i < values.count; i++) {
        type = common_type(type, values.items[i]->type);
    }
    for (int32_t i = 0; i < values.count; i++) {
        values.items[i] = coerce(binder, values.items[i], type);
    }
    return type;
}

const Expr *make_array(Binder *binder, ExprList elements)
{
    return array_of(binder, elements, array_type(coerce_to_common(binder, elements)));
}

/* The table's column that it shows, if that has no type but the assumed one; else NULL. */
static const Expr *assumed_column(const Binder *binder, const Expr *value)
{
    return binder_declares_columns(binder) && type_is_integer(value->type.kind)
               ? column_origin(value)
               : NULL;
}

const Expr *use_column_as(Binder *binder, const Expr *value, TypeKind kind)
{
    const Expr *column = assumed_column(binder, value);
    if (column == NULL) {
        return value;
    }
    const Table *table = column->entry->table;
    (void)binder->context->declare_column(binder->context->declarer, column->entry->table_number,
                                          table->columns[column->column].name, kind);
    const SqlType type = table->columns[column->column].type;
    if (type.kind == value->type.kind) {
        return value;
    }
    binder->must_repeat = true;
    return retyped(binder, value, type);
}

static TypeKind kind_of_use(Binder *binder, const Expr *value)
{
    if (type_is_time(value->type.kind) || literal_is_time(binder, value)) {
        return TYPE_TIMESTAMPTZ;
    }
    if (literal_text(value) != NULL) {
        return literal_is(binder, value, TYPE_NUMERIC) ? TYPE_UNKNOWN : TYPE_TEXT;
    }
    return value->type.kind == TYPE_TEXT || value->type.kind == TYPE_BOOLEAN ? value->type.kind
                                                                             : TYPE_UNKNOWN;
}

/* A key stays an integer, so there the other side gives way. */
static void settle_assumed(Binder *binder, const Expr **side, const Expr **other)
{
    const Expr *column = assumed_column(binder, *side);
    const TypeKind kind = column != NULL ? kind_of_use(binder, *other) : TYPE_UNKNOWN;
    if (kind == TYPE_UNKNOWN) {
        return;
    }
    *side = use_column_as(binder, *side, kind);
    if (!type_is_integer((*side)->type.kind)) {
        return;
    }
    const Table *table = column->entry->table;
    if (kind == TYPE_TIMESTAMPTZ) {
        binder_warn(binder,
                    "%s.%s is not the key of a table with an `interval`; a time that it is "
                    "compared with is assumed to fall anywhere among its values",
                    table->section, table->columns[column->column].name);
    } else if (literal_text(*other) != NULL) {
        binder_warn(binder,
                    "the keys of %s are numbers; '%.40s' is assumed to be one of them (a [schema] "
                    "gives the true ones)",
                    table->section, literal_text(*other));
    }
    *other = coerce(binder, *other, (*side)->type);
}

/* Without DDL, only a key is known to be an integer. */
static const Expr *widened(Binder *binder, const Expr *value, SqlType type)
{
    const Expr *column = assumed_column(binder, value);
    return column != NULL && !is_partition_key(column->entry->table, column->column)
               ? value
               : coerce(binder, value, type);
}

static bool have_common_operators(SqlType left, SqlType right)
{
    return (type_is_integer(left.kind) && type_is_integer(right.kind)) ||
           (type_is_time(left.kind) && type_is_time(right.kind)) ||
           (left.kind >= TYPE_REAL && left.kind <= TYPE_DOUBLE && right.kind >= TYPE_REAL &&
            right.kind <= TYPE_DOUBLE) ||
           (left.kind == right.kind && left.is_padded == right.is_padded);
}

void coerce_pair(Binder *binder, const Expr **left, const Expr **right)
{
    settle_assumed(binder, left, right);
    settle_assumed(binder, right, left);
    *left = coerce_untyped(binder, *left, (*right)->type);
    *right = coerce_untyped(binder, *right, (*left)->type);
    const SqlType first = (*left)->type;
    const SqlType second = (*right)->type;
    if (have_common_operators(first, second)) {
        return;
    }
    if (type_is_number(first.kind) && type_is_number(second.kind)) {
        const Expr **narrow = first.kind < second.kind ? left : right;
        const TypeKind wide = common_type(first, second).kind;
        *narrow = widened(binder, *narrow, sql_type(wide == TYPE_REAL ? TYPE_DOUBLE : wide));
    } else if (first.kind == TYPE_TEXT && second.kind == TYPE_TEXT) {
        const Expr **padded = first.is_padded ? left : right;
        *padded = coerce(binder, *padded, sql_type(TYPE_TEXT));
    } else if ((*right)->has_columns && !(*left)->has_columns) {
        *left = coerce(binder, *left, second);
    } else {
        *right = coerce(binder, *right, first);
    }
}

const Expr *coerce_for_storing(Binder *binder, const Expr *value, const Expr *column)
{
    settle_assumed(binder, &column, &value);
    return coerce(binder, value, column->type);
}

const Expr *coerce_to_boolean(Binder *binder, const Expr *value)
{
    return coerce(binder, use_column_as(binder, value, TYPE_BOOLEAN), sql_type(TYPE_BOOLEAN));
}
