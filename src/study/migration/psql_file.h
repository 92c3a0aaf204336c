/* Reads a file of SQL as psql would run it. */
#ifndef PARTSIM_STUDY_MIGRATION_PSQL_FILE_H
#define PARTSIM_STUDY_MIGRATION_PSQL_FILE_H

#include "study/migration/steps.h"

enum { MAX_MIGRATION_STATEMENTS = 100000 };

typedef struct {
    bool is_single_transaction;
    Words variables; /* NAME=VALUE */
} PsqlOptions;

typedef struct {
    Arena arena;
    const char *path; /* as it is shown */
    Steps steps;      /* every block begins with its own BEGIN, and ends */
    Words inputs;     /* the files that were read */
    Words warnings;
    bool has_omissions; /* the steps alone would not do all that the file does */
} MigrationFile;

/* `path` may be "-", for standard input. The caller frees the file's arena whatever is returned. */
bool migration_file_read(const char *path, PsqlOptions options, MigrationFile *file, Error *error);
bool migration_file_parse(const char *text, const char *path, PsqlOptions options,
                          MigrationFile *file, Error *error);

#endif
