#include "live/sql/row_sql.h"

#include "live/sql/row_select.h"
#include "schema/values.h"

#include <math.h>

enum { LOCKS_PER_INSERT = 1200, LAZY_ROUTING_VERSION = 120000 };

typedef struct {
    const SqlTarget *target;
    const Table *table;
    RowWindow rows;
    const char *columns;
    Words statements;
} RowLoader;

static const char *filled_columns(const SqlTarget *target, const Table *table)
{
    Text names = {0};
    for (int32_t i = 0; i < table->column_count; i++) {
        if (column_is_filled(&table->columns[i])) {
            text_printf(&names, "%s%s", names.length > 0 ? ", " : "",
                        sql_column_name(target, table, i));
        }
    }
    return arena_take_text(target->arena, &names);
}

/* The scenario's counts may allow fewer different keys than it has rows. */
static const char *conflict_clause(const Table *table)
{
    for (int32_t i = 0; table->is_from_ddl && i < table->index_count; i++) {
        if (table->indexes[i].unique || table->indexes[i].constraint == BACKS_EXCLUSION) {
            return " on conflict do nothing";
        }
    }
    return "";
}

/* `filter` may be NULL. */
static void add_insert(RowLoader *loader, int32_t partition, RowWindow rows, const char *filter,
                       int32_t position_column)
{
    const SqlTarget *target = loader->target;
    const Table *table = loader->table;
    rows = (RowWindow){fmax(rows.first, loader->rows.first), fmin(rows.end, loader->rows.end)};
    if (rows.end <= rows.first) {
        return;
    }
    Text sql = {0};
    text_printf(&sql, "insert into %s ", sql_partition_name(target, table, partition));
    if (loader->columns[0] != '\0') {
        text_printf(&sql, "(%s) ", loader->columns);
    }
    bool overrides = false;
    for (int32_t i = 0; i < table->column_count; i++) {
        overrides = overrides || table->columns[i].identity == IDENTITY_ALWAYS;
    }
    text_append(&sql, overrides && target->version >= 100000 ? "overriding system value " : "");
    const char *select = row_select_sql(target, table, rows, position_column);
    if (filter == NULL) {
        text_append(&sql, select);
    } else {
        text_printf(&sql, "select %s from (%s) r where %s", loader->columns, select, filter);
    }
    text_printf(&sql, "%s;\n", conflict_clause(table));
    words_add(target->arena, &loader->statements, arena_take_text(target->arena, &sql));
}

static RowWindow node_window(const Partition *node)
{
    return (RowWindow){floor(node->first_row), node->rows > 0 ? ceil(node->end_row) : 0};
}

/* Nothing routes rows to inheritance children, so each takes those that its constraints admit. */
static void load_children(RowLoader *loader)
{
    const Table *table = loader->table;
    for (int32_t leaf = 0; leaf < table->leaf_count; leaf++) {
        const Partition *node = table_leaf(table, leaf);
        Text filter = {0};
        for (int32_t i = 0; i < node->check_count; i++) {
            text_printf(&filter, "%s(%s) is not false", i > 0 ? " and " : "", node->checks[i].sql);
        }
        RowWindow window = node_window(node);
        for (int32_t i = 0; i < node->child_count; i++) {
            const Partition *child = &table->partitions[node->first_child + i];
            window.end = child->rows > 0 ? fmin(window.end, child->first_row) : window.end;
        }
        const char *sql = arena_take_text(loader->target->arena, &filter);
        add_insert(loader, table->leaves[leaf], window, sql[0] != '\0' ? sql : NULL, NO_COLUMN);
    }
}

static bool fill_one_after_another(const Table *table)
{
    const Partition *root = &table->partitions[0];
    double covered = 0;
    for (int32_t i = 0; i < root->child_count; i++) {
        const RowWindow window = node_window(&table->partitions[root->first_child + i]);
        covered += fmax(0, window.end - window.first);
    }
    return covered <= round(root->rows);
}

