#include "study/remedy.h"

#include <math.h>
#include <string.h>

Remedy *proposals_add(Proposals *proposals, const char *kind, const char *caveat,
                      const char *action_format, ...)
{
    Text action = {0};
    va_list arguments;
    va_start(arguments, action_format);
    text_vprintf(&action, action_format, arguments);
    va_end(arguments);
    Remedy *remedy =
        ARENA_PUSH(proposals->arena, proposals->remedies.items, proposals->remedies.count);
    *remedy = (Remedy){
        .kind = kind,
        .action = arena_string(proposals->arena, text_string(&action)),
        .caveat = caveat,
        .gain = NAN,
    };
    result_init(&remedy->result);
    text_free(&action);
    return remedy;
}

void remedy_set(Arena *arena, Remedy *remedy, const char *key, const char *value)
{
    *ARENA_PUSH(arena, remedy->settings, remedy->setting_count) =
        (Setting){.key = key, .value = arena_string(arena, value), .origin = {.file = "a remedy"}};
}

const char *proposals_key(const Proposals *proposals, const char *section, const char *name,
                          const char *key)
{
    Arena *arena = proposals->arena;
    const bool is_unnamed = strcmp(section, "client") == 0 && strcmp(name, section) == 0;
    const char *full_form = is_unnamed ? arena_printf(arena, "%s.%s", section, key)
                                       : arena_printf(arena, "%s.%s.%s", section, name, key);
    KeyInfo info = {0};
    Error unknown = {0};
    return scenario_file_key(arena, proposals->file, full_form, &info, &unknown) ? info.short_form
                                                                                 : full_form;
}

const char *proposals_layout_caveat(const Proposals *proposals)
{
    return proposals->scenario->server.memory_bytes > 0
               ? NULL
               : "All data are taken to be cached: set server.memory to weigh disk reads too.";
}
