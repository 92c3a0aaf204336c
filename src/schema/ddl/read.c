/* Goes through the files' statements, and hands each to the code that reads its kind. */
#include "schema/ddl/read.h"

#include "schema/ddl/alter.h"
#include "schema/ddl/columns.h"
#include "schema/ddl/drop.h"
#include "schema/ddl/finish.h"
#include "schema/ddl/indexes.h"
#include "schema/ddl/names.h"
#include "schema/ddl/relevance.h"
#include "schema/ddl/routines.h"
#include "schema/ddl/session.h"
#include "schema/ddl/tables.h"
#include "schema/ddl/triggers.h"
#include "schema/ddl/types.h"
#include "schema/ddl/views.h"
#include "sql/statements.h"

#include <string.h>

const char *block_statement_ddl(const char *sql)
{
    sql = sql_past(sql, "begin");
    const char *test = sql_after(sql, "if not exists (");
    if (test != NULL) {
        sql = sql_after(sql_find(test, ")").end, "then");
    }
    if (sql == NULL) {
        return NULL;
    }
    const SqlPiece verb = token_at(sql);
    if (token_is(verb, "create alter")) {
        return verb.start;
    }
    const bool is_handler = token_is(verb, "exception when") &&
                            token_is(token_at(sql_find(sql, "then").end), "null raise");
    return is_handler || token_is(verb, "end raise null comment grant revoke insert update delete")
               ? ""
               : NULL;
}

static bool read_block(DdlReader *reader, const json_t *body)
{
    const char *code = "";
    for (int32_t i = 0; i < list_length(node_get(body, "args")); i++) {
        const json_t *option = node_get(list_item(node_get(body, "args"), i), "DefElem");
        if (node_says(option, "defname", "as")) {
            code = node_text(node_get(node_get(option, "arg"), "String"), "sval");
            reader_point_at(reader, option);
        }
    }
    const Origin origin = reader_origin(reader);
    Arena scratch = {0};
    bool is_plain = true;
    for (SqlStatements at = {.rest = code}; is_plain && statements_next(&at);) {
        is_plain = block_statement_ddl(sql_slice(&scratch, at.start, at.end)) != NULL;
    }
    if (!is_plain && code_may_change_tables(code)) {
        reader_warn(reader, "this DO block is not run, so any partitions or other objects that it "
                            "makes are missing; set `partitions` for the table, or use the output "
                            "of pg_dump --schema-only");
    }
    bool ok = true;
    for (SqlStatements at = {.rest = code}; ok && is_plain && statements_next(&at);) {
        const char *sql = block_statement_ddl(sql_slice(&scratch, at.start, at.end));
        reader->is_repeated = false;
        ok = *sql == '\0' ||
             reader_apply(reader, sql, (Origin){origin.file, origin.line + at.line}) ||
             reader->is_repeated;
    }
    arena_free(&scratch);
    return ok;
}

bool reader_apply_node(DdlReader *reader, const json_t *node)
{
    static const struct {
        const char *type;
        bool (*read)(DdlReader *reader, const json_t *body);
    } READERS[] = {
        {"AlterTableStmt", alter_table},
        {"CreateStmt", tables_create},
        {"IndexStmt", indexes_create},
        {"CreateSeqStmt", columns_create_sequence},
        {"AlterSeqStmt", columns_alter_sequence},
        {"CreateForeignTableStmt", tables_create},
        {"ViewStmt", views_create},
        {"CreateTableAsStmt", views_create_table},
        {"RuleStmt", views_create_rule},
        {"CreateFunctionStmt", routines_create},
        {"AlterFunctionStmt", routines_alter},
        {"CreateTrigStmt", triggers_create},
        {"CreatePolicyStmt", policies_create},
        {"AlterPolicyStmt", policies_alter},
        {"CreateEnumStmt", types_create_enum},
        {"AlterEnumStmt", types_alter_enum},
        {"CreateDomainStmt", types_create_domain},
        {"CompositeTypeStmt", types_create_composite},
        {"CreateRangeStmt", types_create_range},
        {"RenameStmt", alter_name},
        {"AlterObjectSchemaStmt", alter_schema},
        {"DropStmt", drop_objects},
        {"VariableSetStmt", session_set},
        {"AlterDatabaseSetStmt", session_set_default},
        {"AlterRoleSetStmt", session_set_default},
        {"SelectStmt", session_select},
        {"CallStmt", session_select},
        {"CreateSchemaStmt", session_create_schema},
        {"CreateExtensionStmt", session_create_extension},
        {"DefineStmt", session_create_collation},
        {"DoStmt", read_block},
    };
    const char *type = node_type(node);
    for (int32_t i = 0; i < LENGTH_OF(READERS); i++) {
        if (strcmp(type, READERS[i].type) == 0) {
            return READERS[i].read(reader, node_get(node, type));
        }
    }
    return true;
}

