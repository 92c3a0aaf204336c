#include "postgres/execute/action_work.h"

#include "base/number.h"
#include "postgres/storage/vacuum.h"
#include "schema/values.h"

#include <math.h>
#include <string.h>

enum {
    SAMPLE_ROWS_PER_TARGET = 300,
    SORT_ENTRY_OVERHEAD_BYTES = 48, /* its slot, its header and its chunk's */
    PARALLEL_FROM_PAGES = 1024,     /* min_parallel_table_scan_size */
    WORKER_MEMORY_BYTES = 32 << 20,
    GIN_KEY_BYTES = 16,
    WIDEST_SAMPLED_BYTES = 1024,
};

typedef struct {
    const SchemaVersion *version;
    LeafClasses *classes; /* by table, found when first needed */
} Sizes;

typedef struct {
    const CommandContext *context;
    const Server *settings;
    Arena arena;
    Sizes before;
    Sizes after;
    ActionTime *time; /* of the action at hand */
    double sharers;   /* the processes among which its work is divided */
} Pricer;

/* A table, a partition or an index, with a leaf that is like its own. */
typedef struct {
    RelationInfo place;
    const Table *table; /* NULL if no version has it */
    const LeafClass *class;
} Sized;

static void charge(Pricer *pricer, Cost cost, double count)
{
    pricer->time->cpu_ns += count * pricer->context->model->prices.of[cost] / pricer->sharers;
}

static bool deduplicates(const Pricer *pricer)
{
    return pricer->context->model->mechanisms[MECHANISM_BTREE_DEDUPLICATION] != 0;
}

static Sized find_in(Pricer *pricer, Sizes *sizes, RelationNumber relation)
{
    Sized found = {0};
    if (!schema_version_find(sizes->version, relation, &found.place) ||
        found.place.table == NO_TABLE) {
        return found;
    }
    const Schema *schema = schema_version_schema(sizes->version);
    const Table *table = &schema->tables[found.place.table];
    const Partition *node = &table->partitions[found.place.partition];
    if (node->first_leaf == node->end_leaf) {
        return found;
    }
    if (sizes->classes == NULL) {
        sizes->classes = ARENA_NEW(&pricer->arena, LeafClasses, schema->table_count);
    }
    LeafClasses *classes = &sizes->classes[found.place.table];
    if (classes->classes == NULL) {
        *classes = leaf_classes_find(&pricer->arena, table, deduplicates(pricer));
    }
    found.table = table;
    found.class = &classes->classes[classes->runs[classes->run_of_leaf[node->first_leaf]].class];
    return found;
}

static Sized as_it_was(Pricer *pricer, RelationNumber relation)
{
    const Sized found = find_in(pricer, &pricer->before, relation);
    return found.table != NULL ? found : find_in(pricer, &pricer->after, relation);
}

static Sized as_it_will_be(Pricer *pricer, RelationNumber relation)
{
    const Sized found = find_in(pricer, &pricer->after, relation);
    return found.table != NULL ? found : find_in(pricer, &pricer->before, relation);
}

static double heap_pages(Sized leaf, double rows)
{
    if (leaf.table == NULL) {
        return 0;
    }
    return ceil(leaf.class->rows > 0
                    ? rows * leaf.class->pages / leaf.class->rows
                    : rows * (leaf.class->row_bytes + LINE_POINTER_BYTES) / TABLE_PAGE_BYTES);
}

static double toast_pages(Sized leaf, double rows)
{
    return leaf.table != NULL && leaf.class->rows > 0
               ? rows * leaf.class->toast_pages / leaf.class->rows
               : 0;
}

static double index_pages(const Pricer *pricer, Sized index, double rows)
{
    return index_size(index.table, index.class, index.place.index, rows, deduplicates(pricer))
        .pages;
}

static void wait_for_disk(Pricer *pricer, double pages)
{
    pricer->time->wait_ns += pages * PAGE_BYTES / pricer->settings->disk.bytes_per_s * NS_PER_S;
}

