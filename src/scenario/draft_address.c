/* From events.partitions to a section and a key, and back. */
#include "scenario/draft.h"

#include "base/ini.h"
#include "scenario/sql_names.h"
#include "schema/partitions.h"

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
                         (strchr(after_kind, '.') == NULL || key_about_column(after_kind) != NULL);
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

/* A variant's parameter has a dot of its own, and may go without its section's name. */
static const char *with_parameter_section(Arena *arena, const Draft *draft, const char *key)
{
    const Vocabulary *vocabulary = draft->vocabulary;
    for (int32_t i = 0; i < vocabulary->mechanism_count; i++) {
        const MechanismName *mechanism = &vocabulary->mechanisms[i];
        if (mechanism->default_text != NULL && strcmp(mechanism->name, key) == 0) {
            return arena_printf(arena, "%s.%s", section_kind_name(SECTION_MECHANISMS), key);
        }
    }
    return key;
}

bool draft_address(Arena *arena, const Draft *draft, const char *key, Address *address,
                   Error *error)
{
    key = with_parameter_section(arena, draft, ini_key_form(arena, key, strlen(key)));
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

/* The section of that table or partition, which is added if it has none. */
static int32_t section_of_relation(Draft *draft, const Schema *schema, NamedRelation relation)
{
    for (int32_t i = 0; i < draft->section_count; i++) {
        NamedRelation other;
        if (draft->sections[i].kind == SECTION_TABLE &&
            find_written_relation(draft->arena, schema, draft_relation(&draft->sections[i]),
                                  &other) &&
            other.table == relation.table && other.partition == relation.partition) {
            return i;
        }
    }
    const QualifiedName name =
        partition_name(draft->arena, &schema->tables[relation.table], relation.partition);
    return draft_section(
        draft, SECTION_TABLE,
        arena_string(draft->arena, write_relation_name(draft->arena, schema, name)),
        (Origin){draft->path, 0});
}

/* Splits billing.orders.distinct.status into the table and the bare key. */
static const char *table_of_key(Arena *arena, const char *key, const char **bare)
{
    const char *after_kind = after_part(key, "table");
    const Words parts = words_split(arena, after_kind != NULL ? after_kind : key, '.');
    if (parts.count < 2) {
        return NULL;
    }
    const char *last_two =
        arena_printf(arena, "%s.%s", parts.items[parts.count - 2], parts.items[parts.count - 1]);
    const bool is_about_column = parts.count > 2 && key_about_column(last_two) != NULL;
    *bare = is_about_column ? last_two : parts.items[parts.count - 1];
    Text name = {0};
    words_join((Words){parts.items, parts.count - (is_about_column ? 2 : 1)}, ".", &name);
    return arena_take_text(arena, &name);
}

static bool names_a_section(const Draft *draft, const char *name)
{
    for (int32_t i = 0; i < draft->section_count; i++) {
        const DraftSection *section = &draft->sections[i];
        if (after_part(name, section_kind_name(section->kind)) != NULL ||
            same_ignoring_case(section_kind_name(section->kind), name) ||
            (section->name != NULL && same_ignoring_case(section->name, name))) {
            return true;
        }
    }
    return false;
}

bool draft_reach(Draft *draft, const char *key, Address *address, Error *error)
{
    Arena *arena = draft->arena;
    if (draft_address(arena, draft, key, address, error)) {
        return true;
    }
    const char *bare = NULL;
    const char *table = table_of_key(arena, ini_key_form(arena, key, strlen(key)), &bare);
    SchemaSource *source = NULL;
    if (table == NULL || !draft_schema(draft, &source, error) || source == NULL) {
        return false;
    }
    const Schema schema = draft_schema_tables(draft, source);
    NamedRelation relation;
    if (find_written_relation(arena, &schema, table, &relation)) {
        return key_find(SECTION_TABLE, bare, draft->vocabulary, &address->key, &address->position,
                        error) &&
               draft_address_in(draft, section_of_relation(draft, &schema, relation), bare, address,
                                error);
    }
    if (!names_a_section(draft, table)) {
        Words names = schema_relation_names(arena, &schema);
        for (int32_t i = 0; i < draft->section_count; i++) {
            const DraftSection *section = &draft->sections[i];
            words_add_once(arena, &names,
                           section->name != NULL ? section->name
                                                 : section_kind_name(section->kind));
        }
        (void)error_set(error, ERROR_INPUT,
                        "%.200s: neither the schema nor a section of %s defines %.200s", key,
                        draft->path, table);
        error_suggest(error, names, table);
    }
    return false;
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
    Address found = {0};
    Error ignored;
    return !same_ignoring_case(section->name, "sweep") &&
                   draft_address(arena, draft, by_name, &found, &ignored) &&
                   found.section == address->section
               ? by_name
               : full;
}
