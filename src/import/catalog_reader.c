#include "import/catalog_reader.h"

#include "import/catalog_ddl.h"
#include "import/settings_reader.h"
#include "import/statement_kind.h"
#include "import/statistics_reader.h"

#include <math.h>
#include <string.h>

enum { OLDEST_VERSION = 90500 };

typedef struct {
    Inventory *inventory;
    const PGresult *result;
    int32_t number;
} CatalogRow;

static const char *text_at(const CatalogRow *row, int32_t column)
{
    return arena_string(&row->inventory->arena, PQgetvalue(row->result, row->number, column));
}

static double number_at(const CatalogRow *row, int32_t column)
{
    return field_number(row->result, row->number, column);
}

/* Of the relation that the first two fields name. */
static QualifiedName name_in(const CatalogRow *row)
{
    return (QualifiedName){PQgetvalue(row->result, row->number, 0),
                           PQgetvalue(row->result, row->number, 1)};
}

static const char SIZES[] =
    "select nspname, relname, id, case when relkind = 'p' then 0 when reltuples > 0 then "
    "reltuples::float8 else pg_stat_get_live_tuples(id) end from relations where relkind in ('r', "
    "'p', 'f', 'm')";

static void read_size(const CatalogRow *row)
{
    *inventory_add_facts(row->inventory, name_in(row)) =
        (RelationFacts){.oid = number_at(row, 2), .rows = round(number_at(row, 3))};
}

/* Autovacuum never analyses a parent, so its largest partition may have to stand in for it.
 * A parent's sample takes the partitions in turn, which hides an order that each of them has. */
static const char SAMPLES[] =
    ", members (root, id) as (select id, id from relations where depth = 0 and relkind in ('r', "
    "'p', 'm') union select root, inhrelid from members join links on inhparent = id), "
    "largest as (select distinct on (root) root, id from members join relations using (id) where "
    "relkind in ('r', 'm') order by root, reltuples desc, id), "
    "samples as (select root, root as id, true as is_whole from members where root = id and id in "
    "(select inhparent from links) union all select root, id, root not in (select inhparent from "
    "links) from largest) "
    "select r.nspname, r.relname, is_whole, attname, n_distinct, avg_width, null_frac, case when "
    "(select atttypid in (1082, 1114, 1184) from pg_attribute a where attrelid = s.id and "
    "a.attname "
    "= stats.attname) then (select extract(epoch from min(bound::timestamptz)) from "
    "unnest(histogram_bounds::text::text[] || most_common_vals::text::text[]) bound) end, "
    "greatest(correlation, (select correlation from pg_stats, largest l join relations p using "
    "(id) where l.root = samples.root and schemaname = p.nspname and tablename = p.relname and "
    "attname = stats.attname and not inherited and samples.id <> l.id)) "
    "from samples join relations r on r.id = root join relations s on s.id = samples.id, lateral "
    "(select * from pg_stats where schemaname = s.nspname and tablename = s.relname and inherited "
    "= "
    "(is_whole and root in (select inhparent from links)) offset 0) stats order by root, is_whole";

static void read_sample(const CatalogRow *row)
{
    RelationFacts *facts = inventory_facts(row->inventory, name_in(row));
    const bool is_in_part = *PQgetvalue(row->result, row->number, 2) == 'f';
    if (facts == NULL) {
        return;
    }
    if (facts->is_sampled_in_part != is_in_part) {
        facts->column_count = 0;
    }
    facts->is_sampled_in_part = is_in_part;
    *ARENA_PUSH(&row->inventory->arena, facts->columns, facts->column_count) =
        (ColumnSample){text_at(row, 3),   number_at(row, 4), number_at(row, 5),
                       number_at(row, 6), number_at(row, 8), number_at(row, 7)};
}

static const char ACTIVITY[] = "select extract(epoch from now()), count(*) - 1 from "
                               "pg_stat_activity where datname = current_database()";

static void read_activity(const CatalogRow *row)
{
    row->inventory->now_s = floor(number_at(row, 0));
    row->inventory->connections = number_at(row, 1);
}

/* A partition's index counts for every index of the table that has the same definition. */
static const char SCANNED_INDEXES[] =
    ", members (root, id) as (select id, id from relations where depth = 0 union select root, "
    "inhrelid from members join links on inhparent = id), "
    "scans as (select indexrelid, id, sum(pg_stat_get_numscans(indexrelid)) over (partition by "
    "root, "
    "substring(pg_get_indexdef(indexrelid) from ' USING .*')) as count from members join pg_index "
    "on indrelid = id) "
    "select r.nspname, i.relname from scans join relations r using (id) join pg_class i on i.oid = "
    "indexrelid where count > 0 and not exists (select from pg_inherits where inhrelid = "
    "indexrelid)";

static void read_scanned_index(const CatalogRow *row)
{
    Arena *arena = &row->inventory->arena;
    const QualifiedName name = name_in(row);
    words_add(arena, &row->inventory->scanned_indexes,
              arena_printf(arena, "%s.%s", name.schema, name.name));
}

