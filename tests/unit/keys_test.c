/* The key table, and the page that is made from it. `make docs` rewrites docs/keys.md. */
#include "scenario/keys.h"
#include "support/messages.h"

static const char INTRODUCTION[] =
    "# Scenario keys\n\nThis page lists every key of a scenario file. [Scenario "
    "files](scenarios.md) explains the file's form, its terms, the units and `[sweep]`.\n`make "
    "docs` writes this page from `src/scenario/keys.def`.\n";

static void append_heading(Text *page, SectionKind kind)
{
    static const char *const NOTES[SECTION_KIND_COUNT] = {
        [SECTION_SERVER] = ("`shared_buffers`, and the keys from `checkpoint_timeout` on, are "
                            "PostgreSQL's own settings.\n\n"),
        [SECTION_SCHEMA] =
            "This section gives [your own tables, views and functions](schemas.md).\n\n",
        [SECTION_TABLE] = ("With a `[schema]`, the section names one of its tables, and the DDL "
                           "gives the defaults.\n\n"),
        [SECTION_CLIENT] =
            "Each section is one group of clients. If there is only one, it needs no name.\n\n",
        [SECTION_EVENT] = "An event is maintenance, or any other SQL that runs at a set time.\n\n",
    };
    text_printf(page, "\n## [%s%s]\n\n%s| Key | Accepts | Default | Meaning |\n|---|---|---|---|\n",
                section_kind_name(kind), section_kind_is_named(kind) ? " NAME" : "",
                NOTES[kind] != NULL ? NOTES[kind] : "");
}

static void write_page(Text *page)
{
    text_append(page, INTRODUCTION);
    for (KeyId id = 0; id < KEY_COUNT; id++) {
        const Key *key = key_at(id);
        if (id == 0 || key_at(id - 1)->section != key->section) {
            append_heading(page, key->section);
        }
        text_printf(page, "| `%s` | ", key->name);
        key_describe(key, page);
        if (key->default_value != NULL) {
            text_printf(page, " | `%s`", key->default_value);
        } else {
            text_printf(page, " | %s", key->default_note != NULL ? key->default_note : "");
        }
        text_printf(page, " | %s |\n", key->help);
    }
}

static void the_reference_page_is_current(void **state)
{
    Workspace *workspace = *state;
    Error *error = &workspace->error;
    const char *path = data_path(&workspace->arena, "docs/keys.md");
    Text page = {0};
    Text saved = {0};
    write_page(&page);
    if (getenv("PARTSIM_WRITE_KEYS_PAGE") != NULL) {
        assert_done(file_write_text(path, &page, error), error);
    }
    assert_done(file_read_text(path, MAX_TEXT_FILE_BYTES, &saved, error), error);
    const bool is_current = strcmp(text_string(&page), text_string(&saved)) == 0;
    text_free(&page);
    text_free(&saved);
    if (!is_current) {
        fail_msg("docs/keys.md is stale; run `make docs`");
    }
}

static void defaults_and_bounds_are_accepted(void **state)
{
    Workspace *workspace = *state;
    Arena *arena = &workspace->arena;
    Error *error = &workspace->error;
    for (KeyId id = 0; id < KEY_COUNT; id++) {
        const Key *key = key_at(id);
        KeyValue value;
        if (key->default_value != NULL) {
            assert_done(key_parse(arena, key, key->default_value, &value, error), error);
        }
        if (!key_is_numeric(key) || key->type == KEY_TYPE_DATE || isinf(key->maximum)) {
            continue;
        }
        assert_done(key_parse(arena, key, key_format(arena, key, key->minimum), &value, error),
                    error);
        assert_near(value.number, key->minimum, 0);
        assert_done(key_parse(arena, key, key_format(arena, key, key->maximum), &value, error),
                    error);
        assert_near(value.number, key->maximum, 0);
        assert_false(
            key_parse(arena, key, key_format(arena, key, 2 * key->maximum), &value, error));
        assert_mentions(error->message, "out of range");
    }
}

static void each_value_has_one_spelling(void **state)
{
    static const struct {
        KeyId id;
        const char *written;
        const char *kept;
    } CASES[] = {
        {KEY_PARTITIONS, "10k", "10000"},
        {KEY_PROTOCOL, "Prepared", "prepared"},
        {KEY_BUILTIN, "select_only", "select-only"},
        {KEY_JIT, "false", "off"},
        {KEY_SYNCHRONOUS_COMMIT, "remote_apply", "remote_apply"},
        {KEY_SHARED_BUFFERS, "65536", "512MB"},
        {KEY_LOCK_TIMEOUT, "2000", "2s"},
        {KEY_DURATION, "300", "5min"},
        {KEY_INTERVAL, "weekly", "1 week"},
        {KEY_INTERVAL, "24h", "1 day"},
        {KEY_RETENTION, "24 months", "2 years"},
        {KEY_DATE, "2026-03-01T00:00", "2026-03-01 00:00:00"},
        {KEY_DISTRIBUTION, "Zipfian(1.5)", "zipfian 1.5"},
        {KEY_DISTRIBUTION, "29_999_999", "fixed 29999999"},
        {KEY_COST, "0.50 X", "0.5x"},
    };
    Workspace *workspace = *state;
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        KeyValue value;
        assert_done(key_parse(&workspace->arena, key_at(CASES[i].id), CASES[i].written, &value,
                              &workspace->error),
                    &workspace->error);
        assert_string_equal(value.text, CASES[i].kept);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_page_is_current),
        cmocka_unit_test(defaults_and_bounds_are_accepted),
        cmocka_unit_test(each_value_has_one_spelling),
    };
    return cmocka_run_group_tests(tests, workspace_open, workspace_close);
}
