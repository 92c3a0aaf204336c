/* A command as a script has it, in the words that a server would take at one stage. */
#ifndef PARTSIM_POSTGRES_EXECUTE_COMMAND_TEXT_H
#define PARTSIM_POSTGRES_EXECUTE_COMMAND_TEXT_H

#include "postgres/execute/history.h"

typedef struct {
    Words preparation; /* makes what the command takes for granted, before and unseen */
    Words sql;
} CommandText;

/* Names the partitions that its macros stand for, and fills in the command's `move`. A command
 * that adds or removes such a partition is written anew. */
bool command_text(History *history, StagedCommand *command, CommandText *text, Error *error);
/* For one that adds or removes a partition and was refused: the same, written to fit its table,
 * after whatever must come before. False if there is no such thing. */
bool command_text_fitted(History *history, StagedCommand *command, CommandText *text, Error *error);

#endif
