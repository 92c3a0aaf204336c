#include "import/log/shapes.h"

#include "base/hash.h"
#include "import/log/fields.h"
#include "sql/fingerprint.h"
#include "sql/tree.h"

#include <stdlib.h>

/* The parser is a hundred times slower than the scan, so it sees only this much of a log whose
 * statements all differ. The others are told apart by the scan's hash. */
enum { FREELY_PARSED_BYTES = 2 << 20, SCANNED_PER_PARSED = 400, LONGEST_PARSED = 64 << 10 };
enum { CACHE_SETS = 1 << 15, CACHE_WAYS = 4 };
/* Lists of very different lengths get different plans. */
enum { LONG_LIST = 32, HUGE_LIST = 512 };

typedef struct {
    uint64_t key;
    Shape shape;
} Cached;

struct Shapes {
    const Known *known;
    size_t scanned_bytes;
    size_t parsed_bytes;
    Cached cache[CACHE_SETS][CACHE_WAYS];
};

Shapes *shapes_new(const Known *known)
{
    Shapes *shapes = NEW(Shapes, 1);
    shapes->known = known;
    return shapes;
}

void shapes_free(Shapes *shapes)
{
    free(shapes);
}

bool setting_decides_plans(const char *name)
{
    return starts_with(name, "enable_") || starts_with(name, "jit") ||
           name_is_among(name, "plan_cache_mode work_mem effective_cache_size constraint_exclusion "
                               "random_page_cost seq_page_cost");
}

static Verb verb_of_object(Lexeme object)
{
    while (lexeme_is(object, "unique unlogged temp temporary local global")) {
        object = lexeme_at(object.end);
    }
    return lexeme_is(object, "table index") ? VERB_DDL : VERB_OTHER;
}

static Verb verb_of_ending(Lexeme first, Lexeme second)
{
    if (lexeme_is(second, "prepared")) {
        return VERB_TRIVIAL;
    }
    if (lexeme_is(second, "to") || lexeme_is(lexeme_at(second.end), "to")) {
        return VERB_ROLLBACK_TO;
    }
    return lexeme_is(first, "commit end") ? VERB_COMMIT : VERB_ROLLBACK;
}

static Verb verb_of(Lexeme first)
{
    static const struct {
        const char *words;
        Verb verb;
    } VERBS[] = {{"select with table values declare (", VERB_READ},
                 {"insert update delete merge copy call lock", VERB_WRITE},
                 {"begin start", VERB_BEGIN},
                 {"savepoint", VERB_SAVEPOINT},
                 {"release", VERB_RELEASE},
                 {"set reset", VERB_SET},
                 {"discard", VERB_DISCARD},
                 {"show fetch move close listen unlisten notify deallocate prepare", VERB_TRIVIAL},
                 {"execute", VERB_EXECUTE},
                 {"truncate vacuum analyze analyse reindex cluster refresh", VERB_DDL}};
    const Lexeme second = lexeme_at(first.end);
    if (lexeme_is(first, "commit end rollback abort")) {
        return verb_of_ending(first, second);
    }
    if (lexeme_is(first, "create alter drop")) {
        return verb_of_object(second);
    }
    if (lexeme_is(first, "prepare") && lexeme_is(second, "transaction")) {
        return VERB_COMMIT;
    }
    if (lexeme_is(first, "reset") && lexeme_is(second, "all")) {
        return VERB_DISCARD;
    }
    for (int32_t i = 0; i < LENGTH_OF(VERBS); i++) {
        if (lexeme_is(first, VERBS[i].words)) {
            return VERBS[i].verb;
        }
    }
    return VERB_OTHER;
}

/* The usual search path is no reason to set one in every script. */
static bool setting_lasts(Arena *arena, Lexeme name)
{
    name = lexeme_is(name, "session") ? lexeme_at(name.end) : name;
    const Lexeme next = lexeme_at(name.end);
    const char *text = lexeme_text(arena, name);
    if (!lexeme_is(name, "search_path")) {
        return lexeme_is(next, ".") || strchr(text, '.') != NULL || setting_decides_plans(text);
    }
    for (Lexeme at = lexeme_at(next.end); at.kind > LEXEME_CUT; at = lexeme_at(at.end)) {
        if (!name_is_among(lexeme_text(arena, at), ", public $user pg_catalog default")) {
            return true;
        }
    }
    return false;
}

