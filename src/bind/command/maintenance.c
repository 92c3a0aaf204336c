#include "bind/command/maintenance.h"

#include "bind/clause/relation.h"
#include "schema/partitions.h"
#include "sql/fragments.h"

#include <math.h>
#include <string.h>

/* `measure` sends a script's commands to a real server, so none may reach a role or a database. */
static bool is_on_relations(const char *type, const json_t *body)
{
    static const char *const fields[][2] = {
        {"DropStmt", "removeType"}, {"RenameStmt", "renameType"}, {"AlterTableStmt", "objtype"},
        {"CommentStmt", "objtype"}, {"GrantStmt", "objtype"},     {"ReindexStmt", "kind"},
    };
    for (int32_t i = 0; i < LENGTH_OF(fields); i++) {
        if (strcmp(type, fields[i][0]) == 0) {
            return !node_says(body, "targtype", "ACL_TARGET_ALL_IN_SCHEMA") &&
                   name_is_among(
                       node_text(body, fields[i][1]),
                       "OBJECT_TABLE OBJECT_INDEX OBJECT_VIEW OBJECT_MATVIEW "
                       "OBJECT_SEQUENCE OBJECT_COLUMN OBJECT_TABCONSTRAINT OBJECT_TRIGGER "
                       "OBJECT_POLICY REINDEX_OBJECT_TABLE REINDEX_OBJECT_INDEX");
        }
    }
    return name_is_among(type, "CreateStmt IndexStmt TruncateStmt VacuumStmt LockStmt ViewStmt "
                               "CreateTrigStmt CreatePolicyStmt AlterPolicyStmt CreateSeqStmt "
                               "AlterSeqStmt") ||
           (strcmp(type, "ClusterStmt") == 0 && node_get(body, "relation") != NULL);
}

static void note_table(Binder *binder, int32_t table)
{
    Statement *statement = binder->statement;
    int32_t *tables = (int32_t *)statement->named_tables;
    for (int32_t i = 0; i < statement->named_table_count; i++) {
        table = tables[i] == table ? NO_TABLE : table;
    }
    if (table != NO_TABLE) {
        *ARENA_PUSH(binder->arena, tables, statement->named_table_count) = table;
        statement->named_tables = tables;
    }
}

static int32_t table_with_index(const Schema *schema, const char *name)
{
    for (int32_t i = 0; i < schema->table_count; i++) {
        for (int32_t j = 0; j < schema->tables[i].index_count; j++) {
            const char *index = schema->tables[i].indexes[j].name;
            if (index != NULL && strcmp(index, name) == 0) {
                return i;
            }
        }
    }
    return NO_TABLE;
}

/* A name that is unknown may be one that an earlier command makes. */
static void note_name(Binder *binder, const char *schema, const char *name)
{
    const SqlPiece *macro = macro_named(binder, name);
    NamedRelation found = {.table = NO_TABLE};
    if (macro != NULL) {
        found = macro_parent(binder, macro, NULL);
        const Table *table = found.table != NO_TABLE ? &binder->schema->tables[found.table] : NULL;
        /* Which partitions there are by then is not known yet. */
        if (table == NULL || partition_strategy(table, found.partition) == PARTITION_NONE ||
            macro->macro == MACRO_DEFAULT) {
            (void)binder_find_relation(binder, "", name, NULL);
        }
    } else if (!schema_find_relation(binder->schema,
                                     (QualifiedName){*schema != '\0' ? schema : NULL, name},
                                     &found)) {
        found.table = table_with_index(binder->schema, name);
    }
    note_table(binder, found.table);
}

static bool note_names(void *state, const char *field, json_t *value)
{
    Binder *binder = state;
    if (*node_text(value, "relname") != '\0') {
        note_name(binder, node_text(value, "schemaname"), node_text(value, "relname"));
    }
    for (int32_t i = 0; strcmp(field, "objects") == 0 && i < list_length(value); i++) {
        const json_t *names = node_items(list_item(value, i));
        if (names != NULL) {
            note_name(binder, node_name(names, 1), node_name(names, 0));
        }
    }
    return binder_spend(binder, 1);
}

/* Without DDL, a table has whatever columns its statements name. */
static void declare_indexed_columns(Binder *binder, const json_t *parts)
{
    const Statement *statement = binder->statement;
    const BindContext *context = binder->context;
    for (int32_t i = 0; statement->named_table_count > 0 && i < list_length(parts); i++) {
        const char *name = node_text(node_get(list_item(parts, i), "IndexElem"), "name");
        if (*name != '\0' && !context->follows_change) {
            (void)context->declare_column(context->declarer, statement->named_tables[0], name,
                                          TYPE_UNKNOWN);
        }
    }
}

bool bind_maintenance(Binder *binder, const json_t *node)
{
    const char *type = node_type(node);
    const json_t *body = node_get(node, type);
    Statement *statement = binder->statement;
    if (!is_on_relations(type, body)) {
        return false;
    }
    statement->kind = strcmp(type, "LockStmt") == 0 ? STATEMENT_LOCK : STATEMENT_COMMAND;
    statement->needs_own_transaction =
        node_get(body, "is_vacuumcmd") != NULL || sql_has(binder->text, "concurrently");
    tree_walk(node, note_names, binder);
    const bool is_of_all = strcmp(type, "VacuumStmt") == 0 && node_get(body, "rels") == NULL;
    for (int32_t i = 0; is_of_all && i < binder->schema->table_count; i++) {
        note_table(binder, i);
    }
    if (binder_declares_columns(binder)) {
        declare_indexed_columns(binder, node_get(body, "indexParams"));
    }
    if (node_get(body, "nowait") != NULL) {
        binder_warn(binder,
                    "NOWAIT is assumed to wait; a short lock_timeout has nearly its effect");
    }
    binder->context->follows_change |=
        binder->hooks->depth == 0 &&
        name_is_among(type, "CreateStmt AlterTableStmt RenameStmt ViewStmt CreateSeqStmt");
    return true;
}

Statement *unbound_statement(BindContext *context, const BindHooks *hooks, StatementKind kind,
                             const char *sql)
{
    Statement *statement = ARENA_NEW(context->arena, Statement, 1);
    *statement = (Statement){.kind = kind,
                             .origin = hooks->origin,
                             .sql = arena_string(context->arena, sql),
                             .lock_timeout_ns = NAN,
                             .statement_timeout_ns = NAN};
    return statement;
}

Statement *bind_dump(BindContext *context, const BindHooks *hooks, const char *sql)
{
    if (strcmp(sql, DUMP_SQL) != 0 && strcmp(sql, SCHEMA_DUMP_SQL) != 0) {
        return NULL;
    }
    Statement *statement = unbound_statement(context, hooks, STATEMENT_DUMP, sql);
    int32_t *tables = ARENA_NEW(context->arena, int32_t, context->schema->table_count);
    for (int32_t i = 0; i < context->schema->table_count; i++) {
        tables[statement->named_table_count++] = i;
    }
    statement->named_tables = tables;
    return statement;
}
