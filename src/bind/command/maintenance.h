/* DDL and maintenance commands. What they do is worked out when they run; here they are only
 * recognised, and their partition macros checked. */
#ifndef PARTSIM_BIND_COMMAND_MAINTENANCE_H
#define PARTSIM_BIND_COMMAND_MAINTENANCE_H

#include "bind/binder.h"

/* False if the node is no command on a table, an index, a view or a sequence. */
bool bind_maintenance(Binder *binder, const json_t *node);
/* NULL unless the text is DUMP_SQL or SCHEMA_DUMP_SQL. */
Statement *bind_dump(BindContext *context, const BindHooks *hooks, const char *sql);
Statement *unbound_statement(BindContext *context, const BindHooks *hooks, StatementKind kind,
                             const char *sql);

#endif
