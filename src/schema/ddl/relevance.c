#include "schema/ddl/relevance.h"

#include "schema/ddl/routines.h"

#include <string.h>

static bool alters_nothing_of_note(const char *sql)
{
    const SqlPiece kind = token_at(sql_past(sql_past(sql, "materialized"), "foreign"));
    const char *name = sql_past(sql_past(kind.end, "if exists"), "only");
    const char *action = sql_name_end(name);
    if (token_is(kind, "function procedure routine")) {
        action =
            sql_past(action, "(") != action ? sql_find(sql_past(action, "("), ")").end : action;
    }
    const bool moves =
        sql_after(action, "rename") != NULL || sql_after(action, "set schema") != NULL;
    if (token_is(kind, "index sequence domain schema")) {
        return !moves && !sql_has(action, "owned");
    }
    if (token_is(kind, "database role user")) {
        return !sql_has(action, "search_path");
    }
    return sql_after(action, "owner to") != NULL && sql_find(action, ",").kind == PIECE_END;
}

bool statement_is_harmless(const char *sql)
{
    static const char OTHER_OBJECTS[] =
        "access aggregate cast conversion default event group language large operator owned "
        "procedural publication server statistics subscription system tablespace text transform "
        "trusted";
    const SqlPiece verb = token_at(sql);
    if (!token_is(verb, "create alter drop")) {
        return token_is(verb,
                        "comment grant revoke insert update delete merge copy truncate with "
                        "begin start commit end rollback abort savepoint release lock analyze "
                        "analyse vacuum cluster reindex refresh security notify discard "
                        "checkpoint explain show prepare execute deallocate reassign load");
    }
    const char *object = sql_past(verb.end, "or replace");
    if (token_is(token_at(object), OTHER_OBJECTS) || sql_after(object, "foreign data") != NULL) {
        return true;
    }
    return token_is(verb, "alter") ? alters_nothing_of_note(object)
                                   : token_is(token_at(object), "database role user");
}

bool code_may_change_tables(const char *code)
{
    static const char *const SIGNS[] = {
        "create table", "partition",     "alter table",       "drop table",
        "create index", "create_parent", "create_hypertable", "inherits",
        "trigger",      "policy",        "create unique"};
    for (int32_t i = 0; i < LENGTH_OF(SIGNS); i++) {
        if (strcasestr(code, SIGNS[i]) != NULL) {
            return true;
        }
    }
    return false;
}

static bool may_make_partitions(const DdlReader *reader, const char *function)
{
    const DdlRoutine *routine = routines_named(reader, (QualifiedName){NULL, function});
    if (routine != NULL) {
        return code_may_change_tables(routine->routine.body_sql);
    }
    return !starts_with(function, "pg_") &&
           (starts_with(function, "create_") || starts_with(function, "run_maintenance") ||
            strstr(function, "partition") != NULL);
}

void warn_of_calls(DdlReader *reader, const char *sql)
{
    Arena scratch = {0};
    for (SqlPiece token = token_at(sql); token.kind != PIECE_END; token = token_at(token.end)) {
        if (token_is_name(token) && sql_after(token.end, "(") != NULL &&
            may_make_partitions(reader, token_name(&scratch, token))) {
            reader_warn(reader,
                        "%s() is not run, so any partitions that it makes are missing; set "
                        "`partitions` for the table, or use the output of pg_dump --schema-only",
                        token_name(&scratch, token));
            break;
        }
    }
    arena_free(&scratch);
}
