#include "support/workload.h"

#include "base/date.h"
#include "base/words.h"

#include <stdlib.h>

static const double JANUARY_2026_S = 1767225600;

static void add_index(Workload *workload, Table *table, const char *column)
{
    *ARENA_PUSH(&workload->arena, table->indexes, table->index_count) =
        (Index){.columns = {table_add_column(&workload->arena, table, column)}, .column_count = 1};
}

static Table *add_table(Workload *workload, const char *name, PartitionStrategy strategy,
                        const char *key, int32_t partitions)
{
    static const char *const columns[] = {"id", "i1", "i2", "i3", "i4", "i5"};
    Table *table = &workload->tables[workload->context.table_count++];
    *table =
        (Table){.name = name, .relation = name, .keys_per_partition = 100, .sub.column = NO_COLUMN};
    table->rows = partitions > 0 ? 100.0 * partitions : 50;
    for (int32_t i = 0; i < LENGTH_OF(columns); i++) {
        (void)table_add_column(&workload->arena, table, columns[i]);
    }
    table->top =
        (PartitionLevel){strategy, table_add_column(&workload->arena, table, key), partitions};
    add_index(workload, table, key);
    return table;
}

Workload *workload_new(void)
{
    Workload *workload = NEW(Workload, 1);
    workload->context =
        (ScriptContext){.arena = &workload->arena, .tables = workload->tables, .scale = 3};
    workload->random = gsl_rng_alloc(gsl_rng_taus2);
    Table *t = add_table(workload, "t", PARTITION_RANGE, "id", 10);
    add_index(workload, t, "i1");
    t->columns[3].distinct = 5;
    (void)add_table(workload, "u", PARTITION_HASH, "id", 4);
    (void)add_table(workload, "plain", PARTITION_NONE, "id", 0);
    Table *events = add_table(workload, "events", PARTITION_RANGE, "created_at", 32);
    events->sub =
        (PartitionLevel){PARTITION_HASH, table_add_column(&workload->arena, events, "tenant"), 2};
    events->default_partition = true;
    events->first_key = JANUARY_2026_S;
    events->calendar = (Calendar){.is_set = true,
                                  .interval_s = SECONDS_PER_DAY,
                                  .start_s = JANUARY_2026_S,
                                  .premake = 2,
                                  .now_s = JANUARY_2026_S + 29.5 * SECONDS_PER_DAY};
    Table *orders = add_table(workload, "orders", PARTITION_LIST, "region", 3);
    orders->schema = "billing";
    orders->relation = "Orders";
    return workload;
}

bool workload_compile(Workload *workload, const char *source)
{
    script_run_free(workload->run);
    workload->run = NULL;
    workload->script.source = source;
    workload->script.origin = (Origin){"test.sql", 1};
    if (!script_compile(&workload->context, &workload->script, &workload->error)) {
        return false;
    }
    workload->run = script_run_new(&workload->script);
    return true;
}

void workload_free(Workload *workload)
{
    script_run_free(workload->run);
    gsl_rng_free(workload->random);
    text_free(&workload->text);
    arena_free(&workload->arena);
    free(workload);
}

static void describe_predicate(Workload *workload, const Table *table, const Predicate *predicate)
{
    static const char *const signs[] = {"=", ">", "<", "?"};
    static const char *const times[] = {"", "", "@start:", "@run:", "@row:"};
    const bool is_range = predicate->kind == PREDICATE_ABOVE || predicate->kind == PREDICATE_BELOW;
    const bool is_time = table->calendar.is_set && predicate->column == table->top.column;
    text_printf(&workload->text, "%s%s%s", table->columns[predicate->column].name,
                signs[predicate->kind], is_range && predicate->inclusive ? "=" : "");
    for (int32_t i = 0; i < predicate->operand_count; i++) {
        const double value = script_run_operand(workload->run, &predicate->operands[i]);
        text_printf(&workload->text, "%s%s%s", i > 0 ? "," : "",
                    times[predicate->operands[i].known_at],
                    (is_time ? format_date(value) : format_number(value)).text);
    }
}

