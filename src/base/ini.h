/* INI files, read through iniparser after every line has been checked.
 *
 * A value is the rest of its line, up to a `;` or `#` that follows white space. Quotes around a
 * whole value protect those and are removed. A final backslash continues it on the next line.
 * The key `sql` is code: it keeps its quotes, semicolons and operators, and goes on over the lines
 * that are indented more deeply than the key. After `sql = |` those lines are taken as they are. */
#ifndef PARTSIM_BASE_INI_H
#define PARTSIM_BASE_INI_H

#include "base/words.h"

typedef struct {
    const char *key;   /* in lower case, but for parts in double quotes */
    const char *value; /* may be empty */
    Origin origin;     /* of the value's first line */
    bool double_quoted;
} IniEntry;

typedef struct {
    const char *kind; /* [table Orders] has the kind "table", in lower case */
    const char *name; /* and the name "Orders"; NULL if it has none */
    Origin origin;
    IniEntry *entries;
    int32_t entry_count;
} IniSection;

/* Keys above the first header form a section whose kind is "". A repeated header continues its
 * section; a repeated key is an error. */
typedef struct {
    IniSection *sections;
    int32_t section_count;
} IniFile;

enum {
    MAX_INI_SECTIONS = 5000,
    MAX_INI_SECTION_KEYS = 2000,
    MAX_INI_ENTRIES = 100000,
    MAX_INI_VALUE_BYTES = 2 << 20,
};

bool ini_parse(Arena *arena, const char *text, const char *path, IniFile *file, Error *error);
/* NULL if absent. `section` may be NULL. */
const IniSection *ini_section(const IniFile *file, const char *kind);
const IniEntry *ini_entry(const IniSection *section, const char *key);
/* A key as IniEntry holds it. */
char *ini_key_form(Arena *arena, const char *start, size_t length);

/* Appends `key = value`, quoted or indented so that it reads back the same. Only in SQL can a
 * line end be kept; elsewhere it becomes a space. */
void ini_write_entry(Text *text, const char *key, const char *value);
/* Appends [kind] or, with a name, [kind name]. */
void ini_write_header(Text *text, const char *kind, const char *name);

#endif
