#include "assess/storage_facts.h"

#include "base/number.h"

#include <math.h>

/* Pages in use beyond this are more than most servers cache. */
static const double LARGE_BYTES = 64 * 1024 * BYTES_PER_MB;
/* Less is an artefact of the cache model, which never says never. */
static const double LEAST_READS = 1e-6;

static void note_sizes(const Cluster *cluster, Result *result)
{
    const Model *model = &cluster->model;
    result->heap_mb = result->index_mb = 0;
    for (int32_t i = 0; i < model->scenario->schema.table_count; i++) {
        const TableSize size = table_size(model, &cluster->storage.map, i);
        result->heap_mb += size.heap_bytes / BYTES_PER_MB;
        result->index_mb += size.index_bytes / BYTES_PER_MB;
    }
}

static void note_pages(const Cluster *cluster, Result *result)
{
    const Storage *storage = &cluster->storage;
    double all_tps = 0;
    double all_estimated = 0;
    for (int32_t i = 0; i < result->script_count; i++) {
        all_tps += fmax(0, result->scripts[i].throughput.tps);
        all_estimated += storage->runs_per_s[i];
    }
    StorageCounts *mean = &result->storage;
    mean->buffers = mean->buffer_reads = mean->disk_reads = 0;
    for (int32_t i = 0; i < result->script_count; i++) {
        result->scripts[i].storage = (StorageCounts){NAN, NAN, NAN, NAN, NAN};
        if (storage->runs_per_s[i] <= 0) {
            continue;
        }
        const StorageCounts *counts = &storage->scripts[i].counts;
        StorageCounts *own = &result->scripts[i].storage;
        const double share = all_tps > 0 ? fmax(0, result->scripts[i].throughput.tps) / all_tps
                                         : storage->runs_per_s[i] / all_estimated;
        own->buffers = counts->buffers;
        own->buffer_reads = counts->buffer_reads < LEAST_READS ? 0 : counts->buffer_reads;
        own->disk_reads = counts->disk_reads < LEAST_READS ? 0 : counts->disk_reads;
        mean->buffers += share * own->buffers;
        mean->buffer_reads += share * own->buffer_reads;
        mean->disk_reads += share * own->disk_reads;
    }
}

static void warn_of_large_data(const Cluster *cluster, Result *result)
{
    const Storage *storage = &cluster->storage;
    double bytes = 0;
    for (int32_t i = 0; i < storage->map.group_count; i++) {
        bytes += storage->map.groups[i].pages * PAGE_BYTES;
    }
    if (isinf(storage->page_cache_bytes) && bytes > LARGE_BYTES &&
        bytes > cluster->model.scenario->server.shared_buffers_bytes) {
        result_warn(result,
                    "the scripts use %.0f GB of pages, which are all taken to be in memory; set "
                    "server.memory and server.disk to simulate reading them from disk",
                    bytes / 1024 / BYTES_PER_MB);
    }
}

void storage_facts_note(const Cluster *cluster, Result *result)
{
    note_sizes(cluster, result);
    note_pages(cluster, result);
    warn_of_large_data(cluster, result);
}
