/* Encodings, whole-file writes and paths. */
#include "support/messages.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define BYTES(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

typedef struct {
    const char *bytes;
    size_t length;
} Bytes;

static const char *contents(Workspace *workspace, const char *path)
{
    Text text = {0};
    assert_done(file_read_text(path, MAX_TEXT_FILE_BYTES, &text, &workspace->error),
                &workspace->error);
    const char *copy = arena_string(&workspace->arena, text_string(&text));
    text_free(&text);
    return copy;
}

static void every_encoding_gives_the_same_text(void **state)
{
    static const Bytes SAVED[] = {
        BYTES("x\xC3\xA9\ny\n"),
        BYTES("\xEF\xBB\xBFx\xC3\xA9\r\ny\r\n"),
        BYTES("x\xC3\xA9\ry\r"),
        BYTES("x\xE9\r\ny\r\n\x1A"),
        BYTES("\xFF\xFEx\0\xE9\0\r\0\n\0y\0\n\0"),
        BYTES("\xFE\xFF\0x\0\xE9\0\n\0y\0\n"),
        BYTES("x\0\xE9\0\n\0y\0\n\0"),
    };
    Workspace *workspace = *state;
    const char *path = path_join(&workspace->arena, workspace->folder, "saved");
    for (int32_t i = 0; i < LENGTH_OF(SAVED); i++) {
        assert_true(file_write(path, SAVED[i].bytes, SAVED[i].length, &workspace->error));
        assert_string_equal(contents(workspace, path), "x\xC3\xA9\ny\n");
    }
}

static void what_is_no_text_is_refused(void **state)
{
    Workspace *workspace = *state;
    Error *error = &workspace->error;
    Text text = {0};
    assert_false(text_decode("PK\3\4\0\0\0", 7, "a.xlsx", &text, error));
    assert_mentions(error->message, "a.xlsx: this is not a text file");
    assert_false(text_decode("\xFF\xFEx\0y", 5, "cut.ini", &text, error));
    assert_false(file_read_text(workspace->folder, 1 << 20, &text, error));
    assert_mentions(error->message, "directory");
    assert_false(file_read_text("/dev/zero", 1 << 20, &text, error));
    assert_mentions(error->message, "limit of 1MB");
    assert_false(file_read_text(workspace_write(workspace, "five", "12345"), 4, &text, error));
    assert_int_equal(error->kind, ERROR_INPUT);
    text_free(&text);
}

static void a_failed_write_leaves_the_old_file_alone(void **state)
{
    Workspace *workspace = *state;
    const char *path = workspace_write(workspace, "full/results.csv", "old");
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){5, before.rlim_max}), 0);
    const bool written = file_write(path, "much longer", 11, &workspace->error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    assert_false(written);
    assert_int_equal(workspace->error.kind, ERROR_SYSTEM);
    assert_string_equal(contents(workspace, path), "old");
    /* The folder can go only if no temporary file is left in it. */
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(path_folder(&workspace->arena, path)), 0);
}

static void replacing_keeps_links_and_permissions(void **state)
{
    Workspace *workspace = *state;
    const char *target = workspace_write(workspace, "target", "old");
    const char *link = path_beside(&workspace->arena, target, "link");
    assert_int_equal(chmod(target, 0600), 0);
    assert_int_equal(symlink("target", link), 0);
    assert_true(file_write(link, "new", 3, &workspace->error));
    assert_string_equal(contents(workspace, target), "new");
    struct stat status;
    assert_int_equal(stat(target, &status), 0);
    assert_int_equal(status.st_mode & 0777U, 0600);
}

static void paths_are_joined_and_related(void **state)
{
    Workspace *workspace = *state;
    Arena *arena = &workspace->arena;
    const char *path = workspace_write(workspace, "a/b/10.ini", "");
    (void)workspace_write(workspace, "a/b/9.5.ini", "");
    const char *other = path_join(arena, workspace->folder, "a/bc/not-yet/");
    assert_string_equal(path_relative(arena, other, path), "../../b/10.ini");
    assert_string_equal(path_relative(arena, workspace->folder, path), "a/b/10.ini");
    assert_string_equal(path_beside(arena, "x.ini", "y.sql"), "y.sql");
    assert_string_equal(path_beside(arena, "d/x.ini", "/y.sql"), "/y.sql");
    assert_true(path_exists(path_beside(arena, path, "..\\b\\9.5.ini")));
    const Words names = folder_list(arena, path_folder(arena, path), ".ini");
    assert_int_equal(names.count, 2);
    assert_string_equal(path_stem(arena, names.items[0]), "9.5");
    assert_false(folder_make(path_join(arena, path, "below"), &workspace->error));
    assert_mentions(workspace->error.message, "Not a directory");
}

static void a_built_program_finds_its_sources(void **state)
{
    Arena *arena = &((Workspace *)*state)->arena;
    assert_int_equal(setenv("PARTSIM_DATA", "/elsewhere", 1), 0);
    assert_string_equal(data_path(arena, "plots"), "/elsewhere/plots");
    assert_int_equal(unsetenv("PARTSIM_DATA"), 0);
    assert_true(path_exists(data_path(arena, "models/postgres/18.ini")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_text),
        cmocka_unit_test(what_is_no_text_is_refused),
        cmocka_unit_test(a_failed_write_leaves_the_old_file_alone),
        cmocka_unit_test(replacing_keeps_links_and_permissions),
        cmocka_unit_test(paths_are_joined_and_related),
        cmocka_unit_test(a_built_program_finds_its_sources),
    };
    return cmocka_run_group_tests(tests, workspace_open, workspace_close);
}
