/* A short, seeded run of every harness: each seed as it is, and then with random edits. */
#include "base/file.h"
#include "base/words.h"
#include "fuzz/harness.h"
#include "support/seeded.h"

#include <stdlib.h>
#include <string.h>

enum { MUTANTS = 500, LONGEST_SPLICE = 24 };

static Words read_seeds(Arena *arena, const char *name)
{
    const char *folder = getenv("srcdir");
    const char *path =
        arena_printf(arena, "%s/tests/fuzz/seeds/%s.txt", folder != NULL ? folder : ".", name);
    Error error = {0};
    Text text = {0};
    assert_true(file_read_bytes(path, MAX_TEXT_FILE_BYTES, &text, &error));
    Words seeds = {0};
    const char *at = text_string(&text);
    for (const char *end = strstr(at, "\n%%\n"); end != NULL; end = strstr(at, "\n%%\n")) {
        words_add(arena, &seeds, arena_substring(arena, at, (size_t)(end - at)));
        at = end + strlen("\n%%\n");
    }
    words_add(arena, &seeds, arena_string(arena, at));
    text_free(&text);
    return seeds;
}

static size_t draw_up_to(gsl_rng *random, size_t most)
{
    return (size_t)draw_below(random, (int32_t)most + 1);
}

/* Replaces a few bytes by any byte, an awkward word, or a piece of some seed. */
static void mutate(gsl_rng *random, Words seeds, Text *text)
{
    static const char *const awkward[] = {
        "",  "\n", "\"", "'",     "\\",  "(",  ")",  ",",
        ";", "-",  "0",  "1e999", "nan", "..", "\r", "99999999999999999999"};
    const size_t start = draw_up_to(random, text->length);
    const size_t removed = draw_up_to(random, text->length - start < 4 ? text->length - start : 4);
    const char *donor = seeds.items[draw_below(random, seeds.count)];
    donor += draw_up_to(random, strlen(donor));
    Text mutant = {0};
    text_append_bytes(&mutant, text_string(text), start);
    switch (draw_below(random, 3)) {
    case 0:
        text_append_char(&mutant, (char)draw_below(random, 256));
        break;
    case 1:
        text_append(&mutant, awkward[draw_below(random, LENGTH_OF(awkward))]);
        break;
    default:
        text_append_bytes(&mutant, donor, draw_up_to(random, strnlen(donor, LONGEST_SPLICE)));
    }
    text_append_bytes(&mutant, text_string(text) + start + removed, text->length - start - removed);
    text_free(text);
    *text = mutant;
}

static void exercise(gsl_rng *random, const Harness *harness)
{
    Arena arena = {0};
    const Words seeds = read_seeds(&arena, harness->name);
    int32_t accepted = 0;
    for (int32_t i = 0; i < seeds.count + MUTANTS; i++) {
        Text text = {0};
        text_append(&text, seeds.items[i % seeds.count]);
        for (int32_t edits = i < seeds.count ? 0 : 1 + draw_below(random, 3); edits > 0; edits--) {
            mutate(random, seeds, &text);
        }
        accepted += harness_run(harness, text_string(&text), text.length);
        text_free(&text);
    }
    print_message("# %s: %d of %d accepted\n", harness->name, accepted, seeds.count + MUTANTS);
    /* Otherwise the mutants would not get past the parser's first checks, or none would fail. */
    assert_between(accepted, MUTANTS / 100.0, seeds.count + MUTANTS - 1);
    arena_free(&arena);
}

static void every_parser_survives_mutated_input(void **state)
{
    for (int32_t i = 0; harness_at(i) != NULL; i++) {
        exercise(*state, harness_at(i));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_parser_survives_mutated_input)};
    return cmocka_run_group_tests(tests, seeded_setup, seeded_teardown);
}
