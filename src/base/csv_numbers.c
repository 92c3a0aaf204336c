#include "base/csv_numbers.h"

#include <string.h>

enum { GROUP_DIGITS = 3, LONGEST_NUMBER = 64 };

typedef struct {
    bool point;
    bool comma;
} DecimalMarks;

static size_t group_mark_length(const char *at, char decimal_mark)
{
    if (*at == (decimal_mark == '.' ? ',' : '.') || *at == ' ' || *at == '\'') {
        return 1;
    }
    static const char *const WIDE_MARKS[] = {"\u00a0", "\u202f", "\u2009", "\u2019"};
    for (int32_t i = 0; i < LENGTH_OF(WIDE_MARKS) && *at != '\0'; i++) {
        if (starts_with(at, WIDE_MARKS[i])) {
            return strlen(WIDE_MARKS[i]);
        }
    }
    return 0;
}

static size_t copy_digits(const char **from, char **to)
{
    size_t count = 0;
    for (; is_digit(**from); count++) {
        *(*to)++ = *(*from)++;
    }
    return count;
}

/* False if the cell is no number under that decimal mark. */
static bool to_plain(const char *cell, char decimal_mark, char plain[LONGEST_NUMBER])
{
    if (strnlen(cell, LONGEST_NUMBER) == LONGEST_NUMBER) {
        return false;
    }
    if (*cell == '-' || *cell == '+') {
        *plain++ = *cell++;
    }
    const bool leading_zero = *cell == '0';
    const size_t leading = copy_digits(&cell, &plain);
    for (size_t mark = group_mark_length(cell, decimal_mark); mark > 0;
         mark = group_mark_length(cell, decimal_mark)) {
        cell += mark;
        if (leading_zero || leading > GROUP_DIGITS || copy_digits(&cell, &plain) != GROUP_DIGITS) {
            return false;
        }
    }
    if (*cell == decimal_mark) {
        cell++;
        *plain++ = '.';
        if (copy_digits(&cell, &plain) == 0) {
            return false;
        }
    }
    if (lower_case(cell[0]) == 'e' && cell[1] != '\0' && strchr("+-0123456789", cell[1]) != NULL) {
        *plain++ = *cell++;
        *plain++ = *cell++;
        (void)copy_digits(&cell, &plain);
    }
    *plain = '\0';
    return leading > 0 && *cell == '\0';
}

/* The marks that some cell of the column proves. */
static DecimalMarks marks_of_column(const CsvTable *table, int32_t column)
{
    DecimalMarks marks = {false, false};
    for (int32_t row = 0; row < table->row_count; row++) {
        const char *cell = table->rows[row].cells[column];
        if (strpbrk(cell, ".,") != NULL) {
            char plain[LONGEST_NUMBER];
            const bool point = to_plain(cell, '.', plain);
            const bool comma = to_plain(cell, ',', plain);
            marks.point = marks.point || (point && !comma);
            marks.comma = marks.comma || (comma && !point);
        }
    }
    return marks;
}

static void normalize_cell(Arena *arena, const char **cell, DecimalMarks marks)
{
    char as_point[LONGEST_NUMBER];
    char as_comma[LONGEST_NUMBER];
    if ((*cell)[strspn(*cell, "0123456789")] == '\0') {
        return;
    }
    const bool point = to_plain(*cell, '.', as_point);
    const bool comma = to_plain(*cell, ',', as_comma);
    const char *plain = point ? as_point : as_comma;
    if (point && comma && strcmp(as_point, as_comma) != 0) {
        if (marks.point == marks.comma) {
            return;
        }
        plain = marks.point ? as_point : as_comma;
    }
    if ((point || comma) && strcmp(plain, *cell) != 0) {
        *cell = arena_string(arena, plain);
    }
}

void csv_normalize_numbers(Arena *arena, CsvTable *table)
{
    DecimalMarks *of_column = ARENA_NEW(arena, DecimalMarks, table->columns.count);
    DecimalMarks of_file = {false, false};
    for (int32_t column = 0; column < table->columns.count; column++) {
        of_column[column] = marks_of_column(table, column);
        of_file.point = of_file.point || of_column[column].point;
        of_file.comma = of_file.comma || of_column[column].comma;
    }
    /* Version numbers keep their point in any country. */
    if (table->separator != ',') {
        of_file.point = of_file.point && !of_file.comma;
    }
    for (int32_t column = 0; column < table->columns.count; column++) {
        const bool decided = of_column[column].point || of_column[column].comma;
        for (int32_t row = 0; row < table->row_count; row++) {
            normalize_cell(arena, &table->rows[row].cells[column],
                           decided ? of_column[column] : of_file);
        }
    }
}
