#include "postgres/storage/wal.h"

#include "postgres/cost/footprints.h"
#include "postgres/storage/wal_records.h"
#include "schema/values.h"

#include <math.h>
#include <stdlib.h>

/* A page is pruned once it is this full. */
static const double PRUNED_FILL = 0.9;
/* The share of a B-tree page that a split moves, at the right end and elsewhere. */
static const double APPENDED_SPLIT = 0.1;
static const double EVEN_SPLIT = 0.5;
enum { GIN_PENDING_BYTES = 4 << 20 };

typedef struct {
    const Traffic *traffic;
    const Scenario *scenario;
    Activities activities;
    double checkpoint_s;
    ScriptWal *scripts;
    double *away; /* by use: its new versions that leave their page */
} Logger;

/* Visits a second to a group's pages. */
typedef struct {
    double visits;
    double dirtied;
    double changed; /* by an update or a delete */
    bool is_growing;
} GroupRates;

static const Table *table_of(const Logger *logger, PageClass class)
{
    return &logger->scenario->schema.tables[class.table];
}

static void log_records(Logger *logger, const PageUse *use, double count, double record_bytes)
{
    if (count > 0 && !table_of(logger, use->class)->is_unlogged) {
        logger->scripts[use->script].bytes += count * wal_space(record_bytes);
    }
}

static void log_images(Logger *logger, const PageUse *use, double count, double image_bytes)
{
    if (logger->scenario->server.upkeep.full_page_writes &&
        !table_of(logger, use->class)->is_unlogged) {
        logger->scripts[use->script].images += count;
        log_records(logger, use, count, image_bytes);
    }
}

/* The share of so many visits that are the first to their page. */
static double first_share(double pages, double visits)
{
    return visits > 0 ? distinct_pages(pages, visits) / visits : 1;
}

/* A split also changes the page to the right of it. */
double dirtied_by(const Traffic *traffic, const PageUse *use)
{
    const RowWrites *writes = &traffic->writes[use - traffic->map->uses];
    const bool splits_inside =
        use->class.kind == PAGES_INDEX && use->pages > 2 * extent_length(use->leaves);
    return use->counts.dirtied * (1 - writes->shared_share) +
           use->if_moved.dirtied * writes->moved_share + (splits_inside ? use->counts.added : 0);
}

/* The pages of one run differ from each other, so a run that changes most of them spares few. */
double group_dirtied_pages(const Traffic *traffic, const PageGroup *group, double span_s)
{
    double spared = 1;
    for (const PageShare *share = group->shares; share < group->shares + group->share_count;
         share++) {
        const PageUse *use = &traffic->map->uses[share->use];
        const double each = share->share * dirtied_by(traffic, use) / group->pages;
        const double runs = traffic->runs_per_s[use->script] * span_s;
        if (each > 0) {
            spared *= pow(1 - fmin(1, each * fmin(1, runs)), fmax(1, runs));
        }
    }
    return group->pages * (1 - spared);
}

static GroupRates group_rates(const Traffic *traffic, const PageGroup *group)
{
    GroupRates rates = {0};
    for (const PageShare *share = group->shares; share < group->shares + group->share_count;
         share++) {
        const PageUse *use = &traffic->map->uses[share->use];
        const double rate = share->share * traffic->runs_per_s[use->script];
        rates.visits += rate * use->counts.visits * (1 - traffic->writes[share->use].shared_share);
        rates.dirtied += rate * dirtied_by(traffic, use);
        rates.changed +=
            use->counts.updated + use->counts.deleted > 0 ? rate * dirtied_by(traffic, use) : 0;
        rates.is_growing |= use->counts.added > 0;
    }
    rates.visits = fmax(rates.visits, rates.dirtied);
    return rates;
}

static double image_bytes(PageClass class)
{
    switch (class.kind) {
    case PAGES_HEAP:
        return heap_image_bytes(class.leaves);
    case PAGES_INDEX:
        return index_image_bytes(class.leaves, class.index);
    default:
        return PAGE_BYTES;
    }
}

/* New pages a second, against the changes of old rows, in all of the class. */
static double renewal_share(const Logger *logger, const LeafClass *class)
{
    double added = 0;
    double changed = 0;
    for (int32_t i = 0; i < logger->activities.count; i++) {
        const Activity *activity = &logger->activities.items[i];
        if (activity->class == class) {
            const double leaves = extent_length(activity->leaves);
            added += leaves * activity->new_rows_per_s / class->rows_per_page;
            changed += leaves * (activity->changed_rows_per_s - activity->new_rows_per_s -
                                 activity->expired_rows_per_s);
        }
    }
    return changed > 0 ? fmin(1, added / changed) : 0;
}

