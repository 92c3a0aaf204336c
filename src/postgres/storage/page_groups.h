/* Where the uses of a class of pages overlap. */
#ifndef PARTSIM_POSTGRES_STORAGE_PAGE_GROUPS_H
#define PARTSIM_POSTGRES_STORAGE_PAGE_GROUPS_H

#include "postgres/storage/pages.h"

/* Makes the map's groups from its uses. Of two uses that cover only some of the same pages, the
 * smaller is taken to lie within the larger. */
void page_groups_find(PageMap *map);

#endif
