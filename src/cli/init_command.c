#include "base/file.h"
#include "base/path.h"
#include "cli/arguments.h"
#include "cli/console.h"

static bool read_starter(Text *text, Error *error)
{
    Arena arena = {0};
    const bool ok = file_read_text(data_path(&arena, "scenarios/starter.ini"), MAX_TEXT_FILE_BYTES,
                                   text, error);
    arena_free(&arena);
    return ok;
}

static bool write_starter(const Text *text, const char *path, bool may_replace, Error *error)
{
    if (path_exists(path) && !may_replace) {
        return error_set(error, ERROR_INPUT, "%s exists; --force replaces it", path);
    }
    if (!file_write_text(path, text, error)) {
        return false;
    }
    console_note("Wrote %s. Next: partsim explain %s", path, path);
    return true;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const char *path = arguments_operand(arguments, 0);
    Text text = {0};
    const bool ok =
        read_starter(&text, error) &&
        (path == NULL ? console_output(&text, error)
                      : write_starter(&text, path, arguments_flag(arguments, "force"), error));
    text_free(&text);
    return ok ? EXIT_DONE : EXIT_FAULT;
}

static const Option options[] = {
    {"force", NULL, "replace FILE if it exists", false},
    {0},
};

const Command init_command = {
    .name = "init",
    .operands = "[FILE]",
    .max_operands = 1,
    .summary = "write a commented scenario to start from",
    .description = "Writes a commented scenario to start from, to FILE or else to standard output.",
    .example = "partsim init mine.ini",
    .options = options,
    .run = run,
};
