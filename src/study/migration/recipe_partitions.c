/* Recipes that add or remove a partition without locking its parent exclusively, or at least
 * without scanning rows under that lock. */
#include "postgres/cost/mechanisms.h"
#include "schema/ddl.h"
#include "study/migration/recipe_parts.h"

#include <string.h>

static const char *key_sql(Arena *arena, const Table *table, const KeyPart *part)
{
    return part->column != NO_COLUMN ? quoted_name(arena, table->columns[part->column].name)
                                     : arena_printf(arena, "(%s)", part->expression_sql);
}

static const PartitionKey *key_of(const Table *table, int32_t node)
{
    return &table->keys[table->partitions[node].key];
}

/* The bound that a text begins with, as a condition; NULL if no CHECK constraint can prove it. The
 * text keeps its own literals, as a time without a zone depends on the session. */
static const char *bound_condition(Arena *arena, const Table *table, int32_t parent,
                                   const char *bound)
{
    const PartitionKey *key = key_of(table, parent);
    const char *list = sql_after(bound, "for values in");
    const char *lower = sql_after(bound, "for values from");
    if (key->part_count != 1 || key->parts[0].options_sql != NULL || sql_has(bound, "null") ||
        (list == NULL && lower == NULL)) {
        return NULL;
    }
    const char *name = key_sql(arena, table, &key->parts[0]);
    const char *condition = arena_printf(arena, "%s IS NOT NULL", name);
    if (list != NULL) {
        return arena_printf(arena, "%s AND %s IN (%s)", condition, name, sql_group(arena, list));
    }
    const char *ends[] = {sql_group(arena, lower), sql_group(arena, sql_find(lower, "to").end)};
    for (int32_t i = 0; i < LENGTH_OF(ends); i++) {
        if (!token_is(token_at(ends[i]), "minvalue maxvalue")) {
            condition = arena_printf(arena, "%s AND %s %s %s", condition, name, i == 0 ? ">=" : "<",
                                     ends[i]);
        }
    }
    return condition;
}

/* A partition's rows must also lie within the bounds of all above it. */
static const char *whole_condition(Arena *arena, Target parent, const char *bound)
{
    const Table *table = parent.table;
    const char *condition = bound_condition(arena, table, parent.node, bound);
    for (int32_t node = parent.node; condition != NULL && node != 0;
         node = table->partitions[node].parent) {
        const int32_t above = table->partitions[node].parent;
        Text text = {0};
        ddl_write_bound(&text, table, key_of(table, above), &table->partitions[node].bound);
        const char *outer = bound_condition(arena, table, above, text_string(&text));
        condition = outer != NULL ? arena_printf(arena, "%s AND %s", outer, condition) : NULL;
        text_free(&text);
    }
    return condition;
}

/* Attaches a table whose rows, and those of the default partition, need no scan. */
static void add_attachment(const Subject *subject, Recipe *recipe, Target parent, const char *table,
                           const char *bound)
{
    Arena *arena = subject->arena;
    const char *whole = whole_condition(arena, parent, bound);
    const char *own = bound_condition(arena, parent.table, parent.node, bound);
    const int32_t fallback = partition_default_child(parent.table, parent.node);
    const char *heads[2] = {0};
    const char *name = "is_in_its_partition";
    if (whole != NULL) {
        heads[0] = arena_printf(arena, "ALTER TABLE %s", table);
        recipe_add_check(subject, recipe, heads[0], name, whole);
    }
    if (own != NULL && fallback != NO_PARTITION && parent.table->partitions[fallback].rows > 0) {
        heads[1] =
            arena_printf(arena, "ALTER TABLE %s", name_beside(arena, parent, fallback, NULL));
        recipe_add_check(subject, recipe, heads[1], name, arena_printf(arena, "NOT (%s)", own));
        words_add(arena, &recipe->explanations,
                  "Until it is attached, rows that belong in the new partition are refused.");
    }
    recipe_add(subject, recipe, 0, "ALTER TABLE %s ATTACH PARTITION %s %s", parent.written, table,
               bound);
    for (int32_t i = 0; i < LENGTH_OF(heads); i++) {
        if (heads[i] != NULL) {
            recipe_add(subject, recipe, 0, "%s DROP CONSTRAINT %s", heads[i], name);
        }
    }
}

static void propose_for_create(Subject *subject, const char *sql)
{
    Arena *arena = subject->arena;
    const char *after_table = sql_after(sql_past(sql_after(sql, "create"), "unlogged"), "table");
    if (after_table == NULL) {
        return;
    }
    const char *name = sql_past(after_table, "if not exists");
    const char *name_end = sql_name_end(name);
    const Target parent = target_at(arena, subject->before, sql_after(name_end, "partition of"));
    if (!target_is_partitioned(parent) || !token_is(token_at(parent.rest), "for default") ||
        target_at(arena, subject->before, name).table != NULL) {
        return;
    }
    const char *options =
        sql_find(sql_past(parent.rest, "for values with"), "partition using with tablespace").start;
    Recipe *recipe = recipe_begin(subject, "attach",
                                  "Create the table on its own and attach it, which takes a weaker "
                                  "lock on the parent. Unless the statement names a tablespace, "
                                  "the table is made in the default one, not in its parent's.");
    recipe_add(subject, recipe, 0,
               "%s (LIKE %s INCLUDING ALL EXCLUDING INDEXES EXCLUDING IDENTITY EXCLUDING "
               "STATISTICS EXCLUDING COMMENTS) %s",
               sql_slice(arena, sql, name_end), parent.written, options);
    add_attachment(subject, recipe, parent, sql_slice(arena, name, name_end),
                   sql_slice(arena, parent.rest, options));
}

