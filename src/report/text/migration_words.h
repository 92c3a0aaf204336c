/* What a migration does, in sentences. */
#ifndef PARTSIM_REPORT_TEXT_MIGRATION_WORDS_H
#define PARTSIM_REPORT_TEXT_MIGRATION_WORDS_H

#include "study/migration/migration.h"

/* The verdict comes first. */
Words migration_sentences(Arena *arena, const Migration *migration);
/* What the verdict rests on, and leaves out. */
Words migration_caveats(Arena *arena, const Migration *migration);
/* "line 3", or "lines 3 to 9"; with the file, if it is an included one. */
const char *migration_place(Arena *arena, const Migration *migration, int32_t first, int32_t end);
/* The beginning of a statement, on one line. */
const char *statement_excerpt(Arena *arena, const char *sql, int32_t most_bytes);
/* Of the statements whose locks are known to differ on an old server. */
Words migration_warnings(Arena *arena, const Migration *migration);

#endif