static uint64_t count_class(int32_t count)
{
    return (uint64_t)(count > 0) + (count > 1) + (count >= LONG_LIST) + (count >= HUGE_LIST);
}

/* What the fingerprint ignores and a plan does not: the digits in a table's name, how often a term
 * repeats under OR, and whether a list has one element or several. */
static uint64_t survey(Arena *arena, const Known *known, const char *sql, Shape *shape)
{
    uint64_t names = 0;
    int32_t alternatives = 0;
    bool has_list = false;
    int32_t depth = 0;
    int32_t list_depth = -1;
    Lexeme last = {0};
    for (Lexeme at = lexeme_at(sql); at.kind > LEXEME_CUT && at.start - sql < LONGEST_PARSED;
         last = at, at = lexeme_at(at.end)) {
        if (at.kind == LEXEME_WORD || at.kind == LEXEME_QUOTED_NAME) {
            const char *name = lexeme_text(arena, at);
            const bool is_known = known_has_name(known, name);
            shape->names_schema |= is_known;
            names |= is_known && known_parent(known, name) == NO_TABLE ? hash_mix(1, at.hash) : 0;
            alternatives += lexeme_is(at, "or");
            list_depth = lexeme_is(at, "values") ? depth : list_depth;
        } else if (lexeme_is(at, "( [")) {
            list_depth = lexeme_is(last, "in array") ? depth + 1 : list_depth;
            depth++;
        } else if (lexeme_is(at, ") ]")) {
            list_depth = depth-- == list_depth ? -1 : list_depth;
        } else {
            has_list |= depth == list_depth && lexeme_is(at, ",");
        }
    }
    return hash_mix(names, 2 * count_class(alternatives) + has_list);
}

/* The name's string in SELECT set_config('name', ...); LEXEME_END in any other statement. */
static Lexeme configured_name(Lexeme first)
{
    Lexeme call = lexeme_at(first.end);
    call = lexeme_is(call, "pg_catalog") ? lexeme_at(lexeme_at(call.end).end) : call;
    return lexeme_is(first, "select") && lexeme_is(call, "set_config")
               ? lexeme_at(lexeme_at(call.end).end)
               : (Lexeme){0};
}

/* SET and RESET of one setting have one id. */
static uint64_t setting_id(Lexeme name)
{
    uint64_t id = 1;
    for (int32_t i = 0; i < 4 && name.kind > LEXEME_CUT && !lexeme_is(name, "to = ;"); i++) {
        id = lexeme_is(name, "session") ? id : hash_mix(id, name.hash);
        name = lexeme_is(name, "role authorization zone") ? (Lexeme){0} : lexeme_at(name.end);
    }
    return id;
}

static void fingerprint(Shapes *shapes, const char *sql, Shape *shape)
{
    const size_t length = strlen(sql);
    if (length > LONGEST_PARSED ||
        shapes->parsed_bytes > FREELY_PARSED_BYTES + shapes->scanned_bytes / SCANNED_PER_PARSED) {
        return;
    }
    shapes->parsed_bytes += length;
    if (!tree_fingerprint(sql, &shape->id)) {
        size_t offset = 0;
        Error ignored;
        json_t *tree = tree_parse(sql, &offset, &ignored);
        shape->verb = tree == NULL && offset >= length ? VERB_CUT : shape->verb;
        json_decref(tree);
    }
}