/* The first new version finds its page full, and leaves. Whoever comes next prunes the old one,
 * and from then on the page has room. With a fillfactor it has room from the start. */
static void log_pruning(Logger *logger, const PageGroup *group, GroupRates rates)
{
    const LeafClass *class = group->class.leaves;
    const double span_s = logger->checkpoint_s;
    const double used_bytes = rates.is_growing ? TABLE_PAGE_BYTES / 2.0 : heap_image_bytes(class);
    const double room_rows = fmax(class->spare_rows, (PRUNED_FILL * TABLE_PAGE_BYTES - used_bytes) /
                                                         (class->row_bytes + LINE_POINTER_BYTES));
    /* A page is pruned as soon as it is fuller than its fillfactor. */
    const double unpruned_rows = class->spare_rows > 0 && !rates.is_growing ? 1 : room_rows;
    const double full_share =
        room_rows >= 1
            ? 0
            : fmax(first_share(group->pages, rates.changed * span_s), renewal_share(logger, class));
    const double revisited = 1 - first_share(group->pages, rates.visits * span_s);
    /* Rows that died before the checkpoint, on pages that only a reader meets after it. */
    const double read_share = 1 - rates.dirtied / rates.visits;
    const double left_over =
        distinct_pages(group->pages, rates.visits * span_s) * rates.changed / rates.visits;
    const double read_images = left_over * exp(-rates.dirtied * span_s / group->pages) *
                               -expm1(-read_share * rates.visits * span_s / group->pages);
    for (const PageShare *share = group->shares; share < group->shares + group->share_count;
         share++) {
        const PageUse *use = &logger->traffic->map->uses[share->use];
        const PageCounts *counts = &use->counts;
        const double rows = share->share * (counts->updated + counts->deleted);
        const double pages = share->share * counts->dirtied;
        if (rows > 0 && pages > 0) {
            const double fitting =
                fmax(fmin(1, room_rows * pages / rows), share_kept_in_page(class, rows / pages));
            const double prunes = revisited * fmin(pages, rows / fmax(1, unpruned_rows));
            logger->away[share->use] +=
                share->share * counts->updated * (1 - (1 - full_share) * fitting);
            log_records(logger, use, prunes,
                        WAL_PRUNE_BYTES + 2 * WAL_SLOT_BYTES * fmax(rows / pages, unpruned_rows));
        }
        log_images(logger, use, read_images / span_s * share->share * counts->visits / rates.visits,
                   heap_image_bytes(class));
    }
}

static void log_group(Logger *logger, const PageGroup *group)
{
    const GroupRates rates = group_rates(logger->traffic, group);
    if (rates.dirtied <= 0 || group->class.kind == PAGES_MAP) {
        return;
    }
    const double share_imaged = group_dirtied_pages(logger->traffic, group, logger->checkpoint_s) /
                                (rates.dirtied * logger->checkpoint_s);
    const bool is_last_page = rates.is_growing && group->class.kind != PAGES_INDEX;
    const double bytes = is_last_page ? PAGE_BYTES / 2.0 : image_bytes(group->class);
    for (const PageShare *share = group->shares; share < group->shares + group->share_count;
         share++) {
        const PageUse *use = &logger->traffic->map->uses[share->use];
        log_images(logger, use, share->share * dirtied_by(logger->traffic, use) * share_imaged,
                   bytes);
    }
    if (group->class.kind == PAGES_HEAP && rates.changed > 0) {
        log_pruning(logger, group, rates);
    }
}

static void log_gin_entries(Logger *logger, const PageUse *use, const Index *index, double rows)
{
    const Table *table = table_of(logger, use->class);
    const int32_t column = index->parts[0].column;
    const double width_bytes =
        column != NO_COLUMN ? table->columns[column].width_bytes : EXPRESSION_BYTES;
    const double keys = fmax(1, floor(width_bytes / GIN_KEY_BYTES) - 1);
    const double entry_bytes = ENTRY_HEADER_BYTES + GIN_KEY_BYTES;
    const double pending = GIN_PENDING_BYTES / (entry_bytes + LINE_POINTER_BYTES);
    const double distinct =
        column != NO_COLUMN
            ? partition_statistics(table, table->leaves[use->class.leaves->example], column)
                  .distinct
            : INFINITY;
    log_records(logger, use, rows, WAL_GIN_PENDING_BYTES + keys * entry_bytes);
    log_records(logger, use, rows * keys * fmin(1, distinct / pending), WAL_GIN_MERGE_BYTES);
}

