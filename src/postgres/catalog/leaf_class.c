#include "postgres/catalog/leaf_class.h"

#include "postgres/catalog/index_size.h"
#include "postgres/catalog/row_layout.h"

#include <math.h>
#include <string.h>

enum { MAX_ROWS_PER_PAGE = 291, CHUNK_OVERHEAD_BYTES = 44 };

/* Months differ by a tenth, and are still one class. */
static const double ALIKE_ROWS = 1.12;

/* The mean, with every value of at least `toasted_from` bytes moved out. NULLs shift the padding of
 * what follows, so `ends` has the chance of each offset within a word. */
static double row_bytes(const Table *table, double toasted_from)
{
    double ends[MAX_ALIGNMENT] = {1};
    double data = 0;
    double complete_share = 1;
    for (int32_t i = 0; i < table->column_count; i++) {
        Column value = table->columns[i];
        const double present = 1 - value.null_fraction;
        value.null_fraction = 0;
        value.width_bytes =
            value.width_bytes >= toasted_from ? TOAST_POINTER_BYTES : ceil(value.width_bytes);
        double next[MAX_ALIGNMENT] = {0};
        for (int32_t offset = 0; offset < MAX_ALIGNMENT; offset++) {
            const double end = after_value(offset, &value);
            data += ends[offset] * present * (end - offset);
            next[(int64_t)end % MAX_ALIGNMENT] += ends[offset] * present;
            next[offset] += ends[offset] * (1 - present);
        }
        memcpy(ends, next, sizeof ends);
        complete_share *= present;
    }
    for (int32_t offset = 1; offset < MAX_ALIGNMENT; offset++) {
        data += ends[offset] * (MAX_ALIGNMENT - offset);
    }
    const double with_bitmap = ROW_HEADER_BYTES + ceil(table->column_count / 8.0);
    return data + complete_share * aligned(ROW_HEADER_BYTES, MAX_ALIGNMENT) +
           (1 - complete_share) * aligned(with_bitmap, MAX_ALIGNMENT);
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
    /* A chunk that does not fit leaves half its size unused, on average. */
    class->toast_pages = ceil((bytes + chunks * CHUNK_OVERHEAD_BYTES) /
                              (TABLE_PAGE_BYTES - TOAST_THRESHOLD_BYTES / 2.0));
    class->toast_index = toast_index_size(chunks);
}

double rows_in_page(const Table *table, double row_bytes)
{
    const double kept_bytes =
        table->fillfactor > 0 ? PAGE_BYTES * (1 - table->fillfactor / 100.0) : 0;
    const double room = (TABLE_PAGE_BYTES - kept_bytes) / (row_bytes + LINE_POINTER_BYTES);
    bool varies = false;
    for (int32_t i = 0; i < table->column_count; i++) {
        varies |= table->columns[i].null_fraction > 0 && table->columns[i].null_fraction < 1;
    }
    /* Rows of different sizes leave half of one unused, on average. */
    const double rows = varies ? room - 0.5 : floor(room);
    return fmax(1, fmin(MAX_ROWS_PER_PAGE, rows));
}

static void measure_class(Arena *arena, const Table *table, LeafClass *class, bool deduplicates)
{
    class->row_bytes = toasted_row_bytes(table, &class->toasted_from_bytes);
    class->rows_per_page = rows_in_page(table, class->row_bytes);
    Table filled = *table;
    filled.fillfactor = 0;
    class->spare_rows = rows_in_page(&filled, class->row_bytes) - class->rows_per_page;
    class->pages = ceil(class->rows / class->rows_per_page);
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
