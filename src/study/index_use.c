#include "study/index_use.h"

#include "postgres/storage/activity.h"
#include "postgres/storage/wal_records.h"

typedef struct {
    Arena *arena;
    const Table *table;
    int32_t position;
    bool *is_read;             /* of each column, for more than to return it */
    const RangeEntry *example; /* any mention of the table, which has its expressions */
    bool is_found;
} ColumnUse;

static bool is_own_column(const ColumnUse *use, const Expr *expr)
{
    return expr->kind == EXPR_COLUMN && expr->entry->kind == ENTRY_TABLE &&
           expr->entry->table_number == use->position && expr->column >= 0;
}

static bool mark_column(void *context, const Expr *expr)
{
    const ColumnUse *use = context;
    if (is_own_column(use, expr)) {
        use->is_read[expr->column] = true;
    } else if (expr->kind == EXPR_COLUMN && expr->column >= 0) {
        expr_walk(column_definition(expr), mark_column, context);
    }
    return true;
}

/* Whether its outputs are only passed on: to the client, or to a query that says what it reads. */
static bool passes_outputs_on(const Statement *statement, const Query *query)
{
    bool passes_on = query == statement->query;
    for (int32_t i = 0; i < statement->entry_count; i++) {
        passes_on = passes_on || entry_query(statement->entries[i]) == query;
    }
    for (int32_t i = 0; i < statement->query_count; i++) {
        passes_on = passes_on && statement->queries[i]->set_operation == SET_NONE;
    }
    return passes_on;
}

static void mark_query(ColumnUse *use, const Statement *statement, const Query *query)
{
    Query reading = *query;
    if (passes_outputs_on(statement, query)) {
        reading.outputs = (ExprList){0};
        for (int32_t i = 0; i < query->outputs.count; i++) {
            if (query->outputs.items[i]->kind != EXPR_COLUMN) {
                expr_list_add(use->arena, &reading.outputs, query->outputs.items[i]);
            }
        }
    }
    query_walk(&reading, mark_column, use);
}

static void mark_statement(ColumnUse *use, const Statement *statement)
{
    for (int32_t i = 0; i < statement->entry_count; i++) {
        const RangeEntry *entry = statement->entries[i];
        if (entry->kind == ENTRY_TABLE && entry->table_number == use->position &&
            (use->example == NULL || entry->expressions.index_parts != NULL)) {
            use->example = entry;
        }
    }
    for (int32_t i = 0; i < statement->query_count; i++) {
        mark_query(use, statement, statement->queries[i]);
    }
    for (int32_t i = 0; i < statement->nested_count; i++) {
        mark_statement(use, statement->nested[i].statement);
    }
}

static bool find_read_column(void *context, const Expr *expr)
{
    ColumnUse *use = context;
    use->is_found = use->is_found || (is_own_column(use, expr) && use->is_read[expr->column]);
    return true;
}

static bool serves_a_foreign_key(const Table *table, const Index *index)
{
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        const ForeignKey *key = &table->foreign_keys[i];
        for (int32_t j = 0; j < key->column_count; j++) {
            if (key_parts_have(index->parts, index->part_count, key->columns[j])) {
                return true;
            }
        }
    }
    return false;
}

/* The DELETE that enforces a retention finds the oldest rows through it. */
static bool serves_retention(const Table *table, const Index *index)
{
    return table_expiry(table) == EXPIRY_DELETE && index_follows_arrival(table, index) &&
           type_is_time(index->parts[0].type.kind);
}

static bool could_be_scanned(ColumnUse *use, int32_t position)
{
    const Index *index = &use->table->indexes[position];
    const TableExpressions *expressions = use->example != NULL ? &use->example->expressions : NULL;
    use->is_found = false;
    for (int32_t i = 0; i < index->part_count; i++) {
        const int32_t column = index->parts[i].column;
        if (column != NO_COLUMN) {
            /* Nearly every statement names the partition key, which as a later part helps little.
             */
            use->is_found = use->is_found || (use->is_read[column] &&
                                              (i == 0 || !is_partition_key(use->table, column)));
        } else if (expressions != NULL && expressions->index_parts != NULL &&
                   expressions->index_parts[position] != NULL &&
                   expressions->index_parts[position][i] != NULL) {
            expr_walk(expressions->index_parts[position][i], find_read_column, use);
        } else {
            use->is_found = true;
        }
    }
    if (expressions != NULL && expressions->index_predicates != NULL) {
        expr_walk(expressions->index_predicates[position], find_read_column, use);
    }
    return use->is_found;
}

bool *indexes_needed(Arena *arena, const Scenario *scenario, int32_t table)
{
    const Table *definition = &scenario->schema.tables[table];
    ColumnUse use = {arena, definition, table,
                     .is_read = ARENA_NEW(arena, bool, definition->column_count)};
    for (int32_t i = 0; i < scenario->script_count; i++) {
        for (int32_t j = 0; j < scenario->scripts[i].statement_count; j++) {
            mark_statement(&use, &scenario->scripts[i].statements[j]);
        }
    }
    bool *is_needed = ARENA_NEW(arena, bool, definition->index_count);
    for (int32_t i = 0; i < definition->index_count; i++) {
        const Index *index = &definition->indexes[i];
        is_needed[i] =
            !index->unused &&
            (index->unique || index->is_scanned_elsewhere || index->constraint != BACKS_NOTHING ||
             serves_a_foreign_key(definition, index) || serves_retention(definition, index) ||
             could_be_scanned(&use, i));
    }
    return is_needed;
}
