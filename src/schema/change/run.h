/* Runs DDL and maintenance statements against a changing schema. */
#ifndef PARTSIM_SCHEMA_CHANGE_RUN_H
#define PARTSIM_SCHEMA_CHANGE_RUN_H

#include "schema/change/state.h"

/* How servers differ in running commands; see command_rules in postgres/cost. */
typedef struct CommandRules CommandRules;

/* Applies one statement, and gives what the server does for it, in `arena`. One that the server
 * would refuse fails with ERROR_INPUT, or ERROR_UNSUPPORTED if another version would take it, and
 * changes nothing. BEGIN, COMMIT, SET and their kin have no actions: transactions and settings
 * are the caller's, but for search_path. Statements on rows are `unmodelled` here. */
bool schema_state_run(SchemaState *state, const char *sql, Origin origin, const CommandRules *rules,
                      bool in_block, Arena *arena, CommandEffect *effect, Error *error);

/* What pg_dump does to those tables and their partitions, or to all tables if none is named. */
bool schema_state_dump(SchemaState *state, Words tables, bool with_data, Origin origin,
                       const CommandRules *rules, Arena *arena, CommandEffect *effect,
                       Error *error);

#endif
