/* The rule for each kind of statement, which finds it in Change.body. */
#ifndef PARTSIM_SCHEMA_CHANGE_RULES_STATEMENTS_H
#define PARTSIM_SCHEMA_CHANGE_RULES_STATEMENTS_H

#include "schema/change/rules/change.h"

/* alter_table.c */
bool rule_alter_table(Change *change);

/* create.c */
bool rule_create_table(Change *change);
bool rule_create_table_as(Change *change);
bool rule_create_view(Change *change);
bool rule_create_sequence(Change *change);
bool rule_create_trigger(Change *change);
bool rule_create_routine(Change *change);
bool rule_policy(Change *change);

/* drop.c */
bool rule_drop(Change *change);
bool rule_truncate(Change *change);

/* indexes.c */
typedef struct {
    DdlRelation *table; /* NULL if there is no such index */
    DdlIndex *index;
} NamedIndex;

NamedIndex index_named(const Change *change, QualifiedName name);
bool rule_create_index(Change *change);
bool rule_alter_index(Change *change, NamedIndex named);
bool rule_drop_index(Change *change, QualifiedName name);
bool rule_reindex(Change *change);

/* maintenance.c */
bool rule_vacuum(Change *change);
bool rule_cluster(Change *change);
bool rule_refresh(Change *change);
bool rule_lock(Change *change);
bool rule_dump(Change *change, Words tables, bool with_data);

/* others.c */
bool rule_rename(Change *change);
bool rule_comment(Change *change);
bool rule_grant(Change *change);
bool rule_alter_sequence(Change *change);
bool rule_alter_enum(Change *change);
bool rule_alter_domain(Change *change);
/* CREATE STATISTICS, and CREATE and ALTER PUBLICATION. */
bool rule_name_tables(Change *change);
bool rule_create_extension(Change *change);
bool rule_create_rule(Change *change);
/* One that locks no relation. */
bool rule_catalog_only(Change *change);

#endif
