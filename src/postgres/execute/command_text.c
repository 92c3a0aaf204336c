#include "postgres/execute/command_text.h"

#include "schema/partitions.h"
#include "sql/fragments.h"

#include <string.h>

typedef struct {
    History *history;
    Arena *arena;
    StagedCommand *command;
    PartitionLink link;
    CommandText *text;
    Error *error;
} Wording;

/* A node of some version's table. */
typedef struct {
    const Table *table; /* NULL if there is none */
    int32_t node;
} Place;

static const char *name_sql(Arena *arena, QualifiedName name)
{
    const char *bare = sql_name_in_quotes(arena, name.name);
    return name.schema == NULL
               ? bare
               : arena_printf(arena, "%s.%s", sql_name_in_quotes(arena, name.schema), bare);
}

static const Schema *present_schema(const Wording *wording)
{
    const SchemaVersion *version =
        history_version(wording->history, wording->command->before, wording->error);
    return version != NULL ? schema_version_schema(version) : NULL;
}

static Place find_now(const Wording *wording, QualifiedName name)
{
    const Schema *schema = present_schema(wording);
    NamedRelation found;
    return schema != NULL && schema_find_relation(schema, name, &found) && found.table != NO_TABLE
               ? (Place){&schema->tables[found.table], found.partition}
               : (Place){0};
}

static bool is_move_of(const PartitionMove *move, const PartitionMove *like)
{
    return move->parent.name != NULL && move->macro == like->macro &&
           strcmp(move->parent.name, like->parent.name) == 0 &&
           strcmp(move->parent.schema, like->parent.schema) == 0;
}

static bool adds_partition(LinkKind kind)
{
    return kind == LINK_CREATE || kind == LINK_ATTACH;
}

static bool refuse_macro(const Wording *wording, const SqlPiece *macro, const char *lack)
{
    return error_at(wording->error, ERROR_INPUT, wording->command->statement.origin,
                    "%.*s: the table %s", (int)(macro->end - macro->start), macro->start, lack);
}

static void take_child(Arena *arena, Place parent, int32_t node, PartitionMove *move)
{
    move->child = partition_name(arena, parent.table, node);
    move->bound = parent.table->partitions[node].bound;
}

static LinkTarget link_target(Arena *arena, Place parent, QualifiedName child, PartitionBound bound)
{
    return (LinkTarget){parent.table, parent.node,
                        name_sql(arena, partition_name(arena, parent.table, parent.node)),
                        name_sql(arena, child), bound};
}

/* After a command has added :next, that is what the others mean, until one makes another. */
static void find_next(const Wording *wording, Place first, Place parent, PartitionMove *move)
{
    Arena *arena = wording->arena;
    int32_t added = 0;
    for (const StagedCommand *earlier = wording->command->before->made_by; earlier != NULL;
         earlier = earlier->before->made_by) {
        added += is_move_of(&earlier->move, move) && adds_partition(earlier->move.kind);
    }
    const int32_t number = partition_bounded_children(first.table, first.node) + added;
    move->child = partition_child_name(arena, first.table, first.node, number);
    (void)partition_bound_after_newest(arena, parent.table, parent.node, 0, &move->bound);
    if (adds_partition(wording->link.kind) ||
        sql_after(wording->command->statement.sql, "create table") != NULL ||
        find_now(wording, move->child).table != NULL) {
        return;
    }
    const QualifiedName latest = partition_child_name(arena, first.table, first.node, number - 1);
    if (added > 0 && find_now(wording, latest).table != NULL) {
        move->child = latest;
    } else {
        const LinkTarget target = link_target(arena, parent, move->child, move->bound);
        words_add(arena, &wording->text->preparation, partition_link_write_table(arena, &target));
    }
}

/* A partition that was detached under a macro stays that macro's until it is dropped, and one that
 * was dropped can be created again under it. */
static const PartitionMove *find_departed(const Wording *wording, const PartitionMove *like)
{
    const bool creates = wording->link.kind == LINK_CREATE;
    for (const StagedCommand *earlier = wording->command->before->made_by;
         earlier != NULL && wording->link.kind != LINK_DETACH; earlier = earlier->before->made_by) {
        const PartitionMove *move = &earlier->move;
        if (is_move_of(move, like) && move->kind == (creates ? LINK_NONE : LINK_DETACH)) {
            const Place place = find_now(wording, move->child);
            if (creates ? place.table == NULL : place.table != NULL && place.node == 0) {
                return move;
            }
        }
    }
    return NULL;
}

