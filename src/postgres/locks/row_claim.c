#include "postgres/locks/row_claim.h"

#include "base/hash.h"
#include "schema/values.h"

#include <math.h>

void row_claims_add(RowClaims *claims, const RowClaim *claim)
{
    RESERVE(claims->items, claims->capacity, claims->count + 1);
    claims->items[claims->count++] = *claim;
}

/* The weakest mode conflicts only with the strongest, and each stronger one with one more. */
bool row_modes_conflict(RowMode one, RowMode other)
{
    return (int32_t)one + (int32_t)other >= ROW_UPDATE;
}

double row_bound_number(Datum value)
{
    if (value.kind != DATUM_TEXT) {
        return value.kind == DATUM_NUMBER ? value.number + 0.0 : NAN;
    }
    uint64_t hash = 1;
    for (const char *at = value.text; *at != '\0'; at++) {
        hash = hash_mix(hash, (unsigned char)*at);
    }
    return (double)(hash >> 11U);
}

double row_bound_share(const Table *table, RowBound bound)
{
    const ColumnStatistics values = partition_statistics(table, 0, bound.column);
    const double one_value = 1 / fmax(1, values.distinct);
    if (bound.low == bound.high || !(values.high > values.low)) {
        return one_value;
    }
    const double covered = fmin(bound.high, values.high) - fmax(bound.low, values.low);
    return fmin(1, one_value + fmax(0, covered) / (values.high - values.low));
}

static double share_of_hash(uint64_t hash)
{
    return (double)(hash_mix(hash_mix(hash, 1), 2) >> 11U) * 0x1p-53;
}

double row_claim_place(const RowClaim *claim)
{
    if (claim->is_set) {
        return 0;
    }
    return isnan(claim->row) ? share_of_hash(claim->key) : claim->row / table_rows(claim->table);
}

static const RowBound *bound_on(const RowClaim *claim, int32_t column)
{
    for (int32_t i = 0; i < claim->bound_count; i++) {
        if (claim->bounds[i].column == column) {
            return &claim->bounds[i];
        }
    }
    return NULL;
}

static uint64_t identity_of(const RowClaim *claim)
{
    uint64_t hash = claim->key;
    for (int32_t i = 0; claim->is_set && i < claim->bound_count; i++) {
        hash = hash_mix(hash, leading_bits(claim->bounds[i].low, 53));
    }
    return hash;
}

static bool happens(double chance, const RowClaim *one, const RowClaim *other)
{
    return chance >= 1 || share_of_hash(identity_of(one) + identity_of(other)) < chance;
}

static double stored_number(const RowClaim *point, int32_t column)
{
    Arena text = {0};
    const double number = row_bound_number(table_value(&text, point->table, column, point->row));
    arena_free(&text);
    return number;
}

static bool set_holds_row(const RowClaim *set, const RowClaim *point)
{
    const bool is_stored = !isnan(point->row);
    double chance = set->share;
    for (int32_t i = 0; i < set->bound_count; i++) {
        const RowBound bound = set->bounds[i];
        const RowBound *own = bound_on(point, bound.column);
        if (own == NULL && !is_stored) {
            chance *= row_bound_share(set->table, bound);
            continue;
        }
        const double value = own != NULL ? own->low : stored_number(point, bound.column);
        if (!(value >= bound.low && value <= bound.high)) {
            return false;
        }
    }
    if (is_stored && set->end_leaf - set->first_leaf < set->table->leaf_count) {
        const int32_t leaf = row_leaf(set->table, point->row);
        chance = leaf >= set->first_leaf && leaf < set->end_leaf ? chance : 0;
    }
    return happens(chance, set, point);
}

/* Columns are taken to be independent, as the planner takes them. */
static bool sets_overlap(const RowClaim *one, const RowClaim *other)
{
    const Table *table = one->table;
    double common_rows = table_rows(table);
    int32_t shared = 0;
    for (int32_t i = 0; i < one->bound_count; i++) {
        RowBound both = one->bounds[i];
        const RowBound *same = bound_on(other, both.column);
        if (same != NULL) {
            both = (RowBound){both.column, fmax(both.low, same->low), fmin(both.high, same->high)};
            shared++;
        }
        if (both.low > both.high) {
            return false;
        }
        common_rows *= row_bound_share(table, both);
    }
    for (int32_t i = 0; i < other->bound_count; i++) {
        if (bound_on(one, other->bounds[i].column) == NULL) {
            common_rows *= row_bound_share(table, other->bounds[i]);
        }
    }
    if (one->key == other->key || (one->share >= 1 && shared == one->bound_count) ||
        (other->share >= 1 && shared == other->bound_count)) {
        return true;
    }
    return happens(-expm1(-common_rows * one->share * other->share), one, other);
}

bool row_claims_conflict(const RowClaim *one, const RowClaim *other)
{
    if (!row_modes_conflict(one->mode, other->mode) ||
        ((one->is_set || other->is_set) && one->table != other->table)) {
        return false;
    }
    if (one->is_set && other->is_set) {
        return one->first_leaf < other->end_leaf && other->first_leaf < one->end_leaf &&
               sets_overlap(one, other);
    }
    if (one->is_set || other->is_set) {
        return one->is_set ? set_holds_row(one, other) : set_holds_row(other, one);
    }
    return one->key == other->key;
}
