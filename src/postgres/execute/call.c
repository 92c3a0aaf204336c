#include "postgres/execute/call.h"

#include "base/hash.h"
#include "postgres/execute/firing.h"
#include "postgres/execute/plan_choice.h"

#include <math.h>
#include <stdlib.h>

/* A statement that is fired many times is run for some of its rows, until they stop showing new
 * leaves. The other firings are shared out among those runs. */
enum {
    MAX_DIFFERENT_CALLS = 256, /* of one nested statement, behind one statement of a client */
    MAX_TURNS = 2048,
    GUARDED_ROWS = 16,
    PATIENCE = 4, /* turns without anything new, for each different call so far */
    TIMES_BITS = 4,
};

/* One statement in the tree of those behind a client's. */
typedef struct Site {
    const Statement *statement;
    const NestedStatement *nested;
    struct Site *inner; /* by position in statement->nested */
    double *found_rows; /* likewise: what one run of each found */
    bool is_uniform;    /* whatever row fires it, it and all behind it meet the same relations */
    bool inner_are_uniform;
    PlannedCall **calls;
    int32_t call_count;
    int32_t call_capacity;
    int32_t used_count; /* in the latest run */
    int32_t turns;
} Site;

struct CallSite {
    const Model *model;
    double matched_rows;
    Site root;
    CachedPlan *plans;
    Call *last;
};

static bool names_a_parent(const Statement *statement)
{
    for (int32_t i = 0; i < statement->entry_count; i++) {
        const RangeEntry *entry = statement->entries[i];
        if (entry->kind == ENTRY_TABLE && entry->table->leaf_count > 1) {
            return true;
        }
    }
    return false;
}

/* The sites behind a statement are made when it first runs, since most never do. */
static bool all_uniform(const NestedStatement *nested, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        const Statement *statement = nested[i].statement;
        if (names_a_parent(statement) || !all_uniform(statement->nested, statement->nested_count)) {
            return false;
        }
    }
    return true;
}

static void site_open(Site *site)
{
    const Statement *statement = site->statement;
    site->inner = NEW(Site, statement->nested_count);
    site->found_rows = NEW(double, statement->nested_count);
    site->inner_are_uniform = all_uniform(statement->nested, statement->nested_count);
    site->is_uniform = site->inner_are_uniform && !names_a_parent(statement);
    for (int32_t i = 0; i < statement->nested_count; i++) {
        site->inner[i] =
            (Site){.statement = statement->nested[i].statement, .nested = &statement->nested[i]};
    }
}

static void site_close(Site *site)
{
    for (int32_t i = 0; site->inner != NULL && i < site->statement->nested_count; i++) {
        site_close(&site->inner[i]);
    }
    for (int32_t i = 0; i < site->call_count; i++) {
        if (site->calls[i]->planner != NULL) {
            planner_free(site->calls[i]->planner);
        }
        free(site->calls[i]);
    }
    free(site->calls);
    free(site->inner);
    free(site->found_rows);
}

static void site_reset(Site *site)
{
    for (int32_t i = 0; site->used_count > 0 && i < site->statement->nested_count; i++) {
        site_reset(&site->inner[i]);
    }
    site->used_count = site->turns = 0;
}

CallSite *call_site_new(const Model *model, const Statement *statement, double matched_rows)
{
    CallSite *site = NEW(CallSite, 1);
    *site = (CallSite){.model = model, .matched_rows = matched_rows, .root.statement = statement};
    return site;
}

void call_site_free(CallSite *site)
{
    if (site != NULL) {
        site_close(&site->root);
        free(site);
    }
}

/* The site's first call that the run has not used, made blank. */
static PlannedCall *spare_call(const CallSite *owner, Site *site, const Bindings *bindings)
{
    if (site->inner == NULL) {
        site_open(site);
    }
    if (site->used_count == site->call_count) {
        RESERVE(site->calls, site->call_capacity, site->call_count + 1);
        site->calls[site->call_count++] = NEW(PlannedCall, 1);
    }
    PlannedCall *planned = site->calls[site->used_count];
    if (planned->planner == NULL && statement_is_query(site->statement)) {
        planned->planner =
            planner_new(owner->model->scenario, owner->model->catalog, site->statement,
                        site->nested != NULL ? site->nested->found_rows : owner->matched_rows);
    }
    planned->bindings = *bindings;
    planned->call = (Call){.statement = site->statement,
                           .nested = site->nested,
                           .is_deferred = site->nested != NULL && site->nested->is_deferred,
                           .leaf = NO_LEAF,
                           .times = 1};
    return planned;
}

