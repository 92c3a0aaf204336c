#include "import/hidden_values.h"

#include "base/interrupt.h"
#include "base/number.h"
#include "sql/scan.h"

#include <math.h>
#include <string.h>

static const double LONGEST_LIST = 500;
static const double NARROWEST_RANGE = 1e-9;
static const double GUESSED_RANGE = 0.01;
/* A key that changes the work by less than this cannot be told from it. */
static const double TELLING_FACTOR = 1.5;
enum { HALVINGS = 9 };

/* A key that the work of a call grows with. */
typedef struct {
    const char *key;
    double least;
    double most;
    bool is_whole;
} Dial;

static void set_number(ScriptTrial *trial, const char *key, double number)
{
    script_trial_set(trial, key, format_significant(number, 3).text);
}

static void assume(ScriptTrial *trial, const char *sentence)
{
    words_add_once(trial->arena, &trial->assumptions, sentence);
}

/* Modelled over observed: of the blocks if both know them, and else of the time. NAN if unknown. */
static double excess_at(ScriptTrial *trial, Dial dial, double value)
{
    ModelledCall call;
    set_number(trial, dial.key, dial.is_whole ? round(value) : value);
    if (interrupt_requested() || !script_trial_price(trial, &call)) {
        return NAN;
    }
    const CallFigures observed = observed_call(trial->statement);
    return observed.blocks > 0 && call.blocks > 0 ? call.blocks / observed.blocks
                                                  : call.running_ms / observed.execution_ms;
}

/* The least value at which the model does about as much as the server did; NAN if the work hardly
 * depends on it, or if no value comes near. */
static double fit(ScriptTrial *trial, Dial dial)
{
    const double least_excess = trial->knows_sizes ? excess_at(trial, dial, dial.least) : NAN;
    const double most_excess = isnan(least_excess) ? NAN : excess_at(trial, dial, dial.most);
    if (!(most_excess > TELLING_FACTOR * least_excess) || most_excess * TELLING_FACTOR < 1) {
        return NAN;
    }
    double low = dial.least;
    double high = least_excess >= 1 ? dial.least : dial.most;
    for (int32_t i = 0; i < HALVINGS && high > low; i++) {
        const double middle = sqrt(low * high);
        *(excess_at(trial, dial, middle) < fmin(1, most_excess) ? &low : &high) = middle;
    }
    return sqrt(low * high);
}

/* What an aggregate, a LIMIT or an INSERT returns is not what it matches. */
static bool returns_what_it_matches(const Statement *statement)
{
    const Query *query = statement->query;
    return statement->kind != STATEMENT_INSERT && !query->is_aggregated && query->limit == NULL &&
           query->distinct.count == 0 && statement->entry_count == 1 &&
           statement->entries[0]->kind == ENTRY_TABLE;
}

/* The list's first variable; NULL if the script has none. */
static const FreeVariable *find_list(const Script *script, const char *sql)
{
    const char *name = NULL;
    const char *shortened = strstr(sql, SHORTENED_LIST);
    for (SqlPiece piece = sql_scan(sql); shortened != NULL && piece.start < shortened;
         piece = sql_scan(piece.end)) {
        name = piece.kind == PIECE_PARAMETER ? piece.start : name;
    }
    for (int32_t i = 0; i < script->free_variable_count; i++) {
        const FreeVariable *variable = &script->free_variables[i];
        if (variable->name != NULL &&
            (variable->element_count > 0 || (name != NULL && starts_with(name, variable->name) &&
                                             !is_digit(name[strlen(variable->name)])))) {
            return variable;
        }
    }
    return NULL;
}

/* How many rows one value of the list finds; NAN if that is unknown. */
static double rows_of_a_value(const ScriptTrial *trial, const Scenario *scenario,
                              const FreeVariable *list)
{
    const Statement *statement = scenario->scripts[0].statements;
    if (statement->kind == STATEMENT_INSERT) {
        return 1;
    }
    if (list->table == NO_TABLE || !returns_what_it_matches(statement)) {
        return NAN;
    }
    const Table *table = &scenario->schema.tables[list->table];
    const double rows = table_rows(table) / fmax(1, table->columns[list->column].rule.distinct);
    return rows < TELLING_FACTOR || trial->knows_sizes ? fmax(1, rows) : NAN;
}

static void recover_list(ScriptTrial *trial, const Scenario *scenario, double rows)
{
    const FreeVariable *list = find_list(&scenario->scripts[0], trial->values.items[0]);
    if (list == NULL) {
        return;
    }
    double length = rows > 0 ? rows / rows_of_a_value(trial, scenario, list) : NAN;
    length = isnan(length) ? fit(trial, (Dial){"array_length", 1, LONGEST_LIST, true}) : length;
    assume(trial, isnan(length) ? "The length of its list is a guess: correct array_length."
                                : "The length of its list follows from what it read.");
    set_number(trial, "array_length",
               isnan(length) ? ASSUMED_ARRAY_LENGTH : fmin(fmax(round(length), 1), LONGEST_LIST));
}

static bool recover_range(ScriptTrial *trial, const Scenario *scenario)
{
    const Script *script = &scenario->scripts[0];
    bool has_range = false;
    int32_t partitions = 0; /* of a table whose key it is on */
    for (int32_t i = 0; i < script->free_variable_count; i++) {
        const FreeVariable *variable = &script->free_variables[i];
        if (variable->begins_range && variable->table != NO_TABLE) {
            const Table *table = &scenario->schema.tables[variable->table];
            has_range = true;
            partitions = is_partition_key(table, variable->column) ? table->leaf_count : partitions;
        }
    }
    if (!has_range) {
        return false;
    }
    const double share = fit(trial, (Dial){"range_share", NARROWEST_RANGE, 1, false});
    assume(trial,
           isnan(share)
               ? "The width of its range is a guess: correct range_share, or write the real range."
               : "The width of its range follows from what it read.");
    set_number(trial, "range_share",
               isnan(share) ? fmin(GUESSED_RANGE, 1.0 / fmax(1, partitions)) : share);
    return isnan(share) && partitions > 1;
}

bool recover_hidden_values(ScriptTrial *trial, const Scenario *scenario)
{
    const Statement *statement = scenario->scripts[0].statements;
    const Expr *limit = statement->query->limit;
    const double rows = fmin(trial->statement->rows / trial->statement->calls, 1e12);
    if (limit != NULL && limit->has_parameters && rows > 0) {
        assume(trial, "Its LIMIT is hidden, and is taken to be the rows that it returned.");
        set_number(trial, "limit", ceil(rows));
    }
    if (statement->is_copy && statement->kind == STATEMENT_INSERT && rows >= 1) {
        set_number(trial, "copy_rows", fmin(round(rows), key_at(KEY_COPY_ROWS)->maximum));
    }
    recover_list(trial, scenario, rows);
    const bool guesses_range = recover_range(trial, scenario);
    /* An export without rows or blocks may simply lack the column. */
    if (returns_what_it_matches(statement) && !statement->is_copy &&
        (rows > 0 || trial->statement->blocks_hit > 0)) {
        set_number(trial, "rows", rows);
    }
    return guesses_range;
}
