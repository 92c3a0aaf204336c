/* Commands that add a partition to its parent or take it away: recognising one, and writing one
 * that fits the table as it is divided. */
#ifndef PARTSIM_SCHEMA_PARTITION_LINK_H
#define PARTSIM_SCHEMA_PARTITION_LINK_H

#include "schema/schema.h"
#include "sql/scan.h"

typedef enum { LINK_NONE, LINK_CREATE, LINK_ATTACH, LINK_DETACH } LinkKind;

/* INHERITS, INHERIT and NO INHERIT are such commands too. */
typedef struct {
    LinkKind kind;
    SqlPiece parent; /* the first piece of each name. The child's may be a partition macro */
    SqlPiece child;
    bool has_bound;
    bool is_concurrent;
} PartitionLink;

PartitionLink partition_link_read(const char *sql);
/* The dotted name that begins with that piece. Its schema may be NULL. */
QualifiedName name_at_piece(Arena *arena, SqlPiece piece);
/* The table or partition in a macro's parentheses, which name a section or else a relation. */
bool schema_find_macro_parent(const Schema *schema, const SqlPiece *macro, NamedRelation *found);

/* The name of a child by its number, counted from the oldest and on past the newest. */
QualifiedName partition_child_name(Arena *arena, const Table *table, int32_t parent,
                                   int32_t number);
/* The bound of the child that would follow the newest, after `steps` others. False if hash
 * partitions already take every remainder. */
bool partition_bound_after_newest(Arena *arena, const Table *table, int32_t parent, int32_t steps,
                                  PartitionBound *bound);

typedef struct {
    const Table *table;
    int32_t parent;
    const char *parent_sql; /* both names end in a double quote */
    const char *child_sql;
    PartitionBound bound;
} LinkTarget;

/* The statements, without semicolons. A new partition is divided as the newest one is. */
Words partition_link_write(Arena *arena, const PartitionLink *link, const LinkTarget *target);
/* Creates an empty table that can be attached. */
const char *partition_link_write_table(Arena *arena, const LinkTarget *target);

#endif