static bool read_rows(Inventory *inventory, PGconn *connection, const char *sql,
                      void (*read)(const CatalogRow *row), Error *error)
{
    PGresult *result = connection_query(
        connection, arena_printf(&inventory->arena, "%s " OWN_QUERY_MARK, sql), error);
    for (int32_t i = 0; i < PQntuples(result); i++) {
        read(&(CatalogRow){inventory, result, i});
    }
    const bool is_read = result != NULL;
    PQclear(result);
    return is_read;
}

/* It goes into the DDL, whose reader takes it for the clients'. */
static void append_search_path(Text *ddl, Words path, Words existing)
{
    Text list = {0};
    for (int32_t i = 0; i < path.count; i++) {
        if (words_find(existing, path.items[i]) >= 0) {
            text_append(&list, list.length > 0 ? ", " : "");
            text_append_quoted(&list, path.items[i], '"');
        }
    }
    if (list.length > 0 && strcmp(text_string(&list), "\"public\"") != 0) {
        text_printf(ddl, "set search_path = %s;\n", text_string(&list));
    }
    text_free(&list);
}

static bool read_session(Inventory *inventory, PGconn *connection, const char *role, Text *path_sql,
                         Error *error)
{
    Arena *arena = &inventory->arena;
    const char *own_path = connection_value(arena, connection, "show search_path", error);
    Words path = {0};
    /* Names in the queries must not find the user's own objects. */
    const bool going =
        own_path != NULL &&
        connection_run(connection, "set local search_path = pg_catalog, pg_temp", error) &&
        (role != NULL || inventory_find_role(inventory, connection, &role, error)) &&
        inventory_read_settings(inventory, connection, role, own_path, &path, error);
    PGresult *result =
        going ? connection_query(connection, "select nspname from pg_namespace " OWN_QUERY_MARK,
                                 error)
              : NULL;
    Words existing = {0};
    for (int32_t i = 0; i < PQntuples(result); i++) {
        words_add(arena, &existing, PQgetvalue(result, i, 0));
    }
    append_search_path(path_sql, path, existing);
    const bool is_read = result != NULL;
    PQclear(result);
    return is_read;
}

static bool read_catalog(Inventory *inventory, PGconn *connection, const DatabaseChoice *choice,
                         Error *error)
{
    Arena *arena = &inventory->arena;
    Text path_sql = {0};
    Text ddl = {0};
    bool going =
        connection_run(connection,
                       "begin isolation level repeatable read read only " OWN_QUERY_MARK, error) &&
        read_session(inventory, connection, choice->role, &path_sql, error) &&
        connection_run(connection,
                       "set local timezone = 'GMT'; set local datestyle = 'ISO'; "
                       "set local standard_conforming_strings = on; "
                       "set local statement_timeout = '5min'; "
                       "select set_config(name, case name when 'jit' then 'off' else '10s' end, "
                       "true) from pg_settings where name = 'jit' or name = 'lock_timeout' and "
                       "setting = '0' " OWN_QUERY_MARK,
                       error) &&
        read_rows(inventory, connection, ACTIVITY, read_activity, error) &&
        catalog_read_ddl(connection, &ddl, error) &&
        read_rows(inventory, connection, arena_printf(arena, "%s%s", USER_OBJECTS, SIZES),
                  read_size, error) &&
        read_rows(inventory, connection, arena_printf(arena, "%s%s", USER_OBJECTS, SAMPLES),
                  read_sample, error) &&
        read_rows(inventory, connection, arena_printf(arena, "%s%s", USER_OBJECTS, SCANNED_INDEXES),
                  read_scanned_index, error) &&
        (!choice->reads_statements || inventory_read_statements(inventory, connection, error)) &&
        inventory_read_retention(inventory, connection, error);
    if (going) {
        text_append(&ddl, text_string(&path_sql));
        going = inventory_take_ddl(inventory, text_string(&ddl), inventory->origin, error);
    }
    text_free(&ddl);
    text_free(&path_sql);
    return going;
}

bool inventory_read_database(Inventory *inventory, const DatabaseChoice *choice, Error *error)
{
    Dsn parsed;
    PGconn *connection = dsn_parse(&inventory->arena, choice->dsn, &parsed, error)
                             ? connection_open(&parsed, error)
                             : NULL;
    if (connection == NULL) {
        return false;
    }
    inventory->version = PQserverVersion(connection) / 100 * 100;
    inventory->origin = arena_printf(&inventory->arena, "database %s", PQdb(connection));
    const bool read = inventory->version >= OLDEST_VERSION
                          ? read_catalog(inventory, connection, choice, error)
                          : error_set(error, ERROR_UNSUPPORTED,
                                      "the server is older than 9.5; use --schema with a dump");
    if (!read && error->kind == ERROR_SYSTEM) {
        error_prefix(error, "cannot read %s: ", inventory->origin);
    }
    PQfinish(connection);
    return read;
}
