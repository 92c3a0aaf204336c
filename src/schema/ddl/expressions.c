#include "schema/ddl/expressions.h"

#include "schema/ddl/relations.h"
#include "schema/ddl/types.h"

#include <string.h>

static DdlTypeUse of_kind(TypeKind kind)
{
    return (DdlTypeUse){.type.kind = kind};
}

/* A subquery's column is taken to be that of the first table that has the name. */
static DdlTypeUse column_type(const DdlScope *scope, const json_t *fields)
{
    const int32_t named = name_position(scope->aliases, node_name(fields, 1));
    for (int32_t i = named > 0 ? named : 0; i < scope->aliases.count; i++) {
        const DdlColumn *column = relation_column(scope->relations[i], node_name(fields, 0));
        if (column != NULL) {
            return column->type;
        }
    }
    return of_kind(TYPE_UNKNOWN);
}

static DdlTypeUse call_type(DdlReader *reader, const DdlScope *scope, const json_t *call)
{
    static const struct {
        TypeKind kind;
        const char *names;
    } KINDS[] = {
        {TYPE_TEXT, "lower upper left right substr substring btrim ltrim rtrim md5 split_part "
                    "concat concat_ws to_char replace reverse string_agg format lpad rpad"},
        {TYPE_BIGINT, "count row_number rank dense_rank hashtextextended"},
        {TYPE_INTEGER, "length char_length octet_length ascii hashtext hashint4 hashint8"},
        {TYPE_NUMERIC, "extract sum avg round trunc floor ceil"},
        {TYPE_DOUBLE, "date_part random"},
        {TYPE_DATE, "date to_date make_date"},
        {TYPE_TIMESTAMPTZ, "now to_timestamp"},
        {TYPE_BOOLEAN, "bool_and bool_or every"},
        {TYPE_JSONB, "jsonb_agg jsonb_build_object jsonb_object_agg to_jsonb"},
        {TYPE_TSVECTOR, "to_tsvector setweight"},
    };
    const QualifiedName name = name_of_list(node_get(call, "funcname"));
    const json_t *arguments = node_get(call, "args");
    for (int32_t i = 0; i < LENGTH_OF(KINDS); i++) {
        if (name_is_among(name.name, KINDS[i].names)) {
            return of_kind(KINDS[i].kind);
        }
    }
    if (name_is_among(name.name, "min max abs mod")) {
        return ddl_expression_type(reader, scope, list_item(arguments, 0));
    }
    if (name_is_among(name.name, "date_trunc date_bin timezone")) {
        const TypeKind kind = ddl_expression_type(reader, scope, list_item(arguments, 1)).type.kind;
        const bool flips = strcmp(name.name, "timezone") == 0;
        return of_kind((kind == TYPE_TIMESTAMP) != flips ? TYPE_TIMESTAMP : TYPE_TIMESTAMPTZ);
    }
    const int32_t routine = name_find_anywhere(reader, NAME_OF_ROUTINE, name);
    return routine >= 0 ? (DdlTypeUse){.type = reader->routines[routine]->routine.returns}
                        : of_kind(TYPE_UNKNOWN);
}

static DdlTypeUse operator_type(DdlReader *reader, const DdlScope *scope, const json_t *body)
{
    const char *name = node_name(node_get(body, "name"), 0);
    if (name_is_among(name, "->> #>> ||")) {
        return of_kind(TYPE_TEXT);
    }
    if (!name_is_among(name, "+ - * / % & | # << >> -> #>") &&
        !node_says(body, "kind", "AEXPR_NULLIF")) {
        return of_kind(TYPE_BOOLEAN);
    }
    const TypeKind left = ddl_expression_type(reader, scope, node_get(body, "lexpr")).type.kind;
    const TypeKind right = ddl_expression_type(reader, scope, node_get(body, "rexpr")).type.kind;
    if (type_is_time(left) && type_is_time(right)) {
        return of_kind(left == TYPE_DATE && right == TYPE_DATE ? TYPE_INTEGER : TYPE_INTERVAL);
    }
    if (left == TYPE_DATE && right == TYPE_INTERVAL) {
        return of_kind(TYPE_TIMESTAMP);
    }
    const bool widens = left == TYPE_UNKNOWN || (type_is_number(left) && type_is_number(right));
    return of_kind(widens && right > left ? right : left);
}

static DdlTypeUse first_known_type(DdlReader *reader, const DdlScope *scope, const json_t *nodes)
{
    DdlTypeUse type = of_kind(TYPE_UNKNOWN);
    for (int32_t i = 0; type.type.kind == TYPE_UNKNOWN && i < list_length(nodes); i++) {
        const json_t *result = node_field(list_item(nodes, i), "CaseWhen", "result");
        type = ddl_expression_type(reader, scope, result != NULL ? result : list_item(nodes, i));
    }
    return type;
}

