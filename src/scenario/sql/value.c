#include "scenario/sql/value.h"

#include "base/number.h"
#include "scenario/sql/functions.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Translator *translator;
    Value value;
} Lateness;

static KnownAt known_at_of_call(const json_t *call)
{
    const FunctionKind kind = function_kind(node_name(node_get(call, "funcname"), 0));
    if (kind > FUNCTION_STABLE) {
        return KNOWN_PER_ROW;
    }
    return kind == FUNCTION_STABLE ? KNOWN_AT_START : KNOWN_AT_PARSE;
}

static bool visit_lateness(void *state, const char *name, json_t *body)
{
    Lateness *lateness = state;
    Translator *translator = lateness->translator;
    const Query *sublink = strcmp(name, "SubLink") == 0 ? sublink_query(translator, body) : NULL;
    KnownAt known_at = KNOWN_AT_PARSE;
    if (strcmp(name, "ColumnRef") == 0 || (sublink != NULL && sublink->is_correlated)) {
        known_at = KNOWN_PER_ROW;
        lateness->value.reads_columns = true;
    } else if (sublink != NULL) {
        known_at = KNOWN_AT_RUN;
    } else if (strcmp(name, "FuncCall") == 0) {
        known_at = known_at_of_call(body);
    } else if (strcmp(name, "SQLValueFunction") == 0) {
        known_at = KNOWN_AT_START;
    } else if (strcmp(name, "ParamRef") == 0) {
        known_at = KNOWN_AT_BIND;
    }
    lateness->value = value_no_sooner(lateness->value, known_at);
    return strcmp(name, "subselect") != 0 && translator_spend(translator, json_is_object(body));
}

Value value_opaque(const Valuation *valuation, const json_t *node)
{
    Lateness lateness = {valuation->translator, value_constant(VALUE_UNTYPED, 0)};
    lateness.value.is_opaque = true;
    tree_walk(node, visit_lateness, &lateness);
    return lateness.value;
}

/* libpg_query 15 leaves out an integer that is not above 0, so the text must give it. */
static double integer_in_text(const Translator *translator, const json_t *constant)
{
    const json_int_t location = json_integer_value(node_get(constant, "location"));
    SqlPiece piece = sql_scan(location > 0 ? translator->text + location : "");
    while (piece.kind == PIECE_SPACE || piece.kind == PIECE_SYMBOL) {
        piece = sql_scan(piece.end);
    }
    return 0 - (double)strtol(piece.start, NULL, 10);
}

static Value value_of_constant(const Valuation *valuation, const json_t *node)
{
    const json_t *constant = node_get(node, "A_Const");
    if (node_get(constant, "ival") != NULL) {
        return value_constant(VALUE_NUMBER, node_count(node) != 0
                                                ? node_count(node)
                                                : integer_in_text(valuation->translator, constant));
    }
    if (node_get(constant, "fval") != NULL) {
        const char *digits = node_text(node_get(constant, "fval"), "fval");
        Value value = value_constant(VALUE_NUMBER, strtod(digits, NULL));
        value.has_fraction = strpbrk(digits, ".eE") != NULL;
        return value;
    }
    if (node_get(constant, "boolval") != NULL) {
        return value_constant(VALUE_BOOLEAN, node_field(constant, "boolval", "boolval") != NULL);
    }
    return node_get(constant, "sval") != NULL ? value_of_string(valuation, node_string(node))
                                              : value_opaque(valuation, node);
}

static Value value_of_parameter(const Valuation *valuation, const json_t *node)
{
    const Translator *translator = valuation->translator;
    const json_int_t number = json_integer_value(node_field(node, "ParamRef", "number"));
    return number >= 1 && number <= translator->parameter_count
               ? value_of_variable(translator->builder, translator->parameters[number - 1])
               : value_opaque(valuation, node);
}

