/* Between the ids of one Catalog and the numbers that relations keep while the schema changes. A
 * relation that the catalog lacks has an id beyond the catalog's own. */
#ifndef PARTSIM_POSTGRES_CATALOG_NUMBERING_H
#define PARTSIM_POSTGRES_CATALOG_NUMBERING_H

#include "postgres/catalog/catalog.h"
#include "schema/change/state.h"

typedef struct {
    RelationNumber *numbers; /* by id */
    int32_t id_count;
    RelationId *ids; /* by number, plus 1 */
    int32_t number_count;
} Numbering;

/* The catalog is that of the version's schema. */
Numbering numbering_make(const Catalog *catalog, const SchemaVersion *version);
void numbering_free(Numbering *numbering);

static inline RelationNumber numbering_number(const Numbering *numbering, RelationId id)
{
    return id < numbering->id_count ? numbering->numbers[id] : id - numbering->id_count;
}

static inline RelationId numbering_id(const Numbering *numbering, RelationNumber number)
{
    return number < numbering->number_count && numbering->ids[number] > 0
               ? numbering->ids[number] - 1
               : numbering->id_count + number;
}

#endif
