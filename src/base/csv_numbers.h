/* Numbers as a spreadsheet shows them: 1.234,5 or 1,234.5 or 1 234,5. */
#ifndef PARTSIM_BASE_CSV_NUMBERS_H
#define PARTSIM_BASE_CSV_NUMBERS_H

#include "base/csv.h"

/* Rewrites them as 1234.5. The other cells of its column, or else of the file, decide what 1,234
 * is; if none does it stays, and whoever reads it as a number says that it is ambiguous. */
void csv_normalize_numbers(Arena *arena, CsvTable *table);

#endif
