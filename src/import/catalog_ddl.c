/* To describe an expression, the server takes the lock of a SELECT on its table. Each query runs in
 * a savepoint, so that no lock outlasts it. */
#include "import/catalog_ddl.h"

#include "import/statement_kind.h"

#include <string.h>

#define NOT_OF_AN_EXTENSION(catalog, id)                                                           \
    " not exists (select from pg_depend where classid = '" catalog "'::regclass and objid = " id   \
    " and deptype = 'e') "

const char USER_OBJECTS[] =
    "with recursive schemas as (select oid as id, nspname from pg_namespace where nspname !~ "
    "'^pg_' and nspname <> 'information_schema'), own as (select c.oid as id, nspname from "
    "pg_class c join schemas on id = relnamespace where relkind in ('r', 'p', 'f', 'v', 'm', 'S') "
    "and" NOT_OF_AN_EXTENSION("pg_class",
                              "c.oid") "), "
                                       "links as (select inhrelid, inhparent, inhseqno from "
                                       "pg_inherits join own on id = inhparent), "
                                       "depths (id, depth) as (select id, 0 from own union select "
                                       "inhrelid, depth + 1 from depths "
                                       "join links on inhparent = id), "
                                       "relations as (select id, id::regclass::text as name, "
                                       "nspname, depth, c.* from own join "
                                       "(select id, max(depth) as depth from depths group by id) d "
                                       "using (id) join (select oid as "
                                       "id_again, relname, relkind, relpersistence, reltuples, "
                                       "reloptions, relrowsecurity, "
                                       "relforcerowsecurity from pg_class) c on id_again = id) ";

static const char SCHEMAS[] =
    "select format('create schema %I', nspname) from schemas where nspname <> 'public' order by id";

static const char EXTENSIONS[] =
    "select format('create extension %I schema %I', extname, nspname) from pg_extension e join "
    "pg_namespace n on n.oid = extnamespace where extname <> 'plpgsql' order by e.oid";

static const char TYPES[] =
    "select case typtype when 'e' then format('create type %s as enum (%s)', t.oid::regtype, "
    "(select string_agg('''' || replace(enumlabel, '''', '''''') || '''', ', ' order by "
    "enumsortorder) from pg_enum where enumtypid = t.oid)) "
    "when 'd' then concat('create domain ', t.oid::regtype, ' as ', format_type(typbasetype, "
    "typtypmod), ' default ' || pg_get_expr(typdefaultbin, 0), case when typnotnull then ' not "
    "null' end) "
    "when 'r' then format('create type %s as range (subtype = %s)', t.oid::regtype, (select "
    "rngsubtype::regtype from pg_range where rngtypid = t.oid)) "
    "else format('create type %s as (%s)', t.oid::regtype, (select string_agg(format('%I %s', "
    "attname, format_type(atttypid, atttypmod)), ', ' order by attnum) from pg_attribute where "
    "attrelid = typrelid and not attisdropped)) end "
    "from pg_type t join schemas on id = typnamespace where (typtype in ('e', 'd', 'r') or "
    "typrelid in (select oid from pg_class where relkind = 'c')) and" NOT_OF_AN_EXTENSION(
        "pg_type", "t.oid") "order by t.oid";

static const char SEQUENCES[] =
    "select 'create sequence ' || name from relations where relkind = 'S' and not exists (select "
    "from pg_depend where classid = 'pg_class'::regclass and objid = id and deptype = 'i') order "
    "by id";

static const char SEQUENCE_OWNERS[] =
    "select format('alter sequence %s owned by %s.%I', s.name, t.name, attname) from relations s "
    "join pg_depend on classid = 'pg_class'::regclass and refclassid = classid and objid = s.id "
    "and deptype = 'a' join relations t on t.id = refobjid join pg_attribute on attrelid = t.id "
    "and attnum = refobjsubid where s.relkind = 'S' order by s.id";

