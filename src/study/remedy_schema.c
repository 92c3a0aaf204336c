/* Remedies in the tables and the SQL. */
#include "study/remedy.h"

#include "base/number.h"
#include "base/words.h"
#include "scenario/sql_names.h"
#include "schema/calendar.h"
#include "schema/partitions.h"
#include "schema/reshape.h"
#include "study/index_use.h"

#include <math.h>

enum { COARSER_BY = 4 };

static void set_table_key(Proposals *proposals, Remedy *remedy, const Table *table, const char *key,
                          const char *value)
{
    remedy_set(proposals->arena, remedy, proposals_key(proposals, "table", table->section, key),
               value);
}

static const char *joined(Arena *arena, Words words)
{
    Text text = {0};
    words_join(words, ", ", &text);
    return arena_take_text(arena, &text);
}

static Words listed_under(const Proposals *proposals, const Table *table, const char *key)
{
    const Setting *list = scenario_setting(proposals->scenario,
                                           proposals_key(proposals, "table", table->section, key));
    return list != NULL && !same_ignoring_case(list->value, "none")
               ? words_split(proposals->arena, list->value, ',')
               : (Words){0};
}

/* The plain indexes of a table come in the order of these lists: the DDL's, `indexes`, and
 * `add_indexes`. The first is shortened by naming what to drop. */
enum { LIST_OF_DDL, LIST_OF_INDEXES, LIST_OF_ADDED, LIST_COUNT };
static const char *const LIST_KEYS[LIST_COUNT] = {"drop_indexes", "indexes", "add_indexes"};

typedef struct {
    Words lists[LIST_COUNT];
    bool is_changed[LIST_COUNT];
    Words dropped;
    int32_t extra;
} FewerIndexes;

static FewerIndexes find_fewer_indexes(const Proposals *proposals, int32_t position)
{
    Arena *arena = proposals->arena;
    const Table *table = &proposals->scenario->schema.tables[position];
    const bool *is_needed = indexes_needed(arena, proposals->scenario, position);
    Words written = listed_under(proposals, table, LIST_KEYS[LIST_OF_INDEXES]);
    const Words added = listed_under(proposals, table, LIST_KEYS[LIST_OF_ADDED]);
    const int32_t own_count = written.count;
    for (int32_t i = 0; i < added.count; i++) {
        words_add(arena, &written, added.items[i]);
    }
    FewerIndexes fewer = {.lists = {listed_under(proposals, table, LIST_KEYS[LIST_OF_DDL])}};
    int32_t listed = 0;
    for (int32_t i = 0; i < table->index_count; i++) {
        const Index *index = &table->indexes[i];
        fewer.extra += index->unused ? 1 : 0;
        if (index->unused || index->unique) {
            continue;
        }
        int32_t list = LIST_OF_DDL;
        const char *name = NULL;
        if (index->name != NULL) {
            name = write_sql_name(arena, index->name);
        } else if (listed < written.count) {
            list = listed < own_count ? LIST_OF_INDEXES : LIST_OF_ADDED;
            name = written.items[listed++];
        } else {
            continue;
        }
        if (is_needed[i] == (list != LIST_OF_DDL)) {
            words_add(arena, &fewer.lists[list], name);
        }
        if (!is_needed[i]) {
            words_add(arena, &fewer.dropped, name);
            fewer.is_changed[list] = true;
        }
    }
    return fewer;
}

static void propose_fewer_indexes(Proposals *proposals, int32_t position)
{
    Arena *arena = proposals->arena;
    const Table *table = &proposals->scenario->schema.tables[position];
    const FewerIndexes fewer = find_fewer_indexes(proposals, position);
    const int32_t count = fewer.extra + fewer.dropped.count;
    if (count == 0) {
        return;
    }
    const char *names = fewer.dropped.count == 0
                            ? ""
                            : arena_printf(arena, " (%s%s)", joined(arena, fewer.dropped),
                                           fewer.extra > 0 ? " and the extra ones" : "");
    Remedy *remedy =
        proposals_add(proposals, arena_printf(arena, "unused indexes of %s", table->section),
                      "Queries that the scenario lacks may need these indexes: check idx_scan "
                      "first, on standbys too.",
                      "Drop the %d index%s of %s that no script uses%s", count,
                      count == 1 ? "" : "es", table->section, names);
    if (fewer.extra > 0) {
        set_table_key(proposals, remedy, table, "extra_indexes", "0");
    }
    for (int32_t i = 0; i < LIST_COUNT; i++) {
        if (fewer.is_changed[i]) {
            set_table_key(proposals, remedy, table, LIST_KEYS[i],
                          fewer.lists[i].count > 0 ? joined(arena, fewer.lists[i]) : "none");
        }
    }
}

/* The same rows, in fewer partitions. */
static Remedy *propose_partition_count(Proposals *proposals, const Table *table, double count,
                                       const char *each)
{
    Remedy *remedy = proposals_add(
        proposals, arena_printf(proposals->arena, "coarser partitions of %s", table->section),
        proposals_layout_caveat(proposals), "Give %s %.0f partition%s%s instead of %d",
        table->section, count, count == 1 ? "" : "s", each, partition_bounded_children(table, 0));
    set_table_key(proposals, remedy, table, "partitions", format_number(count).text);
    set_table_key(proposals, remedy, table, "rows", format_number(round(table_rows(table))).text);
    remedy->reshaped_table = table;
    return remedy;
}