static Shape new_shape(Shapes *shapes, Slice statement, uint64_t key, int32_t value_count)
{
    const Lexeme first = lexeme_at(statement.start);
    Shape shape = {.id = key, .verb = verb_of(first)};
    Arena arena = {0};
    const char *sql = arena_substring(&arena, statement.start, statement.length);
    const Lexeme configured = configured_name(lexeme_at(sql));
    if (configured.kind != LEXEME_END) {
        const char *name = lexeme_text(&arena, configured);
        shape.verb = VERB_SET;
        shape.id =
            hash_mix(slice_hash(1, slice_of(name)), survey(&arena, shapes->known, sql, &shape));
        shape.lasts = !shape.names_schema && strcasestr(sql, "false") != NULL &&
                      (strchr(name, '.') != NULL || setting_decides_plans(name));
    } else if (shape.verb == VERB_SET) {
        const Lexeme name = lexeme_at(lexeme_at(sql).end);
        shape.lasts = setting_lasts(&arena, name);
        shape.id = setting_id(name);
    } else if (shape.verb == VERB_READ || shape.verb == VERB_WRITE || shape.verb == VERB_DDL) {
        fingerprint(shapes, sql, &shape);
        shape.id = hash_mix(hash_mix(shape.id, survey(&arena, shapes->known, sql, &shape)),
                            value_count < LONG_LIST ? 0 : count_class(value_count));
    } else {
        shape.id = hash_mix(1, shape.verb);
    }
    arena_free(&arena);
    return shape;
}

static Shape cached_shape(Shapes *shapes, Slice statement, uint64_t key, int32_t value_count)
{
    Cached *set = shapes->cache[key % CACHE_SETS];
    for (int32_t way = 0; way < CACHE_WAYS; way++) {
        if (set[way].key == key) {
            return set[way].shape;
        }
    }
    memmove(set + 1, set, (CACHE_WAYS - 1) * sizeof *set);
    *set = (Cached){key, new_shape(shapes, statement, key, value_count)};
    return set->shape;
}

/* A hash of a statement's lexemes but for its values, to which a list's third and later values add
 * nothing, and nor does a row that is like the row before. */
typedef struct {
    uint64_t rows;
    uint64_t last_row;
    uint64_t key;         /* since the last "), (" */
    uint64_t after_value; /* the key, if only a comma has followed the last value */
    uint64_t after_list;
    uint32_t symbols; /* the last few first characters */
    int32_t values;
} Scan;

static inline void scan_lexeme(Scan *scan, Lexeme at)
{
    scan->symbols = scan->symbols << 8U | (unsigned char)*at.start;
    if (at.kind >= LEXEME_NUMBER) {
        scan->values++;
        scan->key = scan->after_list != 0 ? scan->after_list : hash_mix(scan->key, '?');
        scan->after_list = scan->after_value != 0 ? scan->key : 0;
        scan->after_value = scan->key;
        return;
    }
    if (*at.start != ',' || scan->key != scan->after_value) {
        scan->after_value = 0;
        scan->after_list = 0;
    }
    scan->key = hash_mix(scan->key, at.hash);
    if ((scan->symbols & 0xffffffU) == ((uint32_t)')' << 16U | (uint32_t)',' << 8U | '(')) {
        scan->rows = scan->key != scan->last_row ? hash_mix(scan->rows, scan->key) : scan->rows;
        scan->last_row = scan->key;
        scan->key = 1;
    }
}

/* A setting's name, or a search path, may be a string. Empty for any other SET. */
static Slice deciding_text(Slice statement)
{
    const Lexeme first = lexeme_at(statement.start);
    const Lexeme configured = configured_name(first);
    if (configured.kind != LEXEME_END) {
        return slice_between(configured.start, configured.end);
    }
    const bool is_path =
        memmem(statement.start, statement.length, "search_path", strlen("search_path")) != NULL;
    return is_path ? statement : (Slice){0};
}

Shape shapes_take(Shapes *shapes, const char *text, Slice *statement, const char **rest)
{
    Lexeme at = lexeme_at(text);
    const char *start = at.start;
    const char *end = start;
    Scan scan = {.key = 1};
    for (; at.kind > LEXEME_CUT && *at.start != ';'; end = at.end, at = lexeme_at(at.end)) {
        scan_lexeme(&scan, at);
    }
    *statement = slice_between(start, end);
    *rest = at.end;
    if (at.kind == LEXEME_CUT || end == start) {
        return (Shape){.verb = at.kind == LEXEME_CUT ? VERB_CUT : VERB_NONE};
    }
    shapes->scanned_bytes += statement->length;
    const uint64_t key = hash_mix(hash_mix(scan.key, scan.rows), count_class(scan.values));
    const Shape shape = cached_shape(shapes, *statement, key, scan.values);
    return shape.verb == VERB_SET && scan.values > 0
               ? cached_shape(shapes, *statement, slice_hash(key, deciding_text(*statement)),
                              scan.values)
               : shape;
}