/* Those that name a relation, or the type of its rows, come after the views. */
#define ROUTINES(test)                                                                             \
    "select pg_get_functiondef(p.oid) from pg_proc p join schemas on id = pronamespace where "     \
    "p.oid "                                                                                       \
    "not in (select aggfnoid from pg_aggregate) and not exists (select from pg_depend where "      \
    "classid "                                                                                     \
    "= 'pg_proc'::regclass and objid = p.oid and deptype in ('e', 'i')) and " test                 \
    " (select from "                                                                               \
    "pg_depend left join pg_type t on t.oid = refobjid and refclassid = 'pg_type'::regclass "      \
    "where "                                                                                       \
    "classid = 'pg_proc'::regclass and objid = p.oid and (refclassid = 'pg_class'::regclass or "   \
    "typrelid in (select id from own))) order by p.oid"

static const char TABLES[] =
    "select concat('create ', case relpersistence when 'u' then 'unlogged ' end, case relkind when "
    "'f' then 'foreign ' end, 'table ', name, case when bound is not null then ' partition of ' || "
    "parents || ' ' || bound else concat(' (', columns, E'\\n)', ' inherits (' || parents || ')') "
    "end, case relkind when 'p' then ' partition by ' || <key> end, case relkind when 'f' then ' "
    "server remote' end, ' with (' || array_to_string(reloptions, ', ') || ')') from (select *, "
    "<bound> as bound from relations) r "
    "left join (select inhrelid as id, string_agg(inhparent::regclass::text, ', ' order by "
    "inhseqno) as parents from links group by 1) p using (id) "
    "left join lateral (select string_agg(concat(E'\\n    ', quote_ident(attname), ' ', "
    "format_type(atttypid, atttypmod), case when attnotnull then ' not null' end, case when "
    "<identity> <> '' then format(' generated %s as identity', case <identity> when 'a' then "
    "'always' else 'by default' end) when <generated> <> '' then ' generated always as (' || "
    "pg_get_expr(adbin, adrelid) || ') stored' else ' default ' || pg_get_expr(adbin, adrelid) "
    "end), ',' order by attnum) as columns from pg_attribute left join pg_attrdef on adrelid = "
    "attrelid and adnum = attnum where attrelid = id and attnum > 0 and not attisdropped and "
    "(attinhcount = 0 or parents is null)) c on true "
    "where relkind in ('r', 'p', 'f') order by depth, id";

/* Each comes after those that it reads. */
static const char VIEWS[] =
    ", reads as (select distinct ev_class as reader, refobjid as id from pg_rewrite r join "
    "pg_depend on classid = 'pg_rewrite'::regclass and objid = r.oid and refclassid = "
    "'pg_class'::regclass and refobjid <> ev_class where ev_type = '1'), "
    "levels (id, level) as (select id, 0 from relations where relkind in ('v', 'm') union select "
    "reader, level + 1 from levels join reads using (id) where level < 200) "
    "select concat('create ', case relkind when 'm' then 'materialized ' end, 'view ', name, ' "
    "with (' || array_to_string(reloptions, ', ') || ')', E' as\\n', rtrim(pg_get_viewdef(id), "
    "';')) from relations join (select id, max(level) as level from levels group by id) l using "
    "(id) order by level, id";

/* A partition's copy of a valid index is left to its parent's statement. Its own indexes come
 * first, so that no copy takes their names. */
static const char INDEXES[] =
    "select case when k.oid is not null then format('alter table %s add constraint %I %s', name, "
    "conname, pg_get_constraintdef(k.oid)) else regexp_replace(pg_get_indexdef(indexrelid), ' ON "
    "ONLY ', ' ON ') end from pg_index i join relations on id = indrelid left join pg_constraint k "
    "on conindid = indexrelid and conrelid = id and contype in ('p', 'u', 'x') where indisvalid "
    "and "
    "not exists (select from pg_inherits join pg_index p on p.indexrelid = inhparent where "
    "inhrelid "
    "= i.indexrelid and p.indisvalid) order by depth desc, id, indexrelid";

static const char CONSTRAINTS[] =
    "select format('alter table %s add constraint %I %s', name, conname, "
    "pg_get_constraintdef(k.oid)) from pg_constraint k join relations on id = conrelid where "
    "coninhcount = 0 and (contype = 'c' or contype = 'f' and <original> and confrelid in (select "
    "id "
    "from own)) order by depth, id, k.oid";

