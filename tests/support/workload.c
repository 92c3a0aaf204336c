#include "support/workload.h"

#include "base/date.h"
#include "postgres/cost/mechanisms.h"
#include "scenario/scenario_file.h"

#include <stdlib.h>
#include <string.h>

#define COMMON "[run]\ndate = 2026-01-30 12:00\n[server]\nversion = 16\n[script s]\nscale = 3\n"

static const char SECTIONS[] = COMMON
    "[table t]\npartitions = 10\nrows_per_partition = 100\nindexes = id, i1\ndistinct.i3 = 5\n"
    "[table u]\npartition_by = hash\npartitions = 4\nrows_per_partition = 100\nindexes = id\n"
    "[table plain]\npartitions = 0\nrows = 50\nindexes = id\n"
    "[table events]\nkey = created_at\ninterval = 1 day\nstart = 2026-01-01\npremake = 2\n"
    "rows = 3200\ndefault_partition = on\nindexes = created_at\nsubpartition_by = hash\n"
    "subpartition_key = tenant\nsubpartitions = 2\n"
    "columns = id, i1, i2, i3, i4, i5, created_at, tenant\n"
    "[table orders]\nrelation = billing.\"Orders\"\npartition_by = list\nkey = region\n"
    "partitions = 3\nrows_per_partition = 100\nkeys_per_partition = 100\nindexes = region\n";

Workload *workload_new(SchemaKind kind, const char *settings)
{
    Workload *workload = NEW(Workload, 1);
    workload->kind = kind;
    workload->settings = settings;
    workload->random = gsl_rng_alloc(gsl_rng_taus2);
    return workload;
}

static void forget_script(Workload *workload)
{
    script_run_free(workload->run);
    scenario_free(workload->scenario);
    workload->run = NULL;
    workload->scenario = NULL;
    workload->script = NULL;
}

bool workload_compile(Workload *workload, const char *source)
{
    forget_script(workload);
    Arena arena = {0};
    const char *folder = getenv("srcdir");
    const char *text =
        workload->kind == FROM_SECTIONS
            ? SECTIONS
            : arena_printf(&arena,
                           COMMON "[schema]\nfile = %s/tests/data/application/schema.sql\n[table "
                                  "users]\nrows = 1000\n",
                           folder != NULL ? folder : ".");
    Error *error = &workload->error;
    ScenarioFile *file = scenario_file_parse(text, "test.ini", postgres_vocabulary(), error);
    bool is_valid =
        file != NULL && scenario_file_set(file, (Setting){"s.sql", source, {"test.sql", 1}}, error);
    const Words pairs =
        words_split(&arena, workload->settings != NULL ? workload->settings : "", '|');
    for (int32_t i = 0; is_valid && i < pairs.count; i++) {
        const size_t length = strcspn(pairs.items[i], "=");
        const Setting setting = {arena_substring(&arena, pairs.items[i], length),
                                 pairs.items[i] + length + 1,
                                 {"--set", 0}};
        is_valid = scenario_file_set(file, setting, error);
    }
    workload->scenario = is_valid ? scenario_resolve(file, NULL, 0, error) : NULL;
    scenario_file_free(file);
    arena_free(&arena);
    if (workload->scenario != NULL) {
        workload->script = &workload->scenario->scripts[0];
        workload->run = script_run_new(workload->script);
    }
    return workload->scenario != NULL;
}

void workload_free(Workload *workload)
{
    forget_script(workload);
    gsl_rng_free(workload->random);
    text_free(&workload->text);
    free(workload);
}

const char *workload_warning(const Workload *workload, const char *words)
{
    for (int32_t i = 0; workload->scenario != NULL && i < workload->scenario->warning_count; i++) {
        const char *warning = workload->scenario->warnings[i];
        if (starts_with(warning, "test.sql") && strstr(warning, words) != NULL) {
            return warning;
        }
    }
    return NULL;
}

Datum workload_operand(const Workload *workload, int32_t term)
{
    const Script *script = workload->script;
    const Expr *where = script->statements[script->statement_count - 1].query->where;
    return expr_evaluate((where->kind == EXPR_AND ? where->arguments[term] : where)->arguments[1],
                         script_run_bindings(workload->run));
}

/* What is said of one table's entry. */
typedef struct {
    Text *text;
    const RangeEntry *entry;
    Bindings bindings;
} Description;

