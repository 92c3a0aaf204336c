#include "live/sql/maintenance_sql.h"

#include "schema/partition_link.h"
#include "schema/partitions.h"
#include "sql/fragments.h"

#include <string.h>

/* A partition that exists or is yet to come. */
typedef struct {
    const Table *table; /* NULL if there is none */
    int32_t parent;
    int32_t number; /* among the parent's children; -1 for the default partition */
} Child;

static bool retires_partitions(const Script *script)
{
    for (int32_t i = 0; i < script->statement_count; i++) {
        const char *sql = script->statements[i].sql;
        if (sql_after(sql, "drop table") != NULL || partition_link_read(sql).kind == LINK_DETACH) {
            return true;
        }
    }
    return false;
}

static Child child_by_macro(const Schema *schema, const SqlPiece *macro, int32_t repeat)
{
    NamedRelation parent;
    if (!schema_find_macro_parent(schema, macro, &parent)) {
        return (Child){0};
    }
    const Table *table = &schema->tables[parent.table];
    const int32_t count = partition_bounded_children(table, parent.partition);
    const int32_t numbers[] = {[MACRO_OLDEST] = 0,
                               [MACRO_NEWEST] = count - 1,
                               [MACRO_NEXT] = count + repeat,
                               [MACRO_DEFAULT] = -1,
                               [MACRO_NUMBERED] = macro->number};
    return (Child){table, parent.partition, numbers[macro->macro]};
}

static Child child_by_name(const SqlTarget *target, SqlPiece piece)
{
    const Schema *schema = &target->scenario->schema;
    NamedRelation found;
    if (!token_is_name(piece) ||
        !schema_find_relation(schema, name_at_piece(target->arena, piece), &found) ||
        found.partition <= 0) {
        return (Child){0};
    }
    const Table *table = &schema->tables[found.table];
    const Partition *node = &table->partitions[found.partition];
    return (Child){table, node->parent,
                   node->bound.kind == BOUND_DEFAULT
                       ? -1
                       : found.partition - table->partitions[node->parent].first_child};
}

static Child child_on_repeat(const SqlTarget *target, const Script *script, SqlPiece piece,
                             int32_t repeat)
{
    Child child = piece.kind == PIECE_PARTITION
                      ? child_by_macro(&target->scenario->schema, &piece, repeat)
                      : child_by_name(target, piece);
    child.number = child.number == 0 && retires_partitions(script) ? repeat : child.number;
    return child;
}

static int32_t child_node(Child child)
{
    return child.number < 0 ? partition_default_child(child.table, child.parent)
                            : child.table->partitions[child.parent].first_child + child.number;
}

static const char *child_sql(const SqlTarget *target, Child child)
{
    return child.number < 0
               ? sql_partition_name(target, child.table, child_node(child))
               : sql_relation_name(target, partition_child_name(target->arena, child.table,
                                                                child.parent, child.number));
}

const char *partition_sql(const SqlTarget *target, const Script *script, SqlPiece piece,
                          int32_t repeat)
{
    const Child child = child_on_repeat(target, script, piece, repeat);
    return child.table != NULL ? child_sql(target, child) : NULL;
}

/* A new partition with a name of its own keeps it the first time, and is :next after that. */
static bool find_target(const SqlTarget *target, const Script *script, const PartitionLink *link,
                        int32_t repeat, LinkTarget *found)
{
    const Schema *schema = &target->scenario->schema;
    NamedRelation parent;
    if (link->kind == LINK_NONE || !token_is_name(link->parent) ||
        !schema_find_relation(schema, name_at_piece(target->arena, link->parent), &parent) ||
        parent.table == NO_TABLE ||
        partition_strategy(&schema->tables[parent.table], parent.partition) == PARTITION_NONE) {
        return false;
    }
    const Table *table = &schema->tables[parent.table];
    const int32_t count = partition_bounded_children(table, parent.partition);
    Child child = child_on_repeat(target, script, link->child, repeat);
    const bool is_named = child.table == NULL && (repeat == 0 || link->kind == LINK_DETACH);
    child = child.table != NULL ? child : (Child){table, parent.partition, count + repeat};
    *found = (LinkTarget){table,
                          parent.partition,
                          sql_partition_name(target, table, parent.partition),
                          child_sql(target, child),
                          {0}};
    if (is_named) {
        QualifiedName name = name_at_piece(target->arena, link->child);
        name.schema = name.schema != NULL ? name.schema : table->name.schema;
        found->child_sql = sql_relation_name(target, name);
    }
    if (child.number < partition_bounded_children(child.table, child.parent)) {
        found->bound = child.table->partitions[child_node(child)].bound;
    } else {
        (void)partition_bound_after_newest(target->arena, table, parent.partition,
                                           child.number - count, &found->bound);
    }
    return true;
}

