/* Reads a live database, in one read-only transaction that locks none of the user's tables. */
#ifndef PARTSIM_LIVE_IMPORT_CATALOG_READER_H
#define PARTSIM_LIVE_IMPORT_CATALOG_READER_H

#include "live/import/source.h"

bool source_read_database(Source *source, const char *dsn, Error *error);

#endif
