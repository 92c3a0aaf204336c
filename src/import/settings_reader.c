#include "import/settings_reader.h"

#include "import/statement_kind.h"
#include "scenario/keys.h"

#include <string.h>

static const char BUSIEST_ROLE[] =
    "select rolname from pg_roles r order by (select count(*) from pg_stat_activity where usesysid "
    "= "
    "r.oid and datname = current_database() and pid <> pg_backend_pid()) desc, "
    "rolname <> session_user and rolcanlogin and not rolsuper and exists (select from pg_class "
    "where relowner = r.oid or "
    "relnamespace <> 11 and has_table_privilege(r.oid, oid, 'insert') and relname !~ '^pg_') desc, "
    "rolname = session_user desc limit 1 " OWN_QUERY_MARK;

/* A role's setting in a database comes first, then the role's, the database's and everybody's.
 * pg_settings has the server's value only where nothing of this session's own hides it. */
static const char SETTINGS[] =
    "select name, coalesce((select substr(entry, strpos(entry, '=') + 1) from pg_db_role_setting, "
    "unnest(setconfig) entry where lower(split_part(entry, '=', 1)) = lower(name) and setrole in "
    "(0, r.oid) "
    "and setdatabase in (0, (select oid from pg_database where datname = current_database())) "
    "order by setrole desc, setdatabase desc limit 1), case when source not in ('client', "
    "'session', 'user', 'database user') then current_setting(name) end) "
    "from pg_settings, pg_roles r where rolname = $1 order by name " OWN_QUERY_MARK;

static const Key *setting_key(const char *name)
{
    for (int32_t id = 0; id < KEY_COUNT; id++) {
        const Key *key = key_at((KeyId)id);
        if (key->is_setting && strcmp(key->name, name) == 0) {
            return key;
        }
    }
    return NULL;
}

static Words path_of_role(Arena *arena, const char *setting, const char *role)
{
    const Words schemas = words_split(arena, setting, ',');
    for (int32_t i = 0; i < schemas.count; i++) {
        const char *name = schemas.items[i][0] == '"' ? arena_unquoted(arena, schemas.items[i])
                                                      : arena_lower(arena, schemas.items[i]);
        schemas.items[i] = strcmp(name, "$user") == 0 ? role : name;
    }
    return schemas;
}

bool inventory_read_settings(Inventory *inventory, PGconn *connection, const char *role,
                             const char *own_path, Words *search_path, Error *error)
{
    Arena *arena = &inventory->arena;

    role = role != NULL ? role : connection_value(arena, connection, BUSIEST_ROLE, error);
    PGresult *result =
        role == NULL
            ? NULL
            : connection_await(
                  connection,
                  PQsendQueryParams(connection, SETTINGS, 1, NULL, &role, NULL, NULL, 0), error);
    if (result == NULL) {
        return false;
    }
    Words hidden = {0};
    for (int32_t i = 0; i < PQntuples(result); i++) {
        const Key *key = setting_key(PQgetvalue(result, i, 0));
        const bool is_hidden = PQgetisnull(result, i, 1) != 0;
        if (key != NULL && is_hidden) {
            words_add(arena, &hidden, key->name);
        } else if (key != NULL) {
            *ARENA_PUSH(arena, inventory->settings, inventory->setting_count) =
                (Setting){.key = key->name, .value = arena_string(arena, PQgetvalue(result, i, 1))};
        } else if (strcmp(PQgetvalue(result, i, 0), "search_path") == 0) {
            *search_path =
                path_of_role(arena, is_hidden ? own_path : PQgetvalue(result, i, 1), role);
        }
    }
    const bool has_role = PQntuples(result) > 0;
    PQclear(result);
    inventory->role = role;
    if (hidden.count > 0) {
        Text names = {0};
        words_join(hidden, ", ", &names);
        inventory_warn(inventory,
                       "this connection has its own value of %s, which hides the application's; "
                       "the default is taken",
                       text_string(&names));
        text_free(&names);
    }
    return has_role ||
           error_set(error, ERROR_INPUT, "--role: the server has no role named %.80s", role);
}
