#include "import/statistics_reader.h"

#include "import/stat_statements.h"
#include "import/statement_kind.h"

#include <math.h>

/* The extension's quoted schema; "" if it is not installed, and NULL on failure. */
static const char *extension_schema(Inventory *inventory, PGconn *connection, const char *name,
                                    Error *error)
{
    return connection_value(
        &inventory->arena, connection,
        arena_printf(&inventory->arena,
                     "select quote_ident(nspname) from pg_extension e join "
                     "pg_namespace n on n.oid = extnamespace where extname = '%s' " OWN_QUERY_MARK,
                     name),
        error);
}

/* Sets `*result` to NULL, and `refusal` to why, if the server refuses the query. */
static bool try_query(PGconn *connection, const char *sql, PGresult **result, Error *refusal,
                      Error *error)
{
    *result = NULL;
    if (!connection_run(connection, "savepoint optional", error)) {
        return false;
    }
    *result = connection_query(connection, sql, refusal);
    return *result != NULL || connection_run(connection, "rollback to optional", error);
}

#define OF_THIS_DATABASE "dbid = (select oid from pg_database where datname = current_database()) "

static const char STATEMENTS[] =
    "select * from %s.pg_stat_statements where " OF_THIS_DATABASE OWN_QUERY_MARK;

static const char BUSIEST_ROLE[] =
    "select rolname from %s.pg_stat_statements join pg_roles r on r.oid = userid "
    "where " OF_THIS_DATABASE "and calls > 1 and strpos(query, '" OWN_QUERY_MARK
    "') = 0 group by 1 order by sum(calls) desc limit 1 " OWN_QUERY_MARK;

/* Its cells live as long as the result. */
static CsvTable table_of(Arena *arena, const PGresult *result)
{
    CsvTable table = {.path = "pg_stat_statements", .row_count = PQntuples(result)};
    for (int32_t column = 0; column < PQnfields(result); column++) {
        words_add(arena, &table.columns, PQfname(result, column));
    }
    table.rows = ARENA_NEW(arena, CsvRow, table.row_count);
    for (int32_t row = 0; row < table.row_count; row++) {
        table.rows[row].cells = ARENA_NEW(arena, const char *, table.columns.count);
        for (int32_t column = 0; column < table.columns.count; column++) {
            table.rows[row].cells[column] = PQgetvalue(result, row, column);
        }
    }
    return table;
}

bool inventory_find_role(Inventory *inventory, PGconn *connection, const char **role, Error *error)
{
    const char *schema = extension_schema(inventory, connection, "pg_stat_statements", error);
    PGresult *result = NULL;
    Error refusal;
    const bool going = schema != NULL &&
                       (schema[0] == '\0' ||
                        try_query(connection, arena_printf(&inventory->arena, BUSIEST_ROLE, schema),
                                  &result, &refusal, error));
    *role =
        PQntuples(result) > 0 ? arena_string(&inventory->arena, PQgetvalue(result, 0, 0)) : NULL;
    PQclear(result);
    return going;
}

bool inventory_read_statements(Inventory *inventory, PGconn *connection, Error *error)
{
    Arena *arena = &inventory->arena;
    const char *schema = extension_schema(inventory, connection, "pg_stat_statements", error);
    if (schema == NULL || schema[0] == '\0') {
        inventory_warn(inventory,
                       "the extension pg_stat_statements is not installed in this database, so "
                       "its statements are unknown");
        return schema != NULL;
    }
    PGresult *result = NULL;
    Error refusal;
    if (!try_query(connection, arena_printf(arena, STATEMENTS, schema), &result, &refusal, error)) {
        return false;
    }
    if (result == NULL) {
        inventory_warn(inventory, "pg_stat_statements cannot be read: %s", refusal.message);
        return true;
    }
    const CsvTable table = table_of(arena, result);
    const bool is_taken = inventory_take_statements(inventory, &table, NULL, error);
    PQclear(result);
    if (!is_taken) {
        return false;
    }
    const bool going = try_query(connection,
                                 arena_printf(arena,
                                              "select extract(epoch from now() - stats_reset) from "
                                              "%s.pg_stat_statements_info " OWN_QUERY_MARK,
                                              schema),
                                 &result, &refusal, error);
    inventory->statistics_age_s = PQntuples(result) > 0 ? field_number(result, 0, 0) : NAN;
    PQclear(result);
    return going;
}

bool inventory_read_retention(Inventory *inventory, PGconn *connection, Error *error)
{
    const char *schema = extension_schema(inventory, connection, "pg_partman", error);
    if (schema == NULL || schema[0] == '\0') {
        return schema != NULL;
    }
    PGresult *result = NULL;
    Error refusal;
    const bool going = try_query(
        connection,
        arena_printf(
            &inventory->arena,
            "select nspname, relname, retention from pg_class c join pg_namespace n on n.oid = "
            "relnamespace join %s.part_config on parent_table = nspname || '.' || relname "
            "where retention is not null",
            schema),
        &result, &refusal, error);
    for (int32_t i = 0; i < PQntuples(result); i++) {
        RelationFacts *table = inventory_facts(
            inventory, (QualifiedName){PQgetvalue(result, i, 0), PQgetvalue(result, i, 1)});
        if (table != NULL) {
            table->retention = arena_string(&inventory->arena, PQgetvalue(result, i, 2));
        }
    }
    PQclear(result);
    return going;
}
