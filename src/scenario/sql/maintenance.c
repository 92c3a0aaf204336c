/* The commands that add, remove and lock partitions. */
#include "scenario/sql/functions.h"
#include "scenario/sql/translator.h"

#include <string.h>

static void deliver(Translator *translator, StatementKind kind, Relation relation)
{
    Statement *statement = &translator->statement;
    statement->kind = kind;
    statement->uses = NULL;
    statement->use_count = 0;
    if (use_add(translator, relation, ROLE_READ) != NO_USE) {
        translator_deliver(translator);
    }
}

/* A new partition may have any name; one that exists needs a macro. */
static void deliver_link(Translator *translator, StatementKind kind, const json_t *parent_range,
                         const json_t *child_range)
{
    Builder *builder = translator->builder;
    const Relation parent = relation_of_range(translator, parent_range);
    if (parent.table == NO_TABLE) {
        return;
    }
    const Table *table = &builder->context->tables[parent.table];
    const bool is_named = macro_named(translator, node_text(child_range, "relname")) != NULL;
    const Relation child = is_named ? relation_of_range(translator, child_range)
                                    : (Relation){parent.table, NEXT_PARTITION};
    if (table->top.strategy == PARTITION_NONE) {
        builder_fail(builder, "%s is not partitioned", table->name);
    } else if (parent.partition != WHOLE_TABLE && parent.partition != PARENT_ONLY) {
        builder_fail(builder, "only top-level partitions can be added and removed");
    } else if (child.table != parent.table) {
        builder_fail(builder, "the partition belongs to another table than %s", table->name);
    } else if (!is_named && kind >= STATEMENT_DETACH) {
        builder_fail(builder, "name the partition as :oldest(%s) or :partition(%s, NUMBER)",
                     table->name, table->name);
    }
    deliver(translator, kind, child);
}

static void translate_create(Translator *translator, const json_t *body)
{
    const json_t *parent = node_get(list_item(node_get(body, "inhRelations"), 0), "RangeVar");
    if (parent != NULL) {
        deliver_link(translator, STATEMENT_CREATE_PARTITION, parent, node_get(body, "relation"));
        return;
    }
    builder_warn(translator->builder, "CREATE TABLE without PARTITION OF is assumed to lock "
                                      "nothing, and to cost a round trip");
    translator->statement.kind = STATEMENT_TRIVIAL;
    translator_deliver(translator);
}

static void translate_alter(Translator *translator, const json_t *body)
{
    const json_t *commands = node_get(body, "cmds");
    const json_t *command = node_get(list_item(commands, 0), "AlterTableCmd");
    const json_t *partition = node_field(command, "def", "PartitionCmd");
    const json_t *parent = node_field(command, "def", "RangeVar");
    const json_t *altered = node_get(body, "relation");
    const char *action = list_length(commands) == 1 && node_says(body, "objtype", "OBJECT_TABLE")
                             ? node_text(command, "subtype")
                             : "";
    StatementKind kind = STATEMENT_ATTACH;
    if (name_is_among(action, "AT_DetachPartition AT_DropInherit")) {
        kind = node_get(partition, "concurrent") != NULL ? STATEMENT_DETACH_CONCURRENTLY
                                                         : STATEMENT_DETACH;
    } else if (!name_is_among(action, "AT_AttachPartition AT_AddInherit")) {
        builder_fail(translator->builder,
                     "of ALTER TABLE, only ATTACH, DETACH and [NO] INHERIT are modelled; for "
                     "another form write BEGIN; LOCK TABLE ...; SELECT pg_sleep(...); COMMIT");
        return;
    }
    deliver_link(translator, kind, parent != NULL ? parent : altered,
                 parent != NULL ? altered : node_get(partition, "name"));
}

static void translate_drop(Translator *translator, const json_t *body)
{
    const json_t *objects = node_get(body, "objects");
    for (int32_t i = 0; i < list_length(objects); i++) {
        const json_t *names = node_items(list_item(objects, i));
        const Relation relation =
            relation_find(translator, node_name(names, 1), node_name(names, 0));
        if (relation.table != NO_TABLE && relation.partition == WHOLE_TABLE) {
            builder_fail(translator->builder,
                         "only a partition can be dropped, as in DROP TABLE :oldest(%s)",
                         translator->builder->context->tables[relation.table].name);
        }
        deliver(translator, STATEMENT_DROP, relation);
    }
}

static void deliver_each(Translator *translator, StatementKind kind, const json_t *relations)
{
    for (int32_t i = 0; i < list_length(relations); i++) {
        const json_t *item = list_item(relations, i);
        const json_t *range = kind == STATEMENT_ANALYZE
                                  ? node_field(item, "VacuumRelation", "relation")
                                  : node_get(item, "RangeVar");
        deliver(translator, kind, relation_of_range(translator, range));
    }
}

static void translate_analyze(Translator *translator, const json_t *relations)
{
    deliver_each(translator, STATEMENT_ANALYZE, relations);
    for (int32_t i = 0; relations == NULL && i < translator->builder->context->table_count; i++) {
        deliver(translator, STATEMENT_ANALYZE, (Relation){i, WHOLE_TABLE});
    }
}

static void translate_lock(Translator *translator, const json_t *body)
{
    if (node_get(body, "nowait") != NULL) {
        builder_warn(translator->builder,
                     "NOWAIT is assumed to wait; a short lock_timeout has nearly its effect");
    }
    /* PostgreSQL numbers the modes from 1. */
    translator->statement.lock_mode = (LockMode)(json_integer_value(node_get(body, "mode")) - 1);
    deliver_each(translator, STATEMENT_LOCK, node_get(body, "relations"));
}

bool translate_maintenance(Translator *translator, const json_t *node)
{
    const char *type = node_type(node);
    const json_t *body = node_get(node, type);
    if (strcmp(type, "CreateStmt") == 0) {
        translate_create(translator, body);
    } else if (strcmp(type, "AlterTableStmt") == 0) {
        translate_alter(translator, body);
    } else if (strcmp(type, "DropStmt") == 0 && node_says(body, "removeType", "OBJECT_TABLE")) {
        translate_drop(translator, body);
    } else if (strcmp(type, "TruncateStmt") == 0) {
        deliver_each(translator, STATEMENT_TRUNCATE, node_get(body, "relations"));
    } else if (strcmp(type, "VacuumStmt") == 0 && node_get(body, "is_vacuumcmd") == NULL) {
        translate_analyze(translator, node_get(body, "rels"));
    } else if (strcmp(type, "LockStmt") == 0) {
        translate_lock(translator, body);
    } else {
        return false;
    }
    return true;
}
