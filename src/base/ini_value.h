/* The INI values that iniparser would cut or misread: quoted, continued, long, or SQL. */
#ifndef PARTSIM_BASE_INI_VALUE_H
#define PARTSIM_BASE_INI_VALUE_H

#include "base/ini.h"

typedef struct {
    Arena *arena;
    char *rest;       /* the lines not yet read; NULL at the end */
    const char *line; /* the last one read */
    Origin origin;
} IniLines;

/* False at the end of the text. */
bool ini_next_line(IniLines *lines);
/* True for white space and for a comment. */
bool ini_is_blank(const char *text);
bool ini_is_code_key(const char *key);
/* Reads the value that begins at `start` in the current line, and the lines that continue it. */
bool ini_read_value(IniLines *lines, const char *start, IniEntry *entry, Error *error);

#endif
