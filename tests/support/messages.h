/* Assertions on error messages, and a temporary folder as a test group's state. */
#ifndef PARTSIM_TESTS_MESSAGES_H
#define PARTSIM_TESTS_MESSAGES_H

#include "base/file.h"
#include "base/path.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

static inline void check_mentions(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part) == NULL) {
        print_error("\"%s\" does not mention \"%s\"\n", text, part);
        _fail(file, line);
    }
}

#define assert_mentions(text, part) check_mentions(text, part, __FILE__, __LINE__)

/* Fails with the error's own message. */
static inline void check_done(bool done, const Error *error, const char *file, int line)
{
    if (!done) {
        print_error("%s\n", error->message);
        _fail(file, line);
        abort();
    }
}

#define assert_done(done, error) check_done(done, error, __FILE__, __LINE__)

typedef struct {
    Arena arena;
    const char *folder;
    Error error;
} Workspace;

static inline int workspace_open(void **state)
{
    Workspace *workspace = NEW(Workspace, 1);
    workspace->folder =
        folder_make_temporary(&workspace->arena, "partsim-test.", &workspace->error);
    *state = workspace;
    return workspace->folder != NULL ? 0 : -1;
}

static inline int workspace_close(void **state)
{
    Workspace *workspace = *state;
    const bool removed = folder_remove(workspace->folder, &workspace->error);
    arena_free(&workspace->arena);
    free(workspace);
    return removed ? 0 : -1;
}

/* Returns the file's path. */
static inline const char *workspace_write(Workspace *workspace, const char *name, const char *text)
{
    const char *path = path_join(&workspace->arena, workspace->folder, name);
    assert_done(folder_make(path_folder(&workspace->arena, path), &workspace->error) &&
                    file_write(path, text, strlen(text), &workspace->error),
                &workspace->error);
    return path;
}

#endif
