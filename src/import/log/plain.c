#include "import/log/plain.h"

#include "sql/fragments.h"

static Plain finished(const char *sql)
{
    return (Plain){sql, true};
}

static Plain round_trip(Arena *arena, Lexeme first)
{
    return finished(arena_printf(arena, "/* for %s */ show work_mem", lexeme_text(arena, first)));
}

/* Passes a name with its dots, which `name` gains. */
static Lexeme take_dotted(Arena *arena, Lexeme at, const char **name)
{
    *name = lexeme_text(arena, at);
    for (at = lexeme_at(at.end); lexeme_is(at, "."); at = lexeme_at(at.end)) {
        at = lexeme_at(at.end);
        *name = arena_printf(arena, "%.200s.%s", *name, lexeme_text(arena, at));
    }
    return at;
}

static bool is_setting_value(const char *value)
{
    const size_t digits = strspn(value, "0123456789.-");
    return digits > 0 ? digits < 10 && (value[digits] == '\0' ||
                                        name_is_among(value + digits, "kB MB GB ms s min h"))
                      : name_is_among(value, "on off true false auto partition force_generic_plan "
                                             "force_custom_plan");
}

static const char *known_path(Arena *arena, const Known *known, Lexeme at)
{
    const char *path = NULL;
    for (int32_t i = 0; i < 32 && at.kind > LEXEME_CUT; i++, at = lexeme_at(at.end)) {
        const char *name = lexeme_text(arena, at);
        if (at.kind != LEXEME_SYMBOL && *name != '\0' && known_has_constant(known, name)) {
            name = sql_plain_name(arena, name);
            path = path != NULL ? arena_printf(arena, "%s, %s", path, name) : name;
        }
    }
    return path != NULL ? path : "default";
}

static bool is_plain_name(const char *name)
{
    return name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.")] == '\0';
}

static Plain plain_setting(Arena *arena, const Known *known, const char *sql)
{
    const Lexeme first = lexeme_at(sql);
    if (lexeme_is(first, "select")) {
        return (Plain){sql, false};
    }
    Lexeme at = lexeme_at(first.end);
    const bool is_local = lexeme_is(at, "local");
    const char *name = NULL;
    at = take_dotted(arena, lexeme_is(at, "local session") ? lexeme_at(at.end) : at, &name);
    const Lexeme value = lexeme_at(at.end);
    if (!is_plain_name(name) || !lexeme_is(at, "to =") || value.kind <= LEXEME_CUT) {
        return round_trip(arena, first);
    }
    const char *text = lexeme_text(arena, value);
    const char *set = is_local ? "set local" : "set";
    if (strchr(name, '.') != NULL) {
        Text quoted = {0};
        text_append_quoted(&quoted, text, '\'');
        sql = arena_printf(arena, "select set_config('%s', %s, %s)", name, text_string(&quoted),
                           is_local ? "true" : "false");
        text_free(&quoted);
        return (Plain){sql, false};
    }
    if (strcmp(name, "search_path") == 0) {
        return finished(
            arena_printf(arena, "%s search_path = %s", set, known_path(arena, known, value)));
    }
    const bool matters =
        setting_decides_plans(name) || name_is_among(name, "lock_timeout statement_timeout");
    return matters && is_setting_value(text)
               ? finished(arena_printf(arena, "%s %s = '%s'", set, name, text))
               : round_trip(arena, first);
}

/* A cursor's name is often made up for each use. */
static Plain cursor_query(const char *sql)
{
    Lexeme at = lexeme_at(sql);
    while (at.kind > LEXEME_CUT && !lexeme_is(at, "for")) {
        at = lexeme_at(at.end);
    }
    return (Plain){at.end, false};
}

static Lexeme past(Lexeme at, const char *words)
{
    while (lexeme_is(at, words)) {
        at = lexeme_at(at.end);
    }
    return at;
}