static Value value_of_column(const Valuation *valuation, const json_t *node)
{
    const Places places = resolve_node(valuation->translator, valuation->scope, node);
    if (places.expression == NULL) {
        return value_opaque(valuation, node);
    }
    Valuation inner = *valuation;
    inner.scope = places.scope;
    Value value = value_of(&inner, places.expression);
    value.reads_columns |= value.operand.known_at == KNOWN_PER_ROW;
    return places.is_materialized ? value_no_sooner(value, KNOWN_AT_RUN) : value;
}

/* The unit of interval '3' day: PostgreSQL's bit for that field. */
static const char *interval_field(const json_t *type)
{
    static const char *const fields[] = {[1] = "month", "year", "day", [10] = "hour", "minute"};
    const uint32_t mask = (uint32_t)node_count(list_item(node_get(type, "typmods"), 0));
    for (int32_t bit = 0; bit < LENGTH_OF(fields); bit++) {
        if (mask == 1U << (uint32_t)bit) {
            return fields[bit];
        }
    }
    return NULL;
}

static ValueType type_named(const char *name)
{
    static const char *const names[] = {
        [VALUE_UNTYPED] = "",
        [VALUE_NUMBER] = "int2 int4 int8 float4 float8 numeric",
        [VALUE_BOOLEAN] = "bool",
        [VALUE_TEXT] = "text varchar bpchar",
        [VALUE_INTERVAL] = "interval",
        [VALUE_DATE] = "date",
        [VALUE_TIMESTAMP] = "timestamp",
        [VALUE_TIMESTAMPTZ] = "timestamptz",
    };
    ValueType type = VALUE_TIMESTAMPTZ;
    while (type > VALUE_UNTYPED && !name_is_among(name, names[type])) {
        type--;
    }
    return type;
}

static Value value_of_cast(const Valuation *valuation, const json_t *node)
{
    const json_t *type_name = node_field(node, "TypeCast", "typeName");
    const char *name = node_name(node_get(type_name, "names"), 0);
    const ValueType type = type_named(name);
    Value value = value_of(valuation, node_field(node, "TypeCast", "arg"));
    if (type == VALUE_UNTYPED || type == VALUE_TEXT) {
        return value;
    }
    const char *field = type == VALUE_INTERVAL ? interval_field(type_name) : NULL;
    if (field != NULL && value.type == VALUE_TEXT &&
        !value_read_as(valuation, value, VALUE_NUMBER).is_opaque) {
        value.text = arena_printf(&valuation->translator->scratch, "%s %s", value.text, field);
    }
    const bool has_time_of_day = value.type != VALUE_DATE;
    value = value_read_as(valuation, value, type);
    if (type == VALUE_DATE && has_time_of_day) {
        value = value_floor(valuation, value, SECONDS_PER_DAY);
    }
    const bool is_integer = name_is_among(name, "int2 int4 int8");
    if (is_integer && value.has_fraction) {
        value.operand.offset += 0.5;
        value = value_floor(valuation, value, 1);
    }
    value.has_fraction = !is_integer;
    value.type = type;
    return value;
}

/* Only `:n || ' days'` and its like, on their way to an interval. */
static Value concatenate(const Valuation *valuation, const json_t *node, Value left, Value right)
{
    if (left.is_opaque || left.type > VALUE_NUMBER || right.type != VALUE_TEXT ||
        !value_is_constant(right)) {
        left = value_opaque(valuation, node);
    } else if (value_is_constant(left) && left.slope == 0) {
        left.text = arena_printf(&valuation->translator->scratch, "%s%s",
                                 format_number(left.operand.offset).text, right.text);
        left.operand.offset = 0;
    } else {
        left.text = right.text;
    }
    left.type = VALUE_TEXT;
    return value_no_sooner(left, KNOWN_AT_START); /* casts from text are only stable */
}

