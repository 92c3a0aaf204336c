/* A series as one literal, which gives no logged value away. */
#ifndef PARTSIM_IMPORT_LOG_CONSTANTS_H
#define PARTSIM_IMPORT_LOG_CONSTANTS_H

#include "import/log/draws.h"

/* `type` may be NULL. */
const char *string_sql(Arena *arena, const char *type, const char *value);
/* One of the series' values, or its typical one for NULL; a stand-in if that may not be kept. */
const char *label_of(Drawer *drawer, const Series *series, const char *value);
const char *constant_sql(Drawer *drawer, const Series *series);

#endif