/* A table is taken to have up to half of a cache. */
static double missed_share(double cache_bytes, double table_pages)
{
    return fmax(0, 1 - cache_bytes / PAGE_BYTES / 2 / fmax(1, table_pages));
}

static void read_pages(Pricer *pricer, double pages, double table_pages)
{
    const Server *settings = pricer->settings;
    const double unbuffered = pages * missed_share(settings->shared_buffers_bytes, table_pages);
    charge(pricer, COST_SCAN_PAGE, pages);
    charge(pricer, COST_BUFFER_READ, unbuffered);
    if (settings->bypasses_page_cache) {
        wait_for_disk(pricer, unbuffered);
    } else if (settings->memory_bytes > 0) {
        wait_for_disk(pricer, pages * missed_share(settings->memory_bytes, table_pages));
    }
    pricer->time->pages += pages;
}

static void wait_for_writes(Pricer *pricer, double pages)
{
    wait_for_disk(pricer, pricer->settings->fsync ? pages : 0);
}

/* Each goes to the log, and to its file. */
static void write_pages(Pricer *pricer, double pages)
{
    charge(pricer, COST_BULK_WRITE_PAGE, pages);
    wait_for_writes(pricer, 2 * pages);
    pricer->time->pages += pages;
}

static double all_pages(Sized leaf)
{
    return leaf.table != NULL ? heap_pages(leaf, table_rows(leaf.table)) : 0;
}

static void scan(Pricer *pricer, Sized leaf, double rows)
{
    read_pages(pricer, heap_pages(leaf, rows), all_pages(leaf));
    charge(pricer, COST_SCAN_ROW, rows);
}

/* The action does not say which columns it reads, so they lie halfway. */
static void scan_and_test(Pricer *pricer, Sized leaf, double rows)
{
    scan(pricer, leaf, rows);
    charge(pricer, COST_READ_COLUMN, leaf.table != NULL ? rows * leaf.table->column_count / 2 : 0);
    charge(pricer, COST_TEST_ROW, rows);
}

/* One query joins the leaf to the whole referenced table: by a hash, or row by row if that is
 * cheaper. */
static void check_key(Pricer *pricer, const CommandAction *action)
{
    charge(pricer, COST_PLAN_QUERY, 1);
    charge(pricer, COST_PLAN_JOIN, 1);
    scan_and_test(pricer, as_it_was(pricer, action->relation), action->rows);
    const Sized referenced = as_it_was(pricer, action->other);
    if (referenced.table == NULL) {
        return;
    }
    const Partition *node = &referenced.table->partitions[referenced.place.partition];
    const double leaves = node->end_leaf - node->first_leaf;
    charge(pricer, COST_OPEN_RELATION, leaves);
    charge(pricer, COST_PLAN_SCAN, leaves);
    charge(pricer, COST_PLAN_INDEX_PATH, leaves);
    /* The planner takes a probe to cost as much as hashing this many rows. */
    const double rows_per_probe = 20;
    if (action->rows * rows_per_probe < node->rows) {
        charge(pricer, COST_INDEX_PROBE, action->rows);
        charge(pricer, COST_RESCAN, action->rows);
        charge(pricer, COST_FETCH_ROW, action->rows);
        return;
    }
    scan(pricer, referenced, node->rows);
    charge(pricer, COST_HASH_BUILD, node->rows);
    charge(pricer, COST_HASH_PROBE, action->rows);
    const double hash_bytes = fmax(1, node->rows * SORT_ENTRY_OVERHEAD_BYTES);
    charge(pricer, COST_CHECK_KEY_MISS,
           (node->rows + action->rows) *
               fmax(0, 1 - pricer->settings->hardware.l2_cache_bytes / hash_bytes));
    if (hash_bytes > pricer->settings->maintenance_work_mem_bytes) {
        charge(pricer, COST_SPILL_ENTRY, node->rows + action->rows);
    }
}

