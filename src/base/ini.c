#include "base/ini.h"

#include "base/file.h"
#include "base/ini_value.h"

#include <errno.h>
#include <iniparser/iniparser.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* iniparser's line holds 1022 bytes. */
enum { LONGEST_ORDINARY_LINE = 900, LONGEST_NAME = 400 };

/* iniparser reads the ordinary lines, one section at a time because its look-ups are linear. It
 * keeps no line numbers and lets a repeated key win, so this pass goes first. */
typedef struct {
    IniLines lines;
    IniFile *file;
    IniSection *section;
    Text ordinary_lines; /* of this section; their entries have no value yet */
    int32_t entry_count;
} Reader;

static dictionary *load_with_iniparser(const Text *text)
{
    /* Release 4.1 can only load by path. */
    const int descriptor = memfd_create("partsim", MFD_CLOEXEC);
    if (descriptor < 0) {
        return NULL;
    }
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    dictionary *values =
        descriptor_write(descriptor, text_string(text), text->length) ? iniparser_load(path) : NULL;
    (void)close(descriptor);
    return values;
}

static bool read_ordinary_lines(Reader *reader, Error *error)
{
    if (reader->ordinary_lines.length == 0) {
        return true;
    }
    dictionary *values = load_with_iniparser(&reader->ordinary_lines);
    if (values == NULL) {
        return error_at(error, ERROR_SYSTEM, reader->lines.origin,
                        "iniparser cannot read these lines through /proc: %s", strerror(errno));
    }
    for (int32_t i = 0; i < reader->section->entry_count; i++) {
        IniEntry *entry = &reader->section->entries[i];
        if (entry->value == NULL) {
            char name[LONGEST_NAME + 2];
            (void)snprintf(name, sizeof name, ":%s", entry->key);
            entry->value = arena_string(reader->lines.arena, iniparser_getstring(values, name, ""));
        }
    }
    iniparser_freedict(values);
    text_clear(&reader->ordinary_lines);
    return true;
}

static bool open_section(Reader *reader, const char *kind, const char *name, Error *error)
{
    IniFile *file = reader->file;
    for (int32_t i = 0; i < file->section_count; i++) {
        reader->section = &file->sections[i];
        const char *other = reader->section->name;
        if ((name != NULL && other != NULL ? same_ignoring_case(name, other) : name == other) &&
            strcmp(reader->section->kind, kind) == 0) {
            return true;
        }
    }
    if (file->section_count == MAX_INI_SECTIONS) {
        return error_at(error, ERROR_INPUT, reader->lines.origin,
                        "more sections than the limit of %d", MAX_INI_SECTIONS);
    }
    reader->section = ARENA_PUSH(reader->lines.arena, file->sections, file->section_count);
    *reader->section = (IniSection){.kind = kind, .name = name, .origin = reader->lines.origin};
    return true;
}

/* The first of `marks` outside double quotes, or the end of the text. */
static const char *find_unquoted(const char *text, const char *marks)
{
    for (bool quoted = false; *text != '\0' && (quoted || strchr(marks, *text) == NULL); text++) {
        quoted = quoted != (*text == '"');
    }
    return text;
}

static const char *unquoted_name(Arena *arena, const char *start, size_t length)
{
    const char *name = arena_unquoted(arena, arena_trimmed(arena, start, length));
    return name[0] != '\0' ? name : NULL;
}

static bool read_header(Reader *reader, const char *text, Error *error)
{
    Arena *arena = reader->lines.arena;
    const char *kind = skip_spaces(text + 1);
    const char *close = find_unquoted(kind, "]");
    const size_t kind_length = strcspn(kind, " \t.:]\"");
    if (*close != ']' || !ini_is_blank(close + 1) || kind_length == 0 ||
        close - kind > LONGEST_NAME) {
        return error_at(error, ERROR_INPUT, reader->lines.origin,
                        "'%.80s' is not a section header such as [server] or [table events], alone "
                        "on its line",
                        text);
    }
    const char *name = kind + kind_length;
    name += *name == '.' || *name == ':' ? 1 : 0;
    return read_ordinary_lines(reader, error) &&
           open_section(reader, arena_lower(arena, arena_substring(arena, kind, kind_length)),
                        unquoted_name(arena, name, (size_t)(close - name)), error);
}