static void log_entries(Logger *logger, const PageUse *use, const Index *index, PageCounts counts,
                        bool are_appended)
{
    const IndexMethod method = index != NULL ? index->method : INDEX_BTREE;
    if (counts.inserted <= 0 || method == INDEX_BRIN) {
        return;
    }
    const double entry_bytes = counts.bytes / counts.inserted;
    const double page_bytes = INDEX_PAGE_BYTES * entry_bytes / (entry_bytes + LINE_POINTER_BYTES);
    if (method == INDEX_GIN) {
        log_gin_entries(logger, use, index, counts.inserted);
    } else if (method == INDEX_GIST) {
        log_records(logger, use, counts.inserted, WAL_GIST_INSERT_BYTES + entry_bytes);
        log_records(logger, use, counts.added, WAL_SPLIT_BYTES + page_bytes);
    } else {
        log_records(logger, use, counts.inserted,
                    (method == INDEX_HASH ? WAL_HASH_INSERT_BYTES : WAL_BTREE_INSERT_BYTES) +
                        entry_bytes);
        log_records(logger, use, counts.added,
                    WAL_SPLIT_BYTES + page_bytes * (are_appended ? APPENDED_SPLIT : EVEN_SPLIT));
    }
}

/* An update that would have been HOT, had its page had room, needs an entry in every index. */
static void find_moved_shares(Logger *logger)
{
    const PageMap *map = logger->traffic->map;
    int32_t *updaters = NEW(int32_t, map->use_count + 1);
    int32_t count = 0;
    for (int32_t i = 0; i < map->use_count; i++) {
        updaters[count] = i;
        count += map->uses[i].counts.updated > 0;
    }
    for (int32_t i = 0; i < map->use_count; i++) {
        const PageUse *use = &map->uses[i];
        double updated = 0;
        double away = 0;
        for (int32_t j = 0; use->if_moved.dirtied > 0 && j < count; j++) {
            const PageUse *heap = &map->uses[updaters[j]];
            if (heap->statement == use->statement && heap->class.leaves == use->class.leaves) {
                updated += heap->counts.updated;
                away += logger->away[updaters[j]];
            }
        }
        logger->traffic->writes[i].moved_share = updated > 0 ? away / updated : 0;
    }
    free(updaters);
}

/* The entries of moved rows lie beside their old ones, and seldom split a page. */
static PageCounts entries_of(const Traffic *traffic, int32_t position)
{
    const PageUse *use = &traffic->map->uses[position];
    PageCounts counts = use->counts;
    counts.inserted += traffic->writes[position].moved_share * use->if_moved.inserted;
    counts.bytes += traffic->writes[position].moved_share * use->if_moved.bytes;
    return counts;
}

static void log_groups(Logger *logger, bool of_heaps)
{
    const PageMap *map = logger->traffic->map;
    for (int32_t i = 0; i < map->group_count; i++) {
        if ((map->groups[i].class.kind == PAGES_HEAP) == of_heaps) {
            log_group(logger, &map->groups[i]);
        }
    }
}

static void log_rows(Logger *logger, int32_t position)
{
    const PageUse *use = &logger->traffic->map->uses[position];
    const PageCounts *counts = &use->counts;
    const bool is_heap = use->class.kind == PAGES_HEAP;
    const RowWrites writes = is_heap ? logger->traffic->writes[position] : (RowWrites){0};
    const double stored = counts->inserted + counts->updated;
    const double row_bytes = stored > 0 ? counts->bytes / stored : 0;
    const double away = logger->away[position];
    log_records(logger, use, counts->inserted,
                row_bytes + (writes.is_copy ? -WAL_COPIED_ROW_SAVING : WAL_INSERT_BYTES));
    log_records(logger, use, writes.may_conflict ? counts->inserted : 0, WAL_CONFIRM_BYTES);
    log_records(logger, use, counts->inserted * writes.sequences / WAL_SEQUENCE_VALUES,
                WAL_SEQUENCE_BYTES);
    log_records(logger, use, counts->updated - away,
                WAL_UPDATE_IN_PAGE_BYTES + fmin(writes.changed_bytes, row_bytes));
    log_records(logger, use, away, WAL_UPDATE_AWAY_BYTES + row_bytes);
    log_records(logger, use, counts->deleted, WAL_DELETE_BYTES);
    log_records(logger, use,
                counts->locked + (writes.locks_first ? counts->updated + counts->deleted : away),
                WAL_LOCK_BYTES);
}

/* The first reader of a new row sets its hint bits. That costs an image if the row's page was
 * filled before the last checkpoint, and vacuum has not been there since. */