static void rewrite(Pricer *pricer, const CommandAction *action)
{
    const Sized old = as_it_was(pricer, action->relation);
    const Sized new = as_it_will_be(pricer, action->relation);
    const double toast = toast_pages(old, action->rows);
    scan(pricer, old, action->rows);
    read_pages(pricer, toast, toast);
    charge(pricer, COST_REWRITE_ROW, action->rows);
    charge(pricer, COST_READ_COLUMN,
           new.table != NULL ? 2 * action->rows *new.table->column_count : 0);
    charge(pricer, COST_WRITE_BYTE, heap_pages(new, action->rows) * PAGE_BYTES);
    charge(pricer, COST_TOAST_WRITE_CHUNK, toast * TOAST_PAGE_BYTES / TOAST_THRESHOLD_BYTES);
    write_pages(pricer, heap_pages(new, action->rows) + toast);
}

/* A sort finds in one pass that its input is in order. */
static double sort_comparisons(double count, bool is_sorted)
{
    return count * (is_sorted ? 1 : log2(fmax(2, count)));
}

/* What comparing takes beyond that of integers. */
static void compare_values(Pricer *pricer, SqlType type, double comparisons)
{
    if (type.is_array || type.kind == TYPE_JSONB || type.kind == TYPE_TSVECTOR) {
        charge(pricer, COST_JSON_OPERATOR, comparisons);
    } else if (type_fixed_bytes(type) == 0) {
        charge(pricer, COST_COLLATE_COMPARE, comparisons);
    }
}

static double build_processes(const Pricer *pricer, double pages)
{
    const Server *settings = pricer->settings;
    if (pricer->context->model->mechanisms[MECHANISM_PARALLEL_INDEX_BUILD] == 0 ||
        pages < PARALLEL_FROM_PAGES) {
        return 1;
    }
    /* One more worker each time the table is three times as large. */
    const double workers = fmin(1 + floor(log(pages / PARALLEL_FROM_PAGES) / log(3)),
                                settings->max_parallel_maintenance_workers);
    return fmax(
        1, fmin(1 + workers, floor(settings->maintenance_work_mem_bytes / WORKER_MEMORY_BYTES)));
}

static double key_bytes(const Table *table, const Index *index)
{
    double bytes = 0;
    for (int32_t i = 0; i < index->part_count; i++) {
        const int32_t column = index->parts[i].column;
        bytes += column != NO_COLUMN ? table->columns[column].width_bytes : EXPRESSION_BYTES;
    }
    return bytes;
}

static void read_keys(Pricer *pricer, Sized index, double rows)
{
    const Index *definition = &index.table->indexes[index.place.index];
    int32_t last_column = 0;
    for (int32_t i = 0; i < definition->part_count; i++) {
        const int32_t column = definition->parts[i].column;
        last_column = column > last_column ? column : last_column;
        charge(pricer, COST_JSON_BUILD, column == NO_COLUMN ? rows : 0);
    }
    scan(pricer, index, rows);
    charge(pricer, COST_READ_COLUMN, rows * (last_column + 1));
    charge(pricer, COST_TEST_ROW, definition->predicate_sql != NULL ? rows : 0);
}

/* The planner's guess for a condition that it knows nothing of. */
static double entries_of(const Index *index, double rows)
{
    return index->predicate_sql != NULL ? rows / 3 : rows;
}

/* Workers share the scan and the sort. Their runs are merged, and the pages written, by one. */
static void build_btree(Pricer *pricer, Sized index, double rows)
{
    const Table *table = index.table;
    const Index *definition = &table->indexes[index.place.index];
    const KeyPart *first = definition->parts;
    bool is_sorted = false;
    bool has_ties = false;
    SqlType type = {.kind = TYPE_TEXT};
    if (first->column != NO_COLUMN) {
        const Column *column = &table->columns[first->column];
        const double distinct =
            partition_statistics(table, index.place.partition, first->column).distinct;
        is_sorted = distinct <= 1 || (column->order == VALUES_ASCEND && !first->descending);
        has_ties = distinct < rows / 2;
        type = column->type;
    }
    const double processes = build_processes(pricer, heap_pages(index, rows));
    pricer->sharers = fmin(processes, pricer->settings->hardware.cores);
    read_keys(pricer, index, rows);
    rows = entries_of(definition, rows);
    const double comparisons = sort_comparisons(rows, is_sorted);
    charge(pricer, COST_BUILD_COMPARE, comparisons);
    charge(pricer, COST_COLLATE_COMPARE, has_ties ? comparisons : 0);
    compare_values(pricer, type, comparisons);
    pricer->sharers = 1;
    charge(pricer, COST_START_WORKER, processes > 1);
    charge(pricer, COST_BUILD_ENTRY, rows);
    if (processes > 1 || rows * (key_bytes(table, definition) + SORT_ENTRY_OVERHEAD_BYTES) >
                             pricer->settings->maintenance_work_mem_bytes) {
        charge(pricer, COST_SPILL_ENTRY, rows);
    }
}

