/* CSV, read as spreadsheets save it and written so that they take no text for a formula. */
#ifndef PARTSIM_BASE_CSV_H
#define PARTSIM_BASE_CSV_H

#include "base/words.h"

typedef struct {
    const char **cells; /* one per column, trimmed unless quoted; "" if empty */
    int32_t line;
} CsvRow;

typedef struct {
    const char *path;
    Words columns; /* trimmed, as written; find one with words_find */
    int32_t header_line;
    CsvRow *rows; /* without empty rows and lines that start with # */
    int32_t row_count;
    char separator; /* comma, semicolon, tab or bar */
} CsvTable;

enum { MAX_CSV_BYTES = 256 << 20, MAX_CSV_COLUMNS = 4096 };

/* The header is the first row with a cell named `known_column`; what is above it is a title. If
 * that is NULL, it is the widest row above the numbers. Decimal commas become points. */
bool csv_read(Arena *arena, const char *path, const char *known_column, CsvTable *table,
              Error *error);
bool csv_parse(Arena *arena, const char *text, const char *path, const char *known_column,
               CsvTable *table, Error *error);

/* Appends a cell, after a comma unless `column` is 0. Text that a spreadsheet would run gets an
 * apostrophe in front, which csv_parse removes; numbers stay as they are. */
void csv_write_cell(Text *text, int32_t column, const char *cell);
void csv_write_row(Text *text, const char *const *cells, int32_t count);

#endif