static void begin_item(Text *text)
{
    text_append(text, strchr("[(", text_string(text)[text->length - 1]) != NULL ? "" : " ");
}

static const Column *definition_of(const Expr *column)
{
    return &column->entry->table->columns[column->column];
}

static void describe_datum(const Description *description, const Column *column, Datum value)
{
    const bool is_time = type_is_time(column->type.kind) && value.kind == DATUM_NUMBER;
    text_append(description->text,
                is_time ? format_date(value.number).text
                        : datum_format(description->bindings.scratch, column->type, value));
}

static void describe_value(const Description *description, const Column *column, const Expr *value,
                           KnownAt known_at)
{
    static const char *const times[] = {"", "", "@start:", "@run:", "@row:"};
    const Bindings *bindings = &description->bindings;
    const bool is_list = value->type.is_array && !column->type.is_array;
    text_append(description->text, times[known_at]);
    for (int32_t i = 0; is_list && i < array_length(value, bindings); i++) {
        text_append(description->text, i > 0 ? "," : "");
        describe_datum(description, column, array_element_for(value, i, bindings, column));
    }
    if (!is_list && expr_evaluate(value, bindings).kind == DATUM_UNKNOWN) {
        text_append(description->text, "any");
    } else if (!is_list) {
        describe_datum(description, column, expr_evaluate_for(value, bindings, column));
    }
}

static bool find_column(void *found, const Expr *expr)
{
    const Expr **column = found;
    *column = *column != NULL ? *column : column_origin(expr);
    return true;
}

static const Expr *first_column(const Expr *term)
{
    const Expr *column = NULL;
    expr_walk(term, find_column, (void *)&column);
    return column;
}

static void describe_test(const Description *description, const Expr *term)
{
    const Expr *column = first_column(term);
    const bool is_simple =
        term->comparison != COMPARE_NONE && term->kind != EXPR_SUBLINK && term->argument_count == 2;
    const int32_t side = is_simple && column_origin(term->arguments[0]) != column;
    text_append(description->text, column != NULL ? definition_of(column)->name : "");
    if (!is_simple || column == NULL || column_origin(term->arguments[side]) != column) {
        text_append(description->text, "?");
        return;
    }
    const Expr *value = term->arguments[1 - side];
    const Expr *other = column_origin(value);
    if (other != NULL) {
        text_printf(description->text, "~%s.%s", other->entry->table->section,
                    definition_of(other)->name);
        return;
    }
    const KnownAt known_at = expr_known_at(value, column->entry);
    text_append(
        description->text,
        comparison_name(side == 0 ? term->comparison : comparison_commuted(term->comparison)));
    describe_value(description, definition_of(column), value,
                   term->own_volatility == VOLATILITY_STABLE && known_at < KNOWN_AT_START
                       ? KNOWN_AT_START
                       : known_at);
}

static void describe_term(const Description *description, const Expr *term)
{
    if (term->kind != EXPR_AND && term->kind != EXPR_OR) {
        begin_item(description->text);
        describe_test(description, term);
        return;
    }
    for (int32_t i = 0; i < term->argument_count; i++) {
        if (term->kind == EXPR_OR) {
            begin_item(description->text);
            text_append(description->text, i == 0 ? "(" : "|");
        }
        describe_term(description, term->arguments[i]);
    }
    text_append(description->text, term->kind == EXPR_OR ? ")" : "");
}

static void describe_condition(const Description *description, const Expr *condition)
{
    ExprList terms = {0};
    expr_list_add_terms(description->bindings.scratch, &terms, condition);
    for (int32_t i = 0; i < terms.count; i++) {
        const Expr *column = first_column(terms.items[i]);
        if (column != NULL && column->entry == description->entry) {
            describe_term(description, terms.items[i]);
        }
    }
}

static void describe_joins(const Description *description, const JoinTree *tree)
{
    if (tree != NULL) {
        describe_joins(description, tree->left);
        describe_joins(description, tree->right);
        describe_condition(description, tree->condition);
    }
}

