/* From events.partitions to a section and a key, and back. */
#include "scenario/draft.h"

#include "base/ini.h"

#include <string.h>
#include <strings.h>

/* What follows `part` and a dot; NULL if the key does not start that way. */
static const char *after_part(const char *key, const char *part)
{
    const size_t length = strlen(part);
    return strncasecmp(key, part, length) == 0 && key[length] == '.' ? key + length + 1 : NULL;
}

bool draft_address_in(const Draft *draft, int32_t section, const char *name, Address *address,
                      Error *error)
{
    *address = (Address){.section = section, .name = name};
    const SectionKind kind = draft->sections[section].kind;
    if (!key_find(kind, name, draft->vocabulary, &address->key, &address->position, error)) {
        return false;
    }
    if (address->key.section != kind) {
        address->section = (int32_t)(draft_first(draft, address->key.section) - draft->sections);
    }
    return true;
}

typedef struct {
    const Draft *draft;
    Address *address;
    Error *error;
    int32_t tried;
    int32_t found;
} Search;

static void try_section(Search *search, int32_t section, const char *name)
{
    Address address;
    search->tried++;
    if (draft_address_in(search->draft, section, name, &address, search->error)) {
        *search->address = address;
        search->found++;
    }
}

/* The forms of a key, in the order in which they are tried. */
typedef enum { FORM_FULL, FORM_BY_NAME, FORM_BY_KIND, FORM_COUNT } Form;

static const char *name_in_form(const DraftSection *section, const char *key, Form form)
{
    const char *after_kind = after_part(key, section_kind_name(section->kind));
    if (section->name == NULL) {
        return form == FORM_FULL ? after_kind : NULL;
    }
    if (form == FORM_FULL) {
        return after_kind != NULL ? after_part(after_kind, section->name) : NULL;
    }
    if (form == FORM_BY_NAME) {
        return after_part(key, section->name);
    }
    const bool is_bare = after_kind != NULL &&
                         (strchr(after_kind, '.') == NULL || starts_with(after_kind, "distinct."));
    return is_bare ? after_kind : NULL;
}

static bool refuse_address(Arena *arena, const Draft *draft, const char *key, Error *error)
{
    const bool is_bare = strchr(key, '.') == NULL;
    Words candidates = {0};
    for (int32_t i = 0; i < draft->section_count; i++) {
        const DraftSection *section = &draft->sections[i];
        Address address;
        if (!is_bare) {
            words_add(arena, &candidates,
                      section->name != NULL ? section->name : section_kind_name(section->kind));
        } else if (section->kind != SECTION_SETTINGS &&
                   draft_address_in(draft, i, key, &address, error)) {
            return error_set(error, ERROR_INPUT, "%s lacks its section; did you mean %s?", key,
                             draft_short_key(arena, draft, &address));
        }
    }
    if (is_bare) {
        return error_set(error, ERROR_INPUT,
                         "unknown key '%.200s'; write section.key, as in client.clients", key);
    }
    for (SectionKind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        const char *rest = after_part(key, section_kind_name(kind));
        if (rest != NULL && strchr(rest, '.') != NULL) {
            key = rest;
            break;
        }
    }
    const char *name = arena_substring(arena, key, strcspn(key, "."));
    (void)error_set(error, ERROR_INPUT, "%.200s: no section of %s defines %.200s", key, draft->path,
                    name);
    error_suggest(error, candidates, name);
    return false;
}

bool draft_address(Arena *arena, const Draft *draft, const char *key, Address *address,
                   Error *error)
{
    key = ini_key_form(arena, key, strlen(key));
    Search search = {draft, address, error, 0, 0};
    for (Form form = FORM_FULL; form < FORM_COUNT && search.found == 0; form++) {
        for (int32_t i = 0; i < draft->section_count; i++) {
            const char *name = name_in_form(&draft->sections[i], key, form);
            if (name != NULL) {
                try_section(&search, i, name);
            }
        }
    }
    if (search.found > 1) {
        return error_set(
            error, ERROR_INPUT, "%s could mean %d sections; write the key in full, as in %s", key,
            search.found, draft_full_key(arena, &draft->sections[address->section], address->name));
    }
    return search.found == 1 || (search.tried == 0 && refuse_address(arena, draft, key, error));
}

char *draft_full_key(Arena *arena, const DraftSection *section, const char *name)
{
    const char *kind = section_kind_name(section->kind);
    const char *middle = section->name != NULL ? section->name : "";
    char *key = arena_new(arena, strlen(kind) + strlen(middle) + strlen(name) + sizeof "..", 1);
    char *end = stpcpy(stpcpy(key, kind), ".");
    if (section->name != NULL) {
        end = stpcpy(stpcpy(end, middle), ".");
    }
    (void)stpcpy(end, name);
    return key;
}

char *draft_short_key(Arena *arena, const Draft *draft, const Address *address)
{
    const DraftSection *section = &draft->sections[address->section];
    char *full = draft_full_key(arena, section, address->name);
    if (section->name == NULL) {
        return full;
    }
    char *by_name = strchr(full, '.') + 1;
    Address found;
    Error ignored;
    return !same_ignoring_case(section->name, "sweep") &&
                   draft_address(arena, draft, by_name, &found, &ignored) &&
                   found.section == address->section
               ? by_name
               : full;
}
