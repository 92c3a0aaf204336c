#include "postgres/catalog/leaf_class.h"

#include "postgres/cost/footprints.h"
#include "schema/values.h"

#include <math.h>
#include <string.h>

enum {
    MAX_ROWS_PER_PAGE = 291,
    MAX_ALIGNMENT = 8,
    MAX_POSTING_ROWS = 130,
    HASH_ENTRIES_PER_BUCKET = 307,
    BRIN_RANGE_PAGES = 128,
    FEW_DUPLICATES = 8,
    MAX_APPENDED_KEY_BYTES = 24,
    CHUNK_OVERHEAD_BYTES = 44,
    GIN_PENDING_PAGES = 512,
    GIN_BYTES_PER_KEY = 16, /* of a document or an array */
};

/* Months differ by a tenth, and are still one class. */
static const double ALIKE_ROWS = 1.12;
/* Pages that split at the right end stay as full as fillfactor. Others tend to ln 2 (Yao, 1978). */
static const double APPENDED_FILL = 0.9;
static const double SCATTERED_FILL = 0.7;
static const double DUPLICATES_FILL = 0.96;
static const double HALVED_FILL = 0.5;
/* Buckets are made ahead of need, and those that have not split yet overflow. */
static const double HASH_SPARE = 1.4;

static double aligned(double bytes, double alignment)
{
    return ceil(bytes / alignment) * alignment;
}

/* 0 for a type of varying length. */
static int32_t fixed_alignment(SqlType type)
{
    static const int8_t ALIGNMENTS[TYPE_OTHER + 1] = {
        [TYPE_BOOLEAN] = 1, [TYPE_SMALLINT] = 2, [TYPE_INTEGER] = 4,     [TYPE_BIGINT] = 8,
        [TYPE_REAL] = 4,    [TYPE_DOUBLE] = 8,   [TYPE_DATE] = 4,        [TYPE_TIMESTAMP] = 8,
        [TYPE_TIME] = 8,    [TYPE_INTERVAL] = 8, [TYPE_TIMESTAMPTZ] = 8, [TYPE_ENUM] = 4,
        [TYPE_UUID] = 1,    [TYPE_UNKNOWN] = 4,
    };
    return type.is_array ? 0 : ALIGNMENTS[type.kind];
}

double column_stored_bytes(const Column *column)
{
    return column->width_bytes > TOAST_THRESHOLD_BYTES ? TOAST_POINTER_BYTES : column->width_bytes;
}

static double after_value(double offset, const Column *column)
{
    const int32_t fixed = fixed_alignment(column->type);
    const int32_t varying = column->width_bytes > MAX_SHORT_VALUE_BYTES ? 4 : 1;
    const double end = aligned(offset, fixed > 0 ? fixed : varying) + column->width_bytes;
    return offset + (end - offset) * (1 - column->null_fraction);
}

/* With every value of at least `toasted_from` bytes moved out. */
static double row_bytes(const Table *table, double toasted_from)
{
    double data = 0;
    bool has_nulls = false;
    for (int32_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const bool moves = column->width_bytes >= toasted_from;
        data = moves ? data + TOAST_POINTER_BYTES : after_value(data, column);
        has_nulls |= column->null_fraction > 0;
    }
    const double bitmap = has_nulls ? ceil(table->column_count / 8.0) : 0;
    return aligned(ROW_HEADER_BYTES + bitmap, MAX_ALIGNMENT) + aligned(data, MAX_ALIGNMENT);
}

static double widest_below(const Table *table, double limit_bytes)
{
    double widest = 0;
    for (int32_t i = 0; i < table->column_count; i++) {
        const double width = table->columns[i].width_bytes;
        widest = width < limit_bytes ? fmax(widest, width) : widest;
    }
    return widest;
}

/* The server moves the widest values out until the row is short enough. */
static double toasted_row_bytes(const Table *table, double *toasted_from)
{
    double limit = INFINITY;
    double bytes = row_bytes(table, limit);
    while (bytes > TOAST_THRESHOLD_BYTES && widest_below(table, limit) > ROW_HEADER_BYTES + 1) {
        limit = widest_below(table, limit);
        bytes = row_bytes(table, limit);
    }
    *toasted_from = limit;
    return bytes;
}

bool column_follows_arrival(const Table *table, int32_t column)
{
    const Column *definition = &table->columns[column];
    if (definition->order != VALUES_ASCEND || definition->type.kind < TYPE_TEXT) {
        return definition->order == VALUES_ASCEND;
    }
    bool cuts_ranges = false;
    for (int32_t i = 0; i < table->key_count; i++) {
        const PartitionKey *key = &table->keys[i];
        cuts_ranges |= key->strategy != PARTITION_HASH && key->strategy != PARTITION_LIST &&
                       key_parts_have(key->parts, key->part_count, column);
    }
    return definition->type.kind == TYPE_UUID
               ? definition->default_sql != NULL && strstr(definition->default_sql, "v7") != NULL
               : cuts_ranges;
}

