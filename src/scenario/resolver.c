#include "scenario/resolver.h"

#include <math.h>

static void take_text(Resolver *resolver, KeyId id, const char *text)
{
    Error ignored;
    (void)key_parse(resolver->draft->arena, key_at(id), text, &resolver->values[id], &ignored);
}

void resolver_open(Resolver *resolver, const DraftSection *section)
{
    resolver->section = section;
    for (KeyId id = 0; id < KEY_COUNT; id++) {
        resolver->values[id] = (KeyValue){0};
        resolver->given[id] = NULL;
    }
    for (int32_t i = 0; i < section->entry_count; i++) {
        const DraftEntry *entry = &section->entries[i];
        resolver->values[entry->id] = entry->value;
        resolver->given[entry->id] = entry;
    }
    for (KeyId id = 0; id < KEY_COUNT; id++) {
        const Key *key = key_at(id);
        if (key->section == section->kind && key->default_value != NULL &&
            resolver->given[id] == NULL) {
            take_text(resolver, id, key->default_value);
        }
    }
}

static Origin lasting_origin(const Resolver *resolver, Origin origin)
{
    if (origin.file == resolver->draft->path) {
        origin.file = resolver->scenario->path;
    } else if (origin.file != NULL) {
        origin.file = arena_string(&resolver->scenario->arena, origin.file);
    }
    return origin;
}

void resolver_record(Resolver *resolver, const char *name, const char *value, Origin origin)
{
    Scenario *scenario = resolver->scenario;
    Arena *arena = &scenario->arena;
    *ARENA_PUSH(arena, scenario->resolved, scenario->resolved_count) =
        (Setting){draft_full_key(arena, resolver->section, name), arena_string(arena, value),
                  lasting_origin(resolver, origin)};
}

void resolver_close(Resolver *resolver)
{
    const DraftSection *section = resolver->section;
    for (KeyId id = 0; id < KEY_COUNT; id++) {
        if (resolver->given[id] == NULL && resolver->values[id].text != NULL) {
            resolver_record(resolver, key_at(id)->name, resolver->values[id].text, (Origin){0});
        }
        for (int32_t i = 0; resolver->given[id] != NULL && i < section->entry_count; i++) {
            const DraftEntry *entry = &section->entries[i];
            /* Every point would carry a copy of the DDL. */
            if (entry->id == id && id != KEY_SCHEMA_SQL) {
                resolver_record(resolver, entry->name, entry->value.text, entry->origin);
            }
        }
    }
}

double resolver_derive(Resolver *resolver, KeyId id, double number)
{
    if (resolver->given[id] == NULL) {
        resolver->values[id] = (KeyValue){
            .text = key_format(resolver->draft->arena, key_at(id), number), .number = number};
    }
    return resolver->values[id].number;
}

double resolver_derive_text(Resolver *resolver, KeyId id, const char *text)
{
    if (resolver->given[id] == NULL) {
        take_text(resolver, id, text);
    }
    return resolver->values[id].number;
}

double resolver_number(const Resolver *resolver, KeyId id)
{
    return resolver->values[id].text != NULL ? resolver->values[id].number : (double)NAN;
}

int32_t resolver_whole(const Resolver *resolver, KeyId id)
{
    return (int32_t)resolver->values[id].number;
}

bool resolver_flag(const Resolver *resolver, KeyId id)
{
    return resolver->values[id].number != 0;
}

Origin resolver_origin(const Resolver *resolver, KeyId id)
{
    const DraftEntry *entry = resolver->given[id];
    return lasting_origin(resolver, entry != NULL ? entry->origin : resolver->section->origin);
}

bool resolver_refuse(const Resolver *resolver, KeyId id, const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    const Draft *draft = resolver->draft;
    const Address address = {.section = (int32_t)(resolver->section - draft->sections),
                             .name = resolver->given[id] != NULL ? resolver->given[id]->name
                                                                 : key_at(id)->name};
    (void)error_at(resolver->error, ERROR_INPUT, resolver_origin(resolver, id), "%s: %s",
                   draft_short_key(draft->arena, draft, &address), text_string(&message));
    text_free(&message);
    return false;
}

void resolver_warn(Resolver *resolver, const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    Arena *arena = &resolver->scenario->arena;
    words_add_once(arena, &resolver->warnings, arena_take_text(arena, &message));
}

void resolver_drop_default(Resolver *resolver, KeyId id)
{
    if (resolver->given[id] == NULL) {
        resolver->values[id] = (KeyValue){0};
    }
}
