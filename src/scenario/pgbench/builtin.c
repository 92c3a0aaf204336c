/* The workloads that `pgbench --builtin` names, as its manual defines them, and pg_dump. */
#include "scenario/script.h"

#include <string.h>

#define DRAW_ACCOUNT "\\set aid random(1, 100000 * :scale)\n"
#define READ_BALANCE "select abalance from pgbench_accounts where aid = :aid;\n"
#define BEGIN_TRANSFER                                                                             \
    DRAW_ACCOUNT "\\set bid random(1, :scale)\n"                                                   \
                 "\\set tid random(1, 10 * :scale)\n"                                              \
                 "\\set delta random(-5000, 5000)\n"                                               \
                 "begin;\n"                                                                        \
                 "update pgbench_accounts set abalance = abalance + :delta where aid = "           \
                 ":aid;\n" READ_BALANCE
#define UPDATE_TOTALS                                                                              \
    "update pgbench_tellers set tbalance = tbalance + :delta where tid = :tid;\n"                  \
    "update pgbench_branches set bbalance = bbalance + :delta where bid = :bid;\n"
#define END_TRANSFER                                                                               \
    "insert into pgbench_history (tid, bid, aid, delta, mtime)\n"                                  \
    "    values (:tid, :bid, :aid, :delta, current_timestamp);\n"                                  \
    "end;\n"
/* pg_dump turns the server's timeouts off, and reads everything under one snapshot. */
#define DUMP(statement)                                                                            \
    "set statement_timeout = 0;\nbegin isolation level repeatable read;\n" statement ";\ncommit;"  \
    "\n"

const char *script_builtin(const char *name)
{
    if (starts_with(name, "pg_dump")) {
        return strcmp(name, "pg_dump") == 0 ? DUMP(DUMP_SQL) : DUMP(SCHEMA_DUMP_SQL);
    }
    if (strcmp(name, "tpcb-like") == 0) {
        return BEGIN_TRANSFER UPDATE_TOTALS END_TRANSFER;
    }
    if (strcmp(name, "simple-update") == 0) {
        return BEGIN_TRANSFER END_TRANSFER;
    }
    return strcmp(name, "select-only") == 0 ? DRAW_ACCOUNT READ_BALANCE : NULL;
}
