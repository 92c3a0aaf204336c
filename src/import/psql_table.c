#include "import/psql_table.h"

#include <string.h>

enum { MOST_TITLE_LINES = 200 };

typedef struct {
    Arena *arena;
    const char *rest;
    int32_t number; /* of the line that was taken last */
    CsvTable *table;
    int32_t text_column;
    int32_t number_column;
    bool has_frame; /* \pset border 2 */
} PsqlReader;

/* NULL at the end. */
static char *take_line(PsqlReader *reader)
{
    if (*reader->rest == '\0') {
        return NULL;
    }
    const size_t length = strcspn(reader->rest, "\n");
    char *line = arena_substring(reader->arena, reader->rest, length);
    reader->rest += length + (reader->rest[length] == '\n');
    reader->number++;
    return line;
}

static bool is_ruler(const char *line)
{
    line = skip_spaces(line);
    const size_t length = strspn(line, "-+| ");
    return (line[length] == '\0' || line[length] == '\n') && memmem(line, length, "---", 3) != NULL;
}

/* "(12 rows)", in any language. */
static bool is_footer(const char *line)
{
    return line[0] == '(' && is_digit(line[1]) && ends_with(line, ")") &&
           line[1 + strspn(line + 1, "0123456789")] == ' ' && strchr(line, '|') == NULL;
}

static char *without_frame(char *line)
{
    char *last = strrchr(line, '|');
    char *first = strchr(line, '|');
    if (first == last) {
        return line;
    }
    *last = '\0';
    return first + 1;
}

/* Takes the cells to the left of the text, and returns what remains; NULL if they are not there. */
static const char *cut_leading(const PsqlReader *reader, const char *line, const char **cells)
{
    for (int32_t i = 0; line != NULL && i < reader->text_column; i++) {
        const char *bar = strchr(line, '|');
        cells[i] = bar != NULL ? arena_trimmed(reader->arena, line, (size_t)(bar - line)) : "";
        line = bar != NULL ? bar + 1 : NULL;
    }
    return line;
}

/* The same for those to its right. */
static const char *cut_trailing(const PsqlReader *reader, const char *line, const char **cells)
{
    size_t length = line != NULL ? strlen(line) : 0;
    for (int32_t i = reader->table->columns.count - 1; line != NULL && i > reader->text_column;
         i--) {
        const char *bar = memrchr(line, '|', length);
        if (bar == NULL) {
            return NULL;
        }
        cells[i] = arena_trimmed(reader->arena, bar + 1, length - (size_t)(bar + 1 - line));
        length = (size_t)(bar - line);
    }
    return line != NULL ? arena_substring(reader->arena, line, length) : NULL;
}

static bool is_count(const char *cell)
{
    return cell != NULL && is_digit(cell[0]) && cell[strspn(cell, "0123456789,. ")] == '\0';
}

/* A plus at the end of an aligned cell says that the value goes on in the next line. */
static void append_aligned(Text *value, const char *cell)
{
    const bool goes_on = ends_with(cell, "+");
    text_append_bytes(value, cell, strlen(cell) - goes_on);
    text_append_char(value, '\n');
}

static void end_row(PsqlReader *reader, Text *value)
{
    CsvTable *table = reader->table;
    if (table->row_count > 0 && value->length > 0) {
        table->rows[table->row_count - 1].cells[reader->text_column] =
            arena_trimmed(reader->arena, text_string(value), value->length);
    }
    text_clear(value);
}

static const char **new_cells(const PsqlReader *reader)
{
    const char **cells = ARENA_NEW(reader->arena, const char *, reader->table->columns.count);
    for (int32_t i = 0; i < reader->table->columns.count; i++) {
        cells[i] = "";
    }
    return cells;
}

static void begin_row(PsqlReader *reader, const char **cells)
{
    CsvTable *table = reader->table;
    *ARENA_PUSH(reader->arena, table->rows, table->row_count) = (CsvRow){cells, reader->number};
}

/* Every line has all the bars, and a row's first line has its other values. */
static void read_aligned(PsqlReader *reader, Text *value)
{
    const char **cells = new_cells(reader);
    for (char *line = take_line(reader); line != NULL; line = take_line(reader)) {
        const bool is_rule = is_ruler(line) && strchr(line, '|') == NULL;
        const char *text = cut_trailing(
            reader, cut_leading(reader, reader->has_frame ? without_frame(line) : line, cells),
            cells);
        if (text == NULL || is_rule) {
            continue;
        }
        if (cells[reader->number_column][0] != '\0') {
            end_row(reader, value);
            begin_row(reader, cells);
            cells = new_cells(reader);
        }
        append_aligned(value, text);
    }
    end_row(reader, value);
}

