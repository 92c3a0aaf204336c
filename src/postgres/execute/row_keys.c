#include "postgres/execute/row_keys.h"

#include "base/hash.h"
#include "postgres/plan/scan/scan.h"
#include "postgres/plan/scan/term.h"
#include "schema/values.h"

#include <math.h>
#include <stdlib.h>

/* Values of some of a table's columns. */
typedef struct {
    int32_t columns[MAX_INDEX_COLUMNS];
    Datum values[MAX_INDEX_COLUMNS];
    int32_t count;
} RowValues;

/* A scan's conditions, for one element of its list if it has one. */
typedef struct {
    RowValues equated;
    RowClaim set;
    bool has_others; /* that no bound describes */
    bool is_own;     /* they name what the transaction itself has made */
} Conditions;

static uint64_t mix_value(uint64_t hash, Datum value)
{
    return hash_mix(hash, leading_bits(row_bound_number(value), 53));
}

static bool is_new_value(const RowNaming *naming, const Expr *value)
{
    const Expr *source = value;
    while (source->value != NULL || source->kind == EXPR_CAST) {
        source = source->value != NULL ? source->value : source->arguments[0];
    }
    const Script *script = naming->script;
    for (int32_t i = 0; source->kind == EXPR_PARAMETER && i < script->free_variable_count; i++) {
        if (script->free_variables[i].variable == source->variable) {
            return script->free_variables[i].is_new;
        }
    }
    return expr_is_new_value(value);
}

static int32_t position_of(const RowValues *values, int32_t column)
{
    int32_t position = values->count - 1;
    while (position >= 0 && values->columns[position] != column) {
        position--;
    }
    return position;
}

static void add_value(RowValues *values, int32_t column, Datum value)
{
    if (values->count < MAX_INDEX_COLUMNS) {
        values->columns[values->count] = column;
        values->values[values->count++] = value;
    }
}

static bool add_bound(RowClaim *claim, RowBound bound)
{
    for (RowBound *same = claim->bounds; same < claim->bounds + claim->bound_count; same++) {
        if (same->column == bound.column) {
            same->low = fmax(same->low, bound.low);
            same->high = fmin(same->high, bound.high);
            return true;
        }
    }
    if (claim->bound_count == MAX_ROW_BOUNDS) {
        return false;
    }
    claim->bounds[claim->bound_count++] = bound;
    return true;
}

/* The model's text and UUIDs spell a number. */
static double stored_row(Arena *scratch, const Table *table, int32_t column, Datum value)
{
    const Column *of = &table->columns[column];
    if (value.kind != DATUM_TEXT || of->domain.listed != NULL ||
        of->domain.count < table_rows(table)) {
        return row_holding(scratch, table, column, value);
    }
    char *end = NULL;
    double number = (double)strtoull(value.text, &end, of->type.kind == TYPE_UUID ? 16 : 10);
    if (of->type.kind == TYPE_UUID && *end == '-') {
        number = number * 0x1p16 + (double)strtoull(end + 1, NULL, 16);
    }
    const double row = domain_position(of->type, &of->domain, number);
    return row < table_rows(table) &&
                   datum_compare(value, table_value(scratch, table, column, row)) == 0
               ? row
               : NAN;
}

/* A stored row is named by its number, so that its different keys agree. */
static void claim_row(const RowNaming *naming, const RowValues *key)
{
    RowClaim claim = naming->pattern;

    claim.key = 1;
    claim.row = NAN;
    for (int32_t i = 0; i < key->count; i++) {
        const double number = row_bound_number(key->values[i]);
        if (isnan(number)) {
            return;
        }
        (void)add_bound(&claim, (RowBound){key->columns[i], number, number});
        claim.key = mix_value(hash_mix(claim.key, (uint64_t)key->columns[i]), key->values[i]);
        if (isnan(claim.row)) {
            claim.row =
                stored_row(naming->bindings->scratch, claim.table, key->columns[i], key->values[i]);
        }
    }
    claim.key = isnan(claim.row) ? claim.key : hash_mix(2, (uint64_t)claim.row);
    row_claims_add(naming->claims, &claim);
}

/* False unless the index is unique, and all its columns have values. */
static bool key_of_index(const Index *index, const RowValues *values, RowValues *key)
{
    key->count = 0;
    for (int32_t i = 0; index->unique && i < index->part_count; i++) {
        const int32_t position = position_of(values, index->parts[i].column);
        if (position < 0) {
            return false;
        }
        add_value(key, values->columns[position], values->values[position]);
    }
    return index->unique;
}

