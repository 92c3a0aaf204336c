/* What a statement's text tells of the rows that it writes. */
#ifndef PARTSIM_POSTGRES_STORAGE_NEW_ROW_H
#define PARTSIM_POSTGRES_STORAGE_NEW_ROW_H

#include "bind/query.h"

bool can_be_wide(SqlType type);
/* The likely size of a value; `unknown_bytes` stands for text that cannot be sized. */
double value_bytes(const Expr *value, double unknown_bytes);
/* Otherwise the new version stays on its page, and needs no index entries. */
bool changes_indexed_column(const RangeEntry *target, const WriteAction *action);

#endif
