/* INI files, with every form that iniparser alone would cut or misread. */
#include "base/ini.h"
#include "support/messages.h"

#include <gsl/gsl_rng.h>

static IniFile parsed(Workspace *workspace, const char *text)
{
    IniFile file;
    assert_done(ini_parse(&workspace->arena, text, "f.ini", &file, &workspace->error),
                &workspace->error);
    return file;
}

/* The entry that `text` makes, which must leave the line after it alone. */
static const IniEntry *first_entry(Workspace *workspace, const char *text)
{
    const IniFile file =
        parsed(workspace, arena_printf(&workspace->arena, "[s]\n%s\nz = 9\n", text));
    assert_int_equal(file.sections[0].entry_count, 2);
    assert_string_equal(file.sections[0].entries[1].value, "9");
    return &file.sections[0].entries[0];
}

static void values_are_read_whole(void **state)
{
    static const char *const CASES[][2] = {
        {"a = 1", "1"},
        {"\tA\t:\t1\t", "1"},
        {"a=1 ; note", "1"},
        {"a = 1\t# note", "1"},
        {"a\u00a0=\u00a01", "1"},
        {"a = 1;2", "1;2"},
        {"a = Patch #5", "Patch #5"},
        {"a = x = y: z", "x = y: z"},
        {"a = ; note", ""},
        {"a = \"x ; y\" ; note", "x ; y"},
        {"a = 'it''s'", "it's"},
        {"a = Bob's ; note", "Bob's"},
        {"a = \"b\".\"C\"", "\"b\".\"C\""},
        {"a = \"C:\\t\\n\"", "C:\\t\\n"},
        {"a = 1, \\\n 2", "1, 2"},
        {"a = 1, ; first\n    2", "1, 2"},
        {"a = 1 ; no continuation \\", "1"},
        {"; nor here \\\na = 1", "1"},
    };
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        const IniEntry *entry = first_entry(*state, CASES[i][0]);
        assert_string_equal(entry->key, "a");
        assert_string_equal(entry->value, CASES[i][1]);
    }
}

static void sql_keeps_its_semicolons_and_operators(void **state)
{
    static const char *const CASES[][2] = {
        {"sql = begin; select 1 ; commit;", "begin; select 1 ; commit;"},
        {"sql = select 1   ; the lookup", "select 1"},
        {"sql = select 1;  # the lookup", "select 1;"},
        {"sql = select 1 ; selct 2", "select 1 ; selct 2"},
        {"sql = select ' ; a # b', \" ; c\"", "select ' ; a # b', \" ; c\""},
        {"sql = select $x$ ; a $x$, e'\\' ; b' ; note", "select $x$ ; a $x$, e'\\' ; b'"},
        {"sql = select a # 3, a # i2, j #> '{a}', a#b", "select a # 3, a # i2, j #> '{a}', a#b"},
        {"sql = select 1 -- it's ; a", "select 1 -- it's ; a"},
        {"sql = \"select \"A\"; select 2\" ; note", "select \"A\"; select 2"},
        {"sql = 'select ';' from t'", "select ';' from t"},
        {"sql: select :id::int", "select :id::int"},
        {"sql = select * \\\n  from t", "select * from t"},
        {"sql = select a\n  ; note\n\n  from t\n  ;", "select a\n\n\nfrom t\n;"},
        {"sql = |\n  a ; b\n    # c\n", "a ; b\n  # c"},
    };
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        assert_string_equal(first_entry(*state, CASES[i][0])->value, CASES[i][1]);
    }
    const IniEntry *block = first_entry(*state, "sql =\n\n  \\set a 1\n  select :a");
    assert_string_equal(block->value, "\\set a 1\nselect :a");
    assert_int_equal(block->origin.line, 4);
}

static void long_lines_are_not_cut(void **state)
{
    Workspace *workspace = *state;
    static const size_t LENGTHS[] = {890, 896, 900, 1018, 1019, 1023, 100000};
    for (int32_t i = 0; i < LENGTH_OF(LENGTHS); i++) {
        char *value = memset(arena_new(&workspace->arena, LENGTHS[i] + 1, 1), 'x', LENGTHS[i]);
        const char *line = arena_printf(&workspace->arena, "a = %s ; %s", value, value);
        assert_string_equal(first_entry(workspace, line)->value, value);
    }
}

