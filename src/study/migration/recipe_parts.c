#include "study/migration/recipe_parts.h"

#include "sql/tree.h"

#include <string.h>

Alteration alteration_of(Arena *arena, const char *sql)
{
    const char *after = sql_after(sql, "alter table");
    if (after == NULL) {
        return (Alteration){0};
    }
    after = sql_past(after, "if exists");
    const char *name = sql_past(after, "only");
    const char *action = sql_past(sql_name_end(name), "*");
    return (Alteration){sql_slice(arena, sql, action), name, token_at(action).start, name != after};
}

Target target_at(Arena *arena, const SchemaVersion *version, const char *text)
{
    if (text == NULL || !token_is_name(token_at(text))) {
        return (Target){0};
    }
    Target target = {.rest = sql_name_end(text)};
    QualifiedName name = {0};
    target.written = sql_slice(arena, text, target.rest);
    for (SqlPiece token = token_at(text); token.start < target.rest; token = token_at(token.end)) {
        name = token_is_name(token) ? (QualifiedName){name.name, token_name(arena, token)} : name;
    }
    const Schema *schema = schema_version_schema(version);
    NamedRelation found;
    if (schema_find_relation(schema, name, &found) && found.table != NO_TABLE) {
        target.table = &schema->tables[found.table];
        target.table_number = found.table;
        target.node = found.partition;
    }
    return target;
}

bool target_is_partitioned(Target target)
{
    return target.table != NULL && partition_is_partitioned(target.table, target.node);
}

int32_t *target_nodes(Target target, int32_t *count)
{
    int32_t *nodes = NEW(int32_t, target.table->partition_count);
    nodes[0] = target.node;
    *count = 1;
    for (int32_t i = 0; i < *count; i++) {
        const Partition *node = &target.table->partitions[nodes[i]];
        for (int32_t child = 0; child < node->child_count; child++) {
            nodes[(*count)++] = node->first_child + child;
        }
    }
    return nodes;
}

const char *quoted_name(Arena *arena, const char *name)
{
    const char *plain = sql_plain_name(arena, name);
    /* No key word has a digit. The parser knows the others. */
    if (plain != name || strpbrk(name, "0123456789") != NULL) {
        return plain;
    }
    size_t offset = 0;
    Error unused = {0};
    json_t *tree = tree_parse(arena_printf(arena, "drop table %s", name), &offset, &unused);
    const bool is_free = tree != NULL;
    json_decref(tree);
    return is_free ? name : sql_name_in_quotes(arena, name);
}

const char *name_beside(Arena *arena, Target target, int32_t node, const char *name)
{
    const QualifiedName own = partition_name(arena, target.table, node);
    const char *quoted = quoted_name(arena, name != NULL ? name : own.name);
    const bool is_found_bare = !sql_has(target.written, ".") && strcmp(own.schema, "public") == 0 &&
                               strcmp(target.table->name.schema, "public") == 0;
    return is_found_bare ? quoted
                         : arena_printf(arena, "%s.%s", quoted_name(arena, own.schema), quoted);
}

/* For a constraint that a recipe adds and drops again. */
static const char *scaffold_name(Arena *arena, const char *subject, const char *label)
{
    return quoted_name(arena, name_made_up(arena, subject, (Words){0}, label, 0));
}

Recipe *recipe_begin(Subject *subject, const char *name, const char *explanation)
{
    Recipe *recipe = &subject->recipes[subject->recipe_count++];
    *recipe = (Recipe){0};
    words_add(subject->arena, &recipe->names, name);
    words_add(subject->arena, &recipe->explanations, explanation);
    return recipe;
}

void recipe_add(const Subject *subject, Recipe *recipe, int32_t family, const char *format, ...)
{
    Text sql = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&sql, format, arguments);
    va_end(arguments);
    steps_add(subject->arena, &recipe->steps,
              (MigrationStep){.sql = arena_trimmed(subject->arena, text_string(&sql), sql.length),
                              .origin = subject->finding->step.origin,
                              .family = family});
    text_free(&sql);
}

void recipe_add_check(const Subject *subject, Recipe *recipe, const char *head, const char *name,
                      const char *condition)
{
    recipe_add(subject, recipe, 0, "%s ADD CONSTRAINT %s CHECK (%s) NOT VALID", head, name,
               condition);
    recipe_add(subject, recipe, 0, "%s VALIDATE CONSTRAINT %s", head, name);
}

void recipe_add_not_null(const Subject *subject, Recipe *recipe, const char *head,
                         const char *column)
{
    Arena *arena = subject->arena;
    const char *name = scaffold_name(arena, column, "has_no_nulls");
    const char *quoted = quoted_name(arena, column);
    recipe_add_check(subject, recipe, head, name, arena_printf(arena, "%s IS NOT NULL", quoted));
    recipe_add(subject, recipe, 0, "%s ALTER COLUMN %s SET NOT NULL", head, quoted);
    recipe_add(subject, recipe, 0, "%s DROP CONSTRAINT %s", head, name);
}