static void build_index(Pricer *pricer, const CommandAction *action)
{
    const Sized index = as_it_will_be(pricer, action->relation);
    const double rows = action->rows;
    charge(pricer, COST_ALTER_RELATION, 1);
    if (index.table == NULL || index.place.kind != RELATION_INDEX) {
        charge(pricer, COST_BUILD_ENTRY, index.place.kind == RELATION_TOAST_INDEX ? 0 : rows);
        write_pages(pricer, 1);
        return;
    }
    const Index *definition = &index.table->indexes[index.place.index];
    if (definition->method == INDEX_BTREE) {
        build_btree(pricer, index, rows);
    } else {
        static const Cost COSTS[] = {[INDEX_HASH] = COST_HASH_INDEX_BUILD,
                                     [INDEX_GIN] = COST_GIN_BUILD,
                                     [INDEX_GIST] = COST_GIST_BUILD,
                                     [INDEX_BRIN] = COST_BRIN_BUILD};
        const double keys = definition->method == INDEX_GIN
                                ? fmax(1, floor(key_bytes(index.table, definition) / GIN_KEY_BYTES))
                                : definition->part_count;
        read_keys(pricer, index, rows);
        charge(pricer, COSTS[definition->method], entries_of(definition, rows) * keys);
    }
    write_pages(pricer, index_pages(pricer, index, entries_of(definition, rows)));
}

/* The addresses in the index are sorted, and merged with another scan of the table. */
static void validate_index(Pricer *pricer, const CommandAction *action)
{
    const Sized index = as_it_will_be(pricer, action->relation);
    if (index.table == NULL || index.place.kind != RELATION_INDEX) {
        return;
    }
    const int32_t column = index.table->indexes[index.place.index].parts[0].column;
    const double pages = index_pages(pricer, index, action->rows);
    read_pages(pricer, pages, all_pages(index));
    const bool is_sorted =
        column != NO_COLUMN && index.table->columns[column].order == VALUES_ASCEND;
    charge(pricer, COST_SORT_COMPARE, sort_comparisons(action->rows, is_sorted));
    scan(pricer, index, action->rows);
}

/* It reads as many pages as it wants rows, and sorts the sample once for each column. */
static void sample(Pricer *pricer, const CommandAction *action)
{
    const Sized relation = as_it_will_be(pricer, action->relation);
    if (relation.table == NULL) {
        return;
    }
    const Table *table = relation.table;
    const Partition *node = &table->partitions[relation.place.partition];
    charge(pricer, COST_MAINTENANCE_PARTITION, node->end_leaf - node->first_leaf);
    charge(pricer, COST_ALTER_RELATION, 1 + node->indexes->count / 2.0);
    const double all_rows = fmax(action->rows, node->rows);
    if (action->rows < 1) {
        return;
    }
    const double wanted = SAMPLE_ROWS_PER_TARGET * pricer->settings->default_statistics_target;
    const double rows = fmin(all_rows, wanted);
    const double pages = heap_pages(relation, all_rows);
    const double read_share = fmin(1, wanted / pages);
    read_pages(pricer, pages * read_share, all_pages(relation));
    charge(pricer, COST_SCAN_ROW, all_rows * read_share);
    /* A reservoir takes in more rows than it keeps. */
    const double taken = rows * (1 + log(fmax(1, all_rows * read_share / rows)));
    charge(pricer, COST_SAMPLE_ROW, taken);
    charge(pricer, COST_SEND_BYTE, taken * relation.class->row_bytes);
    for (int32_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const double distinct = partition_statistics(table, relation.place.partition, i).distinct;
        const double values =
            column->width_bytes > WIDEST_SAMPLED_BYTES ? 0 : rows * (1 - column->null_fraction);
        charge(pricer, COST_STORE_STATISTICS, 1);
        charge(pricer, COST_SAMPLE_VALUE, rows);
        const double comparisons =
            sort_comparisons(column->type.kind == TYPE_JSON ? 0 : values,
                             distinct <= 1 || column->order == VALUES_ASCEND);
        charge(pricer, COST_SORT_COMPARE, comparisons);
        compare_values(pricer, column->type, comparisons);
    }
}

