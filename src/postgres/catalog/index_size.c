#include "postgres/catalog/index_size.h"

#include "postgres/catalog/row_layout.h"
#include "postgres/cost/footprints.h"
#include "schema/values.h"
#include "sql/fragments.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum {
    MAX_POSTING_ROWS = 130,
    HASH_ENTRIES_PER_BUCKET = 307,
    HASH_ENTRIES_PER_PAGE = 407,
    HASH_WHOLE_DOUBLINGS = 512, /* up to so many buckets; later ones come in quarters */
    FEW_DUPLICATES = 8,
    MAX_APPENDED_KEY_BYTES = 24,
    GIN_PENDING_PAGES = 512,
    GIN_BYTES_PER_KEY = 16, /* of a document or an array */
};

/* Pages that split at the right end stay as full as fillfactor. Others tend to ln 2 (Yao, 1978). */
static const double APPENDED_FILL = 0.9;
static const double SCATTERED_FILL = 0.7;
static const double DUPLICATES_FILL = 0.96;
static const double HALVED_FILL = 0.5;

bool column_follows_arrival(const Table *table, int32_t column)
{
    const Column *definition = &table->columns[column];
    if (definition->order != VALUES_ASCEND || definition->type.kind < TYPE_TEXT ||
        definition->stated_order == ORDER_ASCENDING) {
        return definition->order == VALUES_ASCEND;
    }
    bool cuts_ranges = false;
    for (int32_t i = 0; i < table->key_count; i++) {
        const PartitionKey *key = &table->keys[i];
        cuts_ranges |= key->strategy != PARTITION_HASH && key->strategy != PARTITION_LIST &&
                       key_parts_have(key->parts, key->part_count, column);
    }
    return definition->type.kind != TYPE_UUID && cuts_ranges;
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
 * of a run with a short key. Any other split leaves half a page empty. */
static void find_runs(const Table *table, const LeafClass *class, const Index *index, IndexKey *key)
{
    const bool is_short = key->bytes <= MAX_APPENDED_KEY_BYTES;
    key->runs = 1;
    key->run_fill = DUPLICATES_FILL;
    for (int32_t i = 0; i < index->part_count; i++) {
        const KeyPart *part = &index->parts[i];
        const double distinct = part_distinct(table, class, part);
        if (distinct <= 1) {
            continue;
        }
        if (part->column == NO_COLUMN || !column_follows_arrival(table, part->column)) {
            key->runs = fmin(fmax(2, class->rows), key->runs * distinct);
            continue;
        }
        const bool splits_late = !part->descending && (key->runs == 1 || is_short);
        const double late_fill = index->fillfactor > 0 ? index->fillfactor / 100.0 : APPENDED_FILL;
        key->run_fill = splits_late ? late_fill : HALVED_FILL;
        const int32_t next = i + 1 < index->part_count ? index->parts[i + 1].column : part->column;
        if (key->runs == 1 && (next == NO_COLUMN || !column_follows_arrival(table, next)) &&
            class->rows / distinct * key->bytes > INDEX_PAGE_BYTES) {
            key->open_share = 1 / distinct;
            key->run_fill = SCATTERED_FILL;
        }
        return;
    }
}

/* A change of case keeps the length of the text. */
static double expression_bytes(const Table *table, const char *sql)
{
    const bool changes_case = sql != NULL && (sql_has(sql, "lower") || sql_has(sql, "upper"));
    for (int32_t i = 0; changes_case && i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (column->type.kind == TYPE_TEXT && sql_has(sql, column->name)) {
            return column_stored_bytes(column);
        }
    }
    return EXPRESSION_BYTES;
}

static IndexKey index_key(const Table *table, const LeafClass *class, const Index *index)
{
    IndexKey key = {.distinct = 1, .equal_means_same = index->included_count == 0};
    for (int32_t i = 0; i < index->part_count; i++) {
        key.distinct =
            fmin(class->rows, key.distinct * part_distinct(table, class, &index->parts[i]));
        if (index->parts[i].column == NO_COLUMN) {
            key.bytes += expression_bytes(table, index->parts[i].expression_sql);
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

/* Pages that random keys fill split at about the same time, so the tree's size rises in waves,
 * which chance damps with each doubling. This is the Fourier series of that saw tooth. The last
 * page keeps nine tenths when it splits, so each tenth that is left has waves of its own. */
static double scattered_fill(double full_pages, double entries_per_page)
{
    static const double SHARES[] = {0.9, 0.09, 0.01};
    enum { HARMONICS = 3 };
    double spread = 1 / M_LN2;
    for (int32_t i = 0; i < LENGTH_OF(SHARES); i++) {
        const double doublings = log2(SHARES[i] * full_pages);
        for (int32_t harmonic = 1; doublings > 0 && harmonic <= HARMONICS; harmonic++) {
            const double turn = 2 * M_PI * harmonic;
            const double left = exp(-pow(turn / M_LN2, 2) / 2 * (doublings + 1) / entries_per_page);
            spread += SHARES[i] * 2 * left *
                      (M_LN2 * cos(turn * doublings) + turn * sin(turn * doublings)) /
                      (M_LN2 * M_LN2 + turn * turn);
        }
    }
    return 1 / spread;
}

/* A page splits between different keys where it can, so keys with many entries each fill whole
 * pages. 0 where they are too short for that to matter. */
static double whole_key_fill(IndexKey key, double key_pages)
{
    if (key_pages > DUPLICATES_FILL) {
        return key_pages / ceil(key_pages / DUPLICATES_FILL);
    }
    const double least_pages = key.runs > 1 ? HALVED_FILL : 1 - APPENDED_FILL;
    return key_pages > least_pages ? key_pages * floor(1 / key_pages) : 0;
}

static IndexSize btree_size(IndexKey key, double rows, double entries, bool deduplicates)
{
    const double whole_bytes = key.bytes + LINE_POINTER_BYTES;
    const double bytes =
        deduplicates && key.equal_means_same ? deduplicated_bytes(key, rows) : whole_bytes;
    const double full_pages = entries * bytes / INDEX_PAGE_BYTES;
    const double by_keys = bytes < whole_bytes ? whole_key_fill(key, full_pages / key.distinct) : 0;
    double fill = by_keys > 0 ? by_keys : btree_fill(key, full_pages);
    if (key.runs > full_pages && key.runs > 1 && bytes >= whole_bytes) {
        fill = scattered_fill(full_pages, INDEX_PAGE_BYTES / bytes);
    }
    const double leaf_pages = entries * bytes <= INDEX_PAGE_BYTES
                                  ? fmin(1, ceil(entries))
                                  : ceil(entries / fmax(2, floor(INDEX_PAGE_BYTES * fill / bytes)));
    IndexSize size = tree_size(entries, leaf_pages, whole_bytes);
    size.runs = key.runs;
    size.fill = fill;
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

/* Beyond the first of each, for buckets that hold `load` entries on average. */
static double overflow_pages(double buckets, double load, double duplicates)
{
    double pages = 0;
    for (int32_t page = 1; page <= 4; page++) {
        pages += gsl_cdf_gaussian_Q(page * HASH_ENTRIES_PER_PAGE - load, sqrt(load * duplicates));
    }
    return buckets * pages;
}

/* Buckets are made ahead of need. Those that have not split yet overflow, and the file keeps the
 * most overflow pages that it has ever needed. */
static double hash_pages(double entries, double duplicates)
{
    enum { STEPS = 16, FIRST_BUCKETS = 8 };
    const double buckets = fmax(FIRST_BUCKETS, ceil(entries / HASH_ENTRIES_PER_BUCKET));
    const double half = exp2(floor(log2(buckets - 1)));
    const double batch = half < HASH_WHOLE_DOUBLINGS ? half : half / 4;
    double overflow = 0;
    for (int32_t step = 0; entries > 0 && step < STEPS; step++) {
        const double age = exp2(-(double)step / STEPS);
        const double low = exp2(floor(log2(buckets * age)));
        const double split = buckets * age - low;
        const double load = entries * age / low;
        const double sharing = fmax(1, duplicates * age);
        overflow = fmax(overflow, overflow_pages(low - split, load, sharing) +
                                      overflow_pages(2 * split, load / 2, sharing));
    }
    if (duplicates > HASH_ENTRIES_PER_PAGE) {
        overflow = fmax(overflow, entries / HASH_ENTRIES_PER_PAGE - entries / duplicates / 2);
    }
    return half + batch * ceil((buckets - half) / batch) + floor(overflow);
}

IndexSize index_size(const Table *table, const LeafClass *class, int32_t index, double entries,
                     bool deduplicates)
{
    const Index *definition = &table->indexes[index];
    IndexKey key = index_key(table, class, definition);
    switch (definition->method) {
    case INDEX_HASH:
        return flat_size(entries, hash_pages(entries, class->rows / key.distinct),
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

IndexSize toast_index_size(double chunks)
{
    const IndexKey key = {.bytes = ENTRY_HEADER_BYTES + MAX_ALIGNMENT,
                          .distinct = fmax(1, chunks),
                          .runs = 1,
                          .run_fill = APPENDED_FILL};
    return btree_size(key, chunks, chunks, false);
}
