/* Recipes that replace a command on a whole table by commands on a few partitions at a time. */
#include "study/migration/recipe_parts.h"

#include <math.h>
#include <string.h>

enum { BATCHES = 1 };

/* Of the lock table. The rest is for the clients. */
static const double BATCH_SHARE = 0.25;

static void add_batches(const Subject *subject, Recipe *recipe, Target target, const char *command,
                        int32_t size)
{
    const Partition *node = &target.table->partitions[target.node];
    for (int32_t first = node->first_leaf; first < node->end_leaf; first += size) {
        Text names = {0};
        for (int32_t leaf = first; leaf < first + size && leaf < node->end_leaf; leaf++) {
            text_printf(&names, "%s%s", leaf > first ? ", " : "",
                        name_beside(subject->arena, target, target.table->leaves[leaf], NULL));
        }
        recipe_add(subject, recipe, BATCHES, "%s %s", command, text_string(&names));
        text_free(&names);
    }
}

static int32_t batch_size(const Subject *subject, Target target)
{
    const Partition *node = &target.table->partitions[target.node];
    const Finding *finding = subject->finding;
    const double leaves = node->end_leaf - node->first_leaf;
    return (int32_t)fmax(1, fmin(leaves, leaves * BATCH_SHARE * finding->lock_table_capacity /
                                             finding->own_lock_entries));
}

static void propose_for_lock_table(Subject *subject, const char *sql)
{
    const SqlPiece command = token_at(sql);
    const char *name = sql_past(sql_past(command.end, "table"), "if exists");
    const Target target = target_at(subject->arena, subject->before, name);
    if (!target_is_partitioned(target) || token_at(target.rest).kind != PIECE_END) {
        return;
    }
    if (token_is(command, "analyze analyse")) {
        add_batches(subject,
                    recipe_begin(subject, "batches",
                                 "Analyze each partition. That gathers no statistics for the "
                                 "parent, which the planner uses for joins and groups."),
                    target, "ANALYZE", 1);
    } else if (token_is(command, "truncate")) {
        add_batches(subject,
                    recipe_begin(subject, "batches",
                                 "Truncate the partitions in batches. Clients see the table half "
                                 "empty meanwhile, and its own TRUNCATE triggers do not fire."),
                    target, "TRUNCATE", batch_size(subject, target));
    } else if (sql_after(sql, "drop table") != NULL) {
        Recipe *recipe = recipe_begin(subject, "batches",
                                      "Drop the partitions in batches, and then the parent.");
        add_batches(subject, recipe, target, "DROP TABLE", batch_size(subject, target));
        recipe_add(subject, recipe, 0, "%s", sql);
    }
}

/* Partition by partition, it would give other rows if it read its own table again or moved rows,
 * and the parent's statement triggers and policies would not apply. */
static bool depends_on_whole_table(Arena *arena, Target target, bool updates)
{
    const Table *table = target.table;
    const char *own = partition_name(arena, table, target.node).name;
    const char *assignments_end = updates ? sql_find(target.rest, "from where").start : target.rest;
    bool depends = table->has_row_security;
    for (SqlPiece token = token_at(target.rest); token.kind != PIECE_END;
         token = token_at(token.end)) {
        const char *name = token_is_name(token) ? token_name(arena, token) : "";
        const int32_t column = table_find_column(table, name);
        depends |= (strcmp(name, own) == 0 && sql_after(token.end, ".") == NULL) ||
                   token_is(token, "limit") ||
                   (token.start < assignments_end && column != NO_COLUMN &&
                    is_partition_key(table, column) && token_is(token_at(token.end), "= , )"));
    }
    for (int32_t i = 0; i < table->trigger_count; i++) {
        depends |= !table->triggers[i].for_each_row;
    }
    return depends;
}

static void propose_for_rows(Subject *subject, const char *sql)
{
    Arena *arena = subject->arena;
    const char *updated = sql_after(sql, "update");
    const char *name = updated != NULL ? updated : sql_after(sql, "delete from");
    const Target target = target_at(arena, subject->before, name);
    if (!target_is_partitioned(target) || depends_on_whole_table(arena, target, updated != NULL)) {
        return;
    }
    const SqlPiece next = token_at(target.rest);
    const bool has_alias = next.kind != PIECE_END && !token_is(next, "set using where returning");
    const char *alias =
        has_alias ? ""
                  : arena_printf(
                        arena, " AS %s",
                        quoted_name(arena, partition_name(arena, target.table, target.node).name));
    Recipe *recipe = recipe_begin(subject, "batches",
                                  "Change one partition at a time, so that each commit releases "
                                  "its rows. Clients see the change half done meanwhile.");
    const Partition *node = &target.table->partitions[target.node];
    for (int32_t leaf = node->first_leaf; leaf < node->end_leaf; leaf++) {
        recipe_add(subject, recipe, BATCHES, "%.*s %s%s%s", (int)(name - sql), sql,
                   name_beside(arena, target, target.table->leaves[leaf], NULL), alias,
                   target.rest);
    }
}

void propose_batches(Subject *subject)
{
    const char *sql = subject->finding->step.sql;
    if (token_is(token_at(sql), "update delete")) {
        propose_for_rows(subject, sql);
    } else if (harm_of(subject->finding, 1).overflows) {
        propose_for_lock_table(subject, sql);
    }
}
