#include "live/sql/statement_sql.h"

#include "live/sql/clock.h"
#include "live/sql/maintenance_sql.h"
#include "sql/fragments.h"

#include <math.h>
#include <string.h>

typedef struct {
    const SqlTarget *target;
    const Script *script;
    SentVariables variables;
    int32_t position;
    int32_t repeat;
    SqlClock clock;
    Text sql;
} StatementWriter;

bool statement_has_role(const Statement *statement, TableRole role)
{
    bool found = false;
    for (int32_t i = 0; i < statement->entry_count; i++) {
        found = found || statement->entries[i]->role == role;
    }
    for (int32_t i = 0; !found && i < statement->nested_count; i++) {
        found = statement_has_role(statement->nested[i].statement, role);
    }
    return found;
}

/* Without DDL, it is that of a table which the statement uses, or else of any table. */
static SqlClock statement_clock(const Schema *schema, const Statement *statement)
{
    if (schema->is_from_ddl) {
        return (SqlClock){schema->now_s, statement->kind == STATEMENT_INSERT};
    }
    for (int32_t i = 0; i < statement->entry_count + schema->table_count; i++) {
        const Table *table = i < statement->entry_count
                                 ? statement->entries[i]->table
                                 : &schema->tables[i - statement->entry_count];
        if (table != NULL && table->calendar.is_set) {
            return (SqlClock){table->calendar.now_s, false};
        }
    }
    return (SqlClock){NAN, false};
}

/* Each of these returns the end of what it replaced, or NULL. */
static const char *rewrite_variable(StatementWriter *writer, const SqlPiece *piece)
{
    const char *value = sent_variable_sql(writer->target, writer->script, writer->variables, piece,
                                          writer->position);
    text_append(&writer->sql, value != NULL ? value : "");
    return value != NULL ? piece->end : NULL;
}

/* pg_stat_statements writes interval '1 day' as interval $1, which no server takes. */
static const char *drop_type_before_parameter(const SqlPiece *piece)
{
    const bool is_type = token_is(*piece, "interval date timestamp timestamptz");
    return is_type && token_at(piece->end).kind == PIECE_PARAMETER ? piece->end : NULL;
}

static const char *rewrite_partition(StatementWriter *writer, const SqlPiece *piece)
{
    const char *name = partition_sql(writer->target, writer->script, *piece, writer->repeat);
    if (name == NULL) {
        return NULL;
    }
    text_append(&writer->sql, name);
    return piece->kind == PIECE_PARTITION ? piece->end : sql_name_end(piece->start);
}

static const char *rewrite_qualified_table(StatementWriter *writer, const SqlPiece *piece)
{
    const SqlTarget *target = writer->target;
    const SqlPiece dot = token_at(piece->end);
    if (target->only_schema == NULL || *dot.start != '.') {
        return NULL;
    }
    const SqlPiece second = token_at(dot.end);
    if (!token_is_name(*piece) || !token_is_name(second)) {
        return NULL;
    }
    const QualifiedName name = {token_name(target->arena, *piece),
                                token_name(target->arena, second)};
    NamedRelation found;
    if (!schema_find_relation(&target->scenario->schema, name, &found)) {
        return NULL;
    }
    text_append(&writer->sql, sql_relation_name(target, name));
    return second.end;
}

static const char *rewrite_piece(StatementWriter *writer, const SqlPiece *piece)
{
    const char *end =
        writer->repeat > 0 && token_is_name(*piece) ? rewrite_partition(writer, piece) : NULL;
    if (end != NULL) {
        return end;
    }
    switch (piece->kind) {
    case PIECE_WORD:
        end = clock_rewrite_piece(writer->clock, *piece, &writer->sql);
        end = end != NULL ? end : drop_type_before_parameter(piece);
        return end != NULL ? end : rewrite_qualified_table(writer, piece);
    case PIECE_QUOTED:
        return rewrite_qualified_table(writer, piece);
    case PIECE_VARIABLE:
    case PIECE_PARAMETER:
        return rewrite_variable(writer, piece);
    case PIECE_PARTITION:
        return rewrite_partition(writer, piece);
    default:
        /* A comment at the end of a statement would swallow its semicolon. */
        return starts_with(piece->start, "--") ? piece->end : NULL;
    }
}

const char *statement_sql(const SqlTarget *target, const Script *script, SentVariables variables,
                          int32_t position, int32_t repeat)
{
    const Statement *statement = &script->statements[position];
    const bool is_command = statement_is_maintenance(statement);
    const char *rewritten = is_command ? maintenance_sql(target, script, position, repeat) : NULL;
    if (rewritten != NULL) {
        return rewritten;
    }
    StatementWriter writer = {target,
                              script,
                              variables,
                              position,
                              is_command ? repeat : 0,
                              statement_clock(&target->scenario->schema, statement),
                              {0}};
    for (SqlPiece piece = sql_scan(statement->sql); piece.kind != PIECE_END;) {
        const char *end = rewrite_piece(&writer, &piece);
        if (end == NULL) {
            text_append_bytes(&writer.sql, piece.start, (size_t)(piece.end - piece.start));
        }
        piece = sql_scan(end != NULL ? end : piece.end);
    }
    const char *sql = arena_trimmed(target->arena, text_string(&writer.sql), writer.sql.length);
    text_free(&writer.sql);
    return sql;
}
