#include "schema/table.h"

#include <math.h>
#include <string.h>

/* A row that may be longer than this needs a TOAST table. */
enum { TOAST_THRESHOLD_BYTES = 2032, TUPLE_HEADER_BYTES = 23, LONGEST_CHARACTER_BYTES = 4 };

int32_t table_find_column(const Table *table, const char *name)
{
    int32_t in_other_case = NO_COLUMN;
    for (int32_t i = 0; i < table->column_count; i++) {
        if (strcmp(table->columns[i].name, name) == 0) {
            return i;
        }
        if (!table->is_from_ddl && same_ignoring_case(table->columns[i].name, name)) {
            in_other_case = i;
        }
    }
    return in_other_case;
}

bool key_parts_have(const KeyPart *parts, int32_t count, int32_t column)
{
    for (int32_t i = 0; i < count; i++) {
        if (parts[i].column == column) {
            return true;
        }
    }
    return false;
}

bool is_partition_key(const Table *table, int32_t column)
{
    for (int32_t i = 0; column != NO_COLUMN && i < table->key_count; i++) {
        if (key_parts_have(table->keys[i].parts, table->keys[i].part_count, column)) {
            return true;
        }
    }
    return false;
}

bool index_set_has(const IndexSet *set, int32_t index)
{
    for (int32_t i = 0; i < set->count; i++) {
        if (set->indexes[i] == index) {
            return true;
        }
    }
    return false;
}

int32_t type_fixed_bytes(SqlType type)
{
    static const int32_t BYTES[TYPE_OTHER + 1] = {
        [TYPE_BOOLEAN] = 1,   [TYPE_SMALLINT] = 2,    [TYPE_INTEGER] = 4, [TYPE_BIGINT] = 8,
        [TYPE_REAL] = 4,      [TYPE_DOUBLE] = 8,      [TYPE_DATE] = 4,    [TYPE_TIME] = 8,
        [TYPE_TIMESTAMP] = 8, [TYPE_TIMESTAMPTZ] = 8, [TYPE_ENUM] = 4,    [TYPE_INTERVAL] = 16,
        [TYPE_UUID] = 16,
    };
    static const struct {
        const char *name;
        int32_t bytes;
    } OTHERS[] = {{"oid", 4},      {"regclass", 4}, {"money", 8},  {"macaddr", 6},
                  {"macaddr8", 8}, {"pg_lsn", 8},   {"xid", 4},    {"xid8", 8},
                  {"point", 16},   {"box", 32},     {"circle", 24}};
    if (type.is_array) {
        return 0;
    }
    for (int32_t i = 0; type.kind == TYPE_OTHER && type.sql != NULL && i < LENGTH_OF(OTHERS); i++) {
        if (same_ignoring_case(type.sql, OTHERS[i].name)) {
            return OTHERS[i].bytes;
        }
    }
    return BYTES[type.kind];
}

static double longest_value_bytes(SqlType type)
{
    if (type_fixed_bytes(type) > 0) {
        return type_fixed_bytes(type);
    }
    if (type.is_array || type.length == 0) {
        return INFINITY;
    }
    if (type.kind == TYPE_NUMERIC) {
        return 8 + 2 * floor((type.length + 6) / 4.0);
    }
    return 4 + (double)type.length * LONGEST_CHARACTER_BYTES;
}

static double aligned(double bytes, double alignment)
{
    return ceil(bytes / alignment) * alignment;
}

bool table_has_toast(const Table *table)
{
    double data_bytes = 0;
    bool can_toast = false;
    for (int32_t i = 0; table->is_from_ddl && i < table->column_count; i++) {
        const SqlType type = table->columns[i].type;
        const int32_t fixed_bytes = type_fixed_bytes(type);
        const double alignment = fixed_bytes > 0 ? fmin(fixed_bytes, 8) : 4;
        data_bytes =
            aligned(data_bytes, type.kind == TYPE_UUID ? 1 : alignment) + longest_value_bytes(type);
        can_toast = can_toast || fixed_bytes == 0;
    }
    const double header_bytes = aligned(TUPLE_HEADER_BYTES + ceil(table->column_count / 8.0), 8);
    return can_toast && header_bytes + aligned(data_bytes, 8) > TOAST_THRESHOLD_BYTES;
}

bool trigger_routes(const Table *table, const Trigger *trigger)
{
    return trigger->timing == FIRES_BEFORE && trigger->for_each_row &&
           (trigger->commands & ON_INSERT) != 0 &&
           partition_strategy(table, trigger->partition) == PARTITION_INHERITANCE;
}

bool partition_routes_rows(const Table *table, int32_t partition)
{
    for (int32_t i = 0; i < table->trigger_count; i++) {
        if (table->triggers[i].partition == partition &&
            trigger_routes(table, &table->triggers[i])) {
            return true;
        }
    }
    return table->is_from_ddl ? partition_is_partitioned(table, partition)
                              : partition_strategy(table, partition) != PARTITION_NONE;
}

bool is_in_unique_index(const Table *table, int32_t column)
{
    for (int32_t i = 0; i < table->index_count; i++) {
        const Index *index = &table->indexes[i];
        if (index->unique && key_parts_have(index->parts, index->part_count, column)) {
            return true;
        }
    }
    return false;
}
