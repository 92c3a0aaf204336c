#include "bind/clause/select.h"

#include "bind/clause/from.h"
#include "bind/clause/outputs.h"
#include "bind/clause/with.h"
#include "bind/value/coerce.h"
#include "bind/value/condition.h"

#include <string.h>

RangeEntry *values_entry(Binder *binder, ExprList *rows, int32_t row_count)
{
    RangeEntry *entry = binder_add_entry(binder, ENTRY_VALUES, "*VALUES*");
    SqlType *types = ARENA_NEW(binder->arena, SqlType, rows[0].count);
    for (int32_t column = 0; column < rows[0].count && !binder->has_failed; column++) {
        for (int32_t row = 0; row < row_count; row++) {
            types[column] = common_type(types[column], rows[row].items[column]->type);
        }
        for (int32_t row = 0; row < row_count; row++) {
            rows[row].items[column] = coerce(binder, rows[row].items[column], types[column]);
        }
        words_add(binder->arena, &entry->column_names,
                  arena_printf(binder->arena, "column%d", column + 1));
    }
    entry->rows = rows;
    entry->row_count = row_count;
    entry->column_types = types;
    return entry;
}

/* One row needs no entry. */
static void bind_rows(Binder *binder, Scope *scope, const json_t *lists)
{
    const int32_t count = list_length(lists);
    ExprList *rows = ARENA_NEW(binder->arena, ExprList, count);
    for (int32_t row = 0; row < count; row++) {
        const json_t *items = node_items(list_item(lists, row));
        for (int32_t i = 0; i < list_length(items); i++) {
            expr_list_add(binder->arena, &rows[row],
                          binder->bind_value(binder, scope, list_item(items, i)));
        }
        if (rows[row].count != rows[0].count) {
            binder_object(binder, NULL, "the rows of VALUES differ in length");
            rows[row] = rows[0];
        }
    }
    for (int32_t i = 0; count == 1 && i < rows[0].count; i++) {
        add_output(binder, scope->query, arena_printf(&binder->scratch, "column%d", i + 1),
                   rows[0].items[i]);
    }
    if (count > 1) {
        const RangeEntry *entry = values_entry(binder, rows, count);
        scope->query->from = join_leaf(binder, entry);
        scope_add(binder, scope, source_of_entry(binder, entry));
        scope_expand_star(binder, scope, "", NULL);
    }
}

static SetOperation operation_of(const json_t *select)
{
    if (node_says(select, "op", "SETOP_UNION")) {
        return node_get(select, "all") != NULL ? SET_UNION_ALL : SET_UNION;
    }
    if (node_says(select, "op", "SETOP_INTERSECT")) {
        return SET_INTERSECT;
    }
    return node_says(select, "op", "SETOP_EXCEPT") ? SET_EXCEPT : SET_NONE;
}

typedef struct {
    const Scope **items;
    int32_t count;
} Arms;

/* Whether an arm's own arms can be those of the union around it. */
static bool dissolves(const json_t *arm, SetOperation around)
{
    static const char *const clauses[] = {"sortClause", "limitCount", "limitOffset", "withClause"};
    const SetOperation own = operation_of(arm);
    bool may = own != SET_NONE && own <= around && around <= SET_UNION;
    for (int32_t i = 0; i < LENGTH_OF(clauses); i++) {
        may &= node_get(arm, clauses[i]) == NULL;
    }
    return may;
}

static void gather_arms(Binder *binder, Scope *scope, const json_t *select, Arms *arms)
{
    static const char *const sides[] = {"larg", "rarg"};
    for (int32_t i = 0; i < LENGTH_OF(sides) && binder_descend(binder); i++) {
        const json_t *arm = node_get(select, sides[i]);
        if (dissolves(arm, scope->query->set_operation)) {
            gather_arms(binder, scope, arm, arms);
        } else {
            Scope *inner = scope_new(binder, scope);
            bind_select(binder, inner, arm);
            scope_finish(binder, inner);
            *ARENA_PUSH(&binder->scratch, arms->items, arms->count) = inner;
            scope->first_arm = arms->items[0];
        }
        binder->depth--;
    }
}

static bool is_open(const Scope *arm)
{
    return arm->further.are_any || arm->further.table_count > 0;
}

/* A star without DDL has no sure columns, so it gives those that the first arm names. */
static void align_arm(Binder *binder, const Scope *arm, const Scope *first)
{
    Query *query = arm->query;
    const Source own = {.alias = "",
                        .names = query->output_names,
                        .values = query->outputs,
                        .further = arm->further};
    const Words names = first->query->output_names;
    if (!is_open(arm) && !is_open(first) && own.values.count != names.count) {
        binder_object(binder, NULL, "the arms of a set operation have %d and %d columns",
                      names.count, own.values.count);
    }
    if (!is_open(arm) && own.values.count == names.count) {
        return;
    }
    query->outputs = (ExprList){0};
    query->output_names = (Words){0};
    for (int32_t i = 0; i < names.count && binder_spend(binder, 1); i++) {
        const int32_t position = is_open(arm) && is_open(first)
                                     ? source_require_column(binder, &own, names.items[i], NULL)
                                     : i;
        add_output(binder, query, names.items[i],
                   position >= 0 && position < own.values.count
                       ? own.values.items[position]
                       : binder_null(binder, sql_type(TYPE_UNKNOWN)));
    }
}

