#include "postgres/storage/background.h"

#include "base/number.h"

#include <math.h>

void background_add(Background *sum, Background work, double times)
{
    sum->cpu_ns += times * work.cpu_ns;
    sum->disk_ns += times * work.disk_ns;
    sum->wal_bytes += times * work.wal_bytes;
    sum->written_pages += times * work.written_pages;
}

double disk_request_ns(const Disk *disk, double pages)
{
    return NS_PER_S * fmax(1 / disk->iops, pages * PAGE_BYTES / disk->bytes_per_s);
}

double disk_busy_ns(const Server *server, double pages, double pages_per_request)
{
    return pages / pages_per_request * disk_request_ns(&server->disk, pages_per_request);
}

double uncached_share(double pages, double cache_bytes)
{
    return pages * PAGE_BYTES > cache_bytes ? 1 - cache_bytes / (pages * PAGE_BYTES) : 0;
}

Background background_read(const Model *model, double pages, double pages_per_request,
                           double among_pages)
{
    const Server *server = &model->scenario->server;
    const double buffer_miss = uncached_share(among_pages, server->shared_buffers_bytes);
    double disk_miss = buffer_miss;
    if (!server->bypasses_page_cache) {
        disk_miss = server->memory_bytes > 0
                        ? fmin(buffer_miss, uncached_share(among_pages, server->memory_bytes))
                        : 0;
    }
    return (Background){
        .cpu_ns = pages * (buffer_miss * model->prices.of[COST_BUFFER_READ] +
                           disk_miss * model->prices.of[COST_DISK_REQUEST] / pages_per_request),
        .disk_ns = disk_busy_ns(server, pages * disk_miss, pages_per_request),
    };
}

double leaf_all_pages(const LeafClass *leaf)
{
    double pages = leaf->pages + leaf->toast_pages;
    for (int32_t i = 0; i < leaf->indexes->count; i++) {
        pages += leaf->index_sizes[leaf->indexes->indexes[i]].pages;
    }
    return pages;
}
