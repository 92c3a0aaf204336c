#include "import/log/outline.h"

#include "base/number.h"
#include "sql/tree.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_VALUES = 500000, MOST_COMPARED = 8 };

static double size_of(const Instance *instance)
{
    return (double)instance->text_bytes + 100.0 * instance->step_count;
}

/* So that loops and lists have about their mean lengths. */
static const Instance *nearest_to_mean(const Kind *kind)
{
    double mean = 0;
    for (int32_t i = 0; i < kind->sample_count; i++) {
        mean += size_of(&kind->samples[i]) / kind->sample_count;
    }
    const Instance *nearest = kind->samples;
    for (const Instance *at = kind->samples; at < kind->samples + kind->sample_count; at++) {
        nearest = fabs(size_of(at) - mean) < fabs(size_of(nearest) - mean) ? at : nearest;
    }
    return nearest;
}

static bool parses(const char *sql)
{
    size_t offset = 0;
    Error ignored;
    json_t *tree = tree_parse(sql, &offset, &ignored);
    json_decref(tree);
    return tree != NULL;
}

static Slots slots_of_step(Arena *arena, const Instance *instance, LoggedStep step, Plain plain)
{
    return plain.is_final ? (Slots){0}
                          : slots_of(arena, plain.sql, instance->texts + step.parameters,
                                     step.place, step.turn);
}

static bool take_steps(Arena *arena, const Known *known, const Instance *typical, Outline *outline)
{
    for (int32_t i = 0; i < typical->step_count; i++) {
        const LoggedStep step = typical->steps[i];
        const Plain plain =
            plain_statement(arena, known, step.shape.verb, typical->texts + step.sql);
        const Slots slots = slots_of_step(arena, typical, step, plain);
        if (outline->series_count + slots.count > MAX_OUTLINE_SLOTS ||
            (!plain.is_final && !parses(plain.sql))) {
            return false;
        }
        *ARENA_PUSH(arena, outline->steps, outline->step_count) =
            (OutlineStep){step, plain, outline->series_count, outline->series_count + slots.count};
        for (int32_t j = 0; j < slots.count; j++) {
            *ARENA_PUSH(arena, outline->series, outline->series_count) =
                (Series){.slot = slots.items[j],
                         .verb = step.shape.verb,
                         .is_inserted = lexeme_is(lexeme_at(plain.sql), "insert"),
                         .typical = slots.items[j].value};
        }
    }
    return true;
}

static int compare_addresses(const void *left, const void *right)
{
    const uint64_t a = (*(Series *const *)left)->slot.address;
    const uint64_t b = (*(Series *const *)right)->slot.address;
    return (a > b) - (a < b);
}

static void take_sample(Arena *arena, const Known *known, const Instance *instance, int32_t sample,
                        Series **sorted, int32_t count)
{
    for (int32_t i = 0; i < instance->step_count; i++) {
        Arena scratch = {0};
        const LoggedStep step = instance->steps[i];
        const Slots slots = slots_of_step(
            &scratch, instance, step,
            plain_statement(&scratch, known, step.shape.verb, instance->texts + step.sql));
        for (int32_t j = 0; j < slots.count; j++) {
            const Series *wanted = &(Series){.slot = slots.items[j]};
            Series **found =
                bsearch(&wanted, sorted, (size_t)count, sizeof(Series *), compare_addresses);
            if (found != NULL && wanted->slot.value != NULL) {
                Series *series = *found;
                const bool is_same =
                    series->typical != NULL && strcmp(series->typical, wanted->slot.value) == 0;
                series->values[sample] =
                    is_same ? series->typical : arena_string(arena, wanted->slot.value);
                series->varies |= !is_same && series->typical != NULL;
                series->typical =
                    series->typical != NULL ? series->typical : series->values[sample];
            }
        }
        arena_free(&scratch);
    }
}

static bool always_equal(const Series *left, const Series *right, int32_t sample_count)
{
    for (int32_t i = 0; i < sample_count; i++) {
        if (left->values[i] != NULL && right->values[i] != NULL &&
            strcmp(left->values[i], right->values[i]) != 0) {
            return false;
        }
    }
    return true;
}

/* The positions that were filed under a key before this one, which then is too. */
static const json_t *file_under(json_t *files, const char *key, int32_t position)
{
    if (json_object_get(files, key) == NULL) {
        json_object_set_new_nocheck(files, key, json_array());
    }
    json_t *positions = json_object_get(files, key);
    if (json_array_size(positions) < MOST_COMPARED) {
        json_array_append_new(positions, json_integer(position));
    }
    return positions;
}