/* A column may also be unique in the data without an index that says so. */
static bool find_key(const RowNaming *naming, const RowValues *values, RowValues *key)
{
    const Table *table = naming->pattern.table;
    for (int32_t i = 0; i < table->index_count; i++) {
        if (key_of_index(&table->indexes[i], values, key)) {
            return true;
        }
    }
    key->count = 0;
    for (int32_t i = 0; key->count == 0 && i < values->count; i++) {
        if (!isnan(stored_row(naming->bindings->scratch, table, values->columns[i],
                              values->values[i]))) {
            add_value(key, values->columns[i], values->values[i]);
        }
    }
    return key->count > 0;
}

static bool is_readable(const Term *term)
{
    return (term->kind == TERM_COMPARE || term->kind == TERM_ANY) &&
           term->known_at < KNOWN_PER_ROW && subject_column(term->subject) != NO_COLUMN;
}

static bool read_term(const Term *term, Datum value, Conditions *conditions)
{
    const int32_t column = subject_column(term->subject);
    const double number = row_bound_number(value);
    if (term->comparison == COMPARE_EQUAL && !isnan(number)) {
        add_value(&conditions->equated, column, value);
        return add_bound(&conditions->set, (RowBound){column, number, number});
    }
    if (!comparison_is_bound(term->comparison) || value.kind != DATUM_NUMBER) {
        return false;
    }
    const bool is_upper = comparison_is_upper(term->comparison);
    const double end = comparison_is_strict(term->comparison)
                           ? nextafter(number, is_upper ? -INFINITY : INFINITY)
                           : number;
    return add_bound(&conditions->set,
                     (RowBound){column, is_upper ? -INFINITY : end, is_upper ? end : INFINITY});
}

typedef struct {
    const Bindings *bindings;
    uint64_t hash;
} ParameterHash;

static bool hash_parameter(void *context, const Expr *expr)
{
    ParameterHash *sum = context;
    if (expr->kind == EXPR_PARAMETER || expr->own_volatility == VOLATILITY_VOLATILE) {
        const Datum value = expr_evaluate(expr, sum->bindings);
        sum->hash = value.kind != DATUM_UNKNOWN ? mix_value(sum->hash, value)
                                                : hash_mix(sum->hash, sum->bindings->seed);
    }
    return true;
}

/* `list` is the one clause with several values whose `element` is meant, or NULL. */
static void read_conditions(const RowNaming *naming, const TableScan *scan, const Expr *list,
                            int32_t element, Conditions *conditions)
{
    ParameterHash others = {naming->bindings, naming->pattern.key};
    conditions->equated.count = 0;
    conditions->set = naming->pattern;
    conditions->has_others = conditions->is_own = false;
    for (int32_t i = 0; i < scan->restrictions.count; i++) {
        const Expr *clause = scan->restrictions.items[i];
        const Term term = term_of(clause, scan->entry);
        if (is_readable(&term) && (term.kind == TERM_COMPARE || clause == list) &&
            read_term(&term, term_value(&term, element, naming->bindings), conditions)) {
            conditions->is_own |=
                term.comparison == COMPARE_EQUAL && is_new_value(naming, term.operand);
        } else {
            conditions->has_others = true;
            expr_walk(clause, hash_parameter, &others);
        }
    }
    conditions->set.key = others.hash;
}

static void claim_set(const RowNaming *naming, RowClaim *set, double rows, bool takes_all)
{
    double covered = table_rows(set->table);
    for (int32_t i = 0; !takes_all && i < set->bound_count; i++) {
        covered *= row_bound_share(set->table, set->bounds[i]);
    }
    set->is_set = true;
    set->row = NAN;
    set->share = takes_all ? 1 : fmin(1, rows / fmax(1, covered));
    row_claims_add(naming->claims, set);
}

/* The rows that a join leads to, in its order. False if the table has no key to name them by. */
static bool claim_joined_rows(const RowNaming *naming, const ScanLeaves *leaves)
{
    const Table *table = naming->pattern.table;
    for (int32_t i = 0; i < table->index_count; i++) {
        const Index *index = &table->indexes[i];
        if (!index->unique || key_parts_have(index->parts, index->part_count, NO_COLUMN)) {
            continue;
        }
        Bindings bindings = *naming->bindings;
        for (int32_t row = 0; row < (int32_t)ceil(naming->pattern.rows); row++) {
            RowValues key = {.count = 0};
            bindings.row = row;
            for (int32_t part = 0; part < index->part_count; part++) {
                const int32_t column = index->parts[part].column;
                add_value(&key, column, scan_found_value(leaves, &bindings, column));
            }
            claim_row(naming, &key);
        }
        return true;
    }
    return false;
}

