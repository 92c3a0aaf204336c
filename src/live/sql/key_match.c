#include "live/sql/key_match.h"

#include "schema/values.h"

#include <math.h>
#include <string.h>

#define FRACTION_PARTS 1e10
#define LARGEST_PRODUCT 9e15

enum { CHECKED_ROWS = 61 };

/* All of a step's stretches as one, since pgbench has no arrays. */
static Stretch joined_stretches(const RowStep *step)
{
    const Stretch *first = step->stretches;
    const Stretch *last = first + step->stretch_count - 1;
    return (Stretch){first->first_row, fmax(1, last->first_row + last->rows - first->first_row),
                     first->first, last->first + last->count - first->first};
}

static double value_in_row(const Column *column, double row)
{
    double number = row;
    for (int32_t i = 0; i < column->rule.step_count; i++) {
        const RowStep *step = &column->rule.steps[i];
        if (step->stretch_count > 0) {
            const Stretch all = joined_stretches(step);
            number = all.first + floor((number - all.first_row) * all.count / all.rows);
        } else {
            const double shift = step->run > 0 ? floor(number / step->run) : 0;
            number = number * step->multiplier < LARGEST_PRODUCT
                         ? fmod(number * step->multiplier + shift, step->count)
                         : NAN;
        }
    }
    return floor(column->rule.values.first + column->rule.values.step * number);
}

static bool has_simple_values(Arena *arena, const Table *table, int32_t column)
{
    for (int32_t i = 0; i <= CHECKED_ROWS; i++) {
        const double row = floor((table_rows(table) - 1) * i / CHECKED_ROWS);
        const Datum value = table_value(arena, table, column, row);
        if (value.kind != DATUM_NUMBER ||
            value.number != value_in_row(&table->columns[column], row)) {
            return false;
        }
    }
    return true;
}

/* The variable that is stored in the column as it is, or as seconds since 1970. */
static int32_t stored_variable(const Query *query, int32_t column)
{
    const Expr *value = NULL;
    for (int32_t i = 0; i < query->actions[0].assignment_count; i++) {
        const Assignment *assignment = &query->actions[0].assignments[i];
        value = assignment->column == column ? assignment->value : value;
    }
    bool is_number = type_is_integer(query->target->table->columns[column].type.kind);
    while (value != NULL && value->argument_count == 1) {
        const bool makes_time =
            value->kind == EXPR_FUNCTION && strcmp(value->name, "to_timestamp") == 0;
        is_number = is_number || makes_time;
        value = makes_time || value->kind == EXPR_CAST ? value->arguments[0] : NULL;
    }
    return is_number && value != NULL && value->kind == EXPR_PARAMETER && !value->is_drawn
               ? value->variable
               : NO_VARIABLE;
}

static bool is_free(const Script *script, int32_t variable)
{
    for (int32_t i = 0; i < script->free_variable_count; i++) {
        if (script->free_variables[i].variable == variable) {
            return true;
        }
    }
    return false;
}

static void match_key(Arena *arena, const Table *referenced, const Script *script,
                      const Query *query, const ForeignKey *key, KeyMatch *matches)
{
    int32_t variables[MAX_INDEX_COLUMNS];
    KeyMatch match = {.table = referenced};
    for (int32_t i = 0; i < key->column_count; i++) {
        const int32_t position = key->referenced_columns[i];
        const Column *column = &referenced->columns[position];
        variables[i] = stored_variable(query, key->columns[i]);
        if (variables[i] == NO_VARIABLE || is_free(script, variables[i]) ||
            !has_simple_values(arena, referenced, position)) {
            return;
        }
        /* A partition key comes first, so that the row goes where the script means it to. */
        if (column->rule.distinct >= table_rows(referenced) && column->rule.values.step > 0 &&
            (match.anchor == NULL || is_partition_key(referenced, position))) {
            match.anchor = column;
            match.anchor_variable = variables[i];
        }
    }
    for (int32_t i = 0; match.anchor != NULL && i < key->column_count; i++) {
        match.column = &referenced->columns[key->referenced_columns[i]];
        matches[variables[i]] = matches[variables[i]].table == NULL ? match : matches[variables[i]];
    }
}

const KeyMatch *key_matches(Arena *arena, const Schema *schema, const Script *script)
{
    KeyMatch *matches = ARENA_NEW(arena, KeyMatch, script->variable_count + 1);
    bool *is_inserted = ARENA_NEW(arena, bool, schema->table_count + 1);
    for (int32_t i = 0; schema->is_from_ddl && i < script->statement_count; i++) {
        for (int32_t j = 0; j < script->statements[i].query_count; j++) {
            const Query *query = script->statements[i].queries[j];
            if (query->command != COMMAND_INSERT || query->action_count == 0 ||
                query->target->table == NULL) {
                continue;
            }
            const Table *table = query->target->table;
            for (int32_t k = 0; k < table->foreign_key_count; k++) {
                const ForeignKey *key = &table->foreign_keys[k];
                const Table *referenced = &schema->tables[key->referenced_table];
                /* A row that the script has inserted itself needs no help. */
                if (key->column_count > 1 && !is_inserted[key->referenced_table] &&
                    table_rows(referenced) >= 1) {
                    match_key(arena, referenced, script, query, key, matches);
                }
            }
            is_inserted[table - schema->tables] = true;
        }
    }
    return matches;
}

double key_match_value(const KeyMatch *match, double anchor_value)
{
    const Domain *values = &match->anchor->rule.values;
    const double rows = floor(table_rows(match->table));
    const double position = round((anchor_value - values->first) / values->step);
    return value_in_row(match->column, position - floor(position / rows) * rows);
}

void key_match_write(const KeyMatch *match, const Script *script, const char *name, Text *text)
{
    const Domain *anchors = &match->anchor->rule.values;
    const ValueRule *rule = &match->column->rule;
    const double rows = floor(table_rows(match->table));
    text_printf(text, "\\set %s (int((:%s - %.0f) / double(%.17g)) %% %.0f + %.0f) %% %.0f\n", name,
                script->variable_names[match->anchor_variable], anchors->first, anchors->step, rows,
                rows, rows);
    for (const RowStep *step = rule->steps; step < rule->steps + rule->step_count; step++) {
        if (step->stretch_count > 0) {
            const Stretch all = joined_stretches(step);
            text_printf(text, "\\set %s %.0f + (:%s - %.0f) * %.0f / %.0f\n", name, all.first, name,
                        all.first_row, all.count, all.rows);
        } else {
            text_printf(text, "\\set %s (:%s * %.0f", name, name, step->multiplier);
            if (step->run > 0) {
                text_printf(text, " + :%s / %.0f", name, step->run);
            }
            text_printf(text, ") %% %.0f\n", step->count);
        }
    }
    /* Whole numbers only, since int() rounds in some versions of pgbench and cuts off in others. */
    const double whole = floor(rule->values.step);
    text_printf(text, "\\set %s %.0f + :%s * %.0f + :%s * %.0f / %.0f\n", name, rule->values.first,
                name, whole, name, ceil((rule->values.step - whole) * FRACTION_PARTS),
                FRACTION_PARTS);
}
