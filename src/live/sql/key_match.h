/* A script that works out the parts of a composite foreign key by itself assumes the real rows.
 * Among made-up ones, one of its variables picks a referenced row, and all take that row's values.
 */
#ifndef PARTSIM_LIVE_SQL_KEY_MATCH_H
#define PARTSIM_LIVE_SQL_KEY_MATCH_H

#include "base/text.h"
#include "scenario/script.h"

typedef struct {
    const Table *table; /* the referenced one; NULL if the variable is in no such key */
    const Column *column;
    const Column *anchor; /* has a new value in each row */
    int32_t anchor_variable;
} KeyMatch;

/* One for each of the script's variables. */
const KeyMatch *key_matches(Arena *arena, const Schema *schema, const Script *script);
double key_match_value(const KeyMatch *match, double anchor_value);
/* The same as pgbench's commands, which set the variable `name`. */
void key_match_write(const KeyMatch *match, const Script *script, const char *name, Text *text);

#endif