static bool joins_by_new_value(const RowNaming *naming, const ScanLeaves *leaves)
{
    for (int32_t i = 0; i < leaves->join_clauses.count; i++) {
        const Term term = term_of(leaves->join_clauses.items[i], leaves->scan->entry);
        if (is_readable(&term) && is_new_value(naming, term.operand)) {
            return true;
        }
    }
    return false;
}

static const Expr *find_list(const TableScan *scan, const Bindings *bindings, int32_t *length)
{
    for (int32_t i = 0; i < scan->restrictions.count; i++) {
        if (scan->restrictions.items[i]->kind != EXPR_ANY) {
            continue;
        }
        const Term term = term_of(scan->restrictions.items[i], scan->entry);
        if (is_readable(&term) && term.comparison == COMPARE_EQUAL &&
            term_value_count(&term, bindings) <= MAX_NAMED_ROWS) {
            *length = term_value_count(&term, bindings);
            return term.clause;
        }
    }
    return NULL;
}

static int compare_claims(const void *left, const void *right)
{
    const RowClaim *one = left;
    const RowClaim *other = right;
    for (int32_t i = 0; i < one->bound_count && i < other->bound_count; i++) {
        if (one->bounds[i].low != other->bounds[i].low) {
            return one->bounds[i].low < other->bounds[i].low ? -1 : 1;
        }
    }
    return 0;
}

void name_scanned_rows(const RowNaming *naming, const ScanLeaves *leaves, bool is_cut)
{
    const TableScan *scan = leaves->scan;
    const bool is_joined =
        scan->join_count > 0 || scan->equated.count > 0 || leaves->join_clauses.count > 0;
    const int32_t first = naming->claims->count;
    int32_t length = 1;
    const Expr *list = find_list(scan, naming->bindings, &length);
    for (int32_t element = 0; element < length; element++) {
        Conditions conditions;
        RowValues key;
        read_conditions(naming, scan, list, element, &conditions);
        if (conditions.is_own || joins_by_new_value(naming, leaves)) {
            return;
        }
        if (find_key(naming, &conditions.equated, &key)) {
            claim_row(naming, &key);
        } else if (is_joined && !is_cut && naming->pattern.rows <= MAX_NAMED_ROWS &&
                   claim_joined_rows(naming, leaves)) {
            return;
        } else {
            conditions.set.key += is_joined && !is_cut ? naming->bindings->seed : 0;
            claim_set(naming, &conditions.set, naming->pattern.rows / length,
                      !conditions.has_others && !is_joined && !is_cut);
        }
    }
    /* A scan meets the rows of a list in its own order, however the list is written. */
    if (naming->claims->count > first + 1) {
        qsort(naming->claims->items + first, (size_t)(naming->claims->count - first),
              sizeof(RowClaim), compare_claims);
    }
}

void name_offered_rows(const RowNaming *naming, const WriteAction *insert)
{
    const Table *table = naming->pattern.table;
    Bindings bindings = *naming->bindings;
    for (int32_t row = 0; row < (int32_t)fmin(ceil(naming->pattern.rows), MAX_NAMED_ROWS); row++) {
        RowValues offered = {.count = 0};
        RowValues key;
        bindings.row = row;
        for (int32_t i = 0; i < insert->assignment_count; i++) {
            const Assignment *assignment = &insert->assignments[i];
            if (is_in_unique_index(table, assignment->column) &&
                !is_new_value(naming, assignment->value)) {
                add_value(&offered, assignment->column,
                          expr_evaluate_for(assignment->value, &bindings,
                                            &table->columns[assignment->column]));
            }
        }
        if (find_key(naming, &offered, &key)) {
            claim_row(naming, &key);
        }
    }
}

/* A function that the model cannot compute, such as hashtext, has one result for its arguments. */
static bool hash_operand(void *context, const Expr *expr)
{
    ParameterHash *sum = context;
    const Datum value = expr_evaluate(expr, sum->bindings);
    if (value.kind != DATUM_UNKNOWN) {
        sum->hash = mix_value(sum->hash, value);
    } else if (expr->argument_count == 0) {
        sum->hash = hash_mix(sum->hash, sum->bindings->seed);
    }
    return value.kind == DATUM_UNKNOWN;
}

void name_advisory_lock(const RowNaming *naming, const Expr *call)
{
    RowClaim claim = naming->pattern;
    ParameterHash key = {naming->bindings, 3};
    for (int32_t i = 0; i < call->argument_count; i++) {
        if (is_new_value(naming, call->arguments[i])) {
            return;
        }
        expr_walk(call->arguments[i], hash_operand, &key);
    }
    claim.key = key.hash;
    claim.row = NAN;
    row_claims_add(naming->claims, &claim);
}
