#include "scenario/shipped.h"

#include "base/path.h"

#include <string.h>

enum { DEEPEST_FOLDER = 3 };

static Words stems_in(Arena *arena, const char *folder)
{
    const Words names = folder_list(arena, folder, ".ini");
    for (int32_t i = 0; i < names.count; i++) {
        names.items[i] = path_stem(arena, names.items[i]);
    }
    return names;
}

Words shipped_versions(Arena *arena)
{
    return stems_in(arena, data_path(arena, "models/postgres"));
}

Words shipped_machines(Arena *arena)
{
    return stems_in(arena, data_path(arena, "models/machines"));
}

Words shipped_scenarios(Arena *arena)
{
    const char *root = data_path(arena, "scenarios");
    Words scenarios = {0};
    Words folders = {0};
    words_add(arena, &folders, ".");
    for (int32_t i = 0; i < folders.count; i++) {
        const Words names = folder_list(arena, path_join(arena, root, folders.items[i]), "");
        for (int32_t j = 0; j < names.count; j++) {
            const char *name = path_join(arena, folders.items[i], names.items[j]);
            if (ends_with(name, ".ini")) {
                words_add(arena, &scenarios,
                          arena_substring(arena, name, strlen(name) - strlen(".ini")));
            } else if (path_is_folder(path_join(arena, root, name)) &&
                       words_split(arena, name, '/').count <= DEEPEST_FOLDER) {
                words_add(arena, &folders, name);
            }
        }
    }
    return scenarios;
}

const char *shipped_scenario_path(Arena *arena, const char *name)
{
    const char *wanted = ends_with(name, ".ini") ? name : arena_printf(arena, "%s.ini", name);
    const Words scenarios = shipped_scenarios(arena);
    for (int32_t i = 0; i < scenarios.count; i++) {
        const char *file = arena_printf(arena, "scenarios/%s.ini", scenarios.items[i]);
        if (strcmp(file, wanted) == 0 || ends_with(file, arena_printf(arena, "/%s", wanted))) {
            return data_path(arena, file);
        }
    }
    return NULL;
}
