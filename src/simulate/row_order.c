#include "simulate/row_order.h"

/* MOST_ORDERED_TABLES if there is no room for it. */
static int32_t position_of(RowOrder *order, const Table *table)
{
    int32_t position = 0;
    while (position < order->table_count && order->tables[position] != table) {
        position++;
    }
    if (position == order->table_count && position < MOST_ORDERED_TABLES) {
        order->tables[order->table_count++] = table;
    }
    return position;
}

static bool comes_before(const RowOrder *order, int32_t table, int32_t other)
{
    return (order->later[table] >> (uint32_t)other & 1U) != 0;
}

static void put_before(RowOrder *order, int32_t first, int32_t second)
{
    if (comes_before(order, first, second)) {
        return;
    }
    order->may_fail |= first == second || comes_before(order, second, first);
    const uint64_t later = order->later[second] | UINT64_C(1) << (uint32_t)second;
    for (int32_t i = 0; i < order->table_count; i++) {
        order->later[i] |= i == first || comes_before(order, i, first) ? later : 0;
    }
}

static bool is_held_already(const RowClaims *claims, const RowClaim *claim)
{
    for (const RowClaim *held = claims->items; held < claim; held++) {
        if (held->table == claim->table && held->key == claim->key && held->mode >= claim->mode &&
            !held->only_waits && !claim->is_set) {
            return true;
        }
    }
    return false;
}

void row_order_note(RowOrder *order, const RowClaims *claims)
{
    int32_t previous = -1;
    for (int32_t i = 0; i < claims->count && !order->may_fail; i++) {
        const RowClaim *claim = &claims->items[i];
        if (is_held_already(claims, claim)) {
            continue;
        }
        const int32_t position = position_of(order, claim->table);
        order->may_fail =
            position == MOST_ORDERED_TABLES || claim->is_set || claim->policy == ROW_NOWAIT;
        if (previous >= 0 && !order->may_fail) {
            put_before(order, previous, position);
        }
        previous = position;
    }
}
