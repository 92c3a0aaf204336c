/* The settings under which the application's own sessions run. */
#ifndef PARTSIM_IMPORT_SETTINGS_READER_H
#define PARTSIM_IMPORT_SETTINGS_READER_H

#include "import/inventory.h"
#include "live/server/connection.h"

/* Those of `role`; if that is NULL, of the role with most connections, or else of one that can
 * write. This session has changed none but its search path, which was `own_path`. */
bool inventory_read_settings(Inventory *inventory, PGconn *connection, const char *role,
                             const char *own_path, Words *search_path, Error *error);

#endif
