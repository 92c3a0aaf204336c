#include "results/differences.h"

#include "base/number.h"
#include "results/result_json.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

enum { MAX_NAMED = 6, MAX_QUOTED_BYTES = 60 };

static int32_t key_position(const ResultSet *set, const char *key)
{
    return words_find((Words){set->keys, set->key_count}, key);
}

bool result_sets_share_keys(const ResultSet *a, const ResultSet *b)
{
    bool same = a->key_count == b->key_count;
    for (int32_t i = 0; same && i < a->key_count; i++) {
        same = key_position(b, a->keys[i]) >= 0 && key_position(a, b->keys[i]) >= 0;
    }
    return same;
}

/* The swept values in the order of `order`'s keys, with one spelling for "1k" and "1000". */
static const char *identity_of(const ResultSet *order, const ResultSet *set, int32_t point,
                               Text *text)
{
    text_clear(text);
    for (int32_t i = 0; i < order->key_count; i++) {
        const char *value = set->points[point].values[key_position(set, order->keys[i])];
        double number = 0;
        Error unused;
        const bool is_number =
            parse_number(value, &number, &unused) || parse_duration(value, 0, &number, &unused);
        text_append_quoted(text, is_number ? format_number(number).text : value, '\n');
    }
    return text_string(text);
}

int32_t *result_sets_match(Arena *arena, const ResultSet *a, const ResultSet *b)
{
    json_t *positions = json_object();
    Text text = {0};
    for (int32_t i = b->point_count - 1; i >= 0; i--) {
        json_object_set_new_nocheck(positions, identity_of(a, b, i, &text), json_integer(i));
    }
    int32_t *matches = ARENA_NEW(arena, int32_t, a->point_count);
    for (int32_t i = 0; i < a->point_count; i++) {
        const json_t *found = json_object_get(positions, identity_of(a, a, i, &text));
        matches[i] = found != NULL ? (int32_t)json_integer_value(found) : -1;
    }
    text_free(&text);
    json_decref(positions);
    return matches;
}

static const char *listed(Arena *arena, Words words, const char *separator)
{
    Text text = {0};
    words_join((Words){words.items, words.count < MAX_NAMED ? words.count : MAX_NAMED}, separator,
               &text);
    if (words.count > MAX_NAMED) {
        text_printf(&text, "%sand %d more", separator, words.count - MAX_NAMED);
    }
    return arena_take_text(arena, &text);
}

static const char *first_line(Arena *arena, const char *text)
{
    size_t length = strcspn(text, "\n");
    if (length <= MAX_QUOTED_BYTES) {
        return arena_substring(arena, text, length);
    }
    /* A character of several bytes is not cut in two. */
    for (length = MAX_QUOTED_BYTES; length > 0 && (text[length] & 0xC0) == 0x80;) {
        length--;
    }
    return arena_printf(arena, "%.*s...", (int)length, text);
}

static void add_fact(Arena *arena, const char *what, const char *a, const char *b, Words *lines)
{
    a = a != NULL ? a : "not recorded";
    b = b != NULL ? b : "not recorded";
    if (strcmp(a, b) != 0) {
        words_add(arena, lines, arena_printf(arena, "The %s differs: %s, then %s.", what, a, b));
    }
}

static void add_text(Arena *arena, const char *what, const char *a, const char *b, Words *lines)
{
    size_t start = 0;
    int32_t line = 1;
    for (size_t i = 0; a[i] == b[i]; i++) {
        if (a[i] == '\0') {
            return;
        }
        if (a[i] == '\n') {
            start = i + 1;
            line++;
        }
    }
    words_add(arena, lines,
              arena_printf(arena, "%s differs, first in line %d: \"%s\", then \"%s\".", what, line,
                           first_line(arena, a + start), first_line(arena, b + start)));
}

static void add_model_texts(Arena *arena, ModelTexts a, ModelTexts b, Words *lines)
{
    if ((a.count == 0) != (b.count == 0)) {
        words_add(arena, lines, "Only one of the runs recorded its profile and version files.");
    }
    for (int32_t i = 0; i < a.count; i++) {
        const ModelText *other = model_texts_find(b, a.items[i].path);
        if (other != NULL) {
            add_text(arena, other->path, a.items[i].text, other->text, lines);
        }
    }
}

