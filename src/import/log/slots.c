#include "import/log/slots.h"

#include "base/hash.h"

#include <stdlib.h>

enum { DEEPEST = 64, MOST_PARAMETERS = 65535, REMEMBERED = 4 };

/* Inside one pair of parentheses or brackets. */
typedef struct {
    Lexeme opener; /* the word before them */
    int32_t commas;
    bool is_list;    /* its elements are alike */
    bool has_rows;   /* VALUES has begun */
    bool is_sorting; /* after ORDER BY or GROUP BY */
    bool is_frozen;  /* inside a list or a row, where words do not change the context */
} Level;

typedef struct {
    Arena *arena;
    Slots slots;
    Lexeme *parameters;
    int32_t parameter_count;
    Level levels[DEEPEST];
    int32_t depth;
    Lexeme before[REMEMBERED]; /* the nearest first */
    uint64_t words[3];
    int32_t values_in_element;
    bool awaits_and; /* of BETWEEN */
    bool follows_between;
} Finder;

static void read_parameters(Finder *finder, const char *text)
{
    for (Lexeme at = lexeme_at(text); at.kind == LEXEME_PARAMETER;) {
        const long number = strtol(at.start + 1, NULL, 10);
        const Lexeme value = lexeme_at(lexeme_at(at.end).end);
        if (number < 1 || number > MOST_PARAMETERS) {
            return;
        }
        while (finder->parameter_count < number) {
            (void)ARENA_PUSH(finder->arena, finder->parameters, finder->parameter_count);
        }
        finder->parameters[number - 1] = value;
        at = lexeme_at(lexeme_at(value.end).end);
    }
}

static Level *level_of(Finder *finder)
{
    return &finder->levels[finder->depth < DEEPEST ? finder->depth : DEEPEST - 1];
}

static Use use_as_argument(const Level *level, Lexeme next)
{
    static const struct {
        const char *functions;
        int32_t position; /* -1 for any */
        Use use;
    } CALLS[] = {{"to_timestamp", 0, USE_EPOCH},
                 {"pg_sleep generate_series", -1, USE_COUNT},
                 {"date_trunc date_part", 0, USE_UNIT},
                 {"timezone", 0, USE_ZONE},
                 {"date_trunc", 2, USE_ZONE},
                 {"set_config current_setting", 0, USE_SETTING_NAME},
                 {"set_config", 1, USE_SETTING_VALUE},
                 {"nextval currval setval pg_get_serial_sequence", 0, USE_RELATION}};
    for (int32_t i = 0; i < LENGTH_OF(CALLS); i++) {
        if (lexeme_is(level->opener, CALLS[i].functions) &&
            (CALLS[i].position < 0 || CALLS[i].position == level->commas)) {
            return CALLS[i].use;
        }
    }
    const bool searches = lexeme_is(level->opener, "to_tsvector to_tsquery plainto_tsquery "
                                                   "phraseto_tsquery websearch_to_tsquery");
    return searches && level->commas == 0 && lexeme_is(next, ", ::") ? USE_LANGUAGE : USE_VALUE;
}

/* `before` is what precedes the slot, the nearest first. */
static Use use_of(Finder *finder, const Lexeme *before, Lexeme next)
{
    const Lexeme *from_sign = lexeme_is(before[0], "=") ? before + 1 : before;
    const Lexeme sign = from_sign[0];
    const Use as_argument = use_as_argument(level_of(finder), next);
    if (as_argument != USE_VALUE) {
        return as_argument;
    }
    if (lexeme_is(before[0], "limit offset first next")) {
        return USE_COUNT;
    }
    if (lexeme_is(before[0], "like ilike")) {
        return USE_PATTERN;
    }
    if (lexeme_is(before[0], "zone")) {
        return USE_ZONE;
    }
    if (lexeme_is(next, "::") && lexeme_is(lexeme_at(next.end), "regclass")) {
        return USE_RELATION;
    }
    if (lexeme_is(sign, "<") || (lexeme_is(sign, "and") && finder->follows_between)) {
        return USE_UPPER_END;
    }
    if (lexeme_is(sign, "between") ||
        (lexeme_is(sign, ">") && !lexeme_is(from_sign[1], "< - > @"))) {
        return USE_LOWER_END;
    }
    return lexeme_is(next, "+ -") ? USE_ORIGIN : USE_VALUE;
}

