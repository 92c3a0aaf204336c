#include "postgres/storage/expiry.h"

#include "postgres/storage/activity.h"
#include "postgres/storage/wal_records.h"

#include <math.h>

/* An index that leads to the oldest rows; NO_INDEX if the job has to read the whole leaf. */
static int32_t index_by_age(const Table *table, const LeafClass *leaf)
{
    for (int32_t i = 0; i < leaf->indexes->count; i++) {
        const Index *index = &table->indexes[leaf->indexes->indexes[i]];
        if (index_follows_arrival(table, index) && index->predicate_sql == NULL) {
            return leaf->indexes->indexes[i];
        }
    }
    return NO_INDEX;
}

/* Deletes that share of the leaf's rows. Their index entries stay until vacuum comes. */
static Background delete_from(const Model *model, const Table *table, const LeafClass *leaf,
                              double share, double jobs, double table_pages)
{
    const Server *server = &model->scenario->server;
    const double *price = model->prices.of;
    const int32_t index = index_by_age(table, leaf);
    const double heap_pages = share * leaf->pages;
    const double toast_pages = share * leaf->toast_pages;
    const double records = share * leaf->rows + toast_pages * TOAST_PAGE_BYTES / TOAST_CHUNK_BYTES;
    const double scanned_share = index == NO_INDEX ? fmax(share, jobs) : share;
    const double read_pages = scanned_share * leaf->pages + toast_pages +
                              (index != NO_INDEX ? share * leaf->index_sizes[index].pages : 0);
    const double dirtied = heap_pages + toast_pages;
    Background work = background_read(model, read_pages, JOINED_PAGES, table_pages);
    work.cpu_ns += read_pages * price[COST_SCAN_PAGE] +
                   scanned_share * leaf->rows * price[COST_SCAN_ROW] +
                   records * price[COST_EXPIRE_ROW] + dirtied * price[COST_PAGE_WRITE];
    work.disk_ns += disk_busy_ns(server, dirtied, JOINED_PAGES);
    work.written_pages = dirtied;
    if (!table->is_unlogged) {
        work.wal_bytes = records * wal_space(WAL_DELETE_BYTES);
    }
    if (!table->is_unlogged && server->upkeep.full_page_writes) {
        work.wal_bytes += heap_pages * heap_image_bytes(leaf) + toast_pages * TOAST_PAGE_BYTES;
        work.cpu_ns += dirtied * price[COST_PAGE_IMAGE];
    }
    return work;
}

/* A leaf like this one is made, and later dropped. */
static Background replace(const Model *model, const Table *table, const LeafClass *leaf)
{
    const double *price = model->prices.of;
    const double relations = 1 + leaf->indexes->count + (table_has_toast(table) ? 2 : 0);
    return (Background){
        .cpu_ns = relations * (price[COST_CREATE_RELATION] + price[COST_CREATE_FILE] +
                               price[COST_REMOVE_RELATION] + price[COST_REMOVE_FILE]) +
                  leaf_all_pages(leaf) * price[COST_REMOVE_PAGE],
        .wal_bytes = relations * WAL_RELATION_BYTES,
    };
}

Background expiry_work(const Model *model, int32_t table, double rows, double jobs)
{
    const Table *definition = &model->scenario->schema.tables[table];
    const Expiry expiry = table_expiry(definition);
    const double share = rows / fmax(1, table_rows(definition));
    double table_pages = 0;
    for (int32_t i = 0; expiry == EXPIRY_DELETE && i < catalog_class_count(model->catalog, table);
         i++) {
        const LeafClass *leaf = catalog_class(model->catalog, table, i);
        table_pages += leaf->leaf_count * leaf_all_pages(leaf);
    }
    Background sum = {0};
    for (int32_t i = 0; expiry != EXPIRY_NONE && i < catalog_class_count(model->catalog, table);
         i++) {
        const LeafClass *leaf = catalog_class(model->catalog, table, i);
        if (expiry == EXPIRY_DELETE) {
            background_add(&sum, delete_from(model, definition, leaf, share, jobs, table_pages),
                           leaf->leaf_count);
        } else if (leaf->rows > 0) {
            /* More rows make the partitions larger, and not more. */
            background_add(&sum, replace(model, definition, leaf),
                           leaf->leaf_count * jobs * EXPIRY_JOB_EVERY_S /
                               definition->calendar.retention_s);
        }
    }
    return sum;
}