/* A key that only one run has is another way to give the same thing, or is new in the program. */
static void add_settings(Arena *arena, const ResultPoint *a, const ResultPoint *b, Words *keys,
                         Words *changes)
{
    for (int32_t i = 0; i < a->resolved_count; i++) {
        const Setting *setting = &a->resolved[i];
        const char *other = result_point_setting(b, setting->key);
        if (other != NULL && strcmp(other, setting->value) != 0 &&
            words_find(*keys, setting->key) < 0) {
            words_add(arena, keys, setting->key);
            words_add(arena, changes,
                      arena_printf(arena, "%s (%s, then %s)", setting->key,
                                   first_line(arena, setting->value), first_line(arena, other)));
        }
    }
}

/* The mechanisms come last: another version changes dozens, which would hide the version itself. */
static Words by_interest(Arena *arena, Words changes)
{
    Words sorted = {0};
    for (int32_t pass = 0; pass < 2; pass++) {
        for (int32_t i = 0; i < changes.count; i++) {
            if (starts_with(changes.items[i], "mechanisms.") == (pass == 1)) {
                words_add(arena, &sorted, changes.items[i]);
            }
        }
    }
    return sorted;
}

Words differences_of_inputs(Arena *arena, const ResultSet *a, const ResultSet *b,
                            const int32_t *matches)
{
    Words lines = {0};
    add_fact(arena, "version of partsim", a->program_version, b->program_version, &lines);
    add_fact(arena, "commit of partsim", a->commit, b->commit, &lines);
    add_model_texts(arena, a->model_texts, b->model_texts, &lines);
    Words keys = {0};
    Words changes = {0};
    for (int32_t i = 0; i < a->point_count; i++) {
        if (matches[i] >= 0) {
            add_settings(arena, &a->points[i], &b->points[matches[i]], &keys, &changes);
        }
    }
    if (changes.count > 0) {
        words_add(arena, &lines,
                  arena_printf(arena, "These settings differ: %s.",
                               listed(arena, by_interest(arena, changes), "; ")));
    } else if (a->scenario != NULL && b->scenario != NULL) {
        add_text(arena, "The scenario", a->scenario, b->scenario, &lines);
    }
    return lines;
}

static json_t *outputs_of(const ResultPoint *point)
{
    const ResultSet unswept = {0};
    const ResultPoint outputs = {.result = point->result};
    Text line = {0};
    result_point_format_line(&unswept, &outputs, &line);
    json_t *object = json_loads(text_string(&line), 0, NULL);
    text_free(&line);
    return object;
}

/* False if the two are the same. */
static bool add_fields(Arena *arena, const ResultPoint *a, const ResultPoint *b, Words *fields)
{
    json_t *before = outputs_of(a);
    json_t *after = outputs_of(b);
    for (void *at = json_object_iter(after); at; at = json_object_iter_next(after, at)) {
        const char *field = json_object_iter_key(at);
        if (!json_equal(json_object_iter_value(at), json_object_get(before, field)) &&
            words_find(*fields, field) < 0) {
            words_add(arena, fields, arena_string(arena, field));
        }
    }
    const bool differ = !json_equal(before, after);
    json_decref(before);
    json_decref(after);
    return differ;
}

Words differences_of_outputs(Arena *arena, const ResultSet *a, const ResultSet *b,
                             const int32_t *matches)
{
    Words fields = {0};
    int32_t count = 0;
    double largest = 0;
    for (int32_t i = 0; i < a->point_count; i++) {
        if (matches[i] >= 0 && add_fields(arena, &a->points[i], &b->points[matches[i]], &fields)) {
            const double change = b->points[matches[i]].result.tps / a->points[i].result.tps - 1;
            largest = fabs(change) > fabs(largest) ? change : largest;
            count++;
        }
    }
    Words lines = {0};
    if (count > 0) {
        words_add(arena, &lines,
                  arena_printf(arena, "At %d of %d points, these fields differ: %s.", count,
                               a->point_count, listed(arena, fields, ", ")));
    }
    if (largest != 0 && isfinite(largest)) {
        words_add(arena, &lines,
                  arena_printf(arena, "The largest change in tps is %s%%.",
                               format_significant(100 * largest, 3).text));
    }
    return lines;
}
