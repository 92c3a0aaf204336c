#include "postgres/execute/action_work.h"

#include "postgres/cost/footprints.h"
#include "postgres/execute/index_build_work.h"
#include "postgres/storage/vacuum.h"
#include "schema/values.h"

#include <math.h>
#include <string.h>

enum { WIDEST_SAMPLED_BYTES = 1024 };

/* The action does not say which columns it reads, so they lie halfway. */
static void scan_and_test(ActionPricer *pricer, SizedRelation leaf, double rows)
{
    pricer_scan(pricer, leaf, rows);
    pricer_charge(pricer, COST_READ_COLUMN,
                  leaf.table != NULL ? rows * leaf.table->column_count / 2 : 0);
    pricer_charge(pricer, COST_TEST_ROW, rows);
}

/* One query joins the leaf to the whole referenced table: by a hash of the smaller, or row by row
 * if that is cheaper. */
static void check_key(ActionPricer *pricer, const CommandAction *action)
{
    pricer_charge(pricer, COST_PLAN_QUERY, 1);
    pricer_charge(pricer, COST_PLAN_JOIN, 1);
    scan_and_test(pricer, sized_before(pricer, action->relation), action->rows);
    const SizedRelation referenced = sized_before(pricer, action->other);
    if (referenced.table == NULL) {
        return;
    }
    const Partition *node = &referenced.table->partitions[referenced.place.partition];
    const double leaves = node->end_leaf - node->first_leaf;
    pricer_charge(pricer, COST_OPEN_RELATION, leaves);
    pricer_charge(pricer, COST_PLAN_SCAN, leaves);
    pricer_charge(pricer, COST_PLAN_INDEX_PATH, leaves);
    /* The planner takes a probe to cost as much as hashing this many rows. */
    const double rows_per_probe = 20;
    if (action->rows * rows_per_probe < node->rows) {
        pricer_charge(pricer, COST_INDEX_PROBE, action->rows);
        pricer_charge(pricer, COST_RESCAN, action->rows);
        pricer_charge(pricer, COST_FETCH_ROW, action->rows);
        return;
    }
    pricer_scan(pricer, referenced, node->rows);
    const double hashed_rows = fmin(node->rows, action->rows);
    pricer_charge(pricer, COST_HASH_BUILD, hashed_rows);
    pricer_charge(pricer, COST_HASH_PROBE, fmax(node->rows, action->rows));
    const double hash_bytes = fmax(1, hashed_rows * SORT_ENTRY_OVERHEAD_BYTES);
    pricer_charge(pricer, COST_CHECK_KEY_MISS,
                  (node->rows + action->rows) *
                      fmax(0, 1 - pricer->settings->hardware.l2_cache_bytes / hash_bytes));
    if (hash_bytes > pricer->settings->maintenance_work_mem_bytes) {
        pricer_charge(pricer, COST_SPILL_ENTRY, node->rows + action->rows);
    }
}

static void rewrite(ActionPricer *pricer, const CommandAction *action)
{
    const SizedRelation old = sized_before(pricer, action->relation);
    const SizedRelation new = sized_after(pricer, action->relation);
    const double toast = sized_toast_pages(old, action->rows);
    pricer_scan(pricer, old, action->rows);
    pricer_read_pages(pricer, toast, toast);
    pricer_charge(pricer, COST_REWRITE_ROW, action->rows);
    pricer_charge(pricer, COST_READ_COLUMN,
                  new.table != NULL ? 2 * action->rows *new.table->column_count : 0);
    pricer_charge(pricer, COST_WRITE_BYTE, sized_heap_pages(new, action->rows) * PAGE_BYTES);
    pricer_charge(pricer, COST_TOAST_WRITE_CHUNK, toast * TOAST_PAGE_BYTES / TOAST_THRESHOLD_BYTES);
    pricer_write_pages(pricer, sized_heap_pages(new, action->rows) + toast);
}

