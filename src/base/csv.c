#include "base/csv.h"

#include "base/csv_numbers.h"
#include "base/file.h"
#include "base/number.h"

#include <string.h>

enum { MOST_TITLE_ROWS = 200, MAX_CSV_CELLS = 50000000 };

static const char SEPARATORS[] = ",;\t|";
static const char FORMULA_STARTS[] = "=+-@|\t\r\n";

typedef struct {
    const char *at;
    Origin origin;
    char separator;
} Cursor;

typedef struct {
    const char *cells[MAX_CSV_COLUMNS];
    int32_t count;
    int32_t filled;
    int32_t line;
} Record;

/* True for text that starts a formula, and for the apostrophes that stand for such text. */
static bool looks_like_formula(const char *cell)
{
    const char first = cell[strspn(cell, "' ")];
    return first != '\0' && strchr(FORMULA_STARTS, first) != NULL;
}

static void skip_padding(Cursor *cursor)
{
    while (*cursor->at == ' ' || *cursor->at == '\r' ||
           (*cursor->at == '\t' && cursor->separator != '\t')) {
        cursor->at++;
    }
}

static bool at_cell_end(const Cursor *cursor)
{
    return *cursor->at == '\0' || *cursor->at == '\n' || *cursor->at == cursor->separator;
}

static const char *read_quoted(Arena *arena, Cursor *cursor, Error *error)
{
    const Origin origin = cursor->origin;
    const char *start = cursor->at;
    const char *at = start + 1;
    for (; *at != '\0' && (*at != '"' || at[1] == '"'); at += *at == '"' ? 2 : 1) {
        cursor->origin.line += *at == '\n' ? 1 : 0;
    }
    cursor->at = *at == '"' ? at + 1 : at;
    skip_padding(cursor);
    if (*at != '"' || !at_cell_end(cursor)) {
        (void)error_at(error, ERROR_INPUT, origin,
                       "a cell starts with a quote but does not end with one; inside a quoted "
                       "cell, write \"\"");
        return NULL;
    }
    return arena_unquoted(arena, arena_substring(arena, start, (size_t)(at + 1 - start)));
}

static const char *read_cell(Arena *arena, Cursor *cursor, Error *error)
{
    skip_padding(cursor);
    const char *start = cursor->at;
    const char *cell = NULL;
    if (*start == '"') {
        cell = read_quoted(arena, cursor, error);
    } else {
        while (!at_cell_end(cursor)) {
            cursor->at++;
        }
        cell = cursor->at > start ? arena_trimmed(arena, start, (size_t)(cursor->at - start)) : "";
    }
    return cell != NULL && cell[0] == '\'' && looks_like_formula(cell) ? cell + 1 : cell;
}

static void skip_line(Cursor *cursor)
{
    cursor->at += strcspn(cursor->at, "\n");
    cursor->at += *cursor->at == '\n' ? 1 : 0;
    cursor->origin.line++;
}

/* A comment line reads as an empty record. */
static bool read_record(Arena *arena, Cursor *cursor, Record *record, Error *error)
{
    record->count = 0;
    record->filled = 0;
    record->line = cursor->origin.line;
    bool more = cursor->at[0] != '#' || cursor->at[1] == cursor->separator;
    while (more) {
        const char *cell = read_cell(arena, cursor, error);
        if (cell == NULL) {
            return false;
        }
        if (record->count < MAX_CSV_COLUMNS) {
            record->cells[record->count++] = cell;
        } else if (cell[0] != '\0') {
            return error_at(error, ERROR_INPUT, cursor->origin, "more columns than the limit of %d",
                            MAX_CSV_COLUMNS);
        }
        record->filled += cell[0] != '\0' ? 1 : 0;
        more = *cursor->at == cursor->separator;
        cursor->at += more ? 1 : 0;
    }
    skip_line(cursor);
    return true;
}

static bool holds_number(const Record *record)
{
    for (int32_t i = 0; i < record->count; i++) {
        const char *cell = record->cells[i];
        if (is_digit(cell[0]) && cell[strspn(cell, "0123456789.,")] == '\0') {
            return true;
        }
    }
    return false;
}

/* Moves the cursor to the likeliest header, and returns how many names it has; 0 if none. */
static int32_t find_header(Cursor *cursor, const char *known_column, Record *record)
{
    Arena scratch = {0};
    Error ignored;
    Cursor next = *cursor;
    int32_t best = 0;
    for (int32_t row = 0; row < MOST_TITLE_ROWS && *next.at != '\0'; row++) {
        const Cursor here = next;
        if (!read_record(&scratch, &next, record, &ignored)) {
            next = here;
            skip_line(&next);
            continue;
        }
        const bool is_named = known_column != NULL &&
                              words_find((Words){record->cells, record->count}, known_column) >= 0;
        if (holds_number(record) && !is_named) {
            if (best > 1) {
                break;
            }
        } else if (record->filled > best && (known_column == NULL || is_named)) {
            best = record->filled;
            *cursor = here;
        }
    }
    arena_free(&scratch);
    return best;
}

