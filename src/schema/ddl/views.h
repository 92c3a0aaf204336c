/* Views, and the tables that a query fills: materialized views and CREATE TABLE AS. */
#ifndef PARTSIM_SCHEMA_DDL_VIEWS_H
#define PARTSIM_SCHEMA_DDL_VIEWS_H

#include "schema/ddl/reader.h"

bool views_create(DdlReader *reader, const json_t *body);
bool views_create_table(DdlReader *reader, const json_t *body);
/* Old dumps make some views as tables, and then give them a rule. */
bool views_create_rule(DdlReader *reader, const json_t *body);
void views_set_options(DdlRelation *view, const json_t *options);
bool views_use(const DdlRelation *view, const DdlRelation *relation);
bool views_use_column(const DdlRelation *view, const DdlRelation *relation, const char *column);
/* Its query, with the names that relations and their columns have now. */
const char *views_finish_query(Arena *arena, const DdlRelation *view);

#endif