static void add_unaligned_row(PsqlReader *reader, Text *lines)
{
    const char **cells = new_cells(reader);
    const char *text = cut_trailing(reader, cut_leading(reader, text_string(lines), cells), cells);
    if (text != NULL) {
        cells[reader->text_column] = arena_trimmed(reader->arena, text, strlen(text));
        begin_row(reader, cells);
    }
    text_clear(lines);
}

/* The line that has the number is a row's first or its last, by the side of the text that it is on.
 */
static void read_unaligned(PsqlReader *reader, Text *lines)
{
    const char **cells = new_cells(reader);
    const bool number_leads = reader->number_column < reader->text_column;
    for (const char *line = take_line(reader); line != NULL && !is_footer(line);
         line = take_line(reader)) {
        const bool has_number = (number_leads ? cut_leading(reader, line, cells)
                                              : cut_trailing(reader, line, cells)) != NULL &&
                                is_count(cells[reader->number_column]);
        if (has_number && number_leads) {
            add_unaligned_row(reader, lines);
        }
        text_printf(lines, "%s\n", line);
        if (has_number && !number_leads) {
            add_unaligned_row(reader, lines);
        }
    }
    add_unaligned_row(reader, lines);
}

static bool find_columns(PsqlReader *reader, PsqlColumns names)
{
    reader->text_column = words_find(reader->table->columns, names.text_column);
    reader->number_column = words_find(reader->table->columns, names.number_column);
    return reader->text_column >= 0 && reader->number_column >= 0 &&
           reader->table->columns.count <= MAX_CSV_COLUMNS;
}

static bool begins_record(const char *line)
{
    return starts_with(line, "-[ ");
}

/* The name before the bar; "" where a value goes on, and NULL for any other line. */
static const char *field_name(const PsqlReader *reader, const char *line)
{
    const char *bar = strchr(line, '|');
    return bar != NULL && !begins_record(line)
               ? arena_trimmed(reader->arena, line, (size_t)(bar - line))
               : NULL;
}

static bool read_expanded(PsqlReader *reader, PsqlColumns names, Text *value)
{
    CsvTable *table = reader->table;
    PsqlReader ahead = *reader;
    table->columns = (Words){0};
    for (const char *line = take_line(&ahead); line != NULL && !begins_record(line);
         line = take_line(&ahead)) {
        const char *name = field_name(reader, line);
        if (name != NULL && name[0] != '\0') {
            words_add(reader->arena, &table->columns, name);
        }
    }
    if (!find_columns(reader, names)) {
        return false;
    }
    begin_row(reader, new_cells(reader));
    int32_t column = -1;
    for (const char *line = take_line(reader); line != NULL; line = take_line(reader)) {
        const char *name = field_name(reader, line);
        if (begins_record(line)) {
            end_row(reader, value);
            begin_row(reader, new_cells(reader));
        }
        column = name == NULL ? -1 : name[0] != '\0' ? words_find(table->columns, name) : column;
        const char *cell = column >= 0 ? strchr(line, '|') + 1 : "";
        if (column == reader->text_column) {
            append_aligned(value, cell);
        } else if (column >= 0) {
            table->rows[table->row_count - 1].cells[column] =
                arena_trimmed(reader->arena, cell, strlen(cell));
        }
    }
    end_row(reader, value);
    return true;
}

bool psql_table_parse(Arena *arena, const char *text, PsqlColumns names, CsvTable *table)
{
    PsqlReader reader = {.arena = arena, .rest = text, .table = table};
    Text value = {0};
    bool is_read = false;
    for (char *line = take_line(&reader); line != NULL && reader.number <= MOST_TITLE_LINES;
         line = take_line(&reader)) {
        table->header_line = reader.number;
        if (begins_record(line)) {
            is_read = read_expanded(&reader, names, &value);
            break;
        }
        reader.has_frame = *skip_spaces(line) == '|';
        table->columns = words_split(arena, reader.has_frame ? without_frame(line) : line, '|');
        is_read = find_columns(&reader, names);
        if (is_read) {
            (is_ruler(reader.rest) ? read_aligned : read_unaligned)(&reader, &value);
            break;
        }
    }
    text_free(&value);
    return is_read;
}
