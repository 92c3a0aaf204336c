/* Recipes that add constraints and columns so that the rows are read or written under a weak lock.
 */
#include "postgres/cost/mechanisms.h"
#include "schema/change/rules/rules.h"
#include "study/migration/recipe_parts.h"

enum { ADDITIONS = 1, VALIDATIONS, UPDATES };

static Words constraint_names(Arena *arena, Target target)
{
    const Table *table = target.table;
    const Partition *node = &table->partitions[target.node];
    Words names = {0};
    for (int32_t i = 0; i < table->check_count; i++) {
        words_add(arena, &names, table->checks[i].name);
    }
    for (int32_t i = 0; i < node->check_count; i++) {
        words_add(arena, &names, node->checks[i].name);
    }
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        if (table->foreign_keys[i].partition == target.node) {
            words_add(arena, &names, table->foreign_keys[i].name);
        }
    }
    return names;
}

/* The name that the server makes up; NULL if no constraint is new. */
static const char *new_constraint_name(Arena *arena, Target before, Target after)
{
    const Words old = constraint_names(arena, before);
    const Words names = constraint_names(arena, after);
    for (int32_t i = 0; i < names.count; i++) {
        if (words_find(old, names.items[i]) < 0) {
            return quoted_name(arena, names.items[i]);
        }
    }
    return NULL;
}

static void propose_key_by_partition(Subject *subject, Target target, const char *name,
                                     const char *definition)
{
    Recipe *recipe = recipe_begin(subject, "not_valid",
                                  "This version cannot add a foreign key to a partitioned table as "
                                  "NOT VALID. Add it to each partition as NOT VALID and validate "
                                  "it there. Adding it to the parent then only adopts those keys.");
    const Partition *node = &target.table->partitions[target.node];
    for (int32_t leaf = node->first_leaf; leaf < node->end_leaf; leaf++) {
        const char *table = name_beside(subject->arena, target, target.table->leaves[leaf], NULL);
        recipe_add(subject, recipe, ADDITIONS, "ALTER TABLE %s ADD CONSTRAINT %s %s NOT VALID",
                   table, name, definition);
        recipe_add(subject, recipe, VALIDATIONS, "ALTER TABLE %s VALIDATE CONSTRAINT %s", table,
                   name);
    }
    recipe_add(subject, recipe, 0, "ALTER TABLE %s ADD CONSTRAINT %s %s", target.written, name,
               definition);
}

static void propose_not_valid(Subject *subject, Alteration alteration, Target target,
                              const char *added)
{
    Arena *arena = subject->arena;
    const char *named = sql_after(added, "constraint");
    const char *definition = token_at(named != NULL ? token_at(named).end : added).start;
    const Target after = target_at(arena, subject->after, alteration.name);
    if (!token_is(token_at(definition), "check foreign") || after.table == NULL ||
        sql_find(definition, "valid enforced").kind != PIECE_END) {
        return;
    }
    const char *name = named != NULL ? sql_slice(arena, named, token_at(named).end)
                                     : new_constraint_name(arena, target, after);
    if (name == NULL) {
        return;
    }
    if (sql_after(definition, "foreign") != NULL && target_is_partitioned(target) &&
        subject->scenario->mechanisms[MECHANISM_PARTITIONED_KEYS] < KEYS_NOT_VALID) {
        propose_key_by_partition(subject, target, name, definition);
        return;
    }
    Recipe *recipe = recipe_begin(subject, "not_valid",
                                  "Add the constraint as NOT VALID, and then validate it, which "
                                  "lets readers and writers go on.");
    recipe_add(subject, recipe, 0, "%s ADD CONSTRAINT %s %s NOT VALID", alteration.head, name,
               definition);
    recipe_add(subject, recipe, 0, "%s VALIDATE CONSTRAINT %s", alteration.head, name);
}

static void add_backfill(const Subject *subject, Recipe *recipe, Target target, const char *column)
{
    const Partition *node = &target.table->partitions[target.node];
    for (int32_t leaf = node->first_leaf; leaf < node->end_leaf; leaf++) {
        recipe_add(subject, recipe, UPDATES, "UPDATE ONLY %s SET %s = DEFAULT WHERE %s IS NULL",
                   name_beside(subject->arena, target, target.table->leaves[leaf], NULL), column,
                   column);
    }
    for (int32_t i = 0; i < target.table->trigger_count; i++) {
        const Trigger *trigger = &target.table->triggers[i];
        if ((trigger->commands & ON_UPDATE) != 0 && trigger->column_count == 0) {
            words_add(subject->arena, &recipe->explanations,
                      arena_printf(subject->arena,
                                   "Those updates fire the trigger %s, which a rewrite does not.",
                                   trigger->name));
        }
    }
}

/* Where NOT NULL or DEFAULT next begins in a column's definition, or its end. */
static const char *next_clause(const char *text)
{
    return sql_find(text, "not default").start;
}

/* ADD COLUMN name type [NOT NULL] DEFAULT value [NOT NULL], where that rewrites the table. */
static void propose_backfill(Subject *subject, Alteration alteration, Target target,
                             const char *added)
{
    Arena *arena = subject->arena;
    const SqlPiece column = token_at(sql_past(sql_past(added, "column"), "if not exists"));
    const char *type_end = next_clause(column.end);
    const char *value = sql_after(sql_past(type_end, "not null"), "default");
    const char *value_end = value != NULL ? next_clause(value) : NULL;
    if (value == NULL || !subject->finding->rewrites ||
        token_at(sql_past(value_end, "not null")).kind != PIECE_END ||
        sql_find(column.end, "constraint check unique primary references generated").kind !=
            PIECE_END ||
        sql_find(value, "collate").kind != PIECE_END) {
        return;
    }
    const char *name = sql_slice(arena, column.start, column.end);
    Recipe *recipe = recipe_begin(subject, "backfill",
                                  "Add the column without its default, which needs no rewrite. "
                                  "Then set the default, and fill the old rows by UPDATE, which "
                                  "leaves as many dead rows for VACUUM.");
    recipe_add(subject, recipe, 0, "%s %s, ALTER COLUMN %s SET DEFAULT %s", alteration.head,
               sql_slice(arena, alteration.action, type_end), name,
               sql_slice(arena, value, value_end));
    add_backfill(subject, recipe, target, name);
    if (sql_after(type_end, "not null") != NULL || sql_after(value_end, "not null") != NULL) {
        recipe_add_not_null(subject, recipe, alteration.head, token_name(arena, column));
    }
}

void propose_for_constraints(Subject *subject)
{
    const Alteration alteration = alteration_of(subject->arena, subject->finding->step.sql);
    const Target target = target_at(subject->arena, subject->before, alteration.name);
    if (target.table == NULL || sql_find(alteration.action, ",").kind != PIECE_END) {
        return;
    }
    const char *added = sql_after(alteration.action, "add");
    const char *altered = sql_after(alteration.action, "alter");
    if (added != NULL) {
        propose_not_valid(subject, alteration, target, added);
        propose_backfill(subject, alteration, target, added);
    } else if (altered != NULL) {
        const SqlPiece column = token_at(sql_past(altered, "column"));
        if (sql_after(column.end, "set not null") != NULL) {
            recipe_add_not_null(
                subject,
                recipe_begin(subject, "not_valid",
                             "Validate a CHECK constraint first, which lets readers "
                             "and writers go on. SET NOT NULL then reads no rows."),
                alteration.head, token_name(subject->arena, column));
        }
    }
}
