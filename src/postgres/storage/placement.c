#include "postgres/storage/placement.h"

#include <math.h>

/* Two bits for each page of the heap. */
enum { MAPPED_PAGES = TABLE_PAGE_BYTES * 4 };
/* A bound that is meant to be a whole page may miss it by this much. */
static const double ROUNDING = 1e-6;

static double level_pages(const IndexSize *size, int32_t level, double held)
{
    return level == size->height && size->fan_out > 0
               ? 1
               : ceil(held * size->leaf_pages / pow(size->fan_out, level));
}

PageFile page_file(const Table *table, PageClass class, double held)
{
    const LeafClass *leaves = class.leaves;
    double pages = leaves->pages;
    if (class.kind == PAGES_INDEX) {
        pages = level_pages(&leaves->index_sizes[class.index], class.level, held);
    } else if (class.kind == PAGES_TOAST_INDEX) {
        pages = level_pages(&leaves->toast_index, class.level, 1);
    } else if (class.kind == PAGES_TOAST) {
        pages = leaves->toast_pages;
    } else if (class.kind == PAGES_MAP) {
        pages = ceil(pages / MAPPED_PAGES);
    }
    return (PageFile){table, class, fmax(1, pages)};
}

double pages_met(double pages, double touches)
{
    if (touches <= 1 || pages <= 1) {
        return fmin(touches, 1);
    }
    return pages * -expm1(touches * log1p(-1 / pages));
}

static Region whole_pages(const PageFile *file, Extent extent)
{
    const double first = fmin(file->pages - 1, floor(extent.from * file->pages + ROUNDING));
    const double end = fmax(first + 1, ceil(extent.to * file->pages - ROUNDING));
    return (Region){.place = {first / file->pages, fmin(1, end / file->pages)},
                    .pages = end - first};
}

double box_rows(const LeafClass *leaves, RowOrder order, const RowBox *box)
{
    return leaves->rows * order.held * extent_length(box->on[AXIS_KEY]) *
           extent_length(box->on[AXIS_ARRIVAL]);
}

static Region scatter(Region region, double rows, double pages_per_row)
{
    region.pages = fmin(region.pages, fmax(1, pages_per_row) * pages_met(region.pages, rows));
    region.is_scattered = true;
    return region;
}

static bool leads_alike(const Table *table, int32_t one, int32_t other)
{
    const Index *indexes = table->indexes;
    return one == other || (other != NO_INDEX && indexes[one].parts[0].column != NO_COLUMN &&
                            indexes[one].parts[0].column == indexes[other].parts[0].column &&
                            indexes[one].method == indexes[other].method);
}

Region page_region(const PageFile *file, RowOrder order, const RowBox *box)
{
    const LeafClass *leaves = file->class.leaves;
    const double rows = fmax(1, box_rows(leaves, order, box));
    const Extent arrival = box->on[AXIS_ARRIVAL];
    const double runs =
        file->class.kind == PAGES_INDEX ? leaves->index_sizes[file->class.index].runs : 1;
    if (runs <= 1) {
        const bool has_all = order.held >= 1 && extent_length(box->on[AXIS_KEY]) >= 1;
        const Region region = whole_pages(file, arrival);
        return has_all ? region : scatter(region, rows, file->pages / fmax(1, leaves->rows));
    }
    /* Each run has a page, and further ones as far as the rows reach back in it. */
    const bool is_by_key = leads_alike(file->table, file->class.index, order.key_index);
    const Extent key = is_by_key ? box->on[AXIS_KEY] : (Extent){0, 1};
    Region region = whole_pages(file, key);
    const double reached =
        fmax(1, runs * extent_length(key)) + region.pages * extent_length(arrival);
    region.pages = fmin(region.pages, floor(reached + 0.5));
    return is_by_key ? region : scatter(region, rows, 1);
}