static bool changes_rows(const Statement *statement, const Table *table)
{
    bool changes = false;
    for (int32_t i = 0; i < statement->entry_count; i++) {
        const RangeEntry *entry = statement->entries[i];
        changes =
            changes || ((entry->role == ROLE_UPDATE || entry->role == ROLE_DELETE) &&
                        entry->table != NULL && strcmp(entry->table->section, table->section) == 0);
    }
    for (int32_t i = 0; !changes && i < statement->nested_count; i++) {
        changes = changes_rows(statement->nested[i].statement, table);
    }
    return changes;
}

/* A table whose rows the clients change is halfway to its next autovacuum. Any other is as
 * `measure` builds it, with nothing to clean. */
static double dead_share(const Scenario *scenario, const Table *table)
{
    const UpkeepSettings *upkeep = &scenario->server.upkeep;
    for (int32_t i = 0; upkeep->autovacuum && i < scenario->client_script_count; i++) {
        for (int32_t j = 0; j < scenario->scripts[i].statement_count; j++) {
            if (changes_rows(&scenario->scripts[i].statements[j], table)) {
                return fmin(1, upkeep->dead_scale_factor / 2);
            }
        }
    }
    return 0;
}

static void vacuum(Pricer *pricer, const CommandAction *action)
{
    const Model *model = pricer->context->model;
    const Sized leaf = as_it_was(pricer, action->relation);
    charge(pricer, COST_ALTER_RELATION, 1 + (leaf.table != NULL ? leaf.class->indexes->count : 0));
    if (leaf.table == NULL || action->rows < 1 || leaf.class->pages < 1) {
        return;
    }
    const double pages = leaf.class->pages;
    const double dead_rows = action->rows * dead_share(model->scenario, leaf.table);
    const VacuumWork work =
        vacuum_work(model, leaf.table, leaf.class,
                    (LeafChanges){.scattered_rows = dead_rows,
                                  .scattered_pages = -pages * expm1(-dead_rows / pages),
                                  .scattered_span = pages});
    pricer->time->cpu_ns += work.cpu_ns;
    read_pages(pricer, vacuum_read_pages(&work), all_pages(leaf));
    wait_for_writes(pricer, work.dirtied_pages + work.wal_bytes / PAGE_BYTES);
}

static void copy_out(Pricer *pricer, const CommandAction *action)
{
    const Sized leaf = as_it_was(pricer, action->relation);
    const double toast = toast_pages(leaf, action->rows);
    charge(pricer, COST_ALTER_RELATION, 1);
    scan(pricer, leaf, action->rows);
    read_pages(pricer, toast, toast);
    charge(pricer, COST_SEND_ROW, action->rows);
    for (int32_t i = 0; leaf.table != NULL && i < leaf.table->column_count; i++) {
        const Column *column = &leaf.table->columns[i];
        const double values = action->rows * (1 - column->null_fraction);
        const bool is_plain = type_is_integer(column->type.kind) || column->type.kind == TYPE_TEXT;
        charge(pricer, COST_COPY_VALUE, values);
        charge(pricer, COST_FORMAT_VALUE, is_plain && !column->type.is_array ? 0 : values);
        charge(pricer, COST_WRITE_BYTE, values * column->width_bytes);
    }
}