/* It reads as many pages as it wants rows, and sorts the sample once for each column. */
static void sample(ActionPricer *pricer, const CommandAction *action)
{
    const SizedRelation relation = sized_after(pricer, action->relation);
    if (relation.table == NULL) {
        return;
    }
    const Table *table = relation.table;
    const Partition *node = &table->partitions[relation.place.partition];
    pricer_charge(pricer, COST_MAINTENANCE_PARTITION, node->end_leaf - node->first_leaf);
    pricer_charge(pricer, COST_ALTER_RELATION, 1 + node->indexes->count / 2.0);
    const double all_rows = fmax(action->rows, node->rows);
    if (action->rows < 1) {
        return;
    }
    const double wanted = SAMPLE_ROWS_PER_TARGET * pricer->settings->default_statistics_target;
    const double rows = fmin(all_rows, wanted);
    const double pages = sized_heap_pages(relation, all_rows);
    const double read_share = fmin(1, wanted / pages);
    pricer_read_pages(pricer, pages * read_share, sized_table_pages(relation));
    pricer_charge(pricer, COST_SCAN_ROW, all_rows * read_share);
    /* A reservoir takes in more rows than it keeps. */
    const double taken = rows * (1 + log(fmax(1, all_rows * read_share / rows)));
    pricer_charge(pricer, COST_SAMPLE_ROW, taken);
    pricer_charge(pricer, COST_SEND_BYTE, taken * relation.class->row_bytes);
    for (int32_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        const double distinct = partition_statistics(table, relation.place.partition, i).distinct;
        const double values =
            column->width_bytes > WIDEST_SAMPLED_BYTES ? 0 : rows * (1 - column->null_fraction);
        pricer_charge(pricer, COST_STORE_STATISTICS, 1);
        pricer_charge(pricer, COST_SAMPLE_VALUE, rows);
        const double comparisons =
            sort_comparisons(column->type.kind == TYPE_JSON ? 0 : values,
                             distinct <= 1 || column->order == VALUES_ASCEND);
        pricer_charge(pricer, COST_SORT_COMPARE, comparisons);
        pricer_compare_values(pricer, column->type, comparisons);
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

static void vacuum(ActionPricer *pricer, const CommandAction *action)
{
    const Model *model = pricer->context->model;
    const SizedRelation leaf = sized_before(pricer, action->relation);
    pricer_charge(pricer, COST_ALTER_RELATION,
                  1 + (leaf.table != NULL ? leaf.class->indexes->count : 0));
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
    pricer_read_pages(pricer, vacuum_read_pages(&work), sized_table_pages(leaf));
    pricer_wait_for_writes(pricer, work.dirtied_pages + work.wal_bytes / PAGE_BYTES);
}

static void copy_out(ActionPricer *pricer, const CommandAction *action)
{
    const SizedRelation leaf = sized_before(pricer, action->relation);
    const double toast = sized_toast_pages(leaf, action->rows);
    pricer_charge(pricer, COST_ALTER_RELATION, 1);
    pricer_scan(pricer, leaf, action->rows);
    pricer_read_pages(pricer, toast, toast);
    pricer_charge(pricer, COST_SEND_ROW, action->rows);
    for (int32_t i = 0; leaf.table != NULL && i < leaf.table->column_count; i++) {
        const Column *column = &leaf.table->columns[i];
        const double values = action->rows * (1 - column->null_fraction);
        const bool is_plain = type_is_integer(column->type.kind) || column->type.kind == TYPE_TEXT;
        pricer_charge(pricer, COST_COPY_VALUE, values);
        pricer_charge(pricer, COST_FORMAT_VALUE, is_plain && !column->type.is_array ? 0 : values);
        pricer_charge(pricer, COST_WRITE_BYTE, values * column->width_bytes);
    }
}

/* A table stands for its TOAST table and that one's index too. */
static double relations_with(const SchemaVersion *version, RelationNumber relation)
{
    RelationInfo place;
    if (!schema_version_find(version, relation, &place) || place.kind != RELATION_TABLE) {
        return 1;
    }
    place.kind = RELATION_TOAST_TABLE;
    return schema_version_number(version, place) != NO_RELATION_NUMBER ? 3 : 1;
}

static bool has_file(const ActionPricer *pricer, RelationNumber relation)
{
    const RelationKind kind = schema_state_kind(pricer->context->state, relation);
    return kind != RELATION_PARTITIONED_TABLE && kind != RELATION_PARTITIONED_INDEX &&
           kind != RELATION_VIEW;
}

static void create(ActionPricer *pricer, RelationNumber relation, Cost each)
{
    const double relations = relations_with(pricer->after.version, relation);
    pricer_charge(pricer, each, relations);
    pricer_charge(pricer, COST_CREATE_FILE, has_file(pricer, relation) ? relations : 0);
    pricer_write_pages(pricer, relations > 1);
}

static void remove_files(ActionPricer *pricer, RelationNumber relation)
{
    if (!has_file(pricer, relation)) {
        return;
    }
    const double locked_ns = pricer->time->cpu_ns;
    pricer_charge(pricer, COST_REMOVE_FILE, relations_with(pricer->before.version, relation));
    const SizedRelation old = pricer_find(pricer, &pricer->before, relation);
    if (old.table != NULL) {
        const double rows = old.table->partitions[old.place.partition].rows;
        pricer_charge(pricer, COST_REMOVE_PAGE,
                      old.place.kind == RELATION_INDEX
                          ? sized_index_pages(pricer, old, rows)
                          : sized_heap_pages(old, rows) + sized_toast_pages(old, rows));
    }
    pricer->time->freeing_ns += pricer->time->cpu_ns - locked_ns;
    pricer->time->cpu_ns = locked_ns;
}

static void remove_relation(ActionPricer *pricer, RelationNumber relation)
{
    pricer_charge(pricer, COST_REMOVE_RELATION, relations_with(pricer->before.version, relation));
    remove_files(pricer, relation);
}

static void replace_files(ActionPricer *pricer, RelationNumber relation)
{
    create(pricer, relation, COST_ALTER_RELATION);
    remove_files(pricer, relation);
}

/* The backend itself builds the parent's partition descriptor again. */
static void invalidate(ActionPricer *pricer, RelationNumber relation)
{
    RelationInfo place;
    if (schema_version_find(pricer->after.version, relation, &place) &&
        place.kind == RELATION_PARTITIONED_TABLE) {
        const Table *table = &schema_version_schema(pricer->after.version)->tables[place.table];
        pricer_charge(pricer, COST_MAINTENANCE_PARTITION,
                      table->partitions[place.partition].child_count);
    }
}

static void load(ActionPricer *pricer, RelationNumber relation)
{
    if (pricer->is_loaded == NULL || pricer->is_loaded[relation]) {
        return;
    }
    pricer->is_loaded[relation] = true;
    const SizedRelation old = pricer_find(pricer, &pricer->before, relation);
    if (old.table != NULL && old.place.kind == RELATION_TABLE) {
        pricer_charge(pricer, COST_LOAD_RELATION, 1);
        pricer_charge(pricer, COST_LOAD_INDEX, old.class->indexes->count);
    }
}

static void price(ActionPricer *pricer, const CommandAction *action)
{
    switch (action->kind) {
    case ACT_LOCK:
        load(pricer, action->relation);
        break;
    case ACT_LOCK_OBJECTS:
        pricer_charge(pricer, COST_CHANGE_OBJECT, action->count);
        break;
    case ACT_CREATE:
        create(pricer, action->relation, COST_CREATE_RELATION);
        break;
    case ACT_ALTER:
        pricer_charge(pricer, COST_ALTER_RELATION, 1);
        break;
    case ACT_REMOVE:
        remove_relation(pricer, action->relation);
        break;
    case ACT_TRUNCATE:
        replace_files(pricer, action->relation);
        break;
    case ACT_SCAN:
        scan_and_test(pricer, sized_before(pricer, action->relation), action->rows);
        break;
    case ACT_CHECK_KEY:
        check_key(pricer, action);
        break;
    case ACT_REWRITE:
        create(pricer, action->relation, COST_CREATE_RELATION);
        rewrite(pricer, action);
        remove_relation(pricer, action->relation);
        break;
    case ACT_BUILD_INDEX:
        price_index_build(pricer, action);
        if (pricer_find(pricer, &pricer->before, action->relation).table != NULL) {
            replace_files(pricer, action->relation);
        }
        break;
    case ACT_VALIDATE_INDEX:
        price_index_validation(pricer, action);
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
    ActionPricer pricer = {.context = context,
                           .settings = context->settings != NULL
                                           ? context->settings
                                           : &context->model->scenario->server,
                           .before = {context->before},
                           .after = {context->after},
                           .sharers = 1};
    if (!context->follows_command) {
        pricer.is_loaded =
            ARENA_NEW(&pricer.arena, bool, schema_state_relation_count(context->state));
    }
    for (int32_t i = 0; i < effect->action_count; i++) {
        times[i] = (ActionTime){0};
        pricer.time = &times[i];
        price(&pricer, &effect->actions[i]);
    }
    arena_free(&pricer.arena);
    const Cost start = context->follows_command ? COST_LATER_COMMAND : COST_MAINTENANCE_COMMAND;
    return context->model->prices.of[effect->action_count > 0 ? start : COST_UTILITY_STATEMENT];
}
