#include "postgres/storage/wal_records.h"

#include "postgres/cost/mechanisms.h"

#include <math.h>

enum { RECORD_ALIGNMENT = 8 };

/* Where keys are random, a fuller page draws more entries, so those that are met are fuller. */
static const double MET_FILL = 0.75;
static const double SCATTERED_FILL = 0.7;

double wal_space(double record_bytes)
{
    return ceil(record_bytes / RECORD_ALIGNMENT) * RECORD_ALIGNMENT * PAGE_BYTES / TABLE_PAGE_BYTES;
}

double distinct_pages(double pages, double visits)
{
    return pages > 0 && visits > 0 ? -pages * expm1(-visits / pages) : 0;
}

double share_kept_in_page(const LeafClass *leaf, double rows)
{
    return fmax(0, fmin(1, 1 - (rows - 1 - leaf->spare_rows) / leaf->rows_per_page));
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
            column_follows_arrival(table, column));
}

double index_image_bytes(const LeafClass *leaf, int32_t index)
{
    const IndexSize *size = &leaf->index_sizes[index];
    const bool is_packed = size->height > 0 && size->runs <= 1 && size->fill > SCATTERED_FILL;
    return WAL_IMAGE_BYTES + PAGE_BYTES * (is_packed ? size->fill : MET_FILL);
}

bool wal_logs_hints(const Scenario *scenario)
{
    const UpkeepSettings *settings = &scenario->server.upkeep;
    const bool has_checksums = settings->data_checksums == SETTING_DEFAULT
                                   ? scenario->mechanisms[MECHANISM_DATA_CHECKSUMS] != 0
                                   : settings->data_checksums == SETTING_ON;
    return settings->full_page_writes && (has_checksums || settings->wal_log_hints);
}