typedef struct {
    double bytes;    /* of one entry, with its header */
    double distinct; /* keys among the leaf's rows */
    double runs;     /* of entries that share their first parts, and arrive in order under them */
    double run_fill; /* of the pages that a long run leaves behind */
    double open_share;
    double by_chance;      /* the mean rows of a key, if chance decides how many each has; else 0 */
    bool equal_means_same; /* so that entries can share a key */
} IndexKey;

static double part_distinct(const Table *table, const LeafClass *class, const KeyPart *part)
{
    return part->column == NO_COLUMN
               ? fmax(1, class->rows)
               : partition_statistics(table, table->leaves[class->example], part->column).distinct;
}

/* A page splits unevenly only at the index's right end, among equal keys, or after the last entry
 * of a run with a short key of fixed size. Any other split leaves half a page empty. */
static void find_runs(const Table *table, const LeafClass *class, const Index *index, IndexKey *key)
{
    bool is_fixed = key->bytes <= MAX_APPENDED_KEY_BYTES;
    key->runs = 1;
    key->run_fill = DUPLICATES_FILL;
    for (int32_t i = 0; i < index->part_count; i++) {
        const KeyPart *part = &index->parts[i];
        const double distinct = part_distinct(table, class, part);
        is_fixed &= part->column != NO_COLUMN && fixed_alignment(table->columns[part->column].type);
        if (distinct <= 1) {
            continue;
        }
        if (part->column == NO_COLUMN || !column_follows_arrival(table, part->column)) {
            key->runs = fmin(fmax(2, class->rows), key->runs * distinct);
            continue;
        }
        const bool splits_late = !part->descending && (key->runs == 1 || is_fixed);
        key->run_fill = splits_late ? APPENDED_FILL : HALVED_FILL;
        const int32_t next = i + 1 < index->part_count ? index->parts[i + 1].column : part->column;
        if (key->runs == 1 && (next == NO_COLUMN || !column_follows_arrival(table, next)) &&
            class->rows / distinct * key->bytes > INDEX_PAGE_BYTES) {
            key->open_share = 1 / distinct;
            key->run_fill = SCATTERED_FILL;
        }
        return;
    }
}

static IndexKey index_key(const Table *table, const LeafClass *class, const Index *index)
{
    IndexKey key = {.distinct = 1, .equal_means_same = index->included_count == 0};
    for (int32_t i = 0; i < index->part_count; i++) {
        key.distinct =
            fmin(class->rows, key.distinct * part_distinct(table, class, &index->parts[i]));
        if (index->parts[i].column == NO_COLUMN) {
            key.bytes += EXPRESSION_BYTES;
            continue;
        }
        const Column *column = &table->columns[index->parts[i].column];
        const TypeKind kind = column->type.kind;
        key.bytes = after_value(key.bytes, column);
        key.equal_means_same &= !column->type.is_array && kind != TYPE_JSONB &&
                                (kind < TYPE_NUMERIC || kind > TYPE_DOUBLE);
    }
    for (int32_t i = 0; i < index->included_count; i++) {
        key.bytes = after_value(key.bytes, &table->columns[index->included[i]]);
    }
    key.bytes = ENTRY_HEADER_BYTES + aligned(key.bytes, MAX_ALIGNMENT);
    key.distinct = fmax(1, key.distinct);
    find_runs(table, class, index, &key);
    const int32_t first = index->parts[0].column;
    if (index->part_count == 1 && first != NO_COLUMN &&
        table->columns[first].order == VALUES_CYCLE &&
        table->columns[first].rule.distinct < table_rows(table)) {
        key.by_chance =
            class->rows /
            (key.distinct < class->rows ? key.distinct : table->columns[first].rule.distinct);
    }
    return key;
}

static IndexSize tree_size(double entries, double leaf_pages, double entry_bytes)
{
    IndexSize size = {.entries = entries,
                      .pages = 1 + leaf_pages,
                      .leaf_pages = leaf_pages,
                      .fan_out = fmax(2, INDEX_PAGE_BYTES * SCATTERED_FILL / entry_bytes),
                      .entry_bytes = entry_bytes - LINE_POINTER_BYTES,
                      .runs = 1};
    for (double level = leaf_pages; level > 1; size.height++) {
        level = level * entry_bytes <= INDEX_PAGE_BYTES ? 1 : ceil(level / size.fan_out);
        size.pages += level;
    }
    return size;
}

/* Short runs share pages, and fill them as random keys do. A long one has a page of its own that is
 * still filling. */
