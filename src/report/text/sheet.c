#include "report/text/sheet.h"

#include "base/words.h"
#include "report/text/rounding.h"

#include <math.h>

bool output_format_parse(const char *name, OutputFormat *format, Error *error)
{
    const char *names[] = {
        [FORMAT_TABLE] = "table",       [FORMAT_CSV] = "csv",     [FORMAT_JSON] = "json",
        [FORMAT_MARKDOWN] = "markdown", [FORMAT_LATEX] = "latex", [FORMAT_HTML] = "html",
    };
    const int32_t found = words_find((Words){names, LENGTH_OF(names)}, name);
    if (found < 0) {
        return error_set(error, ERROR_INPUT,
                         "\"%s\" is not a format; use table, csv, json, markdown, latex or html",
                         name);
    }
    *format = (OutputFormat)found;
    return true;
}

static const char *keep_formatted(Sheet *sheet, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);
static const char *keep_formatted(Sheet *sheet, const char *format, va_list arguments)
{
    Text text = {0};
    text_vprintf(&text, format, arguments);
    return arena_take_text(&sheet->arena, &text);
}

static void add_cell(Sheet *sheet, SheetCell cell)
{
    *ARENA_PUSH(&sheet->arena, sheet->cells, sheet->cell_count) = cell;
}

void sheet_column(Sheet *sheet, const char *heading)
{
    *ARENA_PUSH(&sheet->arena, sheet->headings, sheet->column_count) =
        arena_string(&sheet->arena, heading);
}

void sheet_text(Sheet *sheet, const char *text)
{
    add_cell(sheet, (SheetCell){arena_string(&sheet->arena, text ? text : ""), NAN, false});
}

void sheet_number(Sheet *sheet, double number)
{
    sheet_number_as(sheet, number, "%s", rounded(number).text);
}

void sheet_count(Sheet *sheet, double count)
{
    sheet_number_as(sheet, count, "%s", rounded_count(count).text);
}

void sheet_number_as(Sheet *sheet, double number, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *shown = isfinite(number) ? keep_formatted(sheet, format, arguments) : "-";
    va_end(arguments);
    add_cell(sheet, (SheetCell){shown, number, true});
}

void sheet_note(Sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *ARENA_PUSH(&sheet->arena, sheet->notes, sheet->note_count) =
        keep_formatted(sheet, format, arguments);
    va_end(arguments);
}

void sheet_free(Sheet *sheet)
{
    arena_free(&sheet->arena);
    *sheet = (Sheet){0};
}