static TypeKind constant_kind(const json_t *body)
{
    if (node_get(body, "ival") != NULL) {
        return TYPE_INTEGER;
    }
    if (node_get(body, "boolval") != NULL) {
        return TYPE_BOOLEAN;
    }
    return node_get(body, "fval") != NULL ? TYPE_NUMERIC : TYPE_UNKNOWN;
}

DdlTypeUse ddl_expression_type(DdlReader *reader, const DdlScope *scope, const json_t *node)
{
    const char *type = node_type(node);
    const json_t *body = node_get(node, type);
    if (strcmp(type, "ColumnRef") == 0) {
        return column_type(scope, node_get(body, "fields"));
    }
    if (strcmp(type, "TypeCast") == 0) {
        return types_read_use(reader, node_get(body, "typeName"));
    }
    if (strcmp(type, "FuncCall") == 0) {
        return call_type(reader, scope, body);
    }
    if (strcmp(type, "A_Expr") == 0) {
        return operator_type(reader, scope, body);
    }
    if (strcmp(type, "CollateClause") == 0) {
        return ddl_expression_type(reader, scope, node_get(body, "arg"));
    }
    if (name_is_among(type, "CoalesceExpr MinMaxExpr CaseExpr")) {
        return first_known_type(reader, scope, node_get(body, "args"));
    }
    return of_kind(name_is_among(type, "BoolExpr NullTest BooleanTest") ? TYPE_BOOLEAN
                                                                        : constant_kind(body));
}

const json_t *ddl_without_casts(const json_t *node)
{
    while (node_get(node, "TypeCast") != NULL) {
        node = node_field(node, "TypeCast", "arg");
    }
    return node;
}

const char *ddl_expression_name(const json_t *node)
{
    const json_t *inner = ddl_without_casts(node);
    const char *name = node_name(node_field(inner, "ColumnRef", "fields"), 0);
    name = *name != '\0' ? name : node_function(inner);
    name = node_get(inner, "CoalesceExpr") != NULL ? "coalesce" : name;
    if (*name == '\0') {
        name = node_name(node_get(node_field(node, "TypeCast", "typeName"), "names"), 0);
    }
    return *name != '\0' ? name : NULL;
}

const char *ddl_literal(Arena *arena, const json_t *node)
{
    node = ddl_without_casts(node);
    const json_t *constant = node_get(node, "A_Const");
    if (node_get(constant, "sval") != NULL) {
        return arena_string(arena, node_string(node));
    }
    switch (constant_kind(constant)) {
    case TYPE_INTEGER:
        return arena_printf(arena, "%d", node_count(node));
    case TYPE_NUMERIC:
        return arena_string(arena, node_text(node_get(constant, "fval"), "fval"));
    case TYPE_BOOLEAN:
        return node_flag(node_get(constant, "boolval"), "boolval") ? "true" : "false";
    default:
        return NULL;
    }
}

/* The next token that names the column, rather than a function, a type or a table. */
static SqlPiece find_column(const char *sql, const char *column)
{
    char name[MAX_NAME_BYTES + 1];
    SqlPiece token = token_at(sql);
    bool is_type = false;
    for (; token.kind != PIECE_END; token = token_at(token.end)) {
        token_copy_name(token, name);
        if (!is_type && token_is_name(token) && !token_is(token_at(token.end), "( .") &&
            strcmp(name, column) == 0) {
            break;
        }
        is_type = token_is(token, ":: as");
    }
    return token;
}

bool ddl_text_names_column(const char *sql, const char *column)
{
    return sql != NULL && find_column(sql, column).kind != PIECE_END;
}

const char *ddl_text_with_column_renamed(Arena *arena, const char *sql, const char *from,
                                         const char *to)
{
    if (!ddl_text_names_column(sql, from)) {
        return sql;
    }
    Text text = {0};
    for (SqlPiece token = find_column(sql, from); token.kind != PIECE_END;
         token = find_column(sql, from)) {
        text_append_bytes(&text, sql, (size_t)(token.start - sql));
        text_append_quoted(&text, to, '"');
        sql = token.end;
    }
    text_append(&text, sql);
    return arena_take_text(arena, &text);
}

void ddl_text_append_normalized(Text *text, const char *sql)
{
    if (sql == NULL) {
        return;
    }
    const char *end = sql + strlen(sql);
    for (const char *inside = sql_after(sql, "("); inside != NULL; inside = sql_after(sql, "(")) {
        const SqlPiece closing = sql_find(inside, ")");
        if (token_at(closing.end).start < end) {
            break;
        }
        sql = inside;
        end = closing.start;
    }
    for (SqlPiece token = token_at(sql); token.start < end; token = token_at(token.end)) {
        const int has_quotes = *token.start == '"';
        for (const char *at = token.start + has_quotes; at < token.end - has_quotes; at++) {
            text_append_char(text, (char)(token.kind == PIECE_WORD ? lower_case(*at) : *at));
        }
        text_append_char(text, ' ');
    }
}