static bool find_changing(const Wording *wording, const SqlPiece *macro, Place first,
                          PartitionMove *move)
{
    const Place parent = find_now(wording, move->parent);
    if (parent.table == NULL) {
        return present_schema(wording) != NULL && refuse_macro(wording, macro, "is gone by then");
    }
    const int32_t count = partition_bounded_children(parent.table, parent.node);
    const PartitionMove *departed =
        macro->macro == MACRO_NEXT ? NULL : find_departed(wording, move);
    if (departed != NULL) {
        move->child = departed->child;
        move->bound = departed->bound;
    } else if (macro->macro == MACRO_NEXT && parent.table->partitions[parent.node].key != NO_KEY) {
        find_next(wording, first, parent, move);
    } else if (count > 0) {
        take_child(wording->arena, parent,
                   parent.table->partitions[parent.node].first_child +
                       (macro->macro == MACRO_NEWEST ? count - 1 : 0),
                   move);
    } else {
        return refuse_macro(wording, macro, "has no partitions left");
    }
    return true;
}

/* :partition(t, k) counts the partitions that there were at first. */
static bool find_partition(const Wording *wording, const SqlPiece *macro, PartitionMove *move)
{
    const Schema *schema = &wording->history->model->scenario->schema;
    NamedRelation found;
    if (!schema_find_macro_parent(schema, macro, &found) ||
        partition_strategy(&schema->tables[found.table], found.partition) == PARTITION_NONE) {
        return refuse_macro(wording, macro, "is not one of the scenario's partitioned tables");
    }
    const Place first = {&schema->tables[found.table], found.partition};
    const int32_t count = partition_bounded_children(first.table, first.node);
    *move = (PartitionMove){.kind = wording->link.kind,
                            .macro = macro->macro,
                            .parent = partition_name(wording->arena, first.table, first.node)};
    if (macro->macro != MACRO_DEFAULT && macro->macro != MACRO_NUMBERED) {
        return find_changing(wording, macro, first, move);
    }
    const int32_t node =
        macro->macro == MACRO_DEFAULT
            ? partition_default_child(first.table, first.node)
            : first.table->partitions[first.node].first_child + macro->number % (count + 1);
    if (macro->macro == MACRO_NUMBERED && (macro->number < 0 || macro->number >= count)) {
        return refuse_macro(wording, macro,
                            arena_printf(wording->arena, "has partitions 0 to %d", count - 1));
    }
    if (node == NO_PARTITION) {
        return refuse_macro(wording, macro, "has no default partition");
    }
    take_child(wording->arena, first, node, move);
    return true;
}

static bool check_link(const Wording *wording, Place parent, bool has_room)
{
    const Origin origin = wording->command->statement.origin;
    if (adds_partition(wording->link.kind) && !has_room) {
        return error_at(wording->error, ERROR_UNSUPPORTED, origin,
                        "the hash partitions of %s already take every remainder, so PostgreSQL "
                        "cannot add one; detach or drop one first",
                        parent.table->section);
    }
    return !wording->link.is_concurrent ||
           partition_default_child(parent.table, parent.node) == NO_PARTITION ||
           error_at(wording->error, ERROR_UNSUPPORTED, origin,
                    "PostgreSQL cannot detach concurrently from a table with a default partition; "
                    "leave out one or the other");
}

/* A partition that is there already is first taken away, and keeps its bound. `bound` is NULL for
 * that after the newest. */
static bool write_link(const Wording *wording, Place parent, QualifiedName child,
                       const PartitionBound *bound)
{
    Arena *arena = wording->arena;
    const LinkKind kind = wording->link.kind;
    Words *preparation = &wording->text->preparation;
    const Place present = find_now(wording, child);
    const bool is_attached = present.table == parent.table && present.node > 0;
    LinkTarget target = link_target(arena, parent, child, (PartitionBound){0});
    bool has_room = true;
    if (is_attached || bound != NULL) {
        target.bound = is_attached ? present.table->partitions[present.node].bound : *bound;
    } else {
        has_room = partition_bound_after_newest(arena, parent.table, parent.node, 0, &target.bound);
    }
    if (kind == LINK_ATTACH && present.table == NULL) {
        words_add(arena, preparation, partition_link_write_table(arena, &target));
    } else if (kind == LINK_ATTACH && is_attached) {
        const PartitionLink detach = {.kind = LINK_DETACH};
        words_add(arena, preparation, partition_link_write(arena, &detach, &target).items[0]);
    } else if (kind == LINK_CREATE && is_attached && wording->link.child.kind == PIECE_PARTITION) {
        words_add(arena, preparation, arena_printf(arena, "drop table %s", target.child_sql));
    }
    wording->text->sql = partition_link_write(arena, &wording->link, &target);
    return check_link(wording, parent, has_room);
}