static bool read_header(Arena *arena, Cursor *cursor, const char *known_column, CsvTable *table,
                        Record *record, Error *error)
{
    const Cursor start = *cursor;
    int32_t best = 0;
    for (const char *separator = SEPARATORS; *separator != '\0'; separator++) {
        Cursor candidate = {start.at, start.origin, *separator};
        const int32_t names = find_header(&candidate, known_column, record);
        if (names > best) {
            best = names;
            *cursor = candidate;
        }
    }
    if (best == 0) {
        return error_set(error, ERROR_INPUT, "%s: found no header row%s%s", table->path,
                         known_column != NULL ? " with a column named " : "",
                         known_column != NULL ? known_column : "");
    }
    if (!read_record(arena, cursor, record, error)) {
        return false;
    }
    table->separator = cursor->separator;
    table->header_line = record->line;
    while (record->count > 0 && record->cells[record->count - 1][0] == '\0') {
        record->count--;
    }
    for (int32_t i = 0; i < record->count; i++) {
        const char *name = arena_trimmed(arena, record->cells[i], strlen(record->cells[i]));
        if (name[0] != '\0' && words_find(table->columns, name) >= 0) {
            return error_at(error, ERROR_INPUT, ((Origin){table->path, record->line}),
                            "the column %s is repeated", name);
        }
        words_add(arena, &table->columns, name);
    }
    return true;
}

/* Files joined with cat repeat their header. */
static bool repeats_header(const CsvTable *table, const Record *record)
{
    bool same = record->count >= table->columns.count;
    for (int32_t i = 0; same && i < table->columns.count; i++) {
        same = same_ignoring_case(record->cells[i], table->columns.items[i]);
    }
    return same;
}

static bool add_row(Arena *arena, CsvTable *table, const Record *record, Error *error)
{
    const Origin origin = {table->path, record->line};
    const int32_t width = table->columns.count;
    for (int32_t i = width; i < record->count; i++) {
        if (record->cells[i][0] != '\0') {
            return error_at(error, ERROR_INPUT, origin,
                            "this row has %d cells, but the header has %d; put quotes around a "
                            "cell that holds the separator",
                            record->count, width);
        }
    }
    if ((int64_t)(table->row_count + 1) * width > MAX_CSV_CELLS) {
        return error_at(error, ERROR_INPUT, origin, "more cells than the limit of %d",
                        MAX_CSV_CELLS);
    }
    CsvRow *row = ARENA_PUSH(arena, table->rows, table->row_count);
    *row = (CsvRow){ARENA_NEW(arena, const char *, width), record->line};
    for (int32_t i = 0; i < width; i++) {
        row->cells[i] = i < record->count ? record->cells[i] : "";
    }
    return true;
}

bool csv_parse(Arena *arena, const char *text, const char *path, const char *known_column,
               CsvTable *table, Error *error)
{
    *table = (CsvTable){.path = arena_string(arena, path)};
    Cursor cursor = {text, {table->path, 1}, ','};
    Record record;
    if (!read_header(arena, &cursor, known_column, table, &record, error)) {
        return false;
    }
    while (*cursor.at != '\0') {
        if (!read_record(arena, &cursor, &record, error) ||
            (record.filled > 0 && !repeats_header(table, &record) &&
             !add_row(arena, table, &record, error))) {
            return false;
        }
    }
    csv_normalize_numbers(arena, table);
    return true;
}

bool csv_read(Arena *arena, const char *path, const char *known_column, CsvTable *table,
              Error *error)
{
    Text text = {0};
    const bool done = file_read_text(path, MAX_CSV_BYTES, &text, error) &&
                      csv_parse(arena, text_string(&text), path, known_column, table, error);
    text_free(&text);
    return done;
}

static bool is_signed_number(const char *cell)
{
    Error ignored;
    double value = 0;
    return cell[strspn(cell, "+-.0123456789eE")] == '\0' && parse_number(cell, &value, &ignored);
}

void csv_write_cell(Text *text, int32_t column, const char *cell)
{
    Text guarded = {0};
    if (looks_like_formula(cell) && !is_signed_number(cell)) {
        text_printf(&guarded, "'%s", cell);
        cell = text_string(&guarded);
    }
    const size_t length = strlen(cell);
    text_append(text, column > 0 ? "," : "");
    if (length > 0 && (strpbrk(cell, ",;\t|\"\r\n") != NULL || cell[0] == '#' ||
                       is_space(cell[0]) || is_space(cell[length - 1]))) {
        text_append_quoted(text, cell, '"');
    } else {
        text_append(text, cell);
    }
    text_free(&guarded);
}

void csv_write_row(Text *text, const char *const *cells, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        csv_write_cell(text, i, cells[i]);
    }
    text_append_char(text, '\n');
}
