/* Reads a live database, in one read-only transaction. */
#ifndef PARTSIM_IMPORT_CATALOG_READER_H
#define PARTSIM_IMPORT_CATALOG_READER_H

#include "import/inventory.h"

typedef struct {
    const char *dsn;
    const char *role; /* the application's; NULL to find it */
    bool reads_statements;
} DatabaseChoice;

bool inventory_read_database(Inventory *inventory, const DatabaseChoice *choice, Error *error);

#endif