static double btree_fill(IndexKey key, double full_pages)
{
    const double run_pages = full_pages / key.runs;
    if (key.runs <= 1 || run_pages <= 0) {
        return key.run_fill;
    }
    return key.run_fill > SCATTERED_FILL
               ? fmax(SCATTERED_FILL, 1 / (1 / key.run_fill + 1 / run_pages))
               : 1 / fmax(1 / SCATTERED_FILL, 1 / key.run_fill - 0.5 / run_pages);
}

/* For each row, where equal keys share an entry. A few rows to a key follow Poisson's law. */
static double deduplicated_bytes(IndexKey key, double rows)
{
    const double whole_bytes = key.bytes + LINE_POINTER_BYTES;
    if (key.by_chance <= 0 || key.by_chance > FEW_DUPLICATES) {
        const double sharing = fmin(MAX_POSTING_ROWS, fmax(1, rows / key.distinct));
        return fmin(whole_bytes, (whole_bytes + 3) / sharing + ROW_ADDRESS_BYTES);
    }
    double chance = key.by_chance * exp(-key.by_chance);
    double bytes = chance * whole_bytes;
    for (int32_t count = 2; count <= 4 * FEW_DUPLICATES; count++) {
        chance *= key.by_chance / count;
        bytes += chance * (whole_bytes + aligned(count * ROW_ADDRESS_BYTES, MAX_ALIGNMENT));
    }
    return bytes / key.by_chance;
}

static IndexSize btree_size(IndexKey key, double rows, double entries, bool deduplicates)
{
    const double whole_bytes = key.bytes + LINE_POINTER_BYTES;
    const double bytes =
        deduplicates && key.equal_means_same ? deduplicated_bytes(key, rows) : whole_bytes;
    const double fill = btree_fill(key, entries * bytes / INDEX_PAGE_BYTES);
    const double leaf_pages = entries * bytes <= INDEX_PAGE_BYTES
                                  ? fmin(1, ceil(entries))
                                  : ceil(entries / fmax(2, floor(INDEX_PAGE_BYTES * fill / bytes)));
    IndexSize size = tree_size(entries, leaf_pages, whole_bytes);
    size.runs = key.runs;
    size.open_share = key.open_share;
    return size;
}

/* Each different key has an entry, and each of a row's keys about two bytes in a posting list. */
static IndexSize gin_size(IndexKey key, double entries)
{
    const double keys_per_row = fmax(1, floor(key.bytes / GIN_BYTES_PER_KEY));
    const double entry_bytes = ENTRY_HEADER_BYTES + GIN_BYTES_PER_KEY + LINE_POINTER_BYTES;
    const double bytes = fmin(entries, key.distinct) * entry_bytes + entries * keys_per_row * 2;
    IndexSize size =
        tree_size(entries, fmax(1, ceil(bytes / (INDEX_PAGE_BYTES * SCATTERED_FILL))), entry_bytes);
    size.spare_pages =
        fmin(GIN_PENDING_PAGES, floor(entries * keys_per_row * entry_bytes / INDEX_PAGE_BYTES));
    size.entry_bytes *= keys_per_row;
    size.runs = fmax(2, key.distinct);
    return size;
}

static IndexSize flat_size(double entries, double pages, double entry_bytes, double runs)
{
    return (IndexSize){.entries = entries,
                       .pages = 2 + pages,
                       .leaf_pages = pages,
                       .fan_out = 0,
                       .entry_bytes = entry_bytes,
                       .runs = runs};
}

IndexSize index_size(const Table *table, const LeafClass *class, int32_t index, double entries,
                     bool deduplicates)
{
    const Index *definition = &table->indexes[index];
    IndexKey key = index_key(table, class, definition);
    switch (definition->method) {
    case INDEX_HASH:
        return flat_size(entries, fmax(8, ceil(HASH_SPARE * entries / HASH_ENTRIES_PER_BUCKET)),
                         ENTRY_HEADER_BYTES + MAX_ALIGNMENT, fmax(2, key.distinct));
    case INDEX_BRIN:
        return flat_size(
            entries,
            fmax(1, ceil(class->pages / BRIN_RANGE_PAGES * 2 * key.bytes / INDEX_PAGE_BYTES)), 0,
            1);
    case INDEX_GIN:
        return gin_size(key, entries);
    case INDEX_GIST:
        key = (IndexKey){.bytes = key.bytes + MAX_ALIGNMENT,
                         .distinct = 1,
                         .runs = fmax(2, class->rows),
                         .run_fill = SCATTERED_FILL};
        return btree_size(key, class->rows, entries, false);
    default:
        return btree_size(key, class->rows, entries, deduplicates);
    }
}