static bool is_measure(const Level *level, const Lexeme *before, Lexeme next)
{
    /* As in total + 5 and coalesce(total, 0) + 5, but not current_date - 5. */
    const bool follows_column =
        before[1].kind == LEXEME_QUOTED_NAME ||
        (lexeme_is(before[1], ")") && before[2].kind >= LEXEME_NUMBER) ||
        (before[1].kind == LEXEME_WORD && !lexeme_is(before[1], "current_date date"));
    return lexeme_is(before[0], "* / % modulus remainder statistics") || lexeme_is(next, "* / %") ||
           (lexeme_is(before[0], "+ -") && !follows_column) ||
           (level->is_sorting && lexeme_is(before[0], "by ,")) ||
           (lexeme_is(level->opener, "from to") && lexeme_is(before[0], "(")) ||
           lexeme_is(level->opener,
                     "varchar varying char character bit numeric decimal vector with set "
                     "make_interval make_date make_timestamp make_timestamptz mod random repeat "
                     "substr substring left right lpad rpad ntile system bernoulli");
}

static TypeKind kind_named_at(Arena *arena, Lexeme name)
{
    const bool has_zone = lexeme_is(name, "timestamp") && lexeme_is(lexeme_at(name.end), "with");
    return has_zone ? TYPE_TIMESTAMPTZ : type_kind_named(lexeme_text(arena, name));
}

/* How many of the lexemes before a string name its type. */
static int32_t type_words(const Lexeme *before)
{
    if (lexeme_is(before[0], "zone") && lexeme_is(before[2], "with without")) {
        return 4;
    }
    return lexeme_is(before[0], "date timestamp timestamptz time interval uuid json jsonb text "
                                "numeric bytea inet boolean bigint integer int")
               ? 1
               : 0;
}

static void take_value(Finder *finder, Lexeme at, Slot *slot)
{
    slot->is_parameter = at.kind == LEXEME_PARAMETER;
    slot->is_bare_number = at.kind == LEXEME_NUMBER;
    if (slot->is_parameter) {
        const long number = strtol(at.start + 1, NULL, 10);
        at = number >= 1 && number <= finder->parameter_count ? finder->parameters[number - 1]
                                                              : (Lexeme){0};
    }
    slot->is_null = lexeme_is(at, "null");
    if (at.kind == LEXEME_NUMBER || at.kind == LEXEME_STRING) {
        slot->value = lexeme_text(finder->arena, at);
    }
}

static uint64_t family_of(Finder *finder)
{
    uint64_t family = hash_mix(1, (uint64_t)finder->values_in_element++);
    for (int32_t i = 0; i < LENGTH_OF(finder->words); i++) {
        family = hash_mix(family, finder->words[i]);
    }
    for (const Level *level = finder->levels; level <= level_of(finder); level++) {
        family = hash_mix(family, level->is_list || level->has_rows ? 0 : (uint64_t)level->commas);
    }
    return family;
}

/* Returns the slot's last lexeme. */
static Lexeme add_slot(Finder *finder, Lexeme at)
{
    Arena *arena = finder->arena;
    Slot slot = {.start = at.start, .family = family_of(finder)};
    take_value(finder, at, &slot);
    Lexeme before[REMEMBERED + 2] = {0};
    memcpy(before, finder->before, sizeof finder->before);
    int32_t taken = at.kind == LEXEME_STRING ? type_words(before) : 0;
    Lexeme next = lexeme_at(at.end);
    if (taken > 0) {
        slot.start = before[taken - 1].start;
        slot.declared = kind_named_at(arena, before[taken - 1]);
        slot.type_name = type_name((SqlType){.kind = slot.declared});
    } else if (slot.is_bare_number && lexeme_is(before[0], "-") &&
               before[1].kind == LEXEME_SYMBOL && !lexeme_is(before[1], ") ]")) {
        slot.start = before[taken++].start;
        slot.value = arena_printf(arena, "-%s", slot.value);
    }
    if (slot.declared == TYPE_INTERVAL && lexeme_is(next, "year month day hour minute second")) {
        slot.value = arena_printf(arena, "%s %s", slot.value, lexeme_text(arena, next));
        at = next;
    } else if (taken == 0 &&
               (lexeme_is(next, "::") || (lexeme_is(next, "as") && lexeme_is(before[1], "cast")))) {
        slot.declared = kind_named_at(arena, lexeme_at(next.end));
    }
    /* Strings that only a line break divides are one. */
    while (at.kind == LEXEME_STRING && (next = lexeme_at(at.end)).kind == LEXEME_STRING) {
        at = next;
    }
    slot.end = at.end;
    slot.use = use_of(finder, before + taken, lexeme_at(at.end));
    slot.is_measure = is_measure(level_of(finder), before + taken, lexeme_at(at.end));
    *ARENA_PUSH(arena, finder->slots.items, finder->slots.count) = slot;
    return at;
}

