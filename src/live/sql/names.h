/* Names and strings as SQL text. */
#ifndef PARTSIM_LIVE_SQL_NAMES_H
#define PARTSIM_LIVE_SQL_NAMES_H

#include "scenario/scenario.h"
#include "sql/fragments.h"

/* What the SQL for a scenario depends on. */
typedef struct {
    Arena *arena; /* for the text */
    const Scenario *scenario;
    int32_t version;         /* as in live/server/version.h */
    const char *only_schema; /* takes every table; NULL if each stays in its own */
} SqlTarget;

/* A string constant that means the same under either standard_conforming_strings. */
const char *sql_quoted_string(Arena *arena, const char *text);
const char *sql_relation_name(const SqlTarget *target, QualifiedName name);
const char *sql_partition_name(const SqlTarget *target, const Table *table, int32_t partition);
const char *sql_column_name(const SqlTarget *target, const Table *table, int32_t column);
/* The made-up name of the table's top-level partition with that number; without one if it is -1. */
QualifiedName numbered_partition_name(Arena *arena, const Table *table, int32_t number);
/* The schemas in which a script's bare names are looked up, as search_path takes them. */
const char *sql_search_path(const SqlTarget *target);

#endif
