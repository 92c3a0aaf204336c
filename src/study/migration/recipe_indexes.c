/* Indexes, and the constraints that have one, built without keeping writers out. */
#include "study/migration/recipe_parts.h"

#include <stdlib.h>

enum { ON_PARENTS = 1, BUILDS, CONSTRAINTS, ATTACHMENTS };

/* Recipes that are joined say this only once. */
static Recipe *begin_build(Subject *subject, const char *name, const char *explanation)
{
    Recipe *recipe = recipe_begin(subject, name, explanation);
    words_add(subject->arena, &recipe->explanations,
              "A concurrent build that fails leaves an invalid index, which must be dropped.");
    return recipe;
}

static const char PARTITIONS_FIRST[] = "Build the index on each partition concurrently. Creating "
                                       "it on the parent then only adopts those indexes.";

/* The index that the statement makes, in the schema after it. */
typedef struct {
    Subject *subject;
    Target target;
    int32_t index;
    const char *unique;     /* "UNIQUE " or "" */
    const char *definition; /* all that follows the table's name in CREATE INDEX */
    const char *kind;       /* of its constraint: "UNIQUE" or "PRIMARY KEY"; else NULL */
    const char *constraint; /* as ADD CONSTRAINT takes it */
    const char *timing;     /* DEFERRABLE and the like, or "" */
} NewIndex;

static bool is_new(const NewIndex *made, int32_t node)
{
    const Target target = made->target;
    const RelationInfo info = {
        partition_is_partitioned(target.table, node) ? RELATION_PARTITIONED_INDEX : RELATION_INDEX,
        target.table_number, node, made->index};
    RelationInfo old;
    return index_set_has(target.table->partitions[node].indexes, made->index) &&
           !schema_version_find(made->subject->before,
                                schema_version_number(made->subject->after, info), &old);
}

static bool find_index(NewIndex *made)
{
    const Table *table = made->target.table;
    for (made->index = 0; table != NULL && made->index < table->index_count; made->index++) {
        if (is_new(made, made->target.node)) {
            return true;
        }
    }
    return false;
}

static const char *index_name(const NewIndex *made, int32_t node)
{
    return partition_index_name(made->subject->arena, made->target.table, node, made->index);
}

static const char *table_name(const NewIndex *made, int32_t node)
{
    return node == made->target.node ? made->target.written
                                     : name_beside(made->subject->arena, made->target, node, NULL);
}

static void add_step(const NewIndex *made, Recipe *recipe, int32_t phase, int32_t node)
{
    const Subject *subject = made->subject;
    Arena *arena = subject->arena;
    const char *bare = index_name(made, node);
    const int32_t family = node == made->target.node ? 0 : phase;
    if (phase == ATTACHMENTS) {
        const int32_t parent = made->target.table->partitions[node].parent;
        recipe_add(subject, recipe, family, "ALTER INDEX %s ATTACH PARTITION %s",
                   name_beside(arena, made->target, parent, index_name(made, parent)),
                   name_beside(arena, made->target, node, bare));
        return;
    }
    const char *name = quoted_name(arena, bare);
    const char *table = table_name(made, node);
    if (phase == BUILDS) {
        recipe_add(subject, recipe, family, "CREATE %sINDEX CONCURRENTLY %s ON %s %s", made->unique,
                   name, table, made->definition);
    } else if (phase == CONSTRAINTS) {
        recipe_add(subject, recipe, family, "ALTER TABLE %s ADD CONSTRAINT %s %s USING INDEX %s %s",
                   table, name, made->kind, name, made->timing);
    } else if (made->kind != NULL) {
        recipe_add(subject, recipe, family, "ALTER TABLE ONLY %s ADD CONSTRAINT %s %s", table, name,
                   made->constraint);
    } else {
        recipe_add(subject, recipe, family, "CREATE %sINDEX %s ON ONLY %s %s", made->unique, name,
                   table, made->definition);
    }
}

/* A partition that has an equal index already keeps it, as it would have. */
static void add_phase(const NewIndex *made, Recipe *recipe, int32_t phase)
{
    const Table *table = made->target.table;
    int32_t count = 0;
    int32_t *nodes = target_nodes(made->target, &count);
    count = target_is_partitioned(made->target) ? count : 1;
    for (int32_t i = 0; i < count; i++) {
        const bool is_parent = partition_is_partitioned(table, nodes[i]);
        const bool applies = phase == ATTACHMENTS
                                 ? i > 0 && is_new(made, table->partitions[nodes[i]].parent)
                                 : is_new(made, nodes[i]) && is_parent == (phase == ON_PARENTS);
        if (applies && (phase != CONSTRAINTS || made->kind != NULL)) {
            add_step(made, recipe, phase, nodes[i]);
        }
    }
    free(nodes);
}

static void add_phases(const NewIndex *made, Recipe *recipe)
{
    for (int32_t phase = ON_PARENTS; phase <= ATTACHMENTS; phase++) {
        add_phase(made, recipe, phase);
    }
}

/* The server has no concurrent build for a partitioned table, and so has named no index. */
static void propose_for_refused(const NewIndex *made, const char *rest)
{
    Recipe *recipe = begin_build(made->subject, "partitions_first", PARTITIONS_FIRST);
    const Partition *node = &made->target.table->partitions[made->target.node];
    for (int32_t leaf = node->first_leaf; leaf < node->end_leaf; leaf++) {
        recipe_add(made->subject, recipe, BUILDS, "CREATE %sINDEX CONCURRENTLY ON %s %s",
                   made->unique, table_name(made, made->target.table->leaves[leaf]),
                   made->definition);
    }
    recipe_add(made->subject, recipe, 0, "CREATE %sINDEX %s", made->unique, rest);
}