static void measure_toast(const Table *table, LeafClass *class)
{
    double chunks = 0;
    double bytes = 0;
    for (int32_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const double values = column->width_bytes >= class->toasted_from_bytes
                                  ? class->rows * (1 - column->null_fraction)
                                  : 0;
        chunks += values * ceil(column->width_bytes / TOAST_CHUNK_BYTES);
        bytes += values * column->width_bytes;
    }
    const IndexKey key = {.bytes = ENTRY_HEADER_BYTES + MAX_ALIGNMENT,
                          .distinct = fmax(1, chunks),
                          .runs = 1,
                          .run_fill = APPENDED_FILL};
    /* A chunk that does not fit leaves half its size unused, on average. */
    class->toast_pages = ceil((bytes + chunks * CHUNK_OVERHEAD_BYTES) /
                              (TABLE_PAGE_BYTES - TOAST_THRESHOLD_BYTES / 2.0));
    class->toast_index = btree_size(key, chunks, chunks, false);
}

static void measure_class(Arena *arena, const Table *table, LeafClass *class, bool deduplicates)
{
    class->row_bytes = toasted_row_bytes(table, &class->toasted_from_bytes);
    const double rows_per_page = floor(TABLE_PAGE_BYTES / (class->row_bytes + LINE_POINTER_BYTES));
    class->pages = ceil(class->rows / fmax(1, fmin(MAX_ROWS_PER_PAGE, rows_per_page)));
    measure_toast(table, class);
    IndexSize *sizes = ARENA_NEW(arena, IndexSize, table->index_count);
    for (int32_t i = 0; i < class->indexes->count; i++) {
        const int32_t index = class->indexes->indexes[i];
        sizes[index] = index_size(table, class, index, class->rows, deduplicates);
    }
    class->index_sizes = sizes;
}

bool index_sets_equal(const IndexSet *one, const IndexSet *other)
{
    return one == other || (one->count == other->count &&
                            (one->count == 0 || memcmp(one->indexes, other->indexes,
                                                       (size_t)one->count * sizeof(int32_t)) == 0));
}

static int32_t dividing_key(const Table *table, const Partition *node)
{
    return node->parent == NO_PARTITION ? NO_KEY : table->partitions[node->parent].key;
}

/* An inheritance parent's count includes its children's. */
static double own_rows(const Table *table, const Partition *node)
{
    double rows = node->rows;
    for (int32_t i = 0; i < node->child_count; i++) {
        rows -= table->partitions[node->first_child + i].rows;
    }
    return rows >= 0.5 || node->child_count == 0 ? rows : 0;
}

static bool leaves_alike(const Table *table, const Partition *one, const Partition *other)
{
    if (one->child_count > 0 || other->child_count > 0) {
        return false;
    }
    return one->rows <= other->rows * ALIKE_ROWS && other->rows <= one->rows * ALIKE_ROWS &&
           index_sets_equal(one->indexes, other->indexes) &&
           (one->rows == 0 || (one->bound.kind == other->bound.kind &&
                               one->bound.value_count == other->bound.value_count &&
                               dividing_key(table, one) == dividing_key(table, other)));
}

static int32_t class_for(Arena *arena, const Table *table, LeafClasses *found, int32_t leaf,
                         int32_t likely)
{
    const Partition *node = table_leaf(table, leaf);
    for (int32_t i = 0; i < found->class_count; i++) {
        const int32_t class = (likely + i) % found->class_count;
        if (leaves_alike(table, node, table_leaf(table, found->classes[class].example))) {
            return class;
        }
    }
    const int32_t number = found->class_count;
    *ARENA_PUSH(arena, found->classes, found->class_count) =
        (LeafClass){.number = number, .example = leaf, .indexes = node->indexes};
    return number;
}

LeafClasses leaf_classes_find(Arena *arena, const Table *table, bool deduplicates)
{
    LeafClasses found = {.run_of_leaf = ARENA_NEW(arena, int32_t, table->leaf_count)};
    int32_t run_count = 0;
    for (int32_t leaf = 0, class = 0; leaf < table->leaf_count; leaf++) {
        class = class_for(arena, table, &found, leaf, class);
        if (run_count == 0 || found.runs[run_count - 1].class != class) {
            ARENA_PUSH(arena, found.runs, run_count)->class = class;
        }
        found.runs[run_count - 1].end = leaf + 1;
        found.run_of_leaf[leaf] = run_count - 1;
        found.classes[class].rows += own_rows(table, table_leaf(table, leaf));
        found.classes[class].leaf_count++;
    }
    for (int32_t i = 0; i < found.class_count; i++) {
        found.classes[i].rows /= found.classes[i].leaf_count;
        measure_class(arena, table, &found.classes[i], deduplicates);
    }
    return found;
}
