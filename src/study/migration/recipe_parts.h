/* What the files that write recipes share. */
#ifndef PARTSIM_STUDY_MIGRATION_RECIPE_PARTS_H
#define PARTSIM_STUDY_MIGRATION_RECIPE_PARTS_H

#include "schema/partitions.h"
#include "sql/fragments.h"
#include "study/migration/recipe.h"

/* A table or a partition that the statement names, in one version of the schema. */
typedef struct {
    const Table *table; /* NULL if there is none */
    int32_t table_number;
    int32_t node;
    const char *written; /* its name, as the statement has it */
    const char *rest;    /* of the statement, after that */
} Target;

/* ALTER TABLE, and what follows its table's name. */
typedef struct {
    const char *head; /* NULL for any other statement */
    const char *name;
    const char *action;
    bool is_only;
} Alteration;

Alteration alteration_of(Arena *arena, const char *sql);
/* The relation whose name the text begins with. */
Target target_at(Arena *arena, const SchemaVersion *version, const char *text);
bool target_is_partitioned(Target target);
/* The node and all below it, parents first. The caller frees them. */
int32_t *target_nodes(Target target, int32_t *count);
/* In quotes if it must be. */
const char *quoted_name(Arena *arena, const char *name);
/* `name`, in the schema of that node of the target's table; the node's own if it is NULL. */
const char *name_beside(Arena *arena, Target target, int32_t node, const char *name);

Recipe *recipe_begin(Subject *subject, const char *name, const char *explanation);
/* `family` is as in MigrationStep. */
void recipe_add(const Subject *subject, Recipe *recipe, int32_t family, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* ADD CONSTRAINT ... CHECK ... NOT VALID, and VALIDATE. */
void recipe_add_check(const Subject *subject, Recipe *recipe, const char *head, const char *name,
                      const char *condition);
void recipe_add_not_null(const Subject *subject, Recipe *recipe, const char *head,
                         const char *column);

/* Each adds those for the statements that it knows. */
void propose_for_indexes(Subject *subject);
void propose_for_constraints(Subject *subject);
void propose_for_partitions(Subject *subject);
void propose_batches(Subject *subject);

#endif