static void propose_for_create(Subject *subject, const char *sql)
{
    const char *after_unique = sql_after(sql, "create unique");
    const char *after_index =
        sql_after(after_unique != NULL ? after_unique : sql_after(sql, "create"), "index");
    const char *after_on = after_index != NULL ? sql_find(after_index, "on").end : NULL;
    if (after_on == NULL) {
        return;
    }
    NewIndex made = {.subject = subject,
                     .target =
                         target_at(subject->arena, subject->after, sql_past(after_on, "only")),
                     .unique = after_unique != NULL ? "UNIQUE " : ""};
    if (made.target.table == NULL) {
        return;
    }
    made.definition = token_at(made.target.rest).start;
    const char *after_concurrently = sql_past(after_index, "concurrently");
    const char *rest = token_at(after_concurrently).start;
    if (target_is_partitioned(made.target) && after_concurrently != after_index) {
        propose_for_refused(&made, rest);
    }
    if (!find_index(&made)) {
        return;
    }
    if (!target_is_partitioned(made.target) && after_concurrently == after_index) {
        recipe_add(subject, begin_build(subject, "concurrently", "Build the index concurrently."),
                   0, "CREATE %sINDEX CONCURRENTLY %s", made.unique, rest);
    } else if (target_is_partitioned(made.target) && sql_after(after_on, "only") == NULL) {
        add_phases(&made, begin_build(subject, "on_only",
                                      "Create the index on the parent alone, build it on each "
                                      "partition concurrently, and attach those."));
        /* Attaching an index keeps its readers out for a moment, and this does not. */
        Recipe *recipe = begin_build(subject, "partitions_first", PARTITIONS_FIRST);
        add_phase(&made, recipe, BUILDS);
        recipe_add(subject, recipe, 0, "CREATE %sINDEX %s", made.unique, rest);
    }
}

/* UNIQUE [NULLS ...] (columns) [INCLUDE ...] [WITH ...] [USING INDEX TABLESPACE ...] [timing] */
static void read_constraint(Arena *arena, const char *after_kind, NewIndex *made)
{
    const char *columns = sql_find(after_kind, "(").start;
    const char *options = sql_find(columns, "with using deferrable initially not").start;
    const char *space = sql_find(options, "using deferrable initially not").start;
    const char *timing = sql_find(space, "deferrable initially not").start;
    const char *parts[] = {sql_slice(arena, columns, options),
                           sql_slice(arena, after_kind, columns), sql_slice(arena, options, space),
                           sql_slice(arena, sql_past(space, "using index"), timing)};
    made->definition = parts[0];
    for (int32_t i = 1; i < LENGTH_OF(parts); i++) {
        made->definition =
            arena_printf(arena, "%s%s%s", made->definition, *parts[i] != '\0' ? " " : "", parts[i]);
    }
    made->timing = timing;
}

static void propose_for_unique(Subject *subject, Alteration alteration)
{
    const char *added = sql_after(alteration.action, "add");
    const char *named = sql_after(added, "constraint");
    const char *constraint = named != NULL ? token_at(named).end : added;
    const char *after_key = sql_after(constraint, "primary key");
    const char *after_kind = after_key != NULL ? after_key : sql_after(constraint, "unique");
    if (after_kind == NULL || sql_after(after_kind, "using index") != NULL ||
        sql_has(after_kind, "overlaps")) {
        return;
    }
    NewIndex made = {.subject = subject,
                     .target = target_at(subject->arena, subject->after, alteration.name),
                     .unique = "UNIQUE ",
                     .kind = after_key != NULL ? "PRIMARY KEY" : "UNIQUE",
                     .constraint = token_at(constraint).start};
    const Table *old = target_at(subject->arena, subject->before, alteration.name).table;
    if (old == NULL || !find_index(&made) ||
        (alteration.is_only && target_is_partitioned(made.target))) {
        return;
    }
    read_constraint(subject->arena, after_kind, &made);
    Recipe *recipe = begin_build(
        subject, "using_index",
        target_is_partitioned(made.target)
            ? "Add the constraint to the parent alone. On each partition, build its index "
              "concurrently, make that the constraint, and attach it."
            : "Build the index concurrently, and make it the constraint.");
    const Index *index = &made.target.table->indexes[made.index];
    for (int32_t i = 0; after_key != NULL && i < index->part_count; i++) {
        const char *column = made.target.table->columns[index->parts[i].column].name;
        const int32_t position = table_find_column(old, column);
        if (position != NO_COLUMN && !old->columns[position].not_null) {
            recipe_add_not_null(subject, recipe, alteration.head, column);
        }
    }
    add_phases(&made, recipe);
}

static void propose_concurrently(Subject *subject, const char *sql, const char *after_kind,
                                 const char *explanation)
{
    if (after_kind != NULL && !sql_has(sql, "concurrently cascade")) {
        recipe_add(subject,
                   (sql_after(sql, "drop") != NULL ? recipe_begin : begin_build)(
                       subject, "concurrently", explanation),
                   0, "%.*s CONCURRENTLY%s", (int)(after_kind - sql), sql, after_kind);
    }
}

void propose_for_indexes(Subject *subject)
{
    const char *sql = subject->finding->step.sql;
    const Alteration alteration = alteration_of(subject->arena, sql);
    if (alteration.head != NULL) {
        propose_for_unique(subject, alteration);
    } else if (sql_after(sql, "reindex") != NULL) {
        const SqlPiece kind = sql_find(sql, "index table schema database");
        propose_concurrently(subject, sql, kind.kind != PIECE_END ? kind.end : NULL,
                             "Rebuild concurrently.");
    } else {
        propose_concurrently(subject, sql, sql_after(sql, "drop index"),
                             "Drop the index concurrently.");
        propose_for_create(subject, sql);
    }
}