static void propose_longer_interval(Proposals *proposals, const Table *table)
{
    static const struct {
        const char *interval;
        double days;
    } steps[] = {
        {"1 day", 1}, {"1 week", 7}, {"1 month", 30.4}, {"3 months", 91.3}, {"1 year", 365}};
    const double days = calendar_interval_s(&table->calendar) / SECONDS_PER_DAY;
    const int32_t premake = table->calendar.premake;
    for (int32_t i = 0; i < LENGTH_OF(steps); i++) {
        const double count =
            ceil((partition_bounded_children(table, 0) - premake) * days / steps[i].days) + premake;
        if (steps[i].days >= 2 * days && count < partition_bounded_children(table, 0)) {
            const char *each = arena_printf(proposals->arena, " of %s", steps[i].interval);
            set_table_key(proposals, propose_partition_count(proposals, table, count, each), table,
                          "interval", steps[i].interval);
            return;
        }
    }
}

/* Lists of the DDL name their values for a reason, so only runs of integers are joined. */
static void propose_longer_runs(Proposals *proposals, const Table *table, double count)
{
    const PartitionKey *key = &table->keys[table->partitions[0].key];
    const PartitionBound *model = &table->partitions[table_model_partition(table)].bound;
    if (key->part_count != 1 || key->parts[0].column == NO_COLUMN ||
        !type_is_integer(key->parts[0].type.kind) ||
        (table->is_from_ddl && key->strategy != PARTITION_RANGE)) {
        return;
    }
    const double keys =
        model->kind == BOUND_RANGE ? model->upper->number - model->values->number : 1;
    Remedy *remedy = propose_partition_count(proposals, table, count, "");
    set_table_key(proposals, remedy, table, "keys_per_partition",
                  format_number(keys * COARSER_BY).text);
    if (table->is_from_ddl) {
        set_table_key(proposals, remedy, table, "first_key",
                      format_number(table->columns[key->parts[0].column].domain.first).text);
    }
}

static void propose_coarser_partitions(Proposals *proposals, const Table *table)
{
    const int32_t count = partition_bounded_children(table, 0);
    const double fewer = ceil((double)count / COARSER_BY);
    if (partition_strategy(table, 0) == PARTITION_HASH) {
        if (count >= 2 * COARSER_BY) {
            (void)propose_partition_count(proposals, table, fewer, "");
        }
    } else if (table->calendar.is_set) {
        propose_longer_interval(proposals, table);
    } else if (count >= 2 * COARSER_BY) {
        propose_longer_runs(proposals, table, fewer);
    }
    const int32_t model = table_model_partition(table);
    const int32_t each = partition_bounded_children(table, model);
    if (each >= 2 * COARSER_BY &&
        (!table->is_from_ddl || partition_strategy(table, model) == PARTITION_HASH)) {
        Remedy *remedy = proposals_add(
            proposals,
            arena_printf(proposals->arena, "coarser subpartitions of %s", table->section),
            proposals_layout_caveat(proposals),
            "Give each partition of %s %d subpartitions instead of %d", table->section,
            each / COARSER_BY, each);
        set_table_key(proposals, remedy, table, "subpartitions",
                      arena_printf(proposals->arena, "%d", each / COARSER_BY));
        set_table_key(proposals, remedy, table, "rows",
                      format_number(round(table_rows(table))).text);
    }
}

static void propose_no_default_partition(Proposals *proposals, const Table *table)
{
    const int32_t child = partition_default_child(table, 0);
    if (child != NO_PARTITION && table->partitions[child].rows == 0 &&
        proposals->scenario->event_count > 0) {
        Remedy *remedy = proposals_add(
            proposals, arena_printf(proposals->arena, "default partition of %s", table->section),
            "A row that no partition admits is then an error.", "Drop the default partition of %s",
            table->section);
        set_table_key(proposals, remedy, table, "default_partition", "off");
    }
}

static void propose_key_predicates(Proposals *proposals)
{
    Error unlikely = {0};
    Scenario *copy = scenario_resolve(proposals->file, NULL, 0, &unlikely);
    Words names = {0};
    for (int32_t i = 0; copy != NULL && i < copy->client_script_count; i++) {
        if (script_add_key_predicates(&copy->arena, &copy->schema, &copy->scripts[i]) > 0) {
            words_add(proposals->arena, &names, proposals->scenario->scripts[i].name);
        }
    }
    scenario_free(copy);
    if (names.count > 0) {
        Text list = {0};
        words_join(names, ", ", &list);
        proposals_add(proposals, "a predicate on the key",
                      "The condition is simulated as an equality on the key, so it suits only a "
                      "query that needs one partition.",
                      "Add a predicate on the partition key to %s", text_string(&list))
            ->adds_key_predicates = true;
        text_free(&list);
    }
}

void propose_schema_remedies(Proposals *proposals)
{
    for (int32_t i = 0; i < proposals->scenario->schema.table_count; i++) {
        const Table *table = &proposals->scenario->schema.tables[i];
        if (!proposals->scenario->table_facts[i].is_used) {
            continue;
        }
        propose_fewer_indexes(proposals, i);
        if (partition_bounded_children(table, 0) > 0) {
            propose_coarser_partitions(proposals, table);
            propose_no_default_partition(proposals, table);
        }
        propose_finer_layouts(proposals, i);
    }
    propose_key_predicates(proposals);
}
