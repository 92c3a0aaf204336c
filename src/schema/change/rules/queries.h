/* The locks for SQL that a command only stores or checks, and for a query that it runs. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_QUERIES_H
#define PARTSIM_SCHEMA_CHANGE_RULES_QUERIES_H

#include "schema/change/rules/change.h"

/* The tables and views that the tree names, as the parser locks them. */
void hold_named_in(Change *change, const json_t *tree);
/* The same, and what the views among them name. */
void hold_rewritten(Change *change, const json_t *tree);
/* A view, with all that it reads and their partitions. */
void hold_through_views(Change *change, const DdlRelation *relation, LockMode mode);
/* Takes the query to read all of its tables, and says that this is a guess. */
void query_rule_run(Change *change, const json_t *tree);
void query_rule_run_view(Change *change, const DdlRelation *view);

#endif
