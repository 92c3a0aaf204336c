/* Values that are drawn from a column in place of those that the model cannot compute. */
#include "bind/evaluate_parts.h"

#include "bind/stored_value.h"
#include "schema/values.h"

#include <math.h>
#include <string.h>

/* So many neighbouring values for each hash partition are sure to reach them all. */
enum { VALUES_PER_LEAF = 64 };

static uint64_t mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ (hash >> 29U)) * 0xbf58476d1ce4e5b9U;
    return hash ^ (hash >> 32U);
}

static uint64_t mix_datum(uint64_t hash, Datum value)
{
    uint64_t bits = 0;
    if (value.kind == DATUM_NUMBER) {
        memcpy(&bits, &value.number, sizeof bits);
    }
    for (const char *at = value.kind == DATUM_TEXT ? value.text : ""; *at != '\0'; at++) {
        bits = bits * 131 + (unsigned char)*at;
    }
    return mix(hash, bits);
}

/* A function of known values has one result for them. Anything else varies with the run, and if it
 * is volatile or reads a column, with the row. */
static uint64_t identity_of(const Expr *expr, const Bindings *bindings)
{
    if (expr->value != NULL) {
        return identity_of(expr->value, bindings_of_value(expr, bindings));
    }
    const Datum value = expr->argument_count == 0 ? expr_evaluate(expr, bindings) : (Datum){0};
    if (value.kind != DATUM_UNKNOWN) {
        return mix_datum(1, value);
    }
    if (expr->kind == EXPR_CAST) {
        return identity_of(expr->arguments[0], bindings);
    }
    uint64_t hash = mix_datum(expr->kind, datum_text(expr->name != NULL ? expr->name : ""));
    for (int32_t i = 0; i < expr->argument_count; i++) {
        hash = mix(hash, identity_of(expr->arguments[i], bindings));
    }
    if (expr->kind == EXPR_COLUMN) {
        hash = mix(mix(hash, (uint64_t)expr->entry->number), (uint64_t)expr->column);
    }
    if (expr->kind == EXPR_COLUMN || expr->own_volatility == VOLATILITY_VOLATILE ||
        expr->returns_set) {
        return mix(mix_datum(hash, datum_number(bindings->row)), bindings->seed);
    }
    const bool is_fixed = expr->argument_count > 0 && expr->kind < EXPR_AGGREGATE &&
                          (expr->own_volatility == VOLATILITY_IMMUTABLE || expr->compute != NULL);
    return is_fixed ? hash : mix(hash, bindings->seed);
}

static Datum drawn_for(const Column *column, uint64_t identity, const Bindings *bindings)
{
    const double share = (double)(mix(identity, 1) >> 11U) * 0x1p-53;
    return column_value(bindings->scratch, column, floor(share * floor(column->domain.count)));
}

/* A time is not cut to a date, since it may be a range's end. */
static Datum for_column(const Bindings *bindings, Datum value, const Column *column)
{
    return value.kind == DATUM_NUMBER && column->type.kind == TYPE_DATE
               ? value
               : value_in_type(bindings, value, column->type);
}

/* Whether it is a value of a sequence or a UUID that follows the clock, and so follows all rows. */
static bool is_newest(const Expr *expr, const Bindings *bindings)
{
    expr = array_behind(expr);
    if (expr->kind == EXPR_COLUMN && expr->entry->row_count > 0 && expr->column >= 0) {
        const ExprList row =
            expr->entry->rows[(int32_t)row_within_set(bindings, expr->entry->row_count)];
        return expr->column < row.count && is_newest(row.items[expr->column], bindings);
    }
    return expr_is_call(expr, "nextval") || expr_is_call(expr, "currval") ||
           expr_is_call(expr, "lastval") || expr_is_call(expr, "uuidv7") ||
           expr_is_call(expr, "uuid_generate_v7");
}

bool expr_is_new_value(const Expr *expr)
{
    expr = array_behind(expr);
    if (expr->kind == EXPR_SUBLINK) {
        return expr->query->outputs.count == 1 && expr_is_new_value(expr->query->outputs.items[0]);
    }
    if (expr->kind != EXPR_COLUMN || expr->column < 0) {
        return expr_is_call(expr, "nextval") || expr_is_call(expr, "currval") ||
               expr_is_call(expr, "lastval") ||
               (expr->type.kind == TYPE_UUID && expr->own_volatility == VOLATILITY_VOLATILE);
    }
    const RangeEntry *entry = expr->entry;
    if (entry->kind == ENTRY_TABLE && entry->role == ROLE_INSERT) {
        const Column *column = &entry->table->columns[expr->column];
        return column->sequence != NO_SEQUENCE ||
               (column->type.kind == TYPE_UUID && column->default_sql != NULL);
    }
    return entry->row_count > 0 && entry->rows != NULL && expr->column < entry->rows[0].count &&
           expr_is_new_value(entry->rows[0].items[expr->column]);
}

Datum expr_evaluate_for(const Expr *expr, const Bindings *bindings, const Column *column)
{
    const Datum value = for_column(bindings, expr_evaluate(expr, bindings), column);
    if (value.kind != DATUM_UNKNOWN) {
        return value;
    }
    if (column->order == VALUES_ASCEND && is_newest(expr, bindings)) {
        return column_value(bindings->scratch, column, fmax(floor(column->domain.count) - 1, 0));
    }
    return drawn_for(column, identity_of(expr, bindings), bindings);
}

static bool is_hashed(const Table *table, int32_t column)
{
    bool hashes = false;
    for (int32_t i = 0; i < table->key_count; i++) {
        const PartitionKey *key = &table->keys[i];
        hashes |=
            key->strategy == PARTITION_HASH && key_parts_have(key->parts, key->part_count, column);
    }
    return hashes;
}

Datum expr_evaluate_stored(const Expr *expr, const Bindings *bindings, const Table *table,
                           int32_t column)
{
    const Column *definition = &table->columns[column];
    if (definition->order != VALUES_ASCEND || !is_hashed(table, column) ||
        !is_newest(expr, bindings)) {
        return expr_evaluate_for(expr, bindings, definition);
    }
    const double count = fmax(floor(definition->domain.count), 1);
    const uint64_t recent = (uint64_t)fmin(count, (double)VALUES_PER_LEAF * table->leaf_count);
    const uint64_t back = (mix(bindings->seed, 1) + (uint64_t)bindings->row) % recent;
    return column_value(bindings->scratch, definition, count - 1 - (double)back);
}

Datum array_element_for(const Expr *array, int32_t position, const Bindings *bindings,
                        const Column *column)
{
    const Expr *inner = array_behind(array);
    if (inner->kind == EXPR_ARRAY && position < inner->argument_count) {
        return expr_evaluate_for(inner->arguments[position], bindings, column);
    }
    const Datum value = for_column(bindings, array_element(array, position, bindings), column);
    return value.kind != DATUM_UNKNOWN
               ? value
               : drawn_for(column, mix(identity_of(array, bindings), (uint64_t)position), bindings);
}
