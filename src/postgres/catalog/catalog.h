/* The relations of a scenario, numbered densely from 0, and their sizes. */
#ifndef PARTSIM_POSTGRES_CATALOG_CATALOG_H
#define PARTSIM_POSTGRES_CATALOG_CATALOG_H

#include "postgres/catalog/leaf_class.h"
#include "scenario/scenario.h"
#include "schema/relation.h"

typedef int32_t RelationId;
enum { NO_RELATION = -1 };

typedef struct Catalog Catalog;

Catalog *catalog_new(const Scenario *scenario);
void catalog_free(Catalog *catalog);
int32_t catalog_relation_count(const Catalog *catalog);

/* Each takes constant time. `partition` is a node of the table's tree. */
RelationId catalog_partition(const Catalog *catalog, int32_t table, int32_t partition);
const IndexSet *catalog_indexes(const Catalog *catalog, int32_t table, int32_t partition);
/* `index` is a position in Table.indexes; NO_RELATION if the node lacks it. */
RelationId catalog_index(const Catalog *catalog, int32_t table, int32_t partition, int32_t index);
/* NO_RELATION if it has none. */
RelationId catalog_toast_table(const Catalog *catalog, int32_t table, int32_t partition);
RelationId catalog_toast_index(const Catalog *catalog, int32_t table, int32_t partition);
RelationId catalog_view(const Catalog *catalog, int32_t view);
RelationId catalog_sequence(const Catalog *catalog, int32_t sequence);
uint32_t catalog_oid(const Catalog *catalog, RelationId relation);

/* These and catalog_oid also take the ids that numbering.h gives to new relations. */
RelationInfo catalog_describe(const Catalog *catalog, RelationId relation);
const char *catalog_relation_name(Arena *arena, const Catalog *catalog, RelationId relation);

int32_t catalog_class_count(const Catalog *catalog, int32_t table);
const LeafClass *catalog_class(const Catalog *catalog, int32_t table, int32_t number);
/* `end`, unless NULL, gets the first later leaf of another class. */
const LeafClass *catalog_leaf_class(const Catalog *catalog, int32_t table, int32_t leaf,
                                    int32_t *end);

#endif
