/* Values on their way into a Draft. */
#include "scenario/draft.h"

#include "base/file.h"
#include "base/path.h"

#include <math.h>
#include <string.h>

static bool are_rivals(const Address *address, KeyId id, const char *name)
{
    const KeyGroup group = address->key.alternatives;
    return strcmp(address->name, name) == 0 ||
           (group != KEY_GROUP_NONE && group == key_at(id)->alternatives);
}

bool draft_replaces(const Address *laid, const Address *old)
{
    return laid->section == old->section && are_rivals(laid, old->key.id, old->name);
}

/* A path in a file starts from that file; one on the command line, from the working folder. */
static const char *locate_file(Arena *arena, const char *name, Origin origin)
{
    const char *path = origin.line > 0 ? path_beside(arena, origin.file, name) : name;
    if (!path_exists(path) && (starts_with(name, "scenarios/") || starts_with(name, "models/"))) {
        const char *shipped = data_path(arena, name);
        return path_exists(shipped) ? shipped : path;
    }
    return path;
}

static bool locate_files(Arena *arena, DraftEntry *entry, Error *error)
{
    const char *whole = locate_file(arena, entry->value.text, entry->origin);
    if (path_exists(whole)) {
        words_add(arena, &entry->paths, whole);
        return true;
    }
    entry->paths = words_split(arena, entry->value.text, ',');
    for (int32_t i = 0; i < entry->paths.count; i++) {
        const char **path = &entry->paths.items[i];
        if (**path == '\0') {
            return error_set(error, ERROR_INPUT, "a name is missing between the commas");
        }
        *path = locate_file(arena, arena_unquoted(arena, *path), entry->origin);
        if (!path_exists(*path)) {
            return error_set(error, ERROR_INPUT, "%s: no such file", *path);
        }
    }
    return true;
}

static bool read_named_file(Draft *draft, const Key *key, DraftEntry *entry, Error *error)
{
    if (key->type == KEY_TYPE_PATHS) {
        return locate_files(draft->arena, entry, error);
    }
    if (key->type == KEY_TYPE_VERSION) {
        const Version *version = model_files_version(draft->models, entry->value.text, error);
        entry->value.text = version != NULL ? version->name : NULL;
        return version != NULL;
    }
    if (key->type == KEY_TYPE_MACHINE &&
        model_files_ships_machine(draft->models, entry->value.text)) {
        entry->value.text = arena_lower(draft->arena, entry->value.text);
        return true;
    }
    if (key->type != KEY_TYPE_MACHINE && key->type != KEY_TYPE_PATH) {
        return true;
    }
    entry->path = locate_file(draft->arena, entry->value.text, entry->origin);
    if (key->type == KEY_TYPE_MACHINE) {
        return model_files_machine(draft->models, entry->path, error) != NULL;
    }
    if (key->alternatives != KEY_GROUP_SOURCE) {
        return true;
    }
    Text source = {0};
    const bool done = file_read_text(entry->path, MAX_TEXT_FILE_BYTES, &source, error);
    entry->source = arena_take_text(draft->arena, &source);
    return done;
}

bool draft_parse(Draft *draft, const Address *address, const char *text, Origin origin,
                 DraftEntry *entry, Error *error)
{
    if (origin.file == NULL) {
        origin.file = "--set";
    } else if (origin.file != draft->path) {
        origin.file = strcmp(origin.file, draft->path) == 0
                          ? draft->path
                          : arena_string(draft->arena, origin.file);
    }
    *entry = (DraftEntry){
        .id = address->key.id,
        .position = address->position,
        .name = address->name,
        .origin = origin,
    };
    return (key_parse(draft->arena, &address->key, text, &entry->value, error) &&
            read_named_file(draft, &address->key, entry, error)) ||
           error_locate(error, origin, draft_short_key(draft->arena, draft, address));
}

static void remove_entry(DraftSection *section, const DraftEntry *entry)
{
    const int32_t position = (int32_t)(entry - section->entries);
    section->entry_count--;
    memmove(&section->entries[position], &section->entries[position + 1],
            (size_t)(section->entry_count - position) * sizeof(DraftEntry));
}

/* Whoever varies the calendar wants the count to follow, so it displaces the file's own. */
static void release_partition_counts(Draft *draft, const Address *laid)
{
    const KeyId id = laid->key.id;
    if (id != KEY_DATE && id != KEY_RETENTION && id != KEY_INTERVAL) {
        return;
    }
    const bool has_date = draft_entry(draft_first(draft, SECTION_RUN), KEY_DATE) != NULL;
    for (int32_t i = 0; i < draft->section_count; i++) {
        DraftSection *table = &draft->sections[i];
        const DraftEntry *partitions = draft_entry(table, KEY_PARTITIONS);
        const DraftEntry *retention = draft_entry(table, KEY_RETENTION);
        const bool by_date = has_date && draft_entry(table, KEY_START) != NULL;
        const bool by_retention = retention != NULL && retention->value.number > 0;
        if (partitions != NULL && partitions->from_file && partitions->value.number > 0 &&
            (id == KEY_DATE ? by_date : i == laid->section && (by_date || by_retention))) {
            remove_entry(table, partitions);
        }
    }
}

bool draft_put(Draft *draft, const Address *address, const DraftEntry *entry, Error *error)
{
    DraftSection *section = &draft->sections[address->section];
    DraftEntry *slot = NULL;
    for (int32_t i = 0; i < section->entry_count; i++) {
        if (are_rivals(address, section->entries[i].id, section->entries[i].name)) {
            slot = &section->entries[i];
        }
    }
    if (slot != NULL && entry->from_file) {
        return error_at(error, ERROR_INPUT, entry->origin,
                        "%s: line %d already sets %s; keep one of the two", entry->name,
                        slot->origin.line, slot->name);
    }
    if (slot == NULL) {
        slot = ARENA_PUSH(draft->arena, section->entries, section->entry_count);
        *slot = (DraftEntry){0};
    }
    const double displaced =
        slot->id == KEY_PARTITIONS ? fmax(slot->value.number, slot->displaced_count) : 0;
    *slot = *entry;
    slot->displaced_count = entry->value.number == 0 ? displaced : 0;
    if (!entry->from_file) {
        release_partition_counts(draft, address);
    }
    return true;
}

static void unset(DraftSection *section, const char *name)
{
    for (int32_t i = 0; i < section->entry_count; i++) {
        if (strcmp(section->entries[i].name, name) == 0) {
            remove_entry(section, &section->entries[i]);
        }
    }
}

bool draft_set(Draft *draft, Setting setting, Address *address, Error *error)
{
    DraftEntry entry;
    if (!draft_reach(draft, setting.key, address, error)) {
        return error_locate(error, setting.origin, NULL);
    }
    if (*skip_spaces(setting.value) == '\0') {
        unset(&draft->sections[address->section], address->name);
        return true;
    }
    return draft_parse(draft, address, setting.value, setting.origin, &entry, error) &&
           draft_put(draft, address, &entry, error);
}