char *ini_key_form(Arena *arena, const char *start, size_t length)
{
    char *key = arena_trimmed(arena, start, length);
    bool quoted = false;
    for (char *at = key; *at != '\0'; at++) {
        quoted = quoted != (*at == '"');
        if (!quoted) {
            *at = lower_case(*at);
        }
    }
    return key;
}

static bool is_ordinary(const char *line, const char *separator, const char *key)
{
    const size_t length = strcspn(line, ";#\"'\\|");
    const char *value = skip_spaces(separator + 1);
    const char *end = line + length;
    const bool ends_plainly = *end == '\0' || (*end == ';' && end > value && is_space(end[-1]));
    while (end > value && is_space(end[-1])) {
        end--;
    }
    return *separator == '=' && ends_plainly && end > value && end[-1] != ',' &&
           length < LONGEST_ORDINARY_LINE && !ini_is_code_key(key);
}

static bool check_new_key(const Reader *reader, const char *key, Error *error)
{
    const Origin origin = reader->lines.origin;
    const IniEntry *earlier = ini_entry(reader->section, key);
    if (earlier != NULL) {
        return error_at(error, ERROR_INPUT, origin, "%s is repeated: line %d already sets it", key,
                        earlier->origin.line);
    }
    if (reader->section->entry_count == MAX_INI_SECTION_KEYS ||
        reader->entry_count == MAX_INI_ENTRIES) {
        return error_at(error, ERROR_INPUT, origin,
                        "more keys than the limit of %d in a section and %d in a file",
                        MAX_INI_SECTION_KEYS, MAX_INI_ENTRIES);
    }
    return true;
}

static bool read_entry(Reader *reader, const char *text, Error *error)
{
    IniLines *lines = &reader->lines;
    const char *separator = find_unquoted(text, "=:;#");
    if ((*separator != '=' && *separator != ':') || separator == text ||
        separator - text > LONGEST_NAME) {
        return error_at(error, ERROR_INPUT, lines->origin,
                        "'%.80s' is not `key = value`, a [section] or a ; comment (indent the "
                        "further lines of sql)",
                        text);
    }
    const char *key = ini_key_form(lines->arena, text, (size_t)(separator - text));
    if ((reader->section == NULL && !open_section(reader, "", NULL, error)) ||
        !check_new_key(reader, key, error)) {
        return false;
    }
    IniEntry *entry =
        ARENA_PUSH(lines->arena, reader->section->entries, reader->section->entry_count);
    *entry = (IniEntry){.key = key, .origin = lines->origin};
    reader->entry_count++;
    if (is_ordinary(text, separator, key)) {
        text_printf(&reader->ordinary_lines, "%.*s\n", (int)strcspn(text, ";"), text);
        return true;
    }
    return ini_read_value(lines, separator + 1, entry, error);
}

/* Text pasted from a web page is often spaced with U+00A0. */
static char *with_plain_spaces(Arena *arena, const char *text)
{
    char *copy = arena_new(arena, strlen(text) + 1, 1);
    for (char *to = copy; *text != '\0'; text++, to++) {
        *to = *text;
        if (text[0] == '\xC2' && text[1] == '\xA0') {
            *to = ' ';
            text++;
        }
    }
    return copy;
}

bool ini_parse(Arena *arena, const char *text, const char *path, IniFile *file, Error *error)
{
    *file = (IniFile){0};
    Reader reader = {
        .lines = {arena, with_plain_spaces(arena, text), NULL, {arena_string(arena, path), 0}},
        .file = file,
    };
    bool valid = true;
    while (valid && ini_next_line(&reader.lines)) {
        const char *line = skip_spaces(reader.lines.line);
        if (*line == '[') {
            valid = read_header(&reader, line, error);
        } else if (!ini_is_blank(line)) {
            valid = read_entry(&reader, line, error);
        }
    }
    valid = valid && read_ordinary_lines(&reader, error);
    text_free(&reader.ordinary_lines);
    return valid;
}

const IniSection *ini_section(const IniFile *file, const char *kind)
{
    for (int32_t i = 0; i < file->section_count; i++) {
        if (strcmp(file->sections[i].kind, kind) == 0) {
            return &file->sections[i];
        }
    }
    return NULL;
}

const IniEntry *ini_entry(const IniSection *section, const char *key)
{
    for (int32_t i = 0; section != NULL && i < section->entry_count; i++) {
        if (strcmp(section->entries[i].key, key) == 0) {
            return &section->entries[i];
        }
    }
    return NULL;
}
