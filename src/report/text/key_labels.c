#include "report/text/key_labels.h"

#include "base/number.h"
#include "report/text/rounding.h"
#include "results/columns.h"
#include "results/side_by_side.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *word;
    const char *axis_label;
    const char *one; /* what a value counts; NULL if it is no count */
    const char *many;
} KnownKey;

static const KnownKey known_keys[] = {
    {"partitions", "Partitions", "partition", "partitions"},
    {"subpartitions", "Subpartitions of each partition", "subpartition", "subpartitions"},
    {"clients", "Clients", "client", "clients"},
    {"cores", "Logical CPUs", "CPU", "CPUs"},
    {"extra_indexes", "Extra indexes", "extra index", "extra indexes"},
    {"rate", "Offered transactions per second", NULL, NULL},
    {"pool_size", "Pool size", NULL, NULL},
    {"version", "PostgreSQL version", NULL, NULL},
};

static const char *last_word(const char *key)
{
    const char *dot = strrchr(key, '.');
    return dot == NULL ? key : dot + 1;
}

const char *key_heading(const ResultSet *set, int32_t key)
{
    const char *word = last_word(set->keys[key]);
    for (int32_t other = 0; other < set->key_count; other++) {
        if (other != key && strcmp(last_word(set->keys[other]), word) == 0) {
            return set->keys[key];
        }
    }
    return starts_with(set->keys[key], "costs.") ? set->keys[key] : word;
}

static const KnownKey *find_known(const ResultSet *set, int32_t key)
{
    for (int32_t i = 0; i < LENGTH_OF(known_keys); i++) {
        if (strcmp(known_keys[i].word, key_heading(set, key)) == 0) {
            return &known_keys[i];
        }
    }
    return NULL;
}

const char *name_in_words(Arena *arena, const char *name)
{
    static const char *const wait_events[][2] = {
        {"LWLock:LockManager", "Lock manager"},
        {"Lock:relation", "Table lock"},
        {"Lock:transactionid", "Row lock"},
        {"Lock:advisory", "Advisory lock"},
        {"Lock:virtualxid", "Other transactions"},
        {"IO:WALSync", "WAL flush"},
        {"Timeout:PgSleep", "Sleep"},
        {"Client:ClientRead", "Client wait"},
        {"Script:ExtraWait", "Extra wait"},
        {"Kernel:PageFault", "Page faults"},
        {"Kernel:FileOpen", "File opens"},
        {"Pool:Queue", "Pool queue"},
        {"Client:Thread", "Client thread"},
        {"Client:Backlog", "Backlog"},
    };
    for (int32_t i = 0; i < LENGTH_OF(wait_events); i++) {
        if (strcmp(name, wait_events[i][0]) == 0) {
            return wait_events[i][1];
        }
    }
    char *words = arena_string(arena, name);
    for (char *at = strpbrk(words, "_."); at != NULL; at = strpbrk(at + 1, "_.")) {
        if (*at == '_' || is_letter(at[1])) {
            *at = ' ';
        }
    }
    if (words[0] >= 'a' && words[0] <= 'z') {
        words[0] = (char)(words[0] - 'a' + 'A');
    }
    return words;
}

const char *key_axis_label(Arena *arena, const ResultSet *set, int32_t key)
{
    const KnownKey *known = find_known(set, key);
    return known != NULL ? known->axis_label : name_in_words(arena, key_heading(set, key));
}

bool key_is_version(const ResultSet *set, int32_t key)
{
    return strcmp(set->keys[key], "server.version") == 0;
}

bool key_counts_partitions(const ResultSet *set, int32_t key)
{
    return strcmp(last_word(set->keys[key]), "partitions") == 0;
}

double key_value_number(const ResultSet *set, int32_t key, const char *value)
{
    double number = NAN;
    Error unused;
    return !key_is_version(set, key) && parse_number(value, &number, &unused) ? number : NAN;
}

double key_value_rank(const ResultSet *set, int32_t key, const char *value)
{
    static const KeyType types[] = {KEY_TYPE_DATE, KEY_TYPE_PERIOD, KEY_TYPE_BYTES};
    const char *word = last_word(set->keys[key]);
    const bool is_limit = ends_with(word, "_timeout") || ends_with(word, "_limit") ||
                          ends_with(word, "_lifetime") || strcmp(word, "retention") == 0;
    double rank = key_value_number(set, key, value);
    /* A bare number, among durations, counts milliseconds. */
    rank *= is_limit ? NS_PER_MS : 1;
    Arena arena = {0};
    for (int32_t i = 0; i < LENGTH_OF(types) && isnan(rank) && !key_is_version(set, key); i++) {
        const Key definition = {.name = word, .type = types[i], .maximum = INFINITY};
        KeyValue parsed = {0};
        Error unused;
        rank = key_parse(&arena, &definition, value, &parsed, &unused) ? parsed.number : NAN;
    }
    arena_free(&arena);
    /* A limit of 0 is none, and so the longest. */
    return is_limit && rank == 0 ? DBL_MAX : rank;
}

