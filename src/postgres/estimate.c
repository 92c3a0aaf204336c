#include "postgres/estimate.h"

#include "postgres/selectivity.h"

#include <math.h>

static const double CPU_TUPLE_COST = 0.01;
static const double CPU_INDEX_TUPLE_COST = 0.005;
static const double CPU_OPERATOR_COST = 0.0025;
static const double INDEX_ENTRIES_PER_PAGE = 366;
static const double OPERATORS_PER_DESCENT_LEVEL = 50;

static double filled(const ScanPlan *scan, const LeafSet *leaves)
{
    return scan->shape->rows_per_leaf > 0 ? leaf_set_count_below(leaves, scan->shape->filled_leaves)
                                          : 0;
}

static double sequential_cost(const ScanPlan *scan)
{
    const double operators = scan->use->predicate_count + 0.5 * fmax(0, scan->operands - 2);
    return scan->shape->pages_per_leaf +
           scan->shape->rows_per_leaf * (CPU_TUPLE_COST + CPU_OPERATOR_COST * operators);
}

/* Rows lie in the order of their keys, so after the first page of a run the rest are sequential. */
static double index_cost(const ScanPlan *scan, const Model *model, double rows, double descents)
{
    const TableShape *shape = scan->shape;
    const double random_page = model->scenario->server.random_page_cost;
    const double levels = shape->rows_per_leaf > INDEX_ENTRIES_PER_PAGE ? 2 : 1;
    const double entries = fmax(1, rows);
    const double index_pages = ceil(shape->rows_per_leaf / INDEX_ENTRIES_PER_PAGE);
    const double heap_pages = ceil(entries / shape->rows_per_leaf * shape->pages_per_leaf);
    const double heap_cost = scan->use->output_columns == 0 ? 0 : random_page + heap_pages - 1;
    return random_page * fmax(fmin(descents, index_pages), ceil(entries / INDEX_ENTRIES_PER_PAGE)) +
           descents * CPU_OPERATOR_COST * (OPERATORS_PER_DESCENT_LEVEL * levels + 10) + heap_cost +
           entries * (CPU_TUPLE_COST + CPU_INDEX_TUPLE_COST + CPU_OPERATOR_COST);
}

typedef struct {
    Selectivity selectivity;
    bool ordered; /* it gives the rows in the order that the query wants */
} IndexMatch;

static IndexMatch match_index(const ScanPlan *scan, const Index *index, const ScriptRun *run,
                              bool generic)
{
    IndexMatch match = {.selectivity = {.real = 1, .expected = 1, .values = 1}};
    Selectivity *all = &match.selectivity;
    for (int32_t i = 0; i < index->column_count && !index->unused; i++) {
        const Selectivity one = column_selectivity(scan, run, generic, index->columns[i]);
        match.ordered |= index->columns[i] == scan->use->order_column && all->values == 1;
        all->restricted |= one.restricted;
        all->real *= one.real;
        all->expected *= one.expected;
        all->values *= one.values;
        if (!one.restricted || one.is_range) {
            break;
        }
    }
    return match;
}

static double sort_cost(double rows)
{
    return 2 * CPU_OPERATOR_COST * rows * log2(fmax(2, rows));
}

static double wanted_rows(const TableUse *use)
{
    if (use->min_max) {
        return 1;
    }
    return use->limit > 0 ? use->limit : INFINITY;
}

static IndexMatch choose_index(ScanPlan *scan, const Model *model, const ScriptRun *run,
                               bool generic)
{
    const Table *table = scan->table->table;
    const bool wants_order = scan->use->order_column != NO_COLUMN;
    const double needed = fmin(1, wanted_rows(scan->use) / fmax(1, scan->expected_rows));
    const double sorting = wants_order && !scan->use->min_max
                               ? sort_cost(scan->expected_rows) / fmax(1, scan->planned->size)
                               : 0;
    IndexMatch best = {.selectivity = {.real = 1, .values = 1}, .ordered = !wants_order};
    scan->index = NO_INDEX;
    scan->usable_indexes = 0;
    scan->leaf_cost = sequential_cost(scan) * (wants_order ? 1 : needed) + sorting;
    for (int32_t i = 0; i < table->index_count; i++) {
        IndexMatch match = match_index(scan, &table->indexes[i], run, generic);
        if (!match.selectivity.restricted && !match.ordered) {
            continue;
        }
        scan->usable_indexes++;
        if (scan->shape->rows_per_leaf <= 0) {
            continue;
        }
        match.ordered |= !wants_order;
        const double whole =
            index_cost(scan, model, match.selectivity.expected * scan->shape->rows_per_leaf,
                       match.selectivity.values);
        const double cost = match.ordered ? whole * needed : whole + sorting;
        if (cost < scan->leaf_cost) {
            scan->index = i;
            scan->leaf_cost = cost;
            best = match;
        }
    }
    return best;
}

/* An Append reads its children one after another, so LIMIT can stop it. A merge starts them all. */
static bool reads_in_turn(const ScanPlan *scan, const Model *model)
{
    const Table *table = scan->table->table;
    return scan->use->order_column == NO_COLUMN ||
           (model->mechanisms[MECHANISM_ORDERED_APPEND] != 0 &&
            table->top.strategy == PARTITION_RANGE &&
            scan->use->order_column == table->top.column && !table->default_partition &&
            scan->table->branch_count == 0);
}

