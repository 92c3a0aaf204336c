/* Works out what a maintenance statement does at one stage of the schema's history. */
#ifndef PARTSIM_POSTGRES_EXECUTE_COMMAND_H
#define PARTSIM_POSTGRES_EXECUTE_COMMAND_H

#include "postgres/execute/history.h"

/* Unless `is_exact`, a command that adds or removes a partition is made to fit its table where a
 * server would refuse it. One that is refused all the same has a `refusal`, and no actions. */
StagedCommand *command_at(History *history, SchemaStage *stage, const Statement *statement,
                          bool in_block, bool is_exact);
/* Gives it its times, if it has none. `later` sizes the indexes that it builds: a version at or
 * after its own, or NULL to have that made. */
void command_price(History *history, StagedCommand *command, const SchemaVersion *later,
                   bool follows_command);
bool command_has_action(const StagedCommand *command, ActionKind kind);

#endif
