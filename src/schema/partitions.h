/* Building a table's partition tree, and finding one's way in it. */
#ifndef PARTSIM_SCHEMA_PARTITIONS_H
#define PARTSIM_SCHEMA_PARTITIONS_H

#include "schema/table.h"

/* Takes nodes in any order that have only name, parent, key, bound, indexes, checks and rows, with
 * the table as node 0. Puts them in the order that Partition describes, fills in the rest and the
 * table's leaves, and renumbers the nodes that its foreign keys and triggers name. `moved_to`,
 * unless NULL, gets each node's new position. Another node without a parent is dropped, with all
 * below it. `rows` are a node's own. The nodes move within their array, which must be the table's
 * own; the other arrays that it had are left as they were. */
void partitions_arrange(Arena *arena, Table *table, int32_t *moved_to);

QualifiedName partition_name(Arena *arena, const Table *table, int32_t partition);
/* For a child of node 0 that is about to be added. */
QualifiedName partition_next_name(Arena *arena, const Table *table);
/* The node for which partition_name makes that name up, or NO_PARTITION. */
int32_t partition_with_made_up_name(const Table *table, const char *name);
/* table_columns_label, cut to fit as the server cuts it; `pass` counts the names tried before. */
const char *name_made_up(Arena *arena, const char *table, Words columns, const char *label,
                         int32_t pass);
const char *index_name_label(const Index *index);
/* The name that the server gives that index on that node. */
const char *partition_index_name(Arena *arena, const Table *table, int32_t partition,
                                 int32_t index);
/* NO_PARTITION if it has none. */
int32_t partition_default_child(const Table *table, int32_t partition);
/* How many children it has besides the default one. */
int32_t partition_bounded_children(const Table *table, int32_t partition);
/* The child that takes a key, which has a value for each part: the default partition if no other
 * does, or else NO_PARTITION. */
int32_t partition_child_for(const Table *table, int32_t partition, const Datum *key);

#endif
