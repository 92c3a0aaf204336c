#include "postgres/storage/vacuum.h"

#include "postgres/storage/wal_records.h"

#include <math.h>

/* Vacuum reads through a shorter run of all-visible pages than this, to keep the read-ahead going.
 */
enum { SKIPPED_RUN_PAGES = 32 };
enum {
    RADIX_PAGE_BYTES = 16,
    MOST_ARRAY_BYTES = 1 << 30,
    MOST_BYPASSED_BYTES = 32 << 20,
    TOAST_ENTRIES_PER_PAGE = 366
};

static const double BYPASS_PAGE_SHARE = 0.02;

typedef struct {
    const Model *model;
    const Table *table;
    const LeafClass *leaf;
    LeafChanges changes;
    double rows_per_page;
    double dead_rows;
    double dead_pages;
    VacuumWork work;
} Pass;

static void charge(Pass *pass, Cost cost, double count)
{
    pass->work.cpu_ns += count * pass->model->prices.of[cost];
}

static void log_records(Pass *pass, double count, double header_bytes, double slots)
{
    pass->work.wal_bytes += count * wal_space(header_bytes) + slots * WAL_SLOT_BYTES;
}

static void log_images(Pass *pass, double pages, double image_bytes)
{
    const bool is_logged = pass->model->scenario->server.upkeep.full_page_writes;
    const double images = is_logged ? pages * (1 - pass->changes.imaged_share) : 0;
    pass->work.images += images;
    pass->work.wal_bytes += images * image_bytes;
}

/* A clean page is skipped if it lies in a long run of clean pages. */
static double pages_read_among(double span, double changed)
{
    const double share = span > 0 ? fmin(1, changed / span) : 0;
    return span * (1 - pow(1 - share, SKIPPED_RUN_PAGES) * (1 + (SKIPPED_RUN_PAGES - 1) * share));
}

static void scan_heap(Pass *pass)
{
    const LeafChanges *changes = &pass->changes;
    const double new_pages = changes->new_rows / pass->rows_per_page;
    const double expired_pages = changes->expired_rows / pass->rows_per_page;
    const double most_pages = fmax(pass->leaf->pages + expired_pages, new_pages);
    const double changed = fmin(most_pages, new_pages + expired_pages + changes->scattered_pages);
    const double image_bytes = heap_image_bytes(pass->leaf);
    const double pruned = fmin(changed, expired_pages + changes->scattered_pages);
    pass->dead_pages =
        expired_pages + fmin(changes->scattered_pages,
                             distinct_pages(changes->scattered_span, changes->scattered_rows));
    pass->work.heap_pages =
        fmin(most_pages, new_pages + expired_pages +
                             pages_read_among(changes->scattered_span, changes->scattered_pages));
    pass->work.dirtied_pages += changed;
    charge(pass, COST_VACUUM_ROW, pass->work.heap_pages * pass->rows_per_page);
    log_records(pass, pruned, WAL_PRUNE_BYTES, changes->expired_rows);
    log_records(pass, changed, WAL_VISIBLE_BYTES, 0);
    if (wal_logs_hints(pass->model->scenario)) {
        /* The first hint bit logs an image of the page. Freezing then costs little, so it is done
         * too. */
        log_images(pass, changed, WAL_HINT_BYTES + image_bytes);
        log_records(pass, 0, 0, fmax(0, changed - expired_pages) * pass->rows_per_page);
    } else {
        /* An image shows the page after pruning, when expired rows have left only their slots. */
        log_images(pass, pruned - expired_pages, image_bytes);
        log_images(pass, expired_pages,
                   TUPLE_HEADER_BYTES + pass->rows_per_page * LINE_POINTER_BYTES);
    }
}

static double index_passes(const Pass *pass)
{
    const int32_t *mechanisms = pass->model->mechanisms;
    const bool is_array = mechanisms[MECHANISM_DEAD_ROW_STORE] == DEAD_ROWS_ARRAY;
    const double memory_bytes = fmin(pass->model->scenario->server.maintenance_work_mem_bytes,
                                     is_array ? (double)MOST_ARRAY_BYTES : INFINITY);
    /* In the tree, each page has a bit for each of its rows. */
    const double bytes = is_array ? pass->dead_rows * ROW_ADDRESS_BYTES
                                  : pass->dead_pages * (RADIX_PAGE_BYTES + pass->rows_per_page / 8);
    const bool is_bypassed = mechanisms[MECHANISM_INDEX_VACUUM] == INDEX_VACUUM_MANY_DEAD &&
                             pass->dead_pages < BYPASS_PAGE_SHARE * pass->leaf->pages &&
                             bytes < fmin(memory_bytes, MOST_BYPASSED_BYTES);
    return is_bypassed || pass->dead_rows < 1 ? 0 : ceil(bytes / memory_bytes);
}