static void propose_for_attach(Subject *subject, Target parent, const char *name)
{
    const Target table = target_at(subject->arena, subject->before, name);
    const char *bound = table.table != NULL ? token_at(table.rest).start : NULL;
    if (bound != NULL &&
        bound_condition(subject->arena, parent.table, parent.node, bound) != NULL) {
        add_attachment(subject,
                       recipe_begin(subject, "check_first",
                                    "Validate a CHECK constraint that proves the bounds, so that "
                                    "ATTACH reads no rows while it holds its locks."),
                       parent, table.written, bound);
    }
}

/* NULL if the server has no such command, or would refuse it. */
static Recipe *propose_detach(Subject *subject, Target partition)
{
    if (partition.table == NULL || partition.node == 0 ||
        !subject->scenario->mechanisms[MECHANISM_DETACH_CONCURRENTLY]) {
        return NULL;
    }
    const int32_t parent = partition.table->partitions[partition.node].parent;
    if (!partition_is_partitioned(partition.table, parent) ||
        partition_default_child(partition.table, parent) != NO_PARTITION) {
        return NULL;
    }
    Recipe *recipe = recipe_begin(subject, "detach_concurrently",
                                  "Detach the partition concurrently. If that is interrupted, "
                                  "finish it with DETACH PARTITION ... FINALIZE.");
    recipe_add(subject, recipe, 0, "ALTER TABLE %s DETACH PARTITION %s CONCURRENTLY",
               name_beside(subject->arena, partition, parent, NULL), partition.written);
    return recipe;
}

static bool has_check(Target target, const char *name)
{
    const Partition *node = &target.table->partitions[target.node];
    bool found = false;
    for (int32_t i = 0; i < target.table->check_count; i++) {
        found |= strcmp(target.table->checks[i].name, name) == 0;
    }
    for (int32_t i = 0; i < node->check_count; i++) {
        found |= strcmp(node->checks[i].name, name) == 0;
    }
    return found;
}

/* A concurrent detachment leaves the bounds behind as a CHECK constraint, which is named after
 * their column if they have just one. */
static const char *leftover_name(Arena *arena, Target partition)
{
    const Table *table = partition.table;
    Words columns = {0};
    for (int32_t node = partition.node; node != 0; node = table->partitions[node].parent) {
        const PartitionKey *key = key_of(table, table->partitions[node].parent);
        for (int32_t i = 0; i < table->column_count; i++) {
            for (int32_t p = 0; p < key->part_count; p++) {
                const KeyPart *part = &key->parts[p];
                if (part->column == i || (part->column == NO_COLUMN &&
                                          sql_has(part->expression_sql, table->columns[i].name))) {
                    words_add_once(arena, &columns, table->columns[i].name);
                }
            }
        }
    }
    const char *own = partition_name(arena, table, partition.node).name;
    const char *name = NULL;
    for (int32_t pass = 0; name == NULL || has_check(partition, name); pass++) {
        name = name_made_up(arena, own, columns.count == 1 ? columns : (Words){0}, "check", pass);
    }
    return quoted_name(arena, name);
}

static bool is_at_or_below(const Table *table, int32_t node, int32_t top)
{
    while (node > 0 && node != top) {
        node = table->partitions[node].parent;
    }
    return node == top;
}

/* DROP TABLE locks a referenced table after its partitions, the other way round from queries.
 * DROP CONSTRAINT begins with the table. A partition keeps its keys until it is detached. */
static void propose_for_drop(Subject *subject, Target dropped)
{
    Recipe *recipe = propose_detach(subject, dropped);
    const bool stands_alone = dropped.table != NULL && (dropped.node == 0 || recipe != NULL);
    for (int32_t i = 0; stands_alone && i < dropped.table->foreign_key_count; i++) {
        const ForeignKey *key = &dropped.table->foreign_keys[i];
        if (!is_at_or_below(dropped.table, dropped.node, key->partition) ||
            !partition_is_partitioned(
                &schema_version_schema(subject->before)->tables[key->referenced_table],
                key->referenced_partition)) {
            continue;
        }
        if (recipe == NULL) {
            recipe = recipe_begin(subject, "keys_first",
                                  "Drop its foreign keys to partitioned tables first. DROP TABLE "
                                  "locks those in an order that deadlocks with their queries.");
        }
        recipe_add(subject, recipe, 0, "ALTER TABLE %s DROP CONSTRAINT IF EXISTS %s",
                   dropped.written, quoted_name(subject->arena, key->name));
    }
    if (recipe != NULL) {
        recipe_add(subject, recipe, 0, "%s", subject->finding->step.sql);
    }
}

void propose_for_partitions(Subject *subject)
{
    Arena *arena = subject->arena;
    const char *sql = subject->finding->step.sql;
    const Alteration alteration = alteration_of(arena, sql);
    const Target parent = target_at(arena, subject->before, alteration.name);
    const char *dropped = sql_after(sql, "drop table");
    Recipe *recipe = NULL;
    if (target_is_partitioned(parent)) {
        const Target partition =
            target_at(arena, subject->before, sql_after(alteration.action, "detach partition"));
        if (partition.table != NULL && token_at(partition.rest).kind == PIECE_END &&
            (recipe = propose_detach(subject, partition)) != NULL) {
            recipe_add(subject, recipe, 0, "ALTER TABLE %s DROP CONSTRAINT IF EXISTS %s",
                       partition.written, leftover_name(arena, partition));
        }
        propose_for_attach(subject, parent, sql_after(alteration.action, "attach partition"));
    } else if (dropped != NULL && !sql_has(dropped, ", cascade")) {
        propose_for_drop(subject,
                         target_at(arena, subject->before, sql_past(dropped, "if exists")));
    } else {
        propose_for_create(subject, sql);
    }
}