static bool keeps_plans_by_leaf(const Model *model, const NestedStatement *nested)
{
    return nested->kind == NESTED_TRIGGER || nested->reads_own_leaf || nested->partition != 0 ||
           model->mechanisms[MECHANISM_KEY_PLANS] == KEY_PLANS_PER_PARTITION;
}

static bool plans_per_query(const Model *model, const NestedStatement *nested)
{
    return nested->plans == PLANS_OF_SQL_FUNCTION &&
           model->mechanisms[MECHANISM_SQL_FUNCTION_PLANS] == SQL_FUNCTIONS_PER_QUERY;
}

static bool is_in_loop(const Guard *guard)
{
    return guard != NULL && (guard->kind >= GUARD_COUNT || is_in_loop(guard->outer));
}

/* NULL if the statement's guards keep that turn's row from running it. */
static PlannedCall *take_turn(CallSite *owner, Site *site, const Firing *firing, int64_t turn,
                              const double *found_rows)
{
    const NestedStatement *nested = site->nested;
    const int64_t row = firing_row(firing, turn);
    if (firing_repeats(firing, row, nested->guard, found_rows) <= 0) {
        return NULL;
    }
    PlannedCall *planned = spare_call(owner, site, firing->bindings);
    firing_bind(firing, row, &planned->firing_row, &planned->bindings);
    /* A loop's variables are drawn, and differ from one round to the next. */
    planned->bindings.seed += is_in_loop(nested->guard) ? (uint64_t)turn : 0;
    const int32_t leaf = firing_leaf(firing, row);
    const int32_t plan =
        firing->keeps_plans_by_leaf && leaf != NO_LEAF ? leaf % nested->plan_count : 0;
    planned->call.leaf = nested->reads_own_leaf ? leaf : NO_LEAF;
    planned_call_choose(planned, &owner->plans[site->statement->id + plan],
                        nested->plans == PLANS_NONE ? PROTOCOL_SIMPLE : PROTOCOL_PREPARED,
                        nested->plans == PLANS_NEEDLESS || plans_per_query(owner->model, nested));
    return planned;
}

/* Adds the spare call to one of those from `first` on that is like it, or else keeps it. */
static bool keep_call(Site *site, int32_t first)
{
    const PlannedCall *planned = site->calls[site->used_count];
    const bool is_full = site->used_count >= MAX_DIFFERENT_CALLS && site->used_count > first;
    for (int32_t i = site->used_count - 1; i >= first; i--) {
        PlannedCall *other = site->calls[i];
        if (is_full || (site->inner_are_uniform && other->key == planned->key)) {
            other->call.times++;
            other->is_steady |= planned->is_steady;
            return false;
        }
    }
    site->used_count++;
    return true;
}

static void share_out(Site *site, int32_t first, double times)
{
    double steady = 0;
    double all = 0;
    for (int32_t i = first; i < site->used_count; i++) {
        steady += site->calls[i]->is_steady ? site->calls[i]->call.times : 0;
        all += site->calls[i]->call.times;
    }
    for (int32_t i = first; i < site->used_count; i++) {
        if (site->calls[i]->is_steady || steady == 0) {
            site->calls[i]->call.times *= 1 + times / (steady > 0 ? steady : all);
        }
    }
}

static void take_turns(CallSite *owner, Site *site, const Firing *firing, const double *found_rows)
{
    const int32_t first = site->used_count;
    double left = round(firing->times);
    int32_t idle = 0;
    for (int64_t turn = 0; left > 0 && turn < MAX_TURNS; turn++) {
        const PlannedCall *planned = take_turn(owner, site, firing, turn, found_rows);
        if (planned == NULL) {
            continue;
        }
        const bool is_steady = planned->is_steady;
        const bool by_leaf = firing->keeps_plans_by_leaf && site->nested->plan_count > 1;
        idle = keep_call(site, first) || !is_steady ? 0 : idle + 1;
        left--;
        if ((is_steady && site->is_uniform && !by_leaf) || ++site->turns >= MAX_TURNS ||
            idle > PATIENCE * (site->used_count - first + 1)) {
            break;
        }
    }
    share_out(site, first, left);
}

