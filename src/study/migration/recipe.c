#include "study/migration/recipe_parts.h"

void recipe_add_remarks(Arena *arena, Recipe *recipe, const Recipe *other)
{
    for (int32_t i = 0; i < other->names.count; i++) {
        words_add_once(arena, &recipe->names, other->names.items[i]);
    }
    for (int32_t i = 0; i < other->explanations.count; i++) {
        words_add_once(arena, &recipe->explanations, other->explanations.items[i]);
    }
}

bool may_have_recipe(const char *sql)
{
    return token_is(token_at(sql), "alter drop reindex truncate analyze analyse update delete") ||
           (token_is(token_at(sql), "create") && sql_has(sql, "index partition"));
}

void recipes_propose(Subject *subject)
{
    propose_for_indexes(subject);
    propose_for_constraints(subject);
    propose_for_partitions(subject);
    propose_batches(subject);
}

static bool may_read_every_row(const char *action)
{
    if (sql_after(action, "add") == NULL) {
        return sql_after(sql_name_end(sql_past(sql_past(action, "alter"), "column")),
                         "set not null") != NULL;
    }
    const SqlPiece clause = sql_find(action, "constraint check unique primary foreign default ,");
    return clause.kind != PIECE_END && !token_is(clause, ",");
}

static void add_as(Arena *arena, Steps *steps, MigrationStep step, const char *head,
                   const char *start, const char *end)
{
    step.sql = arena_printf(arena, "%s %s", head, sql_slice(arena, start, end));
    steps_add(arena, steps, step);
}

/* ADD COLUMN with a UNIQUE or CHECK constraint, as the column and then the constraint. */
static bool add_column_apart(Arena *arena, Steps *steps, MigrationStep step, const char *head,
                             const char *action)
{
    const char *column = sql_past(sql_after(action, "add"), "column");
    if (column == NULL ||
        token_is(token_at(column), "if constraint check unique primary foreign exclude not")) {
        return false;
    }
    const char *clause = sql_find(column, "constraint check unique").start;
    const char *named = sql_after(clause, "constraint");
    const SqlPiece kind = token_at(named != NULL ? token_at(named).end : clause);
    const bool is_unique = token_is(kind, "unique");
    const char *end = is_unique ? kind.end : sql_find(sql_find(kind.end, "(").end, ")").end;
    const SqlPiece next = token_at(end);
    if (!token_is(kind, "check unique") || !(next.kind == PIECE_END || token_is(next, "default") ||
                                             sql_after(end, "not null") != NULL)) {
        return false;
    }
    MigrationStep constraint = step;
    step.sql = arena_printf(arena, "%s %s%s", head, sql_slice(arena, action, clause), end);
    constraint.sql = arena_printf(
        arena, "%s ADD %s%s", head, sql_slice(arena, clause, end),
        is_unique ? arena_printf(arena, " (%s)", sql_slice(arena, column, token_at(column).end))
                  : "");
    steps_add(arena, steps, step);
    steps_add(arena, steps, constraint);
    return true;
}

/* Neighbours without a recipe stay together, so that they rewrite the table only once. */
static void add_alterations(Arena *arena, Steps *steps, MigrationStep step, Alteration alteration)
{
    const char *first = alteration.action;
    for (const char *action = first; action != NULL;) {
        const SqlPiece comma = sql_find(action, ",");
        const char *next = comma.kind == PIECE_END ? NULL : comma.end;
        if (next == NULL || may_read_every_row(action) || may_read_every_row(next)) {
            if (first != action || !add_column_apart(arena, steps, step, alteration.head,
                                                     sql_slice(arena, first, comma.start))) {
                add_as(arena, steps, step, alteration.head, first, comma.start);
            }
            first = next;
        }
        action = next;
    }
}

static void add_drops(Arena *arena, Steps *steps, MigrationStep step, const char *names)
{
    const char *head = sql_slice(arena, step.sql, names);
    for (const char *name = names; name != NULL; name = sql_after(sql_name_end(name), ",")) {
        add_as(arena, steps, step, head, name, sql_name_end(name));
    }
}

void steps_add_divided(Arena *arena, Steps *steps, MigrationStep step)
{
    const Alteration alteration = alteration_of(arena, step.sql);
    const char *dropped = sql_after(step.sql, "drop");
    if (alteration.head != NULL && *alteration.action != '\0') {
        add_alterations(arena, steps, step, alteration);
    } else if (dropped != NULL && token_is(token_at(dropped), "table index") &&
               sql_has(dropped, ",") && !sql_has(dropped, "cascade")) {
        add_drops(arena, steps, step, sql_past(token_at(dropped).end, "if exists"));
    } else {
        steps_add(arena, steps, step);
    }
}