/* Before 12, an INSERT through the parent locks every partition. */
static void load_in_turn(RowLoader *loader)
{
    const Partition *root = &loader->table->partitions[0];
    const bool routes =
        loader->table->is_from_ddl && loader->target->version >= LAZY_ROUTING_VERSION;
    for (int32_t child = root->first_child; child < root->first_child + root->child_count;
         child++) {
        add_insert(loader, routes ? 0 : child, node_window(&loader->table->partitions[child]), NULL,
                   NO_COLUMN);
    }
}

/* Each pass takes the rows of every so-manyth partition. */
static void load_by_hash(RowLoader *loader, const PartitionKey *key, int32_t passes)
{
    const SqlTarget *target = loader->target;
    const Table *table = loader->table;
    const int32_t modulus = table->partitions[table->partitions[0].first_child].bound.modulus;
    while (passes < modulus && modulus % passes != 0) {
        passes++;
    }
    Text values = {0};
    for (const KeyPart *part = key->parts; part < key->parts + key->part_count; part++) {
        text_printf(
            &values, ", (%s)::%s",
            part->column != NO_COLUMN ? sql_column_name(target, table, part->column)
                                      : part->expression_sql,
            type_name(part->column != NO_COLUMN ? table->columns[part->column].type : part->type));
    }
    const char *name = sql_quoted_string(target->arena, sql_partition_name(target, table, 0));
    for (int32_t pass = 0; pass < passes; pass++) {
        add_insert(loader, 0, loader->rows,
                   arena_printf(target->arena, "satisfies_hash_partition(%s::regclass, %d, %d%s)",
                                name, passes, pass, text_string(&values)),
                   NO_COLUMN);
    }
    text_free(&values);
}

static void load_in_passes(RowLoader *loader, int32_t passes)
{
    const PartitionKey *key = &loader->table->keys[loader->table->partitions[0].key];
    if (key->strategy == PARTITION_HASH) {
        load_by_hash(loader, key, passes);
        return;
    }
    const int32_t column = key->parts[0].column != NO_COLUMN ? key->parts[0].column : 0;
    for (int32_t pass = 0; pass < passes; pass++) {
        add_insert(loader, 0, loader->rows,
                   arena_printf(loader->target->arena, "partsim_position %% %d = %d", passes, pass),
                   column);
    }
}

/* The row nearest to `outside` that has a leaf, as `inside` has. */
static double farthest_stored(const Table *table, double inside, double outside)
{
    while (fabs(outside - inside) > 1) {
        const double middle = floor((inside + outside) / 2);
        *(row_leaf(table, middle) != NO_LEAF ? &inside : &outside) = middle;
    }
    return inside;
}

/* A key that comes from a foreign key may begin before the table's partitions, or end after them.
 */
static RowWindow stored_rows(const Table *table)
{
    const double rows = round(table_rows(table));
    const double anchors[] = {rows - 1, 0, floor(rows / 2)};
    for (int32_t i = 0; table->foreign_key_count > 0 && rows > 0 && i < LENGTH_OF(anchors); i++) {
        if (row_leaf(table, anchors[i]) != NO_LEAF) {
            return (RowWindow){farthest_stored(table, anchors[i], -1),
                               farthest_stored(table, anchors[i], rows) + 1};
        }
    }
    return (RowWindow){0, rows};
}

Words table_rows_sql(const SqlTarget *target, const Table *table)
{
    if (table->leaf_count == 0) {
        return (Words){0};
    }
    RowLoader loader = {target, table, stored_rows(table), filled_columns(target, table), {0}};
    const double locks = (double)table->leaf_count * (1 + table->index_count);
    const PartitionStrategy strategy = partition_strategy(table, 0);
    if (strategy == PARTITION_INHERITANCE) {
        load_children(&loader);
    } else if (strategy == PARTITION_NONE || locks <= LOCKS_PER_INSERT) {
        add_insert(&loader, 0, loader.rows, NULL, NO_COLUMN);
    } else if (strategy != PARTITION_HASH && fill_one_after_another(table)) {
        load_in_turn(&loader);
    } else {
        load_in_passes(&loader, (int32_t)ceil(locks / LOCKS_PER_INSERT));
    }
    return loader.statements;
}
