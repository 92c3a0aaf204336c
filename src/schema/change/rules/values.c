#include "schema/change/rules/values.h"

#include "schema/ddl/routines.h"

#include <stdlib.h>
#include <string.h>

enum { FULL_TIME_DIGITS = 6, DEEPEST_INLINING = 8 };

/* A type's name, and the first number in its parentheses, or -1. */
typedef struct {
    char name[MAX_NAME_BYTES + 1];
    long limit;
} Spelling;

static Spelling spelling_of(DdlTypeUse use)
{
    while (use.named != NULL && use.named->base.type.type.kind != TYPE_UNKNOWN) {
        use = use.named->base.type;
    }
    const char *sql = use.named != NULL ? use.named->name.name : type_name(use.type);
    const size_t length = strcspn(sql, "([");
    const char *dot = memchr(sql, '.', length);
    const char *name = dot != NULL ? dot + 1 : sql;
    Spelling spelling = {.limit = sql[length] == '(' ? strtol(sql + length + 1, NULL, 10) : -1};
    memcpy(spelling.name, name, strnlen(name, MAX_NAME_BYTES));
    spelling.name[strcspn(spelling.name, "([")] = '\0';
    return spelling;
}

bool type_is_constrained(DdlTypeUse type)
{
    return type.named != NULL && !type.type.is_array &&
           (type.named->has_check || type.named->base.column.not_null);
}

static bool is_converted_unasked(TypeKind from, TypeKind to)
{
    const bool is_json = from >= TYPE_JSON && from <= TYPE_JSONB;
    return to == TYPE_TEXT || (from == to && from != TYPE_ENUM) ||
           (type_is_number(from) && (type_is_number(to) || to == TYPE_OTHER)) ||
           (from == TYPE_OTHER && type_is_number(to)) || (type_is_time(from) && type_is_time(to)) ||
           (to == TYPE_TIME &&
            (from == TYPE_INTERVAL || (type_is_time(from) && from != TYPE_DATE))) ||
           (from == TYPE_TIME && to == TYPE_INTERVAL) ||
           (is_json && to >= TYPE_JSON && to <= TYPE_JSONB);
}

static Retyping retype_text(SqlType from, SqlType to, Spelling old, Spelling wanted)
{
    if (from.is_padded || to.is_padded) {
        return from.is_padded && to.is_padded && (to.length == from.length || to.length == 0)
                   ? RETYPE_IN_PLACE
                   : RETYPE_REWRITE;
    }
    if (!name_is_among(old.name, "text varchar citext") ||
        !name_is_among(wanted.name, "text varchar citext") ||
        (to.length > 0 && (from.length == 0 || from.length > to.length))) {
        return RETYPE_REWRITE;
    }
    return (strcmp(old.name, "citext") == 0) == (strcmp(wanted.name, "citext") == 0)
               ? RETYPE_IN_PLACE
               : RETYPE_NEW_ORDER;
}

static Retyping retype_other(const Change *change, SqlType from, SqlType to, Spelling old,
                             Spelling wanted, bool is_same)
{
    const bool is_clock = to.kind >= TYPE_TIMESTAMP && to.kind <= TYPE_TIME;
    const bool fits = wanted.limit < 0 || (is_clock && wanted.limit >= FULL_TIME_DIGITS) ||
                      (old.limit >= 0 && wanted.limit >= old.limit && from.scale == to.scale);
    if (is_same) {
        return fits && (to.kind != TYPE_OTHER || wanted.limit < 0 ||
                        strcmp(wanted.name, "varbit") == 0)
                   ? RETYPE_IN_PLACE
                   : RETYPE_REWRITE;
    }
    const bool moves_zone = type_is_time(from.kind) && from.kind != TYPE_DATE &&
                            type_is_time(to.kind) && to.kind != TYPE_DATE;
    if (moves_zone && (wanted.limit < 0 || wanted.limit >= FULL_TIME_DIGITS) &&
        change->rules->spares >= SPARES_PROVED && !change->reader->has_other_time_zone) {
        return RETYPE_NEW_ORDER;
    }
    const bool is_relabelled =
        (strcmp(old.name, "cidr") == 0 && strcmp(wanted.name, "inet") == 0) ||
        (strcmp(old.name, "xml") == 0 && strcmp(wanted.name, "text") == 0);
    return is_relabelled ? RETYPE_IN_PLACE : RETYPE_REWRITE;
}