static void headers_take_names_and_comments(void **state)
{
    const IniFile file = parsed(*state, "top = 1\n[ TABLE  Orders ] ; n=4\na = 1\n[b] # note\n"
                                        "a = 2\n[table orders]\nc = 3\n[plot \"x] y\"]");
    assert_int_equal(file.section_count, 4);
    assert_string_equal(ini_entry(ini_section(&file, ""), "top")->value, "1");
    const IniSection *table = ini_section(&file, "table");
    assert_string_equal(table->name, "Orders");
    assert_string_equal(ini_entry(table, "a")->value, "1");
    assert_int_equal(ini_entry(table, "c")->origin.line, 7);
    assert_string_equal(ini_section(&file, "plot")->name, "x] y");
}

static void mistakes_name_their_line(void **state)
{
    static const char *const CASES[][2] = {
        {"[s]\na = 1\n\nA = 2", "f.ini:4: a is repeated: line 2"},
        {"[s]\na = 1\n[t]\n[s]\na = 2", "f.ini:5: a is repeated"},
        {"[s]\njust words", "f.ini:2: 'just words' is not"},
        {"[s\na = 1", "f.ini:1: '[s' is not a section header"},
        {"[s] a = 1", "f.ini:1:"},
        {"[s]\na = \"open", "f.ini:2: a: the opening \" is not closed"},
        {"[s]\na = 1 \\\n", "f.ini:2: the file ends after a backslash"},
        {"[s]\nsql = select :id # lookup", "f.ini:2: sql: this # could start a comment"},
    };
    Workspace *workspace = *state;
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        IniFile file;
        assert_false(ini_parse(&workspace->arena, CASES[i][0], "f.ini", &file, &workspace->error));
        assert_mentions(workspace->error.message, CASES[i][1]);
    }
}

static void files_past_a_limit_are_refused(void **state)
{
    static const struct {
        const char *before;
        const char *after;
        int32_t count;
    } CASES[] = {{"[s ", "]\n", MAX_INI_SECTIONS + 1},
                 {"k", " = 1\n", MAX_INI_SECTION_KEYS + 1},
                 {"a = ", ", ", MAX_INI_VALUE_BYTES / 8}};
    Workspace *workspace = *state;
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        Text text = {0};
        for (int32_t j = 0; j < CASES[i].count; j++) {
            text_printf(&text, "%s%d%s", CASES[i].before, j, CASES[i].after);
        }
        IniFile file;
        assert_false(
            ini_parse(&workspace->arena, text_string(&text), "f.ini", &file, &workspace->error));
        text_free(&text);
        assert_mentions(workspace->error.message, "than the limit of");
    }
}

static void any_written_value_reads_back(void **state)
{
    static const char ALPHABET[] = "a1 ;#\"'\\|,=:[]-\n";
    Workspace *workspace = *state;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    for (int32_t i = 0; i < 6000; i++) {
        const bool is_sql = i % 2 == 0;
        char drawn[8] = {0};
        for (size_t j = gsl_rng_uniform_int(random, sizeof drawn); j > 0; j--) {
            drawn[j - 1] =
                ALPHABET[gsl_rng_uniform_int(random, sizeof ALPHABET - (is_sql ? 1 : 2))];
        }
        /* White space around SQL, and on its blank lines, means nothing and is not kept. */
        const char *value = is_sql ? arena_trimmed(&workspace->arena, drawn, strlen(drawn)) : drawn;
        if (strstr(value, " \n") != NULL) {
            continue;
        }
        Text text = {0};
        ini_write_entry(&text, is_sql ? "sql" : "title", value);
        assert_string_equal(first_entry(workspace, text_string(&text))->value, value);
        text_free(&text);
    }
    gsl_rng_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_read_whole),
        cmocka_unit_test(sql_keeps_its_semicolons_and_operators),
        cmocka_unit_test(long_lines_are_not_cut),
        cmocka_unit_test(headers_take_names_and_comments),
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(files_past_a_limit_are_refused),
        cmocka_unit_test(any_written_value_reads_back),
    };
    return cmocka_run_group_tests(tests, workspace_open, workspace_close);
}