void estimate_scan(ScanPlan *scan, const Model *model, const ScriptRun *run, bool generic,
                   double rows)
{
    const TableUse *use = scan->use;
    const double leaf_rows = scan->shape->rows_per_leaf;
    const Selectivity all = scan_selectivity(scan, run, generic);
    const double leaves = filled(scan, scan->scanned);
    scan->operands = 0;
    for (int32_t i = 0; i < use->predicate_count; i++) {
        scan->operands += use->predicates[i].operand_count;
    }
    scan->expected_rows = fmax(1, all.expected * leaf_rows) * scan->planned->size;
    const IndexMatch chosen = choose_index(scan, model, run, generic);
    /* Predicates are taken to describe rows that exist, though they are not independent. */
    const double matched = leaves > 0 && all.real > 0 ? fmax(1, all.real * leaf_rows * leaves) : 0;
    scan->rows = isnan(rows) ? matched : rows;
    scan->rows_read = fmax(scan->rows, chosen.selectivity.real * leaf_rows * leaves);
    if (!isnan(rows) && scan->index != NO_INDEX) {
        scan->rows_read = rows;
    }
    scan->visits = scan->scanned->size;
    scan->needs_sort = !chosen.ordered;
    if (chosen.ordered && wanted_rows(use) < scan->rows) {
        const double share = wanted_rows(use) / scan->rows;
        scan->rows *= share;
        scan->visits = reads_in_turn(scan, model) ? ceil(scan->visits * share) : scan->visits;
        scan->rows_read = fmax(scan->rows_read * share, fmin(scan->visits, leaves));
    }
    scan->probes =
        scan->index != NO_INDEX ? fmin(scan->visits, leaves) * chosen.selectivity.values : 0;
}

static int32_t index_leading_with(const Table *table, int32_t column)
{
    for (int32_t i = 0; i < table->index_count; i++) {
        if (!table->indexes[i].unused && table->indexes[i].columns[0] == column) {
            return i;
        }
    }
    return NO_INDEX;
}

/* A nested loop that probes the inner table's index for each outer row, if that looks cheaper than
 * reading the table once. The planner does not count on run-time pruning. */
static void try_nested_loop(ScanPlan *inner, const Model *model, int32_t column, double outer_rows,
                            double expected_outer_rows)
{
    const Table *table = inner->table->table;
    const int32_t index = index_leading_with(table, column);
    if (index == NO_INDEX || inner->shape->rows_per_leaf <= 0) {
        return;
    }
    inner->usable_indexes++;
    const double per_value = table->rows / fmax(1, inner->shape->domains[column].count);
    const double cost = expected_outer_rows * index_cost(inner, model, per_value, 1);
    if (cost >= inner->leaf_cost) {
        return;
    }
    const bool prunes = table_is_declarative(table) && column == table->top.column &&
                        model->mechanisms[MECHANISM_RUNTIME_PRUNING] != RUNTIME_PRUNING_OFF;
    const double leaves = prunes ? fmin(inner->table->leaves_per_partition, inner->scanned->size)
                                 : inner->scanned->size;
    inner->index = index;
    inner->leaf_cost = cost;
    inner->visits = inner->probes = outer_rows * leaves;
    inner->rows_read = outer_rows * per_value;
    inner->rows = fmin(inner->rows, inner->rows_read);
}

static int32_t smallest_left(const Plan *plan, uint64_t joined, const JoinClause **clause)
{
    int32_t best = -1;
    *clause = NULL;
    for (int32_t i = 0; i < plan->statement->use_count && i < 64; i++) {
        const ScanPlan *scan = &plan->scans[i];
        if ((joined >> i & 1U) != 0 || scan->use->role == ROLE_INSERT) {
            continue;
        }
        const JoinClause *link = NULL;
        for (int32_t j = 0; j < scan->use->join_count; j++) {
            const JoinClause *join = &scan->use->joins[j];
            link = join->other_use < 64 && (joined >> join->other_use & 1U) != 0 ? join : link;
        }
        const bool as_linked = (link != NULL) == (*clause != NULL);
        if (best < 0 || (!as_linked && link != NULL) ||
            (as_linked && scan->expected_rows < plan->scans[best].expected_rows)) {
            best = i;
            *clause = link;
        }
    }
    return best;
}

static void join_scans(Plan *plan, const Model *model)
{
    uint64_t joined = 0;
    double expected_rows = 1;
    const JoinClause *clause = NULL;
    plan->rows = 1;
    for (int32_t next; (next = smallest_left(plan, joined, &clause)) >= 0;) {
        ScanPlan *scan = &plan->scans[next];
        if (clause == NULL) {
            plan->rows = joined == 0 ? scan->rows : fmax(plan->rows, scan->rows);
            expected_rows = scan->expected_rows;
        } else {
            const double values = fmax(1, scan->shape->domains[clause->column].count);
            const double matches = fmax(fmin(1, scan->rows), scan->rows / values);
            const double most = fmax(scan->rows, plan->rows);
            const bool filtered = scan->use->predicate_count > 0;
            const double rows =
                filtered ? fmin(scan->rows, plan->rows * matches) : plan->rows * matches;
            if (!clause->keeps_all_rows) {
 try_nested_loop(scan, model, clause->column, plan->rows, expected_rows);
}
            plan->rows = fmin(most, rows);
            expected_rows *= fmax(1, matches);
        }
        joined |= UINT64_C(1) << next;
    }
}

void estimate_plan(Plan *plan, const Model *model)
{
    join_scans(plan, model);
    plan->cost = 0;
    for (int32_t i = 0; i < plan->statement->use_count; i++) {
        ScanPlan *scan = &plan->scans[i];
        if (scan->use->role == ROLE_INSERT) {
            scan->rows = scan->use->inserted_rows > 0 ? scan->use->inserted_rows : plan->rows;
            continue;
        }
        plan->cost += scan->leaf_cost * filled(scan, scan->planned);
        if (scan->planned->size > 1 && !scan_plans_per_child(model, scan)) {
            plan->cost += CPU_TUPLE_COST / 2 * scan->expected_rows;
        }
    }
}