static void begin_item(Text *text)
{
    text_append(text, ends_with(text_string(text), "[") ? "" : " ");
}

static void describe_flags(Text *text, const Table *table, const TableUse *use)
{
    const struct {
        bool is_set;
        const char *word;
    } flags[] = {{use->descending, "desc"},
                 {use->min_max, "extreme"},
                 {use->updates_indexed_column, "reindexes"},
                 {use->updates_key, "moves"},
                 {use->on_conflict, "conflict"}};
    if (use->order_column != NO_COLUMN) {
        begin_item(text);
        text_printf(text, "by %s", table->columns[use->order_column].name);
    }
    for (int32_t i = 0; i < LENGTH_OF(flags); i++) {
        if (flags[i].is_set) {
            begin_item(text);
            text_append(text, flags[i].word);
        }
    }
    if (use->limit > 0 || use->role == ROLE_INSERT) {
        begin_item(text);
        text_printf(text, "%s %g", use->limit > 0 ? "limit" : "rows",
                    use->limit + use->inserted_rows);
    }
}

static void describe_use(Workload *workload, const Statement *statement, const TableUse *use)
{
    static const char *const parts[] = {"", ":next", ":default", ":only"};
    Text *text = &workload->text;
    const Table *table = &workload->tables[use->table];
    if (use->partition >= 0) {
        text_printf(text, "%s:%d[", table->name, use->partition);
    } else {
        text_printf(text, "%s%s[", table->name, parts[WHOLE_TABLE - use->partition]);
    }
    for (int32_t i = 0; i < use->predicate_count; i++) {
        begin_item(text);
        describe_predicate(workload, table, &use->predicates[i]);
    }
    for (int32_t i = 0; i < use->join_count; i++) {
        const JoinClause *join = &use->joins[i];
        const Table *other = &workload->tables[statement->uses[join->other_use].table];
        begin_item(text);
        text_printf(text, "%s%s~%s.%s", table->columns[join->column].name,
                    join->keeps_all_rows ? "!" : "", other->name,
                    other->columns[join->other_column].name);
    }
    describe_flags(text, table, use);
    text_append(text, "]");
}

static void describe_statement(Workload *workload, const Statement *statement)
{
    static const char *const kinds[] = {"select", "insert",   "update",   "delete",
                                        "begin",  "commit",   "rollback", "trivial",
                                        "create", "attach",   "detach",   "detach concurrently",
                                        "drop",   "truncate", "analyze",  "lock"};
    static const char *const roles[] = {"read", "lock", "insert", "update", "delete"};
    text_append(&workload->text, statement->same_message ? "+" : "");
    if (statement->use_count == 0) {
        text_append(&workload->text, kinds[statement->kind]);
    }
    for (int32_t i = 0; i < statement->use_count; i++) {
        text_printf(&workload->text, "%s%s ", i > 0 ? " " : "",
                    statement_is_query(statement) ? roles[statement->uses[i].role]
                                                  : kinds[statement->kind]);
        describe_use(workload, statement, &statement->uses[i]);
    }
}

const char *workload_describe(Workload *workload)
{
    text_clear(&workload->text);
    if (workload->run == NULL) {
        return workload->error.message;
    }
    script_run_start(workload->run, workload->random, 7, true);
    for (;;) {
        ScriptStep step;
        const StepKind kind = script_run_next(workload->run, &step, &workload->error);
        if (kind == STEP_END || kind == STEP_FAILED) {
            return kind == STEP_END ? text_string(&workload->text) : workload->error.message;
        }
        text_append(&workload->text, workload->text.length > 0 ? "; " : "");
        if (kind == STEP_SLEEP) {
            text_printf(&workload->text, "sleep %gs", step.sleep_ns / NS_PER_S);
        } else {
            describe_statement(workload, step.statement);
        }
    }
}
