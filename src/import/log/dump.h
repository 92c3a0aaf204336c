/* Recognises pg_dump's transaction, whose many statements are kept as one step. */
#ifndef PARTSIM_IMPORT_LOG_DUMP_H
#define PARTSIM_IMPORT_LOG_DUMP_H

#include "import/log/kinds.h"

typedef enum { DUMP_NONE, DUMP_POSSIBLE, DUMP_OF_SCHEMA, DUMP_OF_ROWS } DumpStage;

DumpStage dump_stage_after(DumpStage stage, Verb verb, Slice sql);
/* The name of the built-in script that stands for it. */
const char *dump_builtin(DumpStage stage);

#endif
