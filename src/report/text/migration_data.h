/* The answer of `migration`, for programs. */
#ifndef PARTSIM_REPORT_TEXT_MIGRATION_DATA_H
#define PARTSIM_REPORT_TEXT_MIGRATION_DATA_H

#include "study/migration/migration.h"

void migrations_format_csv(const Migration *migrations, int32_t count, Text *text);
/* An object; for a sweep, an array with one for each point. */
void migrations_format_json(Arena *arena, const Migration *migrations, int32_t count, Text *text);

#endif
