#include "import/log/dump.h"

static bool slice_has(Slice slice, const char *text)
{
    return memmem(slice.start, slice.length, text, strlen(text)) != NULL;
}

DumpStage dump_stage_after(DumpStage stage, Verb verb, Slice sql)
{
    if (stage == DUMP_NONE) {
        return verb == VERB_SET && slice_take(&sql, "SET TRANSACTION ISOLATION LEVEL ") &&
                       slice_has(sql, "READ ONLY")
                   ? DUMP_POSSIBLE
                   : DUMP_NONE;
    }
    if (stage == DUMP_POSSIBLE) {
        return slice_take(&sql, "LOCK TABLE ") && slice_has(sql, " IN ACCESS SHARE MODE")
                   ? DUMP_OF_SCHEMA
                   : DUMP_POSSIBLE;
    }
    return slice_take(&sql, "COPY ") || slice_take(&sql, "DECLARE _pg_dump") ? DUMP_OF_ROWS : stage;
}

const char *dump_builtin(DumpStage stage)
{
    return stage == DUMP_OF_ROWS ? "pg_dump" : "pg_dump-schema-only";
}
