#include "schema/partition_link.h"

#include "base/date.h"
#include "base/number.h"
#include "schema/ddl.h"
#include "schema/partitions.h"
#include "sql/fragments.h"

#include <string.h>

static const char *past_name(SqlPiece name)
{
    return name.kind == PIECE_PARTITION ? name.end : sql_name_end(name.start);
}

static PartitionLink read_creation(const char *text)
{
    PartitionLink link = {.child = token_at(sql_past(text, "if not exists"))};
    const char *rest = past_name(link.child);
    const char *parent = sql_after(rest, "partition of");
    if (parent != NULL) {
        link.has_bound = sql_find(parent, "for default").kind != PIECE_END;
    } else {
        parent = sql_after(sql_find(rest, "inherits").start, "inherits (");
        link.has_bound = sql_has(rest, "check");
    }
    link.kind = parent != NULL ? LINK_CREATE : LINK_NONE;
    link.parent = token_at(parent != NULL ? parent : rest);
    return link;
}

static PartitionLink read_alteration(const char *text)
{
    const SqlPiece altered = token_at(sql_past(sql_past(text, "if exists"), "only"));
    const char *rest = past_name(altered);
    const LinkKind kind = token_is(token_at(rest), "attach inherit") ? LINK_ATTACH : LINK_DETACH;
    const char *child =
        sql_after(rest, kind == LINK_ATTACH ? "attach partition" : "detach partition");
    const char *parent = sql_after(rest, kind == LINK_ATTACH ? "inherit" : "no inherit");
    if (child == NULL && parent == NULL) {
        return (PartitionLink){0};
    }
    const SqlPiece other = token_at(child != NULL ? child : parent);
    const SqlPiece last = token_at(past_name(other));
    return (PartitionLink){.kind = token_is(last, "finalize ,") ? LINK_NONE : kind,
                           .parent = child != NULL ? altered : other,
                           .child = child != NULL ? other : altered,
                           .has_bound = token_is(last, "for default"),
                           .is_concurrent = token_is(last, "concurrently")};
}

PartitionLink partition_link_read(const char *sql)
{
    const char *created = sql_after(sql_past(sql_past(sql, "create"), "unlogged"), "table");
    const char *altered = sql_after(sql, "alter table");
    if (altered != NULL) {
        return read_alteration(altered);
    }
    return created != NULL && token_is(token_at(sql), "create") ? read_creation(created)
                                                                : (PartitionLink){0};
}

QualifiedName name_at_piece(Arena *arena, SqlPiece piece)
{
    QualifiedName name = {NULL, token_name(arena, piece)};
    while (token_is(token_at(piece.end), ".")) {
        piece = token_at(token_at(piece.end).end);
        name = (QualifiedName){name.name, token_name(arena, piece)};
    }
    return name;
}

bool schema_find_macro_parent(const Schema *schema, const SqlPiece *macro, NamedRelation *found)
{
    for (int32_t i = 0; i < schema->table_count; i++) {
        if (schema->tables[i].section != NULL && sql_piece_is(macro, schema->tables[i].section)) {
            *found = (NamedRelation){i, 0, NO_VIEW, NO_SEQUENCE};
            return true;
        }
    }
    Arena scratch = {0};
    const bool exists =
        schema_find_relation(schema, name_at_piece(&scratch, token_at(macro->name)), found);
    arena_free(&scratch);
    return exists && found->table != NO_TABLE;
}

QualifiedName partition_child_name(Arena *arena, const Table *table, int32_t parent, int32_t number)
{
    if (number < partition_bounded_children(table, parent)) {
        return partition_name(arena, table, table->partitions[parent].first_child + number);
    }
    QualifiedName name =
        parent == 0 ? partition_next_name(arena, table) : partition_name(arena, table, parent);
    size_t length = strlen(name.name);
    while (parent == 0 && is_digit(name.name[length - 1])) {
        length--;
    }
    name.name =
        arena_printf(arena, "%.*s%s%d", (int)length, name.name, parent == 0 ? "" : "_", number);
    return name;
}

/* So many widths of the newest partition after `last`. Text gets a letter for each instead. */
static Datum moved_on(Arena *arena, const Table *table, Datum last, double width, int32_t steps)
{
    if (last.kind == DATUM_TEXT && steps > 0) {
        return datum_text(arena_printf(arena, "%s~%06d", last.text, steps));
    }
    if (last.kind != DATUM_NUMBER) {
        return last;
    }
    const int32_t months = table->calendar.is_set ? table->calendar.interval_months : 0;
    return datum_number(months > 0 ? date_add_months(last.number, (int64_t)months * steps)
                                   : last.number + width * steps);
}

static bool find_free_remainder(Arena *arena, const Partition *children, int32_t count,
                                int32_t steps, PartitionBound *bound)
{
    for (int32_t i = 0; i < count; i++) {
        *bound = children[i].bound.modulus > bound->modulus ? children[i].bound : *bound;
    }
    bool *is_taken = ARENA_NEW(arena, bool, bound->modulus);
    for (const Partition *child = children; child < children + count; child++) {
        for (int64_t i = child->bound.remainder; i < bound->modulus; i += child->bound.modulus) {
            is_taken[i] = true;
        }
    }
    for (int32_t i = 0; i < bound->modulus; i++) {
        if (!is_taken[i] && steps-- == 0) {
            bound->remainder = i;
            return true;
        }
    }
    return false;
}

