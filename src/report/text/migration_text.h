/* The answer of `migration`, in each format. */
#ifndef PARTSIM_REPORT_TEXT_MIGRATION_TEXT_H
#define PARTSIM_REPORT_TEXT_MIGRATION_TEXT_H

#include "report/text/sheet.h"
#include "study/migration/migration.h"

/* There is one migration for each point of a sweep. */
void migrations_format(const Migration *migrations, int32_t count, OutputFormat format, Text *text);
/* "server.version=15, orders.partitions=90", or "" without a sweep. */
const char *migration_point_words(Arena *arena, const Migration *migration);

#endif