/* The keys of its first and its last row. */
static void describe_insert(Description description, const Query *query, const WriteAction *action)
{
    const RangeEntry *source = query->from != NULL ? query->from->entry : NULL;
    while (source != NULL && source->query != NULL && source->query->from != NULL) {
        source = source->query->from->entry;
    }
    const double rows = source == NULL ? 1 : entry_rows(source, &description.bindings);
    for (int32_t i = 0; i < action->assignment_count; i++) {
        const Column *column = &description.entry->table->columns[i];
        const Expr *value = action->assignments[i].value;
        for (int32_t end = 0; is_partition_key(description.entry->table, i) && end < 1 + (rows > 1);
             end++) {
            description.bindings.row = end * (rows - 1);
            if (end == 0) {
                begin_item(description.text);
            }
            text_printf(description.text, "%s%s", end == 0 ? column->name : "",
                        end == 0 ? "=" : "..");
            describe_value(&description, column, value, KNOWN_AT_PARSE);
        }
    }
    begin_item(description.text);
    text_printf(description.text, "%srows %g",
                query->on_conflict != CONFLICT_NONE ? "conflict " : "", rows);
}

static void describe_actions(const Description *description, const Query *query)
{
    for (int32_t i = 0; query->target == description->entry && i < query->action_count; i++) {
        const WriteAction *action = &query->actions[i];
        if (action->command == COMMAND_INSERT) {
            describe_insert(*description, query, action);
        }
        for (int32_t j = 0; action->command == COMMAND_UPDATE && j < action->assignment_count;
             j++) {
            begin_item(description->text);
            text_printf(description->text, "%s%s", j == 0 ? "set " : "",
                        description->entry->table->columns[action->assignments[j].column].name);
        }
    }
}

static void describe_order(const Description *description, const Query *query)
{
    const Expr *key = query->order.count > 0 ? column_origin(query->order.keys[0].expr) : NULL;
    if (key != NULL && key->entry == description->entry) {
        begin_item(description->text);
        text_printf(description->text, "by %s%s", definition_of(key)->name,
                    query->order.keys[0].descending ? " desc" : "");
    }
    const Expr *const counts[] = {query->limit, query->offset};
    for (int32_t i = 0; query->from != NULL && query->from->entry == description->entry && i < 2;
         i++) {
        if (counts[i] != NULL) {
            begin_item(description->text);
            text_printf(description->text, "%s %g", i == 0 ? "limit" : "offset",
                        expr_evaluate(counts[i], &description->bindings).number);
        }
    }
}

static void describe_relation(Text *text, const Table *table, int32_t partition, bool is_only)
{
    text_append(text, table->section);
    if (partition > 0 && table->partitions[partition].bound.kind == BOUND_DEFAULT) {
        text_append(text, ":default");
    } else if (partition > 0) {
        text_printf(text, ":%d", partition - table->partitions[0].first_child);
    }
    text_append(text, is_only ? ":only[" : "[");
}

static void describe_entry(Workload *workload, const Statement *statement, const RangeEntry *entry)
{
    static const char *const roles[] = {"read", "lock", "insert", "update", "delete", "merge"};
    const Description description = {&workload->text, entry, *script_run_bindings(workload->run)};
    text_printf(&workload->text, "%s ", roles[entry->role]);
    if (entry->view != NO_VIEW) {
        text_append(&workload->text, workload->scenario->schema.views[entry->view].name.name);
        return;
    }
    describe_relation(&workload->text, entry->table, entry->partition, entry->is_only);
    for (int32_t i = 0; i < entry->policies.count; i++) {
        describe_term(&description, entry->policies.items[i]);
    }
    for (int32_t i = 0; i < statement->query_count; i++) {
        describe_joins(&description, statement->queries[i]->from);
        describe_condition(&description, statement->queries[i]->where);
        describe_actions(&description, statement->queries[i]);
        describe_order(&description, statement->queries[i]);
    }
    text_append(&workload->text, "]");
}

static void describe_statement(Workload *workload, const Statement *statement)
{
    static const char *const kinds[] = {"select", "insert", "update",   "delete",  "merge",
                                        "begin",  "commit", "rollback", "trivial", "command",
                                        "lock",   "dump",   "late"};
    Text *text = &workload->text;
    text_append(text, statement->same_message ? "+" : "");
    const size_t start = text->length;
    for (int32_t i = 0; i < statement->entry_count; i++) {
        const RangeEntry *entry = statement->entries[i];
        if (entry->kind == ENTRY_TABLE || entry->view != NO_VIEW) {
            text_append(text, text->length > start ? " " : "");
            describe_entry(workload, statement, entry);
        }
    }
    text_append(text, text->length == start ? kinds[statement->kind] : "");
    for (int32_t i = 0; i < statement->named_table_count; i++) {
        text_printf(text, " %s",
                    workload->scenario->schema.tables[statement->named_tables[i]].section);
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