/* Passes a table's name, and gives its last part. */
static const char *take_table(Arena *arena, Lexeme *at)
{
    const char *name = NULL;
    *at = take_dotted(arena, past(*at, "if not exists only"), &name);
    return strrchr(name, '.') != NULL ? strrchr(name, '.') + 1 : name;
}

/* The table that has a partition of that name, or has had one: its name is the table's and more. */
static const char *parent_of(const Known *known, const char *name)
{
    const Schema *schema = known->schema;
    if (known_has_name(known, name)) {
        const int32_t parent = known_parent(known, name);
        return parent != NO_TABLE ? schema->tables[parent].name.name : NULL;
    }
    const char *longest = NULL;
    for (int32_t i = 0; i < schema->table_count; i++) {
        const char *table = schema->tables[i].name.name;
        if (partition_strategy(&schema->tables[i], 0) != PARTITION_NONE &&
            starts_with(name, table) && strpbrk(name + strlen(table), "0123456789") != NULL &&
            (longest == NULL || strlen(table) > strlen(longest))) {
            longest = table;
        }
    }
    return longest;
}

/* Of a table whose partitions come and go in order. */
static bool is_parent(const Known *known, const char *name)
{
    NamedRelation found;
    if (name == NULL || !is_plain_name(name) ||
        !schema_find_relation(known->schema, (QualifiedName){NULL, name}, &found) ||
        found.table == NO_TABLE || found.partition != 0) {
        return false;
    }
    const PartitionStrategy strategy = partition_strategy(&known->schema->tables[found.table], 0);
    return strategy == PARTITION_RANGE || strategy == PARTITION_INHERITANCE;
}

/* The partition that the log added or dropped is there or gone by now, so the event takes the next
 * or the oldest. NULL for any other DDL. */
static const char *partition_upkeep(Arena *arena, const Known *known, const char *sql)
{
    const Lexeme verb = lexeme_at(sql);
    Lexeme at = lexeme_at(verb.end);
    if (!lexeme_is(at, "table")) {
        return NULL;
    }
    at = lexeme_at(at.end);
    const char *name = take_table(arena, &at);
    const char *parent = parent_of(known, name);
    if (lexeme_is(verb, "drop") && !lexeme_is(at, ",") && is_parent(known, parent)) {
        return arena_printf(arena, "drop table :oldest(%s)", parent);
    }
    if (lexeme_is(verb, "create") && lexeme_is(at, "partition")) {
        at = past(at, "partition of");
        parent = take_table(arena, &at);
        return is_parent(known, parent)
                   ? arena_printf(arena, "create table :next(%s) partition of %s", parent, parent)
                   : NULL;
    }
    if (!lexeme_is(verb, "alter") || !lexeme_is(at, "attach detach") || !is_parent(known, name)) {
        return NULL;
    }
    if (lexeme_is(at, "attach")) {
        return arena_printf(arena, "alter table %s attach partition :next(%s)", name, name);
    }
    at = past(at, "detach partition");
    (void)take_table(arena, &at);
    return arena_printf(arena, "alter table %s detach partition :oldest(%s)%s", name, name,
                        lexeme_is(at, "concurrently") ? " concurrently" : "");
}

Plain plain_statement(Arena *arena, const Known *known, Verb verb, const char *sql)
{
    const char *upkeep = verb == VERB_DDL ? partition_upkeep(arena, known, sql) : NULL;
    switch (verb) {
    case VERB_COMMIT:
        return finished("commit");
    case VERB_ROLLBACK:
        return finished("rollback");
    case VERB_SAVEPOINT:
        return finished("savepoint s");
    case VERB_RELEASE:
        return finished("release savepoint s");
    case VERB_ROLLBACK_TO:
        return finished("rollback to savepoint s");
    case VERB_SET:
        return plain_setting(arena, known, sql);
    case VERB_DISCARD:
    case VERB_TRIVIAL:
        return round_trip(arena, lexeme_at(sql));
    default:
        if (upkeep != NULL) {
            return finished(upkeep);
        }
        return lexeme_is(lexeme_at(sql), "declare") ? cursor_query(sql) : (Plain){sql, false};
    }
}
