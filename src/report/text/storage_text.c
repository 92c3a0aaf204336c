#include "report/text/storage_text.h"

#include "base/number.h"
#include "postgres/cost/footprints.h"
#include "report/text/rounding.h"
#include "report/text/wrap.h"

#include <math.h>

static void append_size(Text *text, double megabytes)
{
    const bool is_large = megabytes >= 10 * 1024;
    text_printf(text, "%s %s", rounded(is_large ? megabytes / 1024 : megabytes).text,
                is_large ? "GB" : "MB");
}

void pages_format(const StorageCounts *counts, int32_t column, Text *text)
{
    Text line = {0};
    text_printf(&line, "%s in a transaction", rounded(counts->buffers).text);
    if (counts->buffer_reads > 0) {
        text_printf(&line, ": %.1f%% hit shared_buffers, %.1f%% the page cache",
                    100 * (1 - counts->buffer_reads / counts->buffers),
                    100 * (counts->buffer_reads - counts->disk_reads) / counts->buffers);
    } else if (counts->buffers > 0) {
        text_append(&line, ", all in shared_buffers");
    }
    if (counts->disk_reads > 0) {
        text_printf(&line, ", and %s come from the disk", rounded(counts->disk_reads).text);
    }
    wrap_words(text, column, text_string(&line));
    text_free(&line);
}

void storage_format(const Scenario *scenario, const Result *result, int32_t column, Text *text)
{
    if (isnan(result->storage.buffers)) {
        return;
    }
    const Server *server = &scenario->server;
    Text line = {0};
    append_size(&line, result->heap_mb);
    text_append(&line, " of tables and ");
    append_size(&line, result->index_mb);
    text_append(&line, " of indexes, beside ");
    append_size(&line, server->shared_buffers_bytes / BYTES_PER_MB);
    text_append(&line, " of shared_buffers");
    if (result->storage.buffer_reads > 0 && server->memory_bytes <= 0 &&
        !server->bypasses_page_cache) {
        text_append(&line, "; without server.memory, the page cache is taken to hold the rest");
    }
    text_append(text, "Size ");
    wrap_words(text, column, text_string(&line));
    text_free(&line);
    text_append(text, "Pages ");
    pages_format(&result->storage, column, text);
    const double pages_per_s = result->storage.disk_reads * result->tps;
    if (pages_per_s > 0) {
        text_append(text, "Disk ");
        wrap_printf(
            text, column,
            "reads %s pages or %s MB a second; it has %s IOPS, %s MB a second and a "
            "latency of %s ms",
            rounded(pages_per_s).text, rounded(pages_per_s * PAGE_BYTES / BYTES_PER_MB).text,
            rounded(server->disk.iops).text, rounded(server->disk.bytes_per_s / BYTES_PER_MB).text,
            rounded(server->disk.latency_ns / NS_PER_MS).text);
    }
}

const char *bottleneck_gloss(const char *name)
{
    const Resource resource = resource_find(name);
    return resource == RESOURCE_DATA_READ || resource == RESOURCE_DATA_WRITE ? " (the disk)" : "";
}