const char *key_value_text(Arena *arena, const ResultSet *set, int32_t key, const char *value)
{
    const double number = key_value_number(set, key, value);
    return number == floor(number) ? arena_string(arena, rounded_count(number).text) : value;
}

const char *key_value_label(Arena *arena, const ResultSet *set, int32_t key, const char *value)
{
    const KnownKey *known = find_known(set, key);
    const double number = key_value_number(set, key, value);
    const char *text = key_value_text(arena, set, key, value);
    if (key_is_version(set, key)) {
        return arena_printf(arena, "PostgreSQL %s", value);
    }
    if (known != NULL && number == 0 && key_counts_partitions(set, key)) {
        return "plain table";
    }
    if (known != NULL && known->one != NULL) {
        return arena_printf(arena, "%s %s", text, number == 1 ? known->one : known->many);
    }
    return arena_printf(arena, "%s = %s", key_heading(set, key), text);
}

/* A variant's name says enough, unless another structure's variants are swept beside it. */
static bool names_itself(const ResultSet *set, int32_t key, const char *value)
{
    int32_t mechanisms = 0;
    for (int32_t other = 0; other < set->key_count; other++) {
        mechanisms += starts_with(set->keys[other], "mechanisms.");
    }
    const bool is_variant = starts_with(set->keys[key], "mechanisms.") && mechanisms == 1;
    const bool is_plain_word =
        is_letter(value[0]) && !name_is_among(value, "on off true false yes no all none");
    return is_plain_word && (is_variant || starts_with(set->keys[key], "bench.") ||
                             strcmp(last_word(set->keys[key]), "protocol") == 0);
}

const char *key_value_words(Arena *arena, const ResultSet *set, int32_t key, const char *value)
{
    const KnownKey *known = find_known(set, key);
    if (strcmp(set->keys[key], RESULTS_KEY) == 0) {
        return value;
    }
    if (key_is_version(set, key) || (known != NULL && known->one != NULL)) {
        return name_in_words(arena, key_value_label(arena, set, key, value));
    }
    if (names_itself(set, key, value)) {
        return name_in_words(arena, value);
    }
    char *text = arena_string(arena, key_value_text(arena, set, key, value));
    if (known != NULL && strcmp(known->word, "rate") == 0) {
        return arena_printf(arena, "%s tps offered", text);
    }
    for (char *at = strchr(text, '_'); at != NULL; at = strchr(at, '_')) {
        *at = ' ';
    }
    return arena_printf(arena, "%s: %s", name_in_words(arena, key_heading(set, key)), text);
}

const char *point_label(Arena *arena, const ResultSet *set, const ResultPoint *point, KeyMask keys)
{
    const char *label = NULL;
    for (int32_t key = 0; key < set->key_count; key++) {
        if (keys & key_bit(key)) {
            const char *part = key_value_label(arena, set, key, point->values[key]);
            label = label == NULL ? part : arena_printf(arena, "%s, %s", label, part);
        }
    }
    return label;
}

const char *column_label(Arena *arena, const char *column)
{
    const char *label = result_column_find(column)->label;
    const char *word = last_word(column);
    if (column_phase_name(column) != NULL) {
        return arena_printf(arena, "%s, %s", label, column_phase_name(column));
    }
    return word == column
               ? label
               : arena_printf(arena, "%s, %.*s", label, (int)(word - 1 - column), column);
}

static const char *condition_in_words(Arena *arena, const char *condition)
{
    const size_t length = strcspn(condition, "<>=!");
    const size_t sign_length = strspn(condition + length, "<>=!");
    const char *column = arena_trimmed(arena, condition, length);
    const char *sign = arena_substring(arena, condition + length, sign_length);
    if (result_column_find(column) == NULL) {
        return condition;
    }
    sign = strcmp(sign, "<=") == 0 ? "≤" : sign;
    sign = strcmp(sign, ">=") == 0 ? "≥" : sign;
    return arena_printf(arena, "%s %s %s", column_label(arena, column), sign,
                        skip_spaces(condition + length + sign_length));
}

const char *conditions_in_words(Arena *arena, Words conditions)
{
    Words words = {0};
    for (int32_t i = 0; i < conditions.count; i++) {
        words_add(arena, &words, condition_in_words(arena, conditions.items[i]));
    }
    return conditions_label(arena, words);
}

const char *conditions_label(Arena *arena, Words conditions)
{
    const char *label = "";
    for (int32_t i = 0; i < conditions.count; i++) {
        label = arena_printf(arena, "%s%s%s", label, i > 0 ? " and " : "", conditions.items[i]);
    }
    return label;
}