static void clean_index(Pass *pass, int32_t position)
{
    const Index *index = &pass->table->indexes[position];
    const IndexSize *size = &pass->leaf->index_sizes[position];
    const LeafChanges *changes = &pass->changes;
    const double passes = index->method == INDEX_BRIN ? 0 : pass->work.index_passes;
    /* With nothing to delete, the others still look for pages to reuse. */
    const bool is_spared = index->method == INDEX_HASH ||
                           (index->method == INDEX_BTREE &&
                            pass->model->mechanisms[MECHANISM_INDEX_VACUUM] != INDEX_VACUUM_ALWAYS);
    pass->work.index_pages += size->pages * fmax(passes, is_spared ? 0 : 1);
    if (passes == 0 || pass->leaf->rows <= 0) {
        return;
    }
    const double entries_per_row = size->entries / pass->leaf->rows;
    const double dead_entries = pass->dead_rows * entries_per_row / passes;
    double changed = distinct_pages(size->pages, dead_entries);
    double emptied = 0;
    if (index_follows_arrival(pass->table, index)) {
        const double span_share = fmin(1, changes->scattered_span / fmax(1, pass->leaf->pages));
        emptied = size->pages * fmin(1, changes->expired_rows / pass->leaf->rows) / passes;
        changed = distinct_pages(size->pages * span_share,
                                 changes->scattered_rows * entries_per_row / passes);
    }
    charge(pass, COST_VACUUM_ENTRY, passes * size->entries);
    pass->work.dirtied_pages += passes * (changed + emptied);
    log_records(pass, passes * (changed + emptied), WAL_INDEX_VACUUM_BYTES, passes * dead_entries);
    /* A page that is emptied is unlinked, and its image has nothing in it. */
    log_records(pass, passes * emptied, WAL_SPLIT_BYTES, 0);
    log_images(pass, changed, index_image_bytes(pass->leaf, position));
}

static void clean_toast(Pass *pass)
{
    const double pages = pass->changes.toast_pages;
    const double chunks = pass->leaf->toast_pages * TOAST_PAGE_BYTES / TOAST_CHUNK_BYTES;
    const double index_pages =
        pass->work.index_passes > 0 && pages > 0 ? chunks / TOAST_ENTRIES_PER_PAGE : 0;
    pass->work.toast_pages = pages + index_pages;
    pass->work.dirtied_pages += pages;
    log_records(pass, pages, WAL_VISIBLE_BYTES + (pass->dead_rows > 0 ? 2 * WAL_PRUNE_BYTES : 0),
                0);
    log_images(pass, wal_logs_hints(pass->model->scenario) ? pages : 0, TOAST_PAGE_BYTES);
}

VacuumWork vacuum_work(const Model *model, const Table *table, const LeafClass *leaf,
                       LeafChanges changes)
{
    Pass pass = {
        .model = model,
        .table = table,
        .leaf = leaf,
        .changes = changes,
        .rows_per_page = leaf->rows_per_page,
        .dead_rows = changes.expired_rows + changes.scattered_rows,
    };
    scan_heap(&pass);
    pass.work.index_passes = leaf->indexes->count > 0 ? index_passes(&pass) : 0;
    for (int32_t i = 0; i < leaf->indexes->count; i++) {
        clean_index(&pass, leaf->indexes->indexes[i]);
    }
    clean_toast(&pass);
    if (pass.work.index_passes > 0) {
        pass.work.revisited_pages = pass.dead_pages;
        log_records(&pass, pass.dead_pages, WAL_PRUNE_BYTES, pass.dead_rows);
    }
    if (table->is_unlogged) {
        pass.work.images = pass.work.wal_bytes = 0;
    }
    charge(&pass, COST_VACUUM_PAGE, vacuum_read_pages(&pass.work));
    charge(&pass, COST_PAGE_IMAGE, pass.work.images);
    charge(&pass, COST_PAGE_WRITE, pass.work.dirtied_pages);
    return pass.work;
}
