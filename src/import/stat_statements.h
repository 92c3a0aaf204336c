/* The rows of pg_stat_statements, from a server or from an export, as the inventory's workload. */
#ifndef PARTSIM_IMPORT_STAT_STATEMENTS_H
#define PARTSIM_IMPORT_STAT_STATEMENTS_H

#include "base/csv.h"
#include "import/inventory.h"

/* The table may have any version's columns, in any order. Of several databases it takes the one
 * that `database` names, or if that is NULL, the one whose statements fit the inventory's schema.
 */
bool inventory_take_statements(Inventory *inventory, const CsvTable *table, const char *database,
                               Error *error);
/* The same from CSV, or from what psql prints. `path` is for messages. */
bool inventory_parse_export(Inventory *inventory, const char *text, const char *path,
                            const char *database, Error *error);
bool inventory_read_export(Inventory *inventory, const char *path, const char *database,
                           Error *error);

#endif