static const char TRIGGERS[] =
    "select pg_get_triggerdef(t.oid) from pg_trigger t join relations on id = tgrelid where not "
    "tgisinternal and tgenabled in ('O', 'A') and <own trigger> order by t.oid";

static const char RULES[] = "select rtrim(pg_get_ruledef(r.oid), ';') from pg_rewrite r join "
                            "relations on id = ev_class where ev_type <> '1' order by r.oid";

static const char POLICIES[] =
    "select concat('create policy ', quote_ident(polname), ' on ', name, case when not "
    "<permissive> then ' as restrictive' end, ' for ', case polcmd when 'r' then 'select' when 'a' "
    "then 'insert' when 'w' then 'update' when 'd' then 'delete' else 'all' end, ' to ' || (select "
    "string_agg(quote_ident(rolname), ', ' order by rolname) from pg_roles where oid = any "
    "(polroles)), ' using (' || pg_get_expr(polqual, id) || ')', ' with check (' || "
    "pg_get_expr(polwithcheck, id) || ')') from pg_policy p join relations on id = polrelid order "
    "by p.oid";

static const char ROW_SECURITY[] =
    "select concat('alter table ', name, ' enable row level security', case when "
    "relforcerowsecurity then ', force row level security' end) from relations where "
    "relrowsecurity order by id";

/* Fills in the parts in angle brackets, which older catalogs lack. */
static void append_for_version(Text *text, const char *sql, int version)
{
    static const struct {
        const char *mark;
        int since;
        const char *newer;
        const char *older;
    } PARTS[] = {
        {"<key>", 100000, "pg_get_partkeydef(id)", "''"},
        {"<bound>", 100000, "(select pg_get_expr(relpartbound, 0) from pg_class where oid = id)",
         "null::text"},
        {"<identity>", 100000, "attidentity", "''::text"},
        {"<permissive>", 100000, "polpermissive", "true"},
        {"<original>", 110000, "conparentid = 0", "true"},
        {"<generated>", 120000, "attgenerated", "''::text"},
        {"<own trigger>", 130000, "tgparentid = 0", "true"},
    };
    while (*sql != '\0') {
        int32_t i = *sql == '<' ? 0 : LENGTH_OF(PARTS);
        while (i < LENGTH_OF(PARTS) && !starts_with(sql, PARTS[i].mark)) {
            i++;
        }
        if (i == LENGTH_OF(PARTS)) {
            text_append_char(text, *sql++);
        } else {
            text_append(text, version >= PARTS[i].since ? PARTS[i].newer : PARTS[i].older);
            sql += strlen(PARTS[i].mark);
        }
    }
}

static bool read_statements(PGconn *connection, const char *query, Text *ddl, Error *error)
{
    Text sql = {0};
    text_printf(&sql, "savepoint reading; %s", USER_OBJECTS);
    append_for_version(&sql, query, PQserverVersion(connection));
    text_append(&sql, " " OWN_QUERY_MARK);
    PGresult *result = connection_query(connection, text_string(&sql), error);
    for (int i = 0; i < PQntuples(result); i++) {
        text_printf(ddl, "%s;\n", PQgetvalue(result, i, 0));
    }
    const bool read = result != NULL;
    PQclear(result);
    text_free(&sql);
    return read && connection_run(connection, "rollback to reading", error);
}

bool catalog_read_ddl(PGconn *connection, Text *ddl, Error *error)
{
    static const char *const QUERIES[] = {
        SCHEMAS,     EXTENSIONS,      TYPES, SEQUENCES,          ROUTINES("not exists"),
        TABLES,      SEQUENCE_OWNERS, VIEWS, ROUTINES("exists"), INDEXES,
        CONSTRAINTS, TRIGGERS,        RULES, POLICIES,           ROW_SECURITY};
    text_append(ddl, "set check_function_bodies = off;\n");
    bool going = true;
    for (int32_t i = 0; going && i < LENGTH_OF(QUERIES); i++) {
        going = read_statements(connection, QUERIES[i], ddl, error);
    }
    return going;
}