bool reader_apply(DdlReader *reader, const char *sql, Origin origin)
{
    reader->sql = sql;
    reader->origin = origin;
    reader->location = 0;
    reader->statement_count++;
    if (*sql == '\\') {
        if (token_is(token_at(sql + 1), "i ir include include_relative gexec")) {
            reader_warn(reader, "%.*s is not run, so what it makes is missing",
                        (int)strcspn(sql, " \t\n"), sql);
        }
        return true;
    }
    if (statement_is_harmless(sql)) {
        return true;
    }
    size_t offset = 0;
    Error cause;
    json_t *tree = repeats_parse(&reader->repeats, &reader->sql, &offset, &cause);
    if (tree == NULL) {
        reader->location = (int32_t)offset;
        return reader_fail(reader, "%s", cause.message);
    }
    const bool ok =
        reader_apply_node(reader, node_get(list_item(node_get(tree, "stmts"), 0), "stmt"));
    json_decref(tree);
    return ok;
}

static bool reader_apply_file(DdlReader *reader, const DdlFile *file)
{
    Text sql = {0};
    bool ok = true;
    reader->search_path = (Words){0};
    SqlStatements at = {.rest = file->text,
                        .rest_line = file->first_line > 0 ? file->first_line : 1};
    while (ok && statements_next(&at)) {
        text_clear(&sql);
        text_append_bytes(&sql, at.start, (size_t)(at.end - at.start));
        ok = reader_apply(reader, text_string(&sql), (Origin){file->path, at.line});
    }
    reader->location = 0;
    text_free(&sql);
    return ok;
}

void reader_open(DdlReader *reader, Arena *arena, Words *warnings, Error *error)
{
    *reader =
        (DdlReader){.arena = arena, .warnings = warnings, .error = error, .names = json_object()};
    (void)name_add_schema(reader, "public");
}

void reader_close(DdlReader *reader)
{
    repeats_free(&reader->repeats);
    json_decref(reader->names);
    arena_free(&reader->scratch);
}

bool ddl_read(Arena *arena, const DdlFile *files, int32_t file_count, Schema *schema,
              Words *warnings, Error *error)
{
    Error failure = {0};
    DdlReader reader;
    reader_open(&reader, arena, warnings, &failure);
    *schema = (Schema){.is_from_ddl = true};
    bool ok = true;
    for (int32_t i = 0; ok && i < file_count; i++) {
        DdlFile file = files[i];
        file.path = arena_string(arena, file.path);
        ok = reader_apply_file(&reader, &file);
    }
    ok = ok && finish_schema(&reader, schema);
    if (reader.warning_count > MAX_DDL_WARNINGS) {
        words_add(arena, warnings,
                  arena_printf(arena, "%d more warnings about the schema are left out",
                               reader.warning_count - MAX_DDL_WARNINGS));
    }
    if (!ok) {
        *error = failure;
    }
    reader_close(&reader);
    return ok;
}
