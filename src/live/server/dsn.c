#include "live/server/dsn.h"

#include "base/path.h"

#include <libpq-fe.h>
#include <stdlib.h>
#include <string.h>

#define DSN_FORMS "\"host=HOST dbname=NAME user=USER\" or postgresql://USER@HOST/NAME"

static const char OPTION_LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";

static bool is_secret(const char *keyword)
{
    return strstr(keyword, "password") != NULL || strstr(keyword, "secret") != NULL ||
           starts_with(keyword, "scram_");
}

static bool is_set(const char *value)
{
    return value != NULL && value[0] != '\0';
}

const char *dsn_value(const Dsn *dsn, const char *keyword)
{
    const int32_t position = words_find(dsn->keywords, keyword);
    return position < 0 ? NULL : dsn->values.items[position];
}

/* An unescaped @ or / in a URI's password moves part of it into a field that errors quote. */
static bool looks_torn(const char *text, const Dsn *dsn)
{
    const char *host = dsn_value(dsn, "host");
    const char *port = dsn_value(dsn, "port");
    const char *database = dsn_value(dsn, "dbname");
    const bool is_uri = starts_with(text, "postgresql://") || starts_with(text, "postgres://");
    return (port != NULL && port[strspn(port, "0123456789, ")] != '\0') ||
           (is_uri && host != NULL && host[0] != '/' && strchr(host + 1, '@') != NULL) ||
           (is_uri && database != NULL && strchr(database, '@') != NULL &&
            dsn_value(dsn, "user") == NULL);
}

static bool names_server(const Dsn *dsn)
{
    return dsn_value(dsn, "host") != NULL || dsn_value(dsn, "hostaddr") != NULL ||
           dsn_value(dsn, "service") != NULL;
}

static bool environment_names_server(void)
{
    return is_set(getenv("PGHOST")) || is_set(getenv("PGHOSTADDR")) || is_set(getenv("PGSERVICE"));
}

/* libpq's own message may quote a password, so only the name of an unknown option is passed on. */
static bool refuse(const char *message, Error *error)
{
    const bool is_option = message != NULL && (starts_with(message, "invalid connection option") ||
                                               starts_with(message, "invalid URI query parameter"));
    const char *name = is_option ? strchr(message, '"') : NULL;
    const size_t length = name != NULL ? strspn(++name, OPTION_LETTERS) : 0;
    if (length > 0 && name[length] == '"') {
        return error_set(error, ERROR_INPUT,
                         "--dsn: libpq knows no option named %.*s; leave it out", (int)length,
                         name);
    }
    return error_set(error, ERROR_INPUT, "--dsn is not a connection string; write " DSN_FORMS);
}

bool dsn_parse(Arena *arena, const char *text, Dsn *dsn, Error *error)
{
    *dsn = (Dsn){0};
    char *message = NULL;
    PQconninfoOption *options = PQconninfoParse(text, &message);
    if (options == NULL) {
        (void)refuse(message, error);
        PQfreemem(message);
        return false;
    }
    bool has_empty_host = false;
    for (const PQconninfoOption *option = options; option->keyword != NULL; option++) {
        if (is_set(option->val)) {
            words_add(arena, &dsn->keywords, arena_string(arena, option->keyword));
            words_add(arena, &dsn->values, arena_string(arena, option->val));
        } else if (option->val != NULL && strcmp(option->keyword, "host") == 0) {
            has_empty_host = true;
        }
    }
    PQconninfoFree(options);
    if (looks_torn(text, dsn)) {
        return error_set(error, ERROR_INPUT,
                         "--dsn has a malformed host or port; in a URI's password, write @ as %%40 "
                         "and / as %%2F");
    }
    const bool may_use_environment = dsn->keywords.count > 0 && !has_empty_host;
    if (!names_server(dsn) && !(may_use_environment && environment_names_server())) {
        return error_set(error, ERROR_INPUT,
                         "--dsn names no server, and partsim never picks one; write " DSN_FORMS
                         " (for a Unix socket, HOST is its folder)");
    }
    return true;
}

Dsn dsn_with(Arena *arena, const Dsn *dsn, const char *keyword, const char *value)
{
    Dsn copy = {0};
    for (int32_t i = 0; i < dsn->keywords.count; i++) {
        if (strcmp(dsn->keywords.items[i], keyword) != 0) {
            words_add(arena, &copy.keywords, dsn->keywords.items[i]);
            words_add(arena, &copy.values, dsn->values.items[i]);
        }
    }
    if (is_set(value)) {
        words_add(arena, &copy.keywords, keyword);
        words_add(arena, &copy.values, arena_string(arena, value));
    }
    return copy;
}

const char *dsn_public_text(Arena *arena, const Dsn *dsn)
{
    Text text = {0};
    for (int32_t i = 0; i < dsn->keywords.count; i++) {
        if (is_secret(dsn->keywords.items[i])) {
            continue;
        }
        text_printf(&text, "%s%s='", text.length > 0 ? " " : "", dsn->keywords.items[i]);
        for (const char *at = dsn->values.items[i]; *at != '\0'; at++) {
            text_append(&text, *at == '\'' || *at == '\\' ? "\\" : "");
            text_append_char(&text, *at);
        }
        text_append_char(&text, '\'');
    }
    return arena_take_text(arena, &text);
}

static bool looks_like_dsn(const char *text)
{
    PQconninfoOption *options = strchr(text, '=') != NULL ? PQconninfoParse(text, NULL) : NULL;
    const bool parses = options != NULL;
    PQconninfoFree(options);
    return parses || strstr(text, "://") != NULL || strstr(text, "password=") != NULL;
}

bool dsn_is_not_among(Words paths, Error *error)
{
    for (int32_t i = 0; i < paths.count; i++) {
        if (!path_exists(paths.items[i]) && looks_like_dsn(paths.items[i])) {
            return error_set(error, ERROR_INPUT,
                             "a connection string stands where a file should; it belongs after "
                             "--dsn, in quotes");
        }
    }
    return true;
}

const char *dsn_take_argument(Arena *arena, const char *argument)
{
    if (argument == NULL) {
        return NULL;
    }
    const char *copy = arena_string(arena, argument);
    /* C lets a program change the strings that main was given. */
    memset((char *)argument, 'x', strlen(copy));
    return copy;
}