static Place link_parent(const Wording *wording)
{
    const PartitionLink *link = &wording->link;
    const Place parent = link->kind != LINK_NONE && token_is_name(link->parent)
                             ? find_now(wording, name_at_piece(wording->arena, link->parent))
                             : (Place){0};
    return parent.table != NULL && parent.table->partitions[parent.node].key != NO_KEY ? parent
                                                                                       : (Place){0};
}

static Wording wording_for(History *history, StagedCommand *command, CommandText *text,
                           Error *error)
{
    *text = (CommandText){0};
    return (Wording){history, &history->arena,
                     command, partition_link_read(command->statement.sql),
                     text,    error};
}

bool command_text(History *history, StagedCommand *command, CommandText *text, Error *error)
{
    const Wording wording = wording_for(history, command, text, error);
    const char *written = command->statement.sql;
    Text sql = {0};
    bool ok = true;
    for (SqlPiece piece = sql_scan(written); ok && piece.kind != PIECE_END;
         piece = sql_scan(piece.end)) {
        PartitionMove move;
        if (piece.kind != PIECE_PARTITION) {
            text_append_bytes(&sql, piece.start, (size_t)(piece.end - piece.start));
        } else if ((ok = find_partition(&wording, &piece, &move))) {
            text_append(&sql, name_sql(wording.arena, move.child));
            if (piece.start == wording.link.child.start ||
                sql_after(written, "drop table") != NULL) {
                command->move = move;
            }
        }
    }
    words_add(wording.arena, &text->sql, arena_take_text(wording.arena, &sql));
    command->shows_at_first_commit = wording.link.is_concurrent;
    const Place parent =
        ok && wording.link.child.kind == PIECE_PARTITION ? link_parent(&wording) : (Place){0};
    if (parent.table == NULL) {
        return ok;
    }
    return write_link(&wording, parent, command->move.child,
                      command->move.macro == MACRO_NEXT ? NULL : &command->move.bound);
}

/* A stage shows a partition as detached from the first commit of a concurrent detach on, whether
 * that came to its end or not. For FINALIZE, the partition is put back. */
static bool restore_pending(const Wording *wording)
{
    const StagedCommand *detach = wording->command->before->made_by;
    while (detach != NULL && !detach->shows_at_first_commit) {
        detach = detach->before->made_by;
    }
    const SchemaVersion *version =
        detach != NULL ? history_version(wording->history, detach->before, wording->error) : NULL;
    if (version == NULL) {
        return false;
    }
    const Schema *schema = schema_version_schema(version);
    const QualifiedName child =
        detach->move.child.name != NULL
            ? detach->move.child
            : name_at_piece(wording->arena, partition_link_read(detach->statement.sql).child);
    NamedRelation found;
    if (!schema_find_relation(schema, child, &found) || found.partition <= 0) {
        return false;
    }
    const Table *table = &schema->tables[found.table];
    const Partition *node = &table->partitions[found.partition];
    const LinkTarget target =
        link_target(wording->arena, (Place){table, node->parent}, child, node->bound);
    wording->text->preparation =
        partition_link_write(wording->arena, &(PartitionLink){.kind = LINK_ATTACH}, &target);
    return true;
}

bool command_text_fitted(History *history, StagedCommand *command, CommandText *text, Error *error)
{
    const Wording wording = wording_for(history, command, text, error);
    if (sql_has(command->statement.sql, "finalize")) {
        return restore_pending(&wording);
    }
    const Place parent = token_is_name(wording.link.child) ? link_parent(&wording) : (Place){0};
    return parent.table != NULL &&
           write_link(&wording, parent, name_at_piece(wording.arena, wording.link.child), NULL);
}
