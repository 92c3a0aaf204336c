#include "cli/options.h"

#include "base/memory.h"

#include <string.h>

typedef struct {
    uint32_t taken_with; /* 0: by every command */
    Option option;
} CommonOption;

static const CommonOption common_options[] = {
    {TAKES_SET,
     {.name = "set",
      .value_name = "KEY=VALUE",
      .help = "change a key of the scenario; sweep.KEY=VALUES adds a sweep",
      .repeatable = true}},
    {TAKES_FORMAT,
     {.name = "format",
      .value_name = "FORMAT",
      .help = "table (the default), csv, json, markdown, latex or html"}},
    {TAKES_JOBS,
     {.name = "jobs",
      .value_name = "N",
      .help = "threads to use (default: one for each CPU); the results do not depend on it"}},
    {TAKES_SEED, {.name = "seed", .value_name = "N", .help = "the same as --set run.seed=N"}},
    {TAKES_EXACT,
     {.name = "exact", .help = "turn off the simulator's short cuts, which is much slower"}},
    {0, {.name = "help", .help = "show how to use this command"}},
};

const Option *command_option(const Command *command, int32_t position)
{
    for (const Option *own = command->options; own != NULL && own->name != NULL; own++) {
        if (position-- == 0) {
            return own;
        }
    }
    for (int32_t i = 0; i < LENGTH_OF(common_options); i++) {
        const uint32_t needed = common_options[i].taken_with;
        if ((command->common_options & needed) == needed && position-- == 0) {
            return &common_options[i].option;
        }
    }
    return NULL;
}

int32_t command_option_count(const Command *command)
{
    int32_t count = 0;
    while (command_option(command, count) != NULL) {
        count++;
    }
    return count;
}

int32_t command_find_option(const Command *command, const char *name)
{
    for (int32_t i = command_option_count(command) - 1; i >= 0; i--) {
        if (strcmp(command_option(command, i)->name, name) == 0) {
            return i;
        }
    }
    return -1;
}
