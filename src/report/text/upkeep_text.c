#include "report/text/upkeep_text.h"

#include "base/date.h"
#include "base/number.h"
#include "report/text/rounding.h"
#include "report/text/wrap.h"

#include <math.h>

enum { MOST_TABLES = 3 };

typedef struct {
    char text[64];
} Phrase;

static Phrase in_units(double amount, const double *sizes, const char *const *names, int32_t count)
{
    int32_t unit = 0;
    while (unit + 1 < count && amount >= 2 * sizes[unit + 1]) {
        unit++;
    }
    Phrase phrase;
    (void)snprintf(phrase.text, sizeof phrase.text, "%s %s",
                   rounded_to(amount / sizes[unit], 2).text, names[unit]);
    return phrase;
}

static Phrase time_words(double seconds)
{
    static const double SIZES[] = {1e-3, 1, 60, 3600, SECONDS_PER_DAY};
    static const char *const NAMES[] = {"ms", "s", "min", "hours", "days"};
    return in_units(seconds, SIZES, NAMES, LENGTH_OF(NAMES));
}

static Phrase size_words(double bytes)
{
    static const double SIZES[] = {1, 0x1p10, 0x1p20, 0x1p30, 0x1p40};
    static const char *const NAMES[] = {"bytes", "kB", "MB", "GB", "TB"};
    return in_units(bytes, SIZES, NAMES, LENGTH_OF(NAMES));
}

static void format_log(const Scenario *scenario, const Result *result, int32_t column, Text *text)
{
    const UpkeepResult *upkeep = &result->upkeep;
    const bool is_forced = upkeep->checkpoint_s < scenario->server.checkpoint_timeout_ns / NS_PER_S;
    text_append(text, "WAL ");
    wrap_printf(text, column,
                "%s and %s full-page images a transaction; %s a second in all. A checkpoint comes "
                "every %s%s",
                size_words(result->storage.wal_bytes).text,
                rounded_to(round(1e3 * result->storage.full_page_images) / 1e3, 2).text,
                size_words(upkeep->wal_mb_per_s * BYTES_PER_MB).text,
                time_words(upkeep->checkpoint_s).text, is_forced ? ", forced by max_wal_size" : "");
    text_append(text, "Background ");
    wrap_printf(text, column, "%.2f CPUs and %.0f%% of the disk; %s pages written a second",
                upkeep->background_cpus, 100 * upkeep->background_disk,
                rounded(upkeep->written_pages_per_s).text);
}

static void format_vacuum(const TableUpkeep *table, int32_t column, Text *text)
{
    Text among = {0};
    if (table->vacuumed_leaves > 1.5) {
        text_printf(&among, ", the longest of %s partitions",
                    rounded_count(table->vacuumed_leaves).text);
    }
    wrap_printf(text, column, "%s%s: every %s for %s, over %s heap and %s index pages",
                table->table, text_string(&among), time_words(table->vacuum_every_s).text,
                time_words(table->vacuum_s).text, rounded(ceil(table->heap_pages)).text,
                rounded(ceil(table->index_pages)).text);
    text_free(&among);
}

static void format_vacuums(const UpkeepResult *upkeep, int32_t column, Text *text)
{
    const char *label = "Autovacuum ";
    for (int32_t i = 0; i < upkeep->table_count; i++) {
        const double own_s = upkeep->tables[i].vacuum_s;
        int32_t longer = 0;
        for (int32_t j = 0; j < upkeep->table_count; j++) {
            const double other_s = upkeep->tables[j].vacuum_s;
            longer += other_s > own_s || (other_s == own_s && j < i);
        }
        if (own_s > 0 && longer < MOST_TABLES) {
            text_append(text, label);
            format_vacuum(&upkeep->tables[i], column, text);
            label = "";
        }
    }
}

static void format_expiry(const UpkeepResult *upkeep, int32_t column, Text *text)
{
    const char *label = "Retention ";
    for (int32_t i = 0; i < upkeep->table_count; i++) {
        const TableUpkeep *table = &upkeep->tables[i];
        if (table->expiry != EXPIRY_NONE && table->expired_rows_per_s > 0) {
            text_append(text, label);
            wrap_printf(text, column, "%s: %s rows a day go by %s, with %s of WAL%s", table->table,
                        rounded(table->expired_rows_per_s * SECONDS_PER_DAY).text,
                        table->expiry == EXPIRY_DROP ? "DROP" : "DELETE",
                        size_words(table->expiry_wal_bytes_per_s * SECONDS_PER_DAY).text,
                        table->expiry == EXPIRY_DROP ? "" : " before vacuum");
            label = "";
        }
    }
}

void upkeep_format(const Scenario *scenario, const Result *result, int32_t column, Text *text)
{
    if (result->storage.wal_bytes > 0) {
        format_log(scenario, result, column, text);
    }
    format_vacuums(&result->upkeep, column, text);
    format_expiry(&result->upkeep, column, text);
}
