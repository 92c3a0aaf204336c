/* What two extensions know, if they are there and the role may read them. */
#ifndef PARTSIM_IMPORT_STATISTICS_READER_H
#define PARTSIM_IMPORT_STATISTICS_READER_H

#include "import/inventory.h"
#include "live/server/connection.h"

/* Inside a transaction, which they leave usable. What is missing becomes a warning. */
bool inventory_read_statements(Inventory *inventory, PGconn *connection, Error *error);
/* The role that has run most statements in this database; NULL if that is unknown. */
bool inventory_find_role(Inventory *inventory, PGconn *connection, const char **role, Error *error);
bool inventory_read_retention(Inventory *inventory, PGconn *connection, Error *error);

#endif
