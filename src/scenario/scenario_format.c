/* A ScenarioFile as the text of a file that stands alone. */
#include "scenario/scenario_file_parts.h"

#include "base/ini.h"
#include "base/number.h"
#include "base/path.h"

#include <string.h>

static void format_entry(Arena *arena, const DraftEntry *entry, Text *text)
{
    if (entry->source != NULL) {
        ini_write_entry(text, "sql", entry->source);
    } else if (entry->id != KEY_FORMAT_VERSION) {
        ini_write_entry(text, entry->name,
                        entry->path != NULL ? path_lasting(arena, entry->path) : entry->value.text);
    }
}

static const char *lasting_paths(Arena *arena, Words paths)
{
    Text list = {0};
    for (int32_t i = 0; i < paths.count; i++) {
        const char *path = path_lasting(arena, paths.items[i]);
        text_append(&list, i > 0 ? ", " : "");
        if (paths.count > 1 && strpbrk(path, ",()\"") != NULL) {
            text_append_quoted(&list, path, '"');
        } else {
            text_append(&list, path);
        }
    }
    return arena_take_text(arena, &list);
}

/* False if the DDL cannot be read, is swept, or is too long for one value. */
static bool format_ddl(const ScenarioFile *file, Text *text)
{
    SchemaSource *source = NULL;
    Error ignored;
    bool is_whole = draft_schema(&file->draft, &source, &ignored) && source != NULL;
    for (int32_t i = 0; i < file->axis_count; i++) {
        is_whole = is_whole && file->axis_addresses[i].key.section != SECTION_SCHEMA;
    }
    Text ddl = {0};
    for (int32_t i = 0; is_whole && i < source->file_count; i++) {
        /* A file may lack its last semicolon, and begins with the usual search path. */
        text_append(&ddl, i > 0 ? "\n;\nreset search_path;\n" : "");
        text_append(&ddl, skip_spaces(source->files[i].text));
    }
    is_whole = is_whole && ddl.length > 0 && ddl.length <= MAX_INI_VALUE_BYTES / 2;
    if (is_whole) {
        ini_write_entry(text, "sql", text_string(&ddl));
    }
    text_free(&ddl);
    return is_whole;
}

/* Some values mean more when they are laid over a file than when they are written in it: a strategy
 * makes other keys idle, and a plain table keeps the time of its partitions. A sweep lays them over
 * again. */
static bool must_be_laid_over(const Draft *draft, const DraftSection *section,
                              const DraftEntry *entry)
{
    if (entry->from_file || draft_first(draft, SECTION_SCHEMA)->entry_count > 0) {
        return false;
    }
    const bool has_interval = draft_entry(section, KEY_INTERVAL) != NULL;
    if (entry->id == KEY_PARTITION_BY) {
        const PartitionStrategy strategy = (PartitionStrategy)entry->value.number;
        return (has_interval && (strategy == PARTITION_HASH || strategy == PARTITION_LIST)) ||
               (draft_entry(section, KEY_DEFAULT_PARTITION) != NULL && strategy >= PARTITION_HASH);
    }
    return has_interval && entry->displaced_count > 0;
}

static bool is_swept(const ScenarioFile *file, const Draft *draft, const DraftSection *section,
                     const DraftEntry *entry)
{
    for (int32_t i = 0; i < file->axis_count; i++) {
        const Address *address = &file->axis_addresses[i];
        if (&draft->sections[address->section] == section && address->key.id == entry->id) {
            return true;
        }
    }
    return false;
}

static void format_section(const ScenarioFile *file, const Draft *draft,
                           const DraftSection *section, Text *text, Text *sweep)
{
    Arena *arena = draft->arena;
    if (section->kind == SECTION_SCENARIO) {
        text_printf(text, "[scenario]\nformat_version = %d\n", SCENARIO_FORMAT_VERSION);
    } else if (section->entry_count > 0 || section_kind_is_named(section->kind)) {
        text_append_char(text, '\n');
        ini_write_header(text, section_kind_name(section->kind), section->name);
    }
    if (section->kind == SECTION_SCHEMA && format_ddl(file, text)) {
        return;
    }
    for (int32_t i = 0; i < section->entry_count; i++) {
        const DraftEntry *entry = &section->entries[i];
        if (entry->paths.count > 0) {
            ini_write_entry(text, entry->name, lasting_paths(arena, entry->paths));
        } else if (!must_be_laid_over(draft, section, entry)) {
            format_entry(arena, entry, text);
        } else {
            if (entry->displaced_count > 0) {
                ini_write_entry(text, entry->name, format_number(entry->displaced_count).text);
            }
            if (!is_swept(file, draft, section, entry)) {
                ini_write_entry(sweep, draft_full_key(arena, section, entry->name),
                                entry->value.text);
            }
        }
    }
}

static void format_axis(Draft *draft, const SweepAxis *axis, const Address *address, Text *text)
{
    Words values = {0};
    bool needs_bars = address->key.type == KEY_TYPE_SQL;
    for (int32_t i = 0; i < axis->value_count; i++) {
        DraftEntry entry;
        Error ignored;
        const char *value = axis->values[i];
        if (draft_parse(draft, address, value, axis->origin, &entry, &ignored)) {
            value = entry.path != NULL ? path_lasting(draft->arena, entry.path) : value;
            value = entry.paths.count > 0 ? lasting_paths(draft->arena, entry.paths) : value;
        }
        words_add(draft->arena, &values, value);
        needs_bars = needs_bars || strchr(values.items[i], ',') != NULL;
    }
    Text list = {0};
    words_join(values, needs_bars ? " | " : ", ", &list);
    text_append(&list, needs_bars && values.count == 1 ? " |" : "");
    ini_write_entry(text, axis->key, text_string(&list));
    text_free(&list);
}

void scenario_file_format(const ScenarioFile *file, Text *text)
{
    Arena arena = {0};
    Draft draft = draft_copy(&arena, &file->draft);
    Text sweep = {0};
    for (SectionKind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
        for (int32_t i = 0; i < draft.section_count; i++) {
            if (draft.sections[i].kind == kind) {
                format_section(file, &draft, &draft.sections[i], text, &sweep);
            }
        }
    }
    text_append(text, file->axis_count > 0 || sweep.length > 0 ? "\n[sweep]\n" : "");
    text_append(text, text_string(&sweep));
    text_free(&sweep);
    for (int32_t i = 0; i < file->axis_count; i++) {
        format_axis(&draft, &file->axes[i], &file->axis_addresses[i], text);
    }
    arena_free(&arena);
}