static void move_range(Arena *arena, const Table *table, size_t parts, int32_t steps,
                       PartitionBound *bound)
{
    Datum *lower = arena_copy(arena, bound->upper, parts, sizeof *lower);
    Datum *upper = arena_copy(arena, bound->upper, parts, sizeof *upper);
    const bool has_width = bound->values[0].kind == DATUM_NUMBER && upper[0].kind == DATUM_NUMBER;
    const double width = has_width ? upper[0].number - bound->values[0].number : SECONDS_PER_DAY;
    lower[0] = moved_on(arena, table, bound->upper[0], width, steps);
    upper[0] = moved_on(arena, table, bound->upper[0], width, steps + 1);
    bound->values = lower;
    bound->upper = upper;
}

bool partition_bound_after_newest(Arena *arena, const Table *table, int32_t parent, int32_t steps,
                                  PartitionBound *bound)
{
    const Partition *node = &table->partitions[parent];
    const Partition *children = &table->partitions[node->first_child];
    const int32_t count = partition_bounded_children(table, parent);
    *bound = count > 0 ? children[count - 1].bound : (PartitionBound){.kind = BOUND_DEFAULT};
    if (bound->kind == BOUND_LIST) {
        Datum *value = ARENA_NEW(arena, Datum, 1);
        const double width = table->calendar.is_set ? table->calendar.interval_s : 1;
        *value = moved_on(arena, table, bound->values[bound->value_count - 1], width, steps + 1);
        *bound = (PartitionBound){.kind = BOUND_LIST, .value_count = 1, .values = value};
    } else if (bound->kind == BOUND_RANGE) {
        move_range(arena, table, (size_t)table->keys[node->key].part_count, steps, bound);
    }
    return bound->kind != BOUND_HASH || find_free_remainder(arena, children, count, steps, bound);
}

/* Empty for a child of an inheritance parent whose constraint is not known. */
static const char *bound_sql(Arena *arena, const LinkTarget *target)
{
    const Table *table = target->table;
    Text text = {0};
    if (partition_is_partitioned(table, target->parent) || target->bound.kind == BOUND_RANGE) {
        ddl_write_bound(&text, table, &table->keys[table->partitions[target->parent].key],
                        &target->bound);
    }
    return arena_take_text(arena, &text);
}

/* `model` is the node whose subpartitions it copies, or NO_PARTITION. */
static void write_partition(Arena *arena, const LinkTarget *target, int32_t model, Words *sql)
{
    const Table *table = target->table;
    const int32_t children = model != NO_PARTITION ? table->partitions[model].child_count : 0;
    Text text = {0};
    text_printf(&text, "create table %s partition of %s %s", target->child_sql, target->parent_sql,
                bound_sql(arena, target));
    if (children > 0) {
        ddl_write_key(&text, table, model);
    }
    words_add(arena, sql, arena_take_text(arena, &text));
    for (int32_t i = 0; i < children; i++) {
        const int32_t child = table->partitions[model].first_child + i;
        const char *name = target->child_sql;
        const LinkTarget below = {table, model, name,
                                  arena_printf(arena, "%.*s_%d\"", (int)strlen(name) - 1, name, i),
                                  table->partitions[child].bound};
        write_partition(arena, &below, child, sql);
    }
}

static const char *inheritance_sql(Arena *arena, LinkKind kind, const LinkTarget *target)
{
    if (kind == LINK_CREATE) {
        return arena_printf(arena, "create table %s (%s) inherits (%s)", target->child_sql,
                            bound_sql(arena, target), target->parent_sql);
    }
    return arena_printf(arena, "alter table %s %sinherit %s", target->child_sql,
                        kind == LINK_ATTACH ? "" : "no ", target->parent_sql);
}

Words partition_link_write(Arena *arena, const PartitionLink *link, const LinkTarget *target)
{
    const Table *table = target->table;
    const int32_t count = partition_bounded_children(table, target->parent);
    Words sql = {0};
    if (!partition_is_partitioned(table, target->parent)) {
        words_add(arena, &sql, inheritance_sql(arena, link->kind, target));
    } else if (link->kind == LINK_CREATE) {
        const int32_t newest = table->partitions[target->parent].first_child + count - 1;
        write_partition(arena, target, count > 0 ? newest : NO_PARTITION, &sql);
    } else if (link->kind == LINK_ATTACH) {
        words_add(arena, &sql,
                  arena_printf(arena, "alter table %s attach partition %s %s", target->parent_sql,
                               target->child_sql, bound_sql(arena, target)));
    } else {
        words_add(arena, &sql,
                  arena_printf(arena, "alter table %s detach partition %s%s", target->parent_sql,
                               target->child_sql, link->is_concurrent ? " concurrently" : ""));
    }
    return sql;
}

const char *partition_link_write_table(Arena *arena, const LinkTarget *target)
{
    const char *check =
        partition_is_partitioned(target->table, target->parent) ? "" : bound_sql(arena, target);
    return arena_printf(arena, "create table if not exists %s (like %s including indexes%s%s%s)",
                        target->child_sql, target->parent_sql,
                        target->table->is_from_ddl ? " including constraints" : "",
                        *check != '\0' ? ", " : "", check);
}
