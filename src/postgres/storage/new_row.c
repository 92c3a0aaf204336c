#include "postgres/storage/new_row.h"

#include "postgres/cost/footprints.h"

#include <math.h>
#include <string.h>

/* The server's compression shrinks a repeated pattern by about this much. */
static const double REPEAT_COMPRESSION = 87;

bool can_be_wide(SqlType type)
{
    return type.is_array || type.kind == TYPE_UNKNOWN ||
           (type.kind >= TYPE_TEXT && type.kind != TYPE_UUID);
}

static double column_bytes(const Expr *column, double unknown_bytes)
{
    const RangeEntry *entry = column->entry;
    if (entry->kind == ENTRY_TABLE && column->column == WHOLE_ROW) {
        double bytes = 0;
        for (int32_t i = 0; i < entry->table->column_count; i++) {
            bytes += entry->table->columns[i].width_bytes;
        }
        return bytes;
    }
    if (column->column < 0) {
        return FIXED_VALUE_BYTES;
    }
    if (entry->kind == ENTRY_TABLE) {
        return entry->table->columns[column->column].width_bytes;
    }
    if (entry->kind == ENTRY_VALUES && entry->row_count > 0 && entry->rows != NULL &&
        column->column < entry->rows[0].count) {
        return value_bytes(entry->rows[0].items[column->column], unknown_bytes);
    }
    if (entry->kind == ENTRY_SUBQUERY && column->column < entry->query->outputs.count) {
        return value_bytes(entry->query->outputs.items[column->column], unknown_bytes);
    }
    return unknown_bytes;
}

static double call_bytes(const Expr *call, double unknown_bytes)
{
    const char *name = call->name != NULL ? call->name : "";
    if (strcmp(name, "md5") == 0 || strcmp(name, "->") == 0 || strcmp(name, "->>") == 0) {
        return DIGEST_BYTES;
    }
    if (call->routine != NULL) {
        return unknown_bytes;
    }
    if (strcmp(name, "repeat") == 0 && call->argument_count == 2 &&
        call->arguments[1]->constant.kind == DATUM_NUMBER) {
        const double once = value_bytes(call->arguments[0], unknown_bytes);
        const double whole = once * call->arguments[1]->constant.number;
        return whole > TOAST_THRESHOLD_BYTES ? once + whole / REPEAT_COMPRESSION : whole;
    }
    double bytes = 0;
    for (int32_t i = 0; i < call->argument_count; i++) {
        bytes += value_bytes(call->arguments[i], fmin(unknown_bytes, DIGEST_BYTES));
    }
    return bytes;
}

double value_bytes(const Expr *value, double unknown_bytes)
{
    if (value->kind == EXPR_CONSTANT && value->constant.kind == DATUM_NULL) {
        return 0;
    }
    if (!can_be_wide(value->type)) {
        return FIXED_VALUE_BYTES;
    }
    switch (value->kind) {
    case EXPR_CONSTANT:
        return value->constant.kind == DATUM_TEXT ? (double)strlen(value->constant.text)
                                                  : FIXED_VALUE_BYTES;
    case EXPR_PARAMETER:
        return value->value != NULL ? value_bytes(value->value, unknown_bytes) : unknown_bytes;
    case EXPR_COLUMN:
        return column_bytes(value, unknown_bytes);
    case EXPR_CAST:
        return value_bytes(value->arguments[0], unknown_bytes);
    case EXPR_OPERATOR:
    case EXPR_FUNCTION:
    case EXPR_ARRAY:
        return call_bytes(value, unknown_bytes);
    default:
        return unknown_bytes;
    }
}

typedef struct {
    int32_t column;
    bool found;
} ColumnSearch;

static bool find_column(void *context, const Expr *expr)
{
    ColumnSearch *search = context;
    search->found |= expr->kind == EXPR_COLUMN && expr->column == search->column;
    return !search->found;
}

static bool index_reads(const RangeEntry *target, int32_t position, int32_t column)
{
    const Index *index = &target->table->indexes[position];
    ColumnSearch search = {column, false};
    for (int32_t i = 0; i < index->part_count; i++) {
        search.found |= index->parts[i].column == column;
        if (index->parts[i].column == NO_COLUMN) {
            expr_walk(target->expressions.index_parts[position][i], find_column, &search);
        }
    }
    for (int32_t i = 0; i < index->included_count; i++) {
        search.found |= index->included[i] == column;
    }
    if (index->predicate_sql != NULL) {
        expr_walk(target->expressions.index_predicates[position], find_column, &search);
    }
    return search.found;
}

bool changes_indexed_column(const RangeEntry *target, const WriteAction *action)
{
    for (int32_t i = 0; i < action->assignment_count; i++) {
        for (int32_t index = 0; index < target->table->index_count; index++) {
            if (index_reads(target, index, action->assignments[i].column)) {
                return true;
            }
        }
    }
    return false;
}
