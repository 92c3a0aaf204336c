#include "cli/commands.h"

#include "base/words.h"

#include <string.h>

#define COMMAND(name) extern const Command name##_command;
#include "cli/commands.def"
#undef COMMAND

static const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
    NULL,
};

const Command *command_at(int32_t position)
{
    return commands[position];
}

const Command *command_find(const char *name, Error *error)
{
    for (int32_t i = 0; commands[i] != NULL; i++) {
        if (strcmp(commands[i]->name, name) == 0) {
            return commands[i];
        }
    }
    Arena arena = {0};
    Words names = {0};
    for (int32_t i = 0; commands[i] != NULL; i++) {
        words_add(&arena, &names, commands[i]->name);
    }
    const char *nearest = words_nearest(names, name);
    error_record(error, ERROR_INPUT, (Origin){0}, "there is no command \"%s\"; %s", name,
                 nearest != NULL ? arena_printf(&arena, "did you mean %s?", nearest)
                                 : "partsim --help lists them");
    arena_free(&arena);
    return NULL;
}
