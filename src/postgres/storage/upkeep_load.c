#include "postgres/storage/upkeep_load.h"

#include "base/number.h"
#include "postgres/storage/upkeep.h"

#include <math.h>

/* However much there is to do, the kernel leaves the backends a share of the CPUs and the disk. */
static const double MOST_SHARE = 0.75;
/* Writes go on unnoticed while they take less of the disk. As they near all of it, the caches fill
 * with dirty pages, and whoever makes one has to wait. */
static const double UNNOTICED_DISK_SHARE = 0.5;
/* The default of bgwriter_lru_maxpages, for each bgwriter_delay. */
static const double CLEANED_PAGES_PER_S = 500;

/* Without a page cache, a backend that takes a dirty buffer waits until that is written. */
static void wait_for_victims(Storage *storage, const Scenario *scenario, double evicted_per_s)
{
    double reads_per_s = 0;
    for (int32_t i = 0; i < scenario->script_count; i++) {
        reads_per_s += storage->runs_per_s[i] * storage->scripts[i].counts.buffer_reads;
    }
    const double own_per_s = fmax(0, evicted_per_s - CLEANED_PAGES_PER_S);
    for (int32_t i = 0; reads_per_s > 0 && i < scenario->script_count; i++) {
        ScriptStorage *script = &storage->scripts[i];
        script->write_wait_ns += script->counts.buffer_reads * fmin(1, own_per_s / reads_per_s) *
                                 scenario->server.disk.latency_ns;
    }
}

void upkeep_load(Storage *storage, const Model *model)
{
    const Scenario *scenario = model->scenario;
    Arena scratch = {0};
    const Upkeep upkeep = upkeep_estimate(&scratch, model, &storage->map, storage->runs_per_s);
    const double disk_share = upkeep.figures.background_disk;
    double logged_per_s = 0;
    for (int32_t i = 0; i < scenario->script_count; i++) {
        logged_per_s += storage->runs_per_s[i] * upkeep.scripts[i].bytes;
    }
    const double excess = (disk_share - UNNOTICED_DISK_SHARE) / (1 - UNNOTICED_DISK_SHARE);
    const double waited_share = logged_per_s > 0 ? pow(fmax(0, fmin(1, excess)), 2) : 0;
    for (int32_t i = 0; waited_share > 0 && i < scenario->script_count; i++) {
        const double own_ns =
            waited_share * disk_share * NS_PER_S * upkeep.scripts[i].bytes / logged_per_s;
        storage->scripts[i].write_wait_ns += own_ns;
        storage->scripts[i].disk_busy_ns += own_ns;
    }
    if (scenario->server.bypasses_page_cache) {
        wait_for_victims(storage, scenario, upkeep.evicted_pages_per_s);
    }
    storage->background_share = fmin(MOST_SHARE, (1 - waited_share) * disk_share);
    storage->background_cpus =
        fmin(MOST_SHARE * scenario->server.hardware.cores, upkeep.figures.background_cpus);
    arena_free(&scratch);
}