Retyping retyping_of(Change *change, DdlTypeUse from_use, DdlTypeUse to_use)
{
    const SqlType from = from_use.type;
    const SqlType to = to_use.type;
    const Spelling old = spelling_of(from_use);
    const Spelling wanted = spelling_of(to_use);
    const bool is_same = from.kind == to.kind && from.is_array == to.is_array &&
                         (from.kind < TYPE_TIME || strcmp(old.name, wanted.name) == 0);
    if (is_same && from_use.named == to_use.named && old.limit == wanted.limit &&
        from.scale == to.scale) {
        return RETYPE_IN_PLACE;
    }
    if (!is_same && (!is_converted_unasked(from.kind, to.kind) || from.is_array != to.is_array) &&
        (to.kind != TYPE_TEXT || to.is_array)) {
        return RETYPE_NEEDS_USING;
    }
    if (type_is_constrained(to_use) || from.is_array || to.is_array) {
        return is_same && to.is_array && wanted.limit < 0 ? RETYPE_IN_PLACE : RETYPE_REWRITE;
    }
    /* The column of a domain has no limit of its own, so the server must apply the new one. */
    if (from_use.named != NULL && wanted.limit >= 0 && to.kind != TYPE_TIMESTAMP &&
        to.kind != TYPE_TIMESTAMPTZ) {
        return RETYPE_REWRITE;
    }
    if (from.kind == TYPE_TEXT && to.kind == TYPE_TEXT) {
        return retype_text(from, to, old, wanted);
    }
    return retype_other(change, from, to, old, wanted, is_same);
}

typedef struct {
    Change *change;
    int32_t depth;
    bool is_volatile;
} CallSearch;

static bool note_call(void *state, const char *type, json_t *body);

/* Returns false, and leaves the search alone, unless the text is a SELECT of one expression. */
static bool search_select(CallSearch *search, const char *sql)
{
    size_t offset;
    Error ignored;
    json_t *tree = tree_parse(sql, &offset, &ignored);
    const json_t *statements = node_get(tree, "stmts");
    const json_t *select = node_field(list_item(statements, 0), "stmt", "SelectStmt");
    const bool is_simple = list_length(statements) == 1 &&
                           list_length(node_get(select, "targetList")) == 1 &&
                           !sql_has(token_at(sql).end, "select from where");
    if (is_simple) {
        search->depth++;
        tree_walk(select, note_call, search);
        search->depth--;
    }
    json_decref(tree);
    return is_simple;
}

static bool note_call(void *state, const char *type, json_t *body)
{
    static const char VOLATILE[] =
        "nextval currval lastval setval random random_normal clock_timestamp timeofday "
        "gen_random_uuid gen_random_bytes gen_salt uuidv4 uuidv7 uuid_generate_v1 "
        "uuid_generate_v1mc uuid_generate_v4 uuid_generate_v7";
    static const char STEADY[] =
        "now transaction_timestamp statement_timestamp timezone date_trunc date_part extract age "
        "to_char to_date to_timestamp to_number make_date make_time make_timestamp "
        "make_timestamptz "
        "make_interval current_setting current_database current_schema txid_current "
        "pg_current_xact_id pg_backend_pid inet_client_addr lower upper initcap concat concat_ws "
        "format substr substring left right replace repeat btrim ltrim rtrim lpad rpad length md5 "
        "sha256 encode decode abs round floor ceil trunc power to_json to_jsonb json_build_object "
        "json_build_array jsonb_build_object jsonb_build_array json_object jsonb_object array_fill "
        "string_to_array to_tsvector int4range int8range numrange daterange tsrange tstzrange "
        "point "
        "hstore uuid_nil";
    CallSearch *search = state;
    if (strcmp(type, "FuncCall") != 0) {
        return true;
    }
    const QualifiedName name = name_of_list(node_get(body, "funcname"));
    const DdlRoutine *own = routines_named(search->change->reader, name);
    if (own != NULL && own->routine.volatility == VOLATILITY_VOLATILE) {
        /* The server judges an SQL function that it can inline by its body. */
        const Routine *routine = &own->routine;
        if (!search->change->rules->has_corrections || routine->language != LANGUAGE_SQL ||
            routine->is_security_definer || routine->has_settings ||
            search->depth == DEEPEST_INLINING || !search_select(search, routine->body_sql)) {
            search->is_volatile = true;
        }
    } else if (own == NULL && !name_is_among(name.name, STEADY)) {
        search->is_volatile = true;
        if (!name_is_among(name.name, VOLATILE)) {
            change_unmodelled(search->change,
                              "The function %s is unknown. It is taken to be volatile, which makes "
                              "the server rewrite the table.",
                              name.name);
        }
    }
    return true;
}

bool expression_is_volatile(Change *change, const json_t *expression)
{
    CallSearch search = {.change = change};
    tree_walk(expression, note_call, &search);
    return search.is_volatile;
}

bool expression_text_is_volatile(Change *change, const char *sql)
{
    CallSearch search = {.change = change};
    return !search_select(&search, arena_printf(&change->scratch, "select %s", sql)) ||
           search.is_volatile;
}
