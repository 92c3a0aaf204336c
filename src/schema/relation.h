/* Anything that has a row in pg_class, by its place in one Schema. */
#ifndef PARTSIM_SCHEMA_RELATION_H
#define PARTSIM_SCHEMA_RELATION_H

#include <stdint.h>

typedef enum {
    RELATION_TABLE,
    RELATION_PARTITIONED_TABLE,
    RELATION_INDEX,
    RELATION_PARTITIONED_INDEX,
    RELATION_TOAST_TABLE,
    RELATION_TOAST_INDEX,
    RELATION_VIEW,
    RELATION_SEQUENCE,
} RelationKind;

typedef struct {
    RelationKind kind;
    int32_t table; /* NO_TABLE for a view or a sequence */
    int32_t partition;
    int32_t index; /* a position in Table.indexes, Schema.views or Schema.sequences */
} RelationInfo;

#endif
