/* Where values lie in a row or an index entry. */
#ifndef PARTSIM_POSTGRES_CATALOG_ROW_LAYOUT_H
#define PARTSIM_POSTGRES_CATALOG_ROW_LAYOUT_H

#include "schema/table.h"

enum { MAX_ALIGNMENT = 8 };

double aligned(double bytes, double alignment);
/* The mean offset behind the column's value, if those before it end at `offset`. */
double after_value(double offset, const Column *column);

#endif