static void write_tables(const SqlTarget *target, const Statement *statement, Text *sql)
{
    for (int32_t i = 0; i < statement->named_table_count; i++) {
        const Table *table = &target->scenario->schema.tables[statement->named_tables[i]];
        text_printf(sql, "%s %s", i > 0 ? "," : "", sql_partition_name(target, table, 0));
    }
}

/* pg_dump's locks, and a scan that makes text of every row. */
static const char *dump_sql(const SqlTarget *target, const Statement *statement)
{
    const Schema *schema = &target->scenario->schema;
    Text sql = {0};
    text_append(&sql, "select 1");
    for (const Table *table = schema->tables; table < schema->tables + schema->table_count;
         table++) {
        if (!table->is_materialized_view) {
            text_printf(&sql, ";\nlock table %s in access share mode",
                        sql_partition_name(target, table, 0));
        }
    }
    for (int32_t i = 0; strcmp(statement->sql, DUMP_SQL) == 0 && i < schema->table_count; i++) {
        text_printf(&sql, ";\nselect count(dumped::text) from %s dumped",
                    sql_partition_name(target, &schema->tables[i], 0));
    }
    return arena_take_text(target->arena, &sql);
}

/* Such a VACUUM or ANALYZE would reach every table of the database. */
static bool names_no_table(const char *sql)
{
    SqlPiece token = token_at(sql);
    const bool may_name_none = token_is(token, "vacuum analyze analyse");
    while (token_is(token, "vacuum analyze analyse full freeze verbose (")) {
        token = token_at(token_is(token, "(") ? sql_find(token.end, ")").end : token.end);
    }
    return may_name_none && token.kind == PIECE_END;
}

const char *maintenance_sql(const SqlTarget *target, const Script *script, int32_t position,
                            int32_t repeat)
{
    const Statement *statement = &script->statements[position];
    const PartitionLink link = partition_link_read(statement->sql);
    const bool is_as_meant = link.child.kind != PIECE_PARTITION && repeat == 0 && link.has_bound &&
                             target->scenario->schema.is_from_ddl;
    LinkTarget found;
    Text sql = {0};
    if (statement->kind == STATEMENT_DUMP) {
        return dump_sql(target, statement);
    }
    if (names_no_table(statement->sql)) {
        text_printf(&sql, "%s\n", statement->sql);
        write_tables(target, statement, &sql);
    } else if (!is_as_meant && find_target(target, script, &link, repeat, &found)) {
        words_join(partition_link_write(target->arena, &link, &found), ";\n", &sql);
    } else {
        return NULL;
    }
    return arena_take_text(target->arena, &sql);
}

const char *maintenance_preparation_sql(const SqlTarget *target, const Script *script,
                                        int32_t position, int32_t repeat)
{
    const PartitionLink link = partition_link_read(script->statements[position].sql);
    bool is_needed = link.kind == LINK_ATTACH;
    for (int32_t i = 0; i < position; i++) {
        is_needed = is_needed && sql_after(script->statements[i].sql, "create table") == NULL;
    }
    LinkTarget found;
    return is_needed && find_target(target, script, &link, repeat, &found)
               ? arena_printf(target->arena, "%s;\n",
                              partition_link_write_table(target->arena, &found))
               : "";
}
