#include "live/measure/storage_statistics.h"

#include "base/number.h"

#include <math.h>

enum { LSN_VERSION = 100000, ONE_CYCLE_VERSION = 110000, WAL_VIEW_VERSION = 140000 };

bool take_sizes(const SqlTarget *target, const Dsn *dsn, Figures *figures, Error *error)
{
    const char *sql = arena_printf(
        target->arena,
        "select coalesce(sum(pg_relation_size(c.oid) + coalesce(pg_relation_size(nullif("
        "c.reltoastrelid, 0)), 0)), 0) / 1048576.0, coalesce(sum((select sum(pg_relation_size("
        "indexrelid)) from pg_catalog.pg_index where indrelid in (c.oid, c.reltoastrelid))), 0) / "
        "1048576.0 from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = "
        "c.relnamespace where c.relkind in ('r', 'm') and c.oid >= 16384%s",
        target->only_schema != NULL ? " and nspname = current_schema()" : "");
    PGconn *connection = connection_open(dsn, error);
    PGresult *result =
        connection != NULL && connection_run(connection, "set statement_timeout = 0", error)
            ? connection_query(connection, sql, error)
            : NULL;
    if (result != NULL) {
        figures->heap_mb = field_number(result, 0, 0);
        figures->index_mb = field_number(result, 0, 1);
    }
    PQclear(result);
    PQfinish(connection);
    return result != NULL;
}

Totals totals_add(Totals a, double factor, Totals b)
{
    return (Totals){a.transactions + factor * b.transactions, a.buffers + factor * b.buffers,
                    a.buffer_reads + factor * b.buffer_reads, a.wal_bytes + factor * b.wal_bytes,
                    a.images + factor * b.images};
}

/* Before 15, a backend reports only if half a second has passed since it last did. */
static bool flush_statistics(const SqlTarget *target, PGconn *connection, PGconn *observer,
                             Error *error)
{
    if (target->version >= FLUSH_VERSION) {
        return connection_run(connection, "select pg_stat_force_next_flush()", error);
    }
    return connection_run(observer, "select pg_sleep(0.51)", error) &&
           connection_run(connection, "select count(*) from pg_catalog.pg_am", error) &&
           connection_run(observer, "select pg_sleep(0.05)", error);
}

bool totals_read(const SqlTarget *target, PGconn *worker, PGconn *observer, Totals *totals,
                 Error *error)
{
    const char *sql = arena_printf(
        target->arena,
        "select coalesce(sum(hits + reads), 0), coalesce(sum(reads), 0), %s() - '0/0', %s from "
        "(select heap_blks_hit + coalesce(idx_blks_hit, 0) + coalesce(toast_blks_hit, 0) + "
        "coalesce(tidx_blks_hit, 0) as hits, heap_blks_read + coalesce(idx_blks_read, 0) + "
        "coalesce(toast_blks_read, 0) + coalesce(tidx_blks_read, 0) as reads from "
        "pg_catalog.pg_statio_user_tables%s) t",
        target->version >= LSN_VERSION ? "pg_current_wal_insert_lsn"
                                       : "pg_current_xlog_insert_location",
        target->version >= WAL_VIEW_VERSION ? "(select wal_fpi from pg_catalog.pg_stat_wal)"
                                            : "null",
        target->only_schema != NULL ? " where schemaname = current_schema()" : "");
    PGresult *result = flush_statistics(target, worker, observer, error)
                           ? connection_query(observer, sql, error)
                           : NULL;
    if (result != NULL) {
        *totals = (Totals){0, field_number(result, 0, 0), field_number(result, 0, 1),
                           field_number(result, 0, 2), field_number(result, 0, 3)};
    }
    PQclear(result);
    return result != NULL;
}

double take_checkpoint(const SqlTarget *target, const Dsn *superuser, Error *error)
{
    const char *sql = arena_printf(
        target->arena,
        "checkpoint; select %s / (%d + current_setting('checkpoint_completion_target')::float8)",
        format_number(target->scenario->server.max_wal_size_bytes).text,
        target->version >= ONE_CYCLE_VERSION ? 1 : 2);
    PGconn *connection = connection_open(superuser, error);
    PGresult *result = connection != NULL ? connection_query(connection, sql, error) : NULL;
    const double distance_bytes = result != NULL ? field_number(result, 0, 0) : NAN;
    PQclear(result);
    PQfinish(connection);
    return distance_bytes;
}