static void find_kin(Arena *arena, const Outline *outline)
{
    json_t *families = json_object();
    json_t *values = json_object();
    for (int32_t i = 0; i < outline->series_count; i++) {
        Series *series = &outline->series[i];
        const char *family = arena_printf(arena, "%llx", (unsigned long long)series->slot.family);
        series->elder =
            &outline->series[json_integer_value(list_item(file_under(families, family, i), 0))];
        series->has_siblings = series->elder != series;
        series->elder->has_siblings = series->has_siblings;
        series->leader = series;
        const json_t *alike = series->varies ? file_under(values, series->typical, i) : NULL;
        for (int32_t j = list_length(alike) - 1; j >= 0; j--) {
            Series *other = &outline->series[json_integer_value(list_item(alike, j))];
            if (other != series && always_equal(other, series, outline->sample_count)) {
                series->leader = other->leader;
            }
        }
    }
    json_decref(families);
    json_decref(values);
}

bool outline_of(Arena *arena, const Known *known, const Kind *kind, Outline *outline)
{
    *outline = (Outline){0};
    const Instance *typical = nearest_to_mean(kind);
    if (!take_steps(arena, known, typical, outline)) {
        return false;
    }
    /* DDL takes no variables. */
    const Instance *samples = kind->has_ddl ? typical : kind->samples;
    outline->sample_count =
        kind->has_ddl
            ? 1
            : (int32_t)fmin(kind->sample_count, MOST_VALUES / (outline->series_count + 1.0));
    outline->times_s = ARENA_NEW(arena, double, outline->sample_count);
    Series **sorted = ARENA_NEW(arena, Series *, outline->series_count + 1);
    for (int32_t i = 0; i < outline->series_count; i++) {
        sorted[i] = &outline->series[i];
        sorted[i]->values = ARENA_NEW(arena, const char *, outline->sample_count);
    }
    qsort(sorted, (size_t)outline->series_count, sizeof(Series *), compare_addresses);
    for (int32_t i = 0; i < outline->sample_count; i++) {
        outline->times_s[i] = samples[i].start_s;
        take_sample(arena, known, &samples[i], i, sorted, outline->series_count);
    }
    find_kin(arena, outline);
    return true;
}

static bool is_word_character(char character)
{
    return is_letter(character) || is_digit(character) || character == '_' || character == ':';
}

static void write_step(const Outline *outline, const OutlineStep *step, Text *text)
{
    const char *at = step->plain.sql;
    if (step->plain.is_final) {
        text_append(text, at);
        return;
    }
    for (int32_t i = step->first_series; i < step->end_series; i++) {
        const Series *series = &outline->series[i];
        append_without_comments(text, at, series->slot.start);
        const char last = *(text->length > 0 ? &text->bytes[text->length - 1] : " ");
        at = series->slot.end;
        text_printf(text, "%s%s%s",
                    is_word_character(last) || (last == '-' && *series->sql == '-') ? " " : "",
                    series->sql, is_word_character(*at) && *at != ':' ? " " : "");
    }
    append_without_comments(text, at, at + strlen(at));
}

static bool is_ending(const OutlineStep *step)
{
    return step->step.shape.verb == VERB_COMMIT || step->step.shape.verb == VERB_ROLLBACK;
}

/* Statements that shared a transaction without a BEGIN get one, unless they share a message. */
static bool needs_block(const Outline *outline, bool joins_messages, double sleep_ms)
{
    int32_t messages = 0;
    for (int32_t i = 0; i < outline->step_count; i++) {
        const LoggedStep *step = &outline->steps[i].step;
        if (step->shape.verb == VERB_BEGIN) {
            return false;
        }
        messages += !step->is_inherited && !(joins_messages && step->same_message);
    }
    return messages > 1 || sleep_ms > 0;
}

void outline_write(const Outline *outline, bool joins_messages, double sleep_ms, Text *text)
{
    bool is_open = needs_block(outline, joins_messages, sleep_ms);
    NumberText sleep = {""};
    if (sleep_ms > 0) {
        (void)snprintf(sleep.text, sizeof sleep.text, "\\sleep %.0f ms\n", ceil(sleep_ms));
    }
    joins_messages = joins_messages && sleep_ms <= 0;
    text_append(text, is_open ? "begin;\n" : "");
    for (int32_t i = 0; i < outline->step_count; i++) {
        const OutlineStep *step = &outline->steps[i];
        text_append(text, is_ending(step) ? sleep.text : "");
        write_step(outline, step, text);
        const bool is_joined =
            joins_messages && i + 1 < outline->step_count && step[1].step.same_message;
        text_append(text, is_joined ? " \\;\n" : ";\n");
        is_open = step->step.shape.verb == VERB_BEGIN || (is_open && !is_ending(step));
    }
    if (is_open) {
        text_printf(text, "%scommit;\n", sleep.text);
    }
}