static bool has_file(const Pricer *pricer, RelationNumber relation)
{
    const RelationKind kind = schema_state_kind(pricer->context->state, relation);
    return kind != RELATION_PARTITIONED_TABLE && kind != RELATION_PARTITIONED_INDEX &&
           kind != RELATION_VIEW;
}

static void remove_file(Pricer *pricer, RelationNumber relation)
{
    if (!has_file(pricer, relation)) {
        return;
    }
    charge(pricer, COST_REMOVE_FILE, 1);
    const Sized old = find_in(pricer, &pricer->before, relation);
    if (old.table != NULL) {
        const double rows = old.table->partitions[old.place.partition].rows;
        charge(pricer, COST_REMOVE_PAGE,
               old.place.kind == RELATION_TABLE         ? heap_pages(old, rows)
               : old.place.kind == RELATION_INDEX       ? index_pages(pricer, old, rows)
               : old.place.kind == RELATION_TOAST_TABLE ? toast_pages(old, rows)
                                                        : 0);
    }
}

/* The backend itself builds the parent's partition descriptor again. */
static void invalidate(Pricer *pricer, RelationNumber relation)
{
    RelationInfo place;
    if (schema_version_find(pricer->after.version, relation, &place) &&
        place.kind == RELATION_PARTITIONED_TABLE) {
        const Table *table = &schema_version_schema(pricer->after.version)->tables[place.table];
        charge(pricer, COST_MAINTENANCE_PARTITION, table->partitions[place.partition].child_count);
    }
}

static void price(Pricer *pricer, const CommandAction *action)
{
    switch (action->kind) {
    case ACT_LOCK_OBJECTS:
        charge(pricer, COST_CHANGE_OBJECT, action->count);
        break;
    case ACT_CREATE:
        charge(pricer, COST_CREATE_RELATION, 1);
        charge(pricer, COST_CREATE_FILE, has_file(pricer, action->relation));
        break;
    case ACT_ALTER:
        charge(pricer, COST_ALTER_RELATION, 1);
        break;
    case ACT_REMOVE:
        charge(pricer, COST_REMOVE_RELATION, 1);
        remove_file(pricer, action->relation);
        break;
    case ACT_TRUNCATE:
        charge(pricer, COST_ALTER_RELATION, 1);
        charge(pricer, COST_CREATE_FILE, 1);
        remove_file(pricer, action->relation);
        break;
    case ACT_SCAN:
        scan_and_test(pricer, as_it_was(pricer, action->relation), action->rows);
        break;
    case ACT_CHECK_KEY:
        check_key(pricer, action);
        break;
    case ACT_REWRITE:
        rewrite(pricer, action);
        break;
    case ACT_BUILD_INDEX:
        build_index(pricer, action);
        break;
    case ACT_VALIDATE_INDEX:
        validate_index(pricer, action);
        break;
    case ACT_SAMPLE:
        sample(pricer, action);
        break;
    case ACT_VACUUM:
        vacuum(pricer, action);
        break;
    case ACT_COPY_OUT:
        copy_out(pricer, action);
        break;
    case ACT_INVALIDATE:
        invalidate(pricer, action->relation);
        break;
    default:
        break;
    }
}

double command_time(const CommandContext *context, const CommandEffect *effect, ActionTime *times)
{
    Pricer pricer = {.context = context,
                     .settings = context->settings != NULL ? context->settings
                                                           : &context->model->scenario->server,
                     .before = {context->before},
                     .after = {context->after},
                     .sharers = 1};
    for (int32_t i = 0; i < effect->action_count; i++) {
        times[i] = (ActionTime){0};
        pricer.time = &times[i];
        price(&pricer, &effect->actions[i]);
    }
    arena_free(&pricer.arena);
    const Cost start = context->follows_command ? COST_LATER_COMMAND : COST_MAINTENANCE_COMMAND;
    return context->model->prices.of[effect->action_count > 0 ? start : COST_UTILITY_STATEMENT];
}
