#include "import/statistics_reader.h"

#include "import/statement_text.h"

#include <math.h>

/* The extension's quoted schema; "" if it is not installed, and NULL on failure. */
static const char *extension_schema(Inventory *inventory, PGconn *connection, const char *name,
                                    Error *error)
{
    return connection_value(
        &inventory->arena, connection,
        arena_printf(&inventory->arena,
                     "select quote_ident(nspname) from pg_extension e join "
                     "pg_namespace n on n.oid = extnamespace where extname = '%s'",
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

/* Columns come and go with the extension's versions; JSON gives NULL for an absent one. */
static const char STATEMENTS[] =
    "select query, sum(calls), sum(rows), "
    "sum(coalesce(j ->> 'total_exec_time', j ->> 'total_time')::float8), "
    "sum(coalesce(j ->> 'shared_blk_read_time', j ->> 'blk_read_time', '0')::float8 + "
    "coalesce(j ->> 'shared_blk_write_time', j ->> 'blk_write_time', '0')::float8) "
    "from (select query, calls, rows, to_jsonb(s) - 'query' as j from %s.pg_stat_statements s "
    "where dbid = (select oid from pg_database where datname = current_database())) rows "
    "where calls > 0 and j ->> 'toplevel' is distinct from 'false' "
    "group by query order by 2 desc, query collate \"C\"";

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
    for (int32_t i = 0; i < PQntuples(result); i++) {
        *ARENA_PUSH(arena, inventory->statements, inventory->statement_count) = (RecordedStatement){
            .sql = arena_string(arena, statement_without_prepare(PQgetvalue(result, i, 0))),
            .calls = field_number(result, i, 1),
            .rows = field_number(result, i, 2),
            .execution_ms = field_number(result, i, 3),
            .io_ms = field_number(result, i, 4)};
    }
    PQclear(result);
    const bool going = try_query(
        connection,
        arena_printf(
            arena, "select extract(epoch from now() - stats_reset) from %s.pg_stat_statements_info",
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