static void note_word(Finder *finder, Lexeme at)
{
    Level *level = level_of(finder);
    finder->follows_between = finder->awaits_and && lexeme_is(at, "and") ? true
                              : lexeme_is(at, "and or")                  ? false
                                                                         : finder->follows_between;
    finder->awaits_and = lexeme_is(at, "between") || (finder->awaits_and && !lexeme_is(at, "and"));
    if (!level->is_frozen) {
        memmove(finder->words + 1, finder->words, sizeof finder->words - sizeof at.hash);
        finder->words[0] = at.hash;
        finder->values_in_element = 0;
    }
    level->is_sorting = lexeme_is(at, "by") || (level->is_sorting && !lexeme_is(at, "select"));
    level->has_rows = lexeme_is(at, "values");
}

static void note_symbol(Finder *finder, Lexeme at)
{
    Level *level = level_of(finder);
    if (lexeme_is(at, "( [")) {
        const bool is_query = lexeme_is(lexeme_at(at.end), "select with values");
        const bool is_list = lexeme_is(finder->before[0], "in array") && !is_query;
        const Level inner = {.opener = finder->before[0],
                             .is_list = is_list,
                             .is_frozen = is_list || level->has_rows || level->is_frozen};
        finder->depth++;
        *level_of(finder) = inner;
    } else if (lexeme_is(at, ") ]")) {
        finder->depth -= finder->depth > 0;
    } else if (lexeme_is(at, ",")) {
        level->commas++;
        finder->values_in_element = 0;
    }
}

static int compare_families(const void *left, const void *right)
{
    const Slot *a = *(Slot *const *)left;
    const Slot *b = *(Slot *const *)right;
    return a->family != b->family ? (a->family > b->family) - (a->family < b->family)
                                  : (a > b) - (a < b);
}

static void give_addresses(Arena *arena, Slots slots, int32_t place, int32_t turn)
{
    Slot **sorted = ARENA_NEW(arena, Slot *, slots.count + 1);
    for (int32_t i = 0; i < slots.count; i++) {
        sorted[i] = &slots.items[i];
        sorted[i]->family = hash_mix(sorted[i]->family, (uint64_t)place);
    }
    qsort(sorted, (size_t)slots.count, sizeof(Slot *), compare_families);
    uint64_t element = 0;
    for (int32_t i = 0; i < slots.count; i++) {
        element = i > 0 && sorted[i]->family == sorted[i - 1]->family ? element + 1 : 0;
        sorted[i]->address = hash_mix(hash_mix(sorted[i]->family, element), (uint64_t)turn);
    }
}

Slots slots_of(Arena *arena, const char *sql, const char *parameters, int32_t place, int32_t turn)
{
    Finder finder = {.arena = arena};
    read_parameters(&finder, parameters);
    for (Lexeme at = lexeme_at(sql); at.kind > LEXEME_CUT; at = lexeme_at(at.end)) {
        if (at.kind >= LEXEME_NUMBER) {
            at = add_slot(&finder, at);
        } else if (at.kind == LEXEME_SYMBOL) {
            note_symbol(&finder, at);
        } else {
            note_word(&finder, at);
        }
        memmove(finder.before + 1, finder.before, sizeof finder.before - sizeof at);
        finder.before[0] = at;
    }
    give_addresses(arena, finder.slots, place, turn);
    return finder.slots;
}

void append_without_comments(Text *text, const char *start, const char *end)
{
    for (Lexeme at = lexeme_at(start); at.kind > LEXEME_CUT; at = lexeme_at(start)) {
        if (at.start > start && text->length > 0 && !is_space(text->bytes[text->length - 1])) {
            text_append_char(text, ' ');
        }
        if (at.start >= end) {
            return;
        }
        text_append_bytes(text, at.start, (size_t)(at.end - at.start));
        /* As in a[1:n], which pgbench would take for a variable. */
        text_append(text, lexeme_is(at, ":") ? " " : "");
        start = at.end;
    }
}
