#include "import/catalog_reader.h"

#include "import/catalog_ddl.h"
#include "import/statistics_reader.h"
#include "scenario/keys.h"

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

/* Autovacuum never analyses a parent, so its largest partition may have to stand in for it. */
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
    "unnest(histogram_bounds::text::text[] || most_common_vals::text::text[]) bound) end "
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
        (ColumnSample){text_at(row, 3), number_at(row, 4), number_at(row, 5), number_at(row, 6),
                       number_at(row, 7)};
}

static const char ACTIVITY[] = "select extract(epoch from now()), count(*) - 1 from "
                               "pg_stat_activity where datname = current_database()";

static void read_activity(const CatalogRow *row)
{
    row->inventory->now_s = floor(number_at(row, 0));
    row->inventory->connections = number_at(row, 1);
}

/* What this connection has asked for is not the application's. */
static const char SETTINGS[] =
    "select name, current_setting(name) from pg_settings where source not in ('client', 'session') "
    "and (source <> 'default' or name !~ '^autovacuum')";

static void read_setting(const CatalogRow *row)
{
    const char *name = PQgetvalue(row->result, row->number, 0);
    for (int32_t id = 0; id < KEY_COUNT; id++) {
        const Key *key = key_at((KeyId)id);
        if (key->is_setting && strcmp(key->name, name) == 0) {
            Inventory *inventory = row->inventory;
            *ARENA_PUSH(&inventory->arena, inventory->settings, inventory->setting_count) =
                (Setting){.key = key->name, .value = text_at(row, 1)};
        }
    }
}

static bool read_rows(Inventory *inventory, PGconn *connection, const char *sql,
                      void (*read)(const CatalogRow *row), Error *error)
{
    PGresult *result = connection_query(connection, sql, error);
    for (int32_t i = 0; i < PQntuples(result); i++) {
        read(&(CatalogRow){inventory, result, i});
    }
    const bool is_read = result != NULL;
    PQclear(result);
    return is_read;
}

/* It goes into the DDL, whose reader takes it for the clients'. */
static void append_search_path(Arena *arena, Text *ddl, const char *array)
{
    if (strlen(array) > strlen("{}") && strcmp(array, "{public}") != 0) {
        const Words schemas =
            words_split(arena, arena_substring(arena, array + 1, strlen(array) - 2), ',');
        for (int32_t i = 0; i < schemas.count; i++) {
            text_append(ddl, i == 0 ? "set search_path = " : ", ");
            text_append_quoted(ddl, arena_unquoted(arena, schemas.items[i]), '"');
        }
        text_append(ddl, ";\n");
    }
}

static bool read_catalog(Inventory *inventory, PGconn *connection, Error *error)
{
    Arena *arena = &inventory->arena;
    const char *path =
        connection_run(connection, "begin isolation level repeatable read read only", error)
            ? connection_value(arena, connection, "select pg_catalog.current_schemas(false)", error)
            : NULL;
    Text ddl = {0};
    /* The settings are read before this session changes any. */
    bool going =
        path != NULL &&
        connection_run(connection, "set local search_path = pg_catalog, pg_temp", error) &&
        read_rows(inventory, connection, SETTINGS, read_setting, error) &&
        connection_run(connection,
                       "set local timezone = 'GMT'; set local datestyle = 'ISO'; "
                       "set local standard_conforming_strings = on; "
                       "set local statement_timeout = '5min'; "
                       "select set_config(name, case name when 'jit' then 'off' else '10s' end, "
                       "true) from pg_settings where name = 'jit' or name = 'lock_timeout' and "
                       "setting = '0'",
                       error) &&
        read_rows(inventory, connection, ACTIVITY, read_activity, error) &&
        catalog_read_ddl(connection, &ddl, error) &&
        read_rows(inventory, connection, arena_printf(arena, "%s%s", USER_OBJECTS, SIZES),
                  read_size, error) &&
        read_rows(inventory, connection, arena_printf(arena, "%s%s", USER_OBJECTS, SAMPLES),
                  read_sample, error) &&
        inventory_read_statements(inventory, connection, error) &&
        inventory_read_retention(inventory, connection, error);
    if (going) {
        append_search_path(arena, &ddl, path);
        going = inventory_take_ddl(inventory, text_string(&ddl), inventory->origin, error);
    }
    text_free(&ddl);
    return going;
}

bool inventory_read_database(Inventory *inventory, const char *dsn, Error *error)
{
    Dsn parsed;
    PGconn *connection =
        dsn_parse(&inventory->arena, dsn, &parsed, error) ? connection_open(&parsed, error) : NULL;
    if (connection == NULL) {
        return false;
    }
    inventory->version = PQserverVersion(connection) / 100 * 100;
    inventory->origin = arena_printf(&inventory->arena, "database %s", PQdb(connection));
    const bool read = inventory->version >= OLDEST_VERSION
                          ? read_catalog(inventory, connection, error)
                          : error_set(error, ERROR_UNSUPPORTED,
                                      "the server is older than 9.5; use --schema with a dump");
    if (!read && error->kind == ERROR_SYSTEM) {
        error_prefix(error, "cannot read %s: ", inventory->origin);
    }
    PQfinish(connection);
    return read;
}