static void log_hints(Logger *logger, const Activity *activity)
{
    const Traffic *traffic = logger->traffic;
    const LeafClass *class = activity->class;
    const double span_s = logger->checkpoint_s;
    const double unhinted_s =
        isfinite(activity->vacuum_every_s) ? activity->vacuum_every_s / 2 : span_s;
    const double pages = activity->new_rows_per_s * unhinted_s / class->rows_per_page;
    const double from = 1 - fmin(1, pages / fmax(1, class->pages));
    double images_per_read = 0;
    for (int32_t pass = 0; pass < 2; pass++) {
        double reads_per_s = 0;
        for (const PageUse *use = traffic->map->uses;
             use < traffic->map->uses + traffic->map->use_count; use++) {
            if (use->class.kind != PAGES_HEAP || use->class.leaves != class ||
                use->counts.dirtied > 0 || use->place.to <= from ||
                use->pages <= extent_length(use->leaves)) {
                continue;
            }
            const double rate = use_rate_per_leaf(traffic, use, activity) * use->counts.visits *
                                (use->place.to - fmax(from, use->place.from)) /
                                extent_length(use->place);
            reads_per_s += rate;
            log_images(logger, use,
                       rate > 0 ? images_per_read * rate * extent_length(activity->leaves) /
                                      traffic->runs_per_s[use->script]
                                : 0,
                       WAL_HINT_BYTES + heap_image_bytes(class));
        }
        const double first_reads = fmin(reads_per_s, activity->new_rows_per_s) * span_s;
        images_per_read =
            reads_per_s > 0 ? distinct_pages(pages, first_reads) / span_s / reads_per_s : 0;
    }
}

/* A transaction writes if any of its statements does. */
static void log_commits(Logger *logger, const double *rows_by_statement)
{
    for (int32_t i = 0; i < logger->scenario->client_script_count; i++) {
        const Script *script = &logger->scenario->scripts[i];
        ScriptWal *wal = &logger->scripts[i];
        bool in_block = false;
        double writes = 0;
        for (int32_t j = 0; j < script->statement_count; j++) {
            const Statement *statement = &script->statements[j];
            const bool ends =
                statement->kind == STATEMENT_COMMIT || statement->kind == STATEMENT_ROLLBACK;
            in_block = statement->kind == STATEMENT_BEGIN || (in_block && !ends);
            writes = fmax(writes, fmin(1, rows_by_statement[statement->id]));
            if (j + 1 == script->statement_count || (!in_block && !statement[1].same_message)) {
                wal->commits += writes;
                writes = 0;
            }
        }
        wal->bytes += wal->commits * wal_space(WAL_COMMIT_BYTES);
    }
}

double wal_of_scripts(const Traffic *traffic, Activities activities, double checkpoint_s,
                      ScriptWal *scripts)
{
    const PageMap *map = traffic->map;
    const Scenario *scenario = traffic->model->scenario;
    Logger logger = {traffic,      scenario, activities,
                     checkpoint_s, scripts,  NEW(double, map->use_count + 1)};
    double *rows_by_statement = NEW(double, scenario->statement_count + 1);
    for (int32_t i = 0; i < scenario->script_count; i++) {
        scripts[i] = (ScriptWal){0};
    }
    log_groups(&logger, true);
    find_moved_shares(&logger);
    log_groups(&logger, false);
    for (int32_t i = 0; i < map->use_count; i++) {
        const PageUse *use = &map->uses[i];
        const PageCounts *counts = &use->counts;
        const PageKind kind = use->class.kind;
        if (kind == PAGES_HEAP || kind == PAGES_TOAST) {
            log_rows(&logger, i);
            rows_by_statement[use->statement->id] +=
                counts->inserted + counts->updated + counts->deleted + counts->locked;
        } else if (use->class.level == 0) {
            log_entries(&logger, use,
                        kind == PAGES_INDEX
                            ? &table_of(&logger, use->class)->indexes[use->class.index]
                            : NULL,
                        entries_of(traffic, i), use->pages <= 2 * extent_length(use->leaves));
        }
    }
    for (int32_t i = 0; wal_logs_hints(scenario) && i < activities.count; i++) {
        if (activities.items[i].new_rows_per_s > 0) {
            log_hints(&logger, &activities.items[i]);
        }
    }
    log_commits(&logger, rows_by_statement);
    double bytes_per_s = 0;
    for (int32_t i = 0; i < scenario->script_count; i++) {
        bytes_per_s += scripts[i].bytes * traffic->runs_per_s[i];
    }
    free(rows_by_statement);
    free(logger.away);
    return bytes_per_s;
}