static void bind_set_operation(Binder *binder, Scope *scope, const json_t *select)
{
    Query *query = scope->query;
    Arms arms = {0};
    gather_arms(binder, scope, select, &arms);
    for (int32_t i = 1; i < arms.count; i++) {
        align_arm(binder, arms.items[i], arms.items[0]);
    }
    if (binder->has_failed || arms.count == 0) {
        return;
    }
    for (int32_t column = 0; column < arms.items[0]->query->outputs.count; column++) {
        SqlType type = sql_type(TYPE_UNKNOWN);
        for (int32_t i = 0; i < arms.count; i++) {
            type = common_type(type, arms.items[i]->query->outputs.items[column]->type);
        }
        for (int32_t i = 0; i < arms.count; i++) {
            const Expr **output = &arms.items[i]->query->outputs.items[column];
            *output = coerce(binder, *output, type);
        }
    }
    for (int32_t i = 0; i < arms.count; i++) {
        const Source source = query_source(binder, arms.items[i],
                                           arena_printf(&binder->scratch, "*SELECT* %d", i + 1));
        query->from =
            join_trees(binder, JOIN_INNER, query->from, join_leaf(binder, source.entry), NULL);
        if (i == 0) {
            scope_add(binder, scope, source);
            scope_expand_star(binder, scope, "", NULL);
        }
    }
}

/* Of several clauses for one table, the strongest mode and the least patient policy hold. */
static void strengthen_lock(RangeEntry *entry, const json_t *clause)
{
    static const char *const STRENGTHS[ROW_MODE_COUNT] = {"LCS_FORKEYSHARE", "LCS_FORSHARE",
                                                          "LCS_FORNOKEYUPDATE", "LCS_FORUPDATE"};
    entry->role = ROLE_LOCK_ROWS;
    for (RowMode mode = entry->row_mode; mode < ROW_MODE_COUNT; mode++) {
        entry->row_mode = node_says(clause, "strength", STRENGTHS[mode]) ? mode : entry->row_mode;
    }
    if (node_says(clause, "waitPolicy", "LockWaitError")) {
        entry->row_wait = ROW_NOWAIT;
    } else if (node_says(clause, "waitPolicy", "LockWaitSkip") && entry->row_wait == ROW_WAIT) {
        entry->row_wait = ROW_SKIP_LOCKED;
    }
}

/* The lock reaches through views and subqueries, but not into CTEs or sublinks. */
static int32_t lock_rows(Binder *binder, const json_t *clause, const JoinTree *tree,
                         const char *alias)
{
    if (tree == NULL || tree->entry == NULL) {
        return tree != NULL ? lock_rows(binder, clause, tree->left, alias) +
                                  lock_rows(binder, clause, tree->right, alias)
                            : 0;
    }
    RangeEntry *entry = binder->entries[tree->entry->number];
    if (alias != NULL && strcmp(alias, entry->alias) != 0) {
        return 0;
    }
    if (entry->kind == ENTRY_TABLE || entry->kind == ENTRY_SUBQUERY) {
        strengthen_lock(entry, clause);
        (void)lock_rows(binder, clause, entry->query != NULL ? entry->query->from : NULL, NULL);
    }
    return 1;
}

static void bind_locking(Binder *binder, Query *query, const json_t *clauses)
{
    for (int32_t i = 0;
         i < list_length(clauses) && binder_spend(binder, binder->statement->entry_count); i++) {
        const json_t *clause = node_get(list_item(clauses, i), "LockingClause");
        const json_t *ranges = node_get(clause, "lockedRels");
        query->locks_rows = true;
        if (ranges == NULL) {
            (void)lock_rows(binder, clause, query->from, NULL);
        }
        for (int32_t j = 0; j < list_length(ranges) && binder_spend(binder, binder->table_count);
             j++) {
            const json_t *range = node_get(list_item(ranges, j), "RangeVar");
            if (lock_rows(binder, clause, query->from, node_text(range, "relname")) == 0) {
                binder_object(binder, range, "no table in FROM is called %s",
                              node_text(range, "relname"));
            }
        }
    }
}

void bind_select(Binder *binder, Scope *scope, const json_t *select)
{
    Query *query = scope->query;
    if (node_get(select, "intoClause") != NULL) {
        binder_fail(binder, NULL, "SELECT INTO is outside the model; write the SELECT alone");
    }
    bind_with(binder, scope, select);
    scope->windows = node_get(select, "windowClause");
    query->set_operation = operation_of(select);
    if (query->set_operation != SET_NONE) {
        bind_set_operation(binder, scope, select);
    } else if (node_get(select, "valuesLists") != NULL) {
        bind_rows(binder, scope, node_get(select, "valuesLists"));
    } else {
        bind_from(binder, scope, node_get(select, "fromClause"));
        bind_outputs(binder, scope, node_get(select, "targetList"));
        query->where = bind_condition(binder, scope, node_get(select, "whereClause"));
        query->having = bind_condition(binder, scope, node_get(select, "havingClause"));
    }
    bind_arrangement(binder, scope, select);
    bind_locking(binder, query, node_get(select, "lockingClause"));
}