static Value value_of_operator(const Valuation *valuation, const json_t *node)
{
    const json_t *body = node_get(node, "A_Expr");
    const char *name = node_name(node_get(body, "name"), 0);
    if (!node_says(body, "kind", "AEXPR_OP") || !name_is_among(name, "+ - * / % ||")) {
        return value_opaque(valuation, node);
    }
    Value right = value_of(valuation, node_get(body, "rexpr"));
    if (node_get(body, "lexpr") == NULL) {
        return value_scale(value_read_as(valuation, right, VALUE_NUMBER), *name == '-' ? -1 : 1);
    }
    Value left = value_of(valuation, node_get(body, "lexpr"));
    if (*name == '|') {
        return concatenate(valuation, node, left, right);
    }
    const bool is_sum = *name == '+' || *name == '-';
    left = value_read_as(valuation, left,
                         is_sum && right.type == VALUE_INTERVAL ? VALUE_TIMESTAMP : VALUE_NUMBER);
    right = value_read_as(valuation, right,
                          is_sum && left.type >= VALUE_INTERVAL ? VALUE_INTERVAL : VALUE_NUMBER);
    if (is_sum) {
        return value_add(valuation, left, value_scale(right, *name == '-' ? -1 : 1));
    }
    if (*name == '*') {
        return value_multiply(valuation, left, right);
    }
    const bool is_exact = left.has_fraction || right.has_fraction || left.type == VALUE_INTERVAL;
    const Derivation division = is_exact ? DERIVE_QUOTIENT : DERIVE_WHOLE_QUOTIENT;
    return value_derive(valuation, *name == '/' ? division : DERIVE_REMAINDER, left, right);
}

static Value value_of_extreme(const Valuation *valuation, const json_t *node)
{
    const json_t *body = node_get(node, "MinMaxExpr");
    const json_t *arguments = node_get(body, "args");
    const Derivation derivation =
        node_says(body, "op", "IS_LEAST") ? DERIVE_LEAST : DERIVE_GREATEST;
    Value value = value_of(valuation, list_item(arguments, 0));
    for (int32_t i = 1; i < list_length(arguments); i++) {
        value = value_derive(valuation, derivation, value,
                             value_of(valuation, list_item(arguments, i)));
    }
    return value;
}

static Value value_of_keyword(const Valuation *valuation, const json_t *node)
{
    const char *keyword = node_text(node_get(node, "SQLValueFunction"), "op");
    Value now =
        value_no_sooner(value_constant(VALUE_TIMESTAMPTZ, valuation->now_s), KNOWN_AT_START);
    if (strcmp(keyword, "SVFOP_CURRENT_DATE") == 0) {
        now.type = VALUE_DATE;
        return value_floor(valuation, now, SECONDS_PER_DAY);
    }
    return strstr(keyword, "TIMESTAMP") != NULL ? now : value_opaque(valuation, node);
}

static Value value_of_sublink(const Valuation *valuation, const json_t *node)
{
    const json_t *sublink = node_get(node, "SubLink");
    Query *query = sublink_query(valuation->translator, sublink);
    if (query != NULL && !query->is_correlated &&
        node_says(sublink, "subLinkType", "EXPR_SUBLINK")) {
        Value value = value_of_output(valuation, query, 0);
        if (!value.is_opaque && value.slope == 0) {
            value.operand.known_at = KNOWN_AT_RUN;
            return value;
        }
    }
    return value_opaque(valuation, node);
}

static const struct {
    const char *type;
    Value (*evaluate)(const Valuation *valuation, const json_t *node);
} NODES[] = {
    {"A_Const", value_of_constant},   {"ParamRef", value_of_parameter},
    {"ColumnRef", value_of_column},   {"TypeCast", value_of_cast},
    {"A_Expr", value_of_operator},    {"FuncCall", value_of_call},
    {"MinMaxExpr", value_of_extreme}, {"SQLValueFunction", value_of_keyword},
    {"SubLink", value_of_sublink},
};

Value value_of(const Valuation *valuation, const json_t *node)
{
    const char *type = node_type(node);
    for (int32_t i = 0; i < LENGTH_OF(NODES); i++) {
        if (strcmp(type, NODES[i].type) == 0 && translator_descend(valuation->translator)) {
            const Value value = NODES[i].evaluate(valuation, node);
            valuation->translator->depth--;
            return value;
        }
    }
    return value_opaque(valuation, node);
}