static double mean_repeats(const Firing *firing, const Guard *guard, const double *found_rows)
{
    const int64_t rows = guard == NULL ? 1 : llround(fmin((double)firing->rows, GUARDED_ROWS));
    double sum = 0;
    for (int64_t turn = 0; turn < rows; turn++) {
        sum += firing_repeats(firing, firing_row(firing, turn), guard, found_rows);
    }
    return sum / (double)rows;
}

static void append_call(CallSite *owner, Call *call, int32_t depth)
{
    call->depth = depth;
    owner->last->next = call;
    owner->last = call;
}

static double fire(CallSite *owner, Site *site, Firing firing, const double *found_rows,
                   int32_t depth);

/* `repeats` are those of the call's runs that follow another of the same statement. */
static void fire_behind(CallSite *owner, Site *site, const Call *call, double repeats)
{
    for (int32_t i = 0; i < site->statement->nested_count; i++) {
        const NestedStatement *nested = &site->statement->nested[i];
        Firing firing = firing_of(owner->model, call_execution(call), nested);
        firing.times *= nested->is_for_repeats ? repeats : call->times;
        firing.keeps_plans_by_leaf = keeps_plans_by_leaf(owner->model, nested);
        site->found_rows[i] =
            fire(owner, &site->inner[i], firing, site->found_rows, call->depth + 1);
    }
}

static void fire_body(CallSite *owner, Site *site, const Firing *firing, int32_t depth)
{
    Call *call = &spare_call(owner, site, firing->bindings)->call;
    site->used_count++;
    call->times = round(firing->times);
    append_call(owner, call, depth);
    for (int32_t i = 0; i < site->statement->nested_count; i++) {
        site->found_rows[i] = fire(owner, &site->inner[i], *firing, site->found_rows, depth + 1);
    }
}

/* Returns the rows that one run finds. */
static double fire(CallSite *owner, Site *site, Firing firing, const double *found_rows,
                   int32_t depth)
{
    const NestedStatement *nested = site->nested;
    if (firing.times > 0) {
        firing.times *= mean_repeats(&firing, nested->guard, found_rows);
    }
    if (round(firing.times) < 1) {
        return 0;
    }
    if (!statement_is_query(site->statement)) {
        fire_body(owner, site, &firing, depth);
        return 0;
    }
    if (nested->plans == PLANS_OF_BLOCK || plans_per_query(owner->model, nested)) {
        plan_cache_forget(&owner->plans[site->statement->id]);
    }
    const int32_t first = site->used_count;
    double rows = 0;
    take_turns(owner, site, &firing, found_rows);
    for (int32_t i = first; i < site->used_count; i++) {
        Call *call = &site->calls[i]->call;
        const Execution *execution = call_execution(call);
        rows += call->times * execution->runs[execution->plan->root->id].rows;
        append_call(owner, call, depth);
        fire_behind(owner, site, call, call->times - (i == first));
    }
    return rows / round(firing.times);
}

const Call *call_site_run(CallSite *site, CachedPlan *plans, Protocol protocol,
                          const Bindings *bindings)
{
    site_reset(&site->root);
    PlannedCall *planned = spare_call(site, &site->root, bindings);
    site->root.used_count = 1;
    site->plans = plans;
    site->last = &planned->call;
    if (call_is_query(&planned->call)) {
        /* COPY is a utility statement, whose query is not cached even if it is prepared. */
        const Statement *statement = site->root.statement;
        planned_call_choose(planned, &plans[statement->id],
                            statement->is_copy ? PROTOCOL_SIMPLE : protocol, false);
        fire_behind(site, &site->root, &planned->call, 0);
    }
    return &planned->call;
}

const Call *call_site_latest(const CallSite *site)
{
    return site->root.used_count > 0 ? &site->root.calls[0]->call : NULL;
}

void call_site_settle(const CallSite *site, CachedPlan *plans)
{
    plan_cache_settle(plans, site->root.statement);
}

/* The sums do not depend on the order of the calls, nor on how firings are shared among alike ones.
 */
uint64_t call_shape(const Call *call)
{
    uint64_t shape = call_own_shape(call);
    double weighted_times = 0;
    for (const Call *inner = call->next; inner != NULL; inner = inner->next) {
        const uint64_t own = call_own_shape(inner);
        shape += own;
        weighted_times += inner->times * (double)(1 + own % 4);
    }
    return shape + leading_bits(weighted_times, TIMES_BITS);
}
