/* libpg_query's fingerprint, which is equal for statements that differ only in their values, their
 * aliases, or the order and length of their lists. */
#ifndef PARTSIM_SQL_FINGERPRINT_H
#define PARTSIM_SQL_FINGERPRINT_H

#include "base/error.h"

/* False, with `fingerprint` as it was, if the text does not parse. */
bool tree_fingerprint(const char *sql, uint64_t *fingerprint);

#endif
