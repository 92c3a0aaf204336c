/* The state of reading DDL: the objects by name, the search path, and the statement at hand. */
#ifndef PARTSIM_SCHEMA_DDL_READER_H
#define PARTSIM_SCHEMA_DDL_READER_H

#include "schema/ddl/objects.h"
#include "schema/ddl/repeats.h"
#include "sql/fragments.h"
#include "sql/tree.h"

enum {
    MAX_DDL_RELATIONS = 1000000, /* with the indexes of every partition */
    MAX_DDL_SCHEMAS = 20000,
    MAX_SEARCH_PATH = 100,
    MAX_OBJECT_PARTS = 1000, /* a table's indexes, checks and so on; a function's overloads */
    MAX_ENUM_LABELS = 10000,
    MAX_PARTITION_DEPTH = 100,
    MAX_DDL_STEPS = 200000000,
    STEPS_OF_A_VISIT = 20, /* to a relation; comparing two names is one step */
    MAX_DDL_WARNINGS = 20,
};

typedef struct {
    Arena *arena;  /* for what the schema keeps */
    Arena scratch; /* for the rest */
    Words *warnings;
    int32_t warning_count;
    Error *error;
    bool is_repeated;
    /* Files may leave out ALTER INDEX ... ATTACH, so equal indexes attach at once unless this is
     * set. */
    bool waits_for_attach;

    const char *sql; /* the statement, to which its tree's locations refer */
    Origin origin;   /* of its first line */
    int32_t location;
    int32_t statement_count;

    Repeats repeats;

    bool has_other_time_zone; /* than UTC, after a SET */
    Words schemas;
    Words search_path;
    Words application_path; /* the search path that clients are taken to have */
    Words extension_sql;    /* and collations */
    json_t *names;          /* from each name to a position in one of the arrays below */
    json_t *old_names;      /* if not NULL, it gets what each changed name was, or null */
    DdlRelation **relations;
    int32_t relation_count;
    int32_t name_count; /* of relations and indexes, ever */
    int64_t step_count;
    DdlType **types;
    int32_t type_count;
    DdlRoutine **routines;
    int32_t routine_count;
} DdlReader;

/* A message names the line of the node that was last pointed at, in the present statement. */
void reader_point_at(DdlReader *reader, const json_t *body);
Origin reader_origin(const DdlReader *reader);
#define reader_fail(reader, ...)                                                                   \
    error_at((reader)->error, ERROR_INPUT, reader_origin(reader), __VA_ARGS__)
/* The same, for something that exists already, which a DO block may expect. */
#define reader_fail_repeated(reader, ...)                                                          \
    ((reader)->is_repeated = true, reader_fail(reader, __VA_ARGS__))
void reader_warn(DdlReader *reader, const char *format, ...) PRINTF_LIKE(2, 3);
/* Fails if a table that has `count` of something may not have one more. */
bool reader_check_room(DdlReader *reader, const DdlRelation *table, int32_t count,
                       const char *what);
/* Counts work that grows faster than the text, as when each of many statements changes each of many
 * partitions, and fails once that has taken some seconds. */
bool reader_spend(DdlReader *reader, int64_t steps);
/* The statement's text from a node's location on. */
const char *reader_text_at(const DdlReader *reader, const json_t *body);
/* A copy of a text field that outlives the tree; NULL if it is absent. */
const char *reader_word(DdlReader *reader, const json_t *body, const char *field);
/* Of a list of String nodes. */
Words reader_words(DdlReader *reader, const json_t *list);

bool node_flag(const json_t *body, const char *field);
/* Names are compared exactly, unlike in words_find. -1 if it is absent. */
int32_t name_position(Words names, const char *name);
/* A copy in which `from` has become `to`. */
Words names_renamed(Arena *arena, Words names, const char *from, const char *to);

/* Removes an item from an array that grows by ARENA_PUSH. */
#define REMOVE_AT(items, count, position)                                                          \
    ((void)memmove(&(items)[position], &(items)[(position) + 1],                                   \
                   (size_t)(--(count) - (position)) * sizeof *(items)))

#endif
