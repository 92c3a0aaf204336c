/* The result of a query as psql prints it: aligned, expanded or unaligned. */
#ifndef PARTSIM_IMPORT_PSQL_TABLE_H
#define PARTSIM_IMPORT_PSQL_TABLE_H

#include "base/csv.h"

/* psql does not quote its cells. So only one column may hold bars and line breaks, and another,
 * which always has a number, tells where a row is. */
typedef struct {
    const char *text_column;
    const char *number_column;
} PsqlColumns;

/* False if the text has none of those forms, or not those columns. */
bool psql_table_parse(Arena *arena, const char *text, PsqlColumns names, CsvTable *table);

#endif
