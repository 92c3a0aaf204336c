#include "postgres/catalog/numbering.h"

#include <stdlib.h>

Numbering numbering_make(const Catalog *catalog, const SchemaVersion *version)
{
    Numbering numbering = {.id_count = catalog_relation_count(catalog)};
    numbering.numbers = NEW(RelationNumber, numbering.id_count);
    for (RelationId id = 0; id < numbering.id_count; id++) {
        const RelationNumber number = schema_version_number(version, catalog_describe(catalog, id));
        numbering.numbers[id] = number;
        if (number != NO_RELATION_NUMBER) {
            RESERVE(numbering.ids, numbering.number_count, number + 1);
            numbering.ids[number] = id + 1;
        }
    }
    return numbering;
}

void numbering_free(Numbering *numbering)
{
    free(numbering->numbers);
    free(numbering->ids);
}
