#include "postgres/storage/wal_records.h"

#include "postgres/cost/mechanisms.h"

#include <math.h>

enum { RECORD_ALIGNMENT = 8 };

/* Pages that split at the right end stay as full as fillfactor. The others are 69% full (Yao,
 * 1978), and since a fuller page draws more entries, those that are met are fuller. */
static const double APPENDED_FILL = 0.9;
static const double MET_FILL = 0.75;

double wal_space(double record_bytes)
{
    return ceil(record_bytes / RECORD_ALIGNMENT) * RECORD_ALIGNMENT * PAGE_BYTES / TABLE_PAGE_BYTES;
}

double distinct_pages(double pages, double visits)
{
    return pages > 0 && visits > 0 ? -pages * expm1(-visits / pages) : 0;
}

double heap_rows_per_page(const LeafClass *leaf)
{
    return fmax(1, floor(TABLE_PAGE_BYTES / (leaf->row_bytes + LINE_POINTER_BYTES)));
}

double share_kept_in_page(const LeafClass *leaf, double rows)
{
    return fmax(0, fmin(1, 1 - (rows - 1) / heap_rows_per_page(leaf)));
}

double heap_image_bytes(const LeafClass *leaf)
{
    const double used = leaf->rows * (leaf->row_bytes + LINE_POINTER_BYTES) / fmax(1, leaf->pages);
    return WAL_IMAGE_BYTES + (PAGE_BYTES - TABLE_PAGE_BYTES) +
           (used > 0 ? fmin(used, TABLE_PAGE_BYTES) : TABLE_PAGE_BYTES / 2.0);
}

bool index_follows_arrival(const Table *table, const Index *index)
{
    const int32_t column = index->parts[0].column;
    return index->method == INDEX_BRIN ||
           (index->method != INDEX_HASH && index->method != INDEX_GIN && column != NO_COLUMN &&
            table->columns[column].order == VALUES_ASCEND &&
            table->columns[column].type.kind != TYPE_UUID);
}

double index_image_bytes(const Table *table, const LeafClass *leaf, int32_t index)
{
    const bool is_packed =
        leaf->index_sizes[index].height > 0 && index_follows_arrival(table, &table->indexes[index]);
    return WAL_IMAGE_BYTES + PAGE_BYTES * (is_packed ? APPENDED_FILL : MET_FILL);
}

bool wal_logs_hints(const Scenario *scenario)
{
    const UpkeepSettings *settings = &scenario->server.upkeep;
    const bool has_checksums = settings->data_checksums == SETTING_DEFAULT
                                   ? scenario->mechanisms[MECHANISM_DATA_CHECKSUMS] != 0
                                   : settings->data_checksums == SETTING_ON;
    return settings->full_page_writes && (has_checksums || settings->wal_log_hints);
}
