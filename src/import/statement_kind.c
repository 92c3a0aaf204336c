#include "import/statement_kind.h"

#include "sql/fragments.h"

#include <string.h>

typedef struct {
    bool of_schema;
    bool of_system;
} NamedTables;

static NamedTables named_tables(const Schema *schema, const char *sql)
{
    NamedTables named = {0};
    for (SqlPiece token = token_at(sql); token.kind != PIECE_END; token = token_at(token.end)) {
        named.of_system |= token_is(token, "pg_catalog pg_stat_statements_reset");
        if (!token_is(token, "from join into update copy")) {
            continue;
        }
        const SqlPiece first = token_at(sql_past(token.end, "only"));
        const char *after_dot = token_is_name(first) ? sql_after(first.end, ".") : NULL;
        const SqlPiece last = after_dot != NULL ? token_at(after_dot) : first;
        if (token_is_name(last)) {
            char owner[MAX_NAME_BYTES + 1];
            char name[MAX_NAME_BYTES + 1];
            NamedRelation found;
            token_copy_name(first, owner);
            token_copy_name(last, name);
            named.of_schema |= schema_find_relation(
                schema, (QualifiedName){after_dot != NULL ? owner : NULL, name}, &found);
            named.of_system |= starts_with(name, "pg_") || strcmp(owner, "information_schema") == 0;
        }
    }
    return named;
}

bool statement_names_table(const Schema *schema, const char *sql)
{
    return named_tables(schema, sql).of_schema;
}

static bool is_key_check(const char *sql)
{
    return strstr(sql, "OPERATOR(pg_catalog.=)") != NULL &&
           (ends_with(sql, " FOR KEY SHARE OF x") || starts_with(sql, "DELETE FROM ") ||
            starts_with(sql, "UPDATE "));
}

RecordedKind recorded_kind(const Schema *schema, const char *sql)
{
    const SqlPiece verb = token_at(sql);
    if (starts_with(sql, "<insufficient privilege>")) {
        return RECORDED_HIDDEN;
    }
    if (strstr(sql, OWN_QUERY_MARK) != NULL) {
        return RECORDED_TOOL_QUERY;
    }
    if (is_key_check(sql)) {
        return RECORDED_KEY_CHECK;
    }
    if (token_is(verb, "begin start")) {
        return RECORDED_BEGIN;
    }
    if (token_is(verb, "commit end rollback abort savepoint release set reset show discard "
                       "deallocate listen unlisten close")) {
        return RECORDED_SESSION_COMMAND;
    }
    /* The text of a utility statement may hold any value, a password too. */
    const bool is_plain = strchr(sql, '\'') == NULL;
    if (!token_is(verb, "select insert update delete merge with table values (") &&
        !(is_plain && token_is(verb, "call")) &&
        !(is_plain && token_is(verb, "copy") && sql_has(sql, "stdin stdout"))) {
        return RECORDED_UTILITY;
    }
    const NamedTables named = named_tables(schema, sql);
    return named.of_system && !named.of_schema ? RECORDED_CATALOG_QUERY : RECORDED_QUERY;
}
