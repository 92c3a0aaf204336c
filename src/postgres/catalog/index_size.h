/* The sizes of indexes that have grown with their rows. leaf_class.h declares index_size. */
#ifndef PARTSIM_POSTGRES_CATALOG_INDEX_SIZE_H
#define PARTSIM_POSTGRES_CATALOG_INDEX_SIZE_H

#include "postgres/catalog/leaf_class.h"

IndexSize toast_index_size(double chunks);

#endif
