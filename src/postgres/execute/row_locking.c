#include "postgres/execute/row_locking.h"

#include "base/hash.h"
#include "bind/nested/row_change.h"
#include "postgres/execute/row_keys.h"
#include "postgres/plan/writes.h"
#include "structures/dynahash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FIRING_DEPTH = 16 };

/* A place in a statement that locks rows, or takes an advisory lock. */
typedef struct {
    const RangeEntry *entry; /* NULL for an advisory lock */
    const Expr *call;
    const Query *query;
    RowMode mode;
    RowWaitPolicy policy;
    bool only_waits;
    int32_t table; /* advisory locks follow the schema's tables */
} LockSite;

typedef struct {
    LockSite *items;
    int32_t count;
} LockSites;

struct RowLocking {
    const Scenario *scenario;
    Arena arena;
    Dynahash *sites; /* the LockSites of each statement, by its address */
    Counters uncounted;
    uint32_t *held_modes; /* by table, a bit for each mode that some statement holds */
    uint32_t *asked_modes;
    bool *concerns; /* by script */
    /* The run in progress: */
    const Script *script;
    uint64_t runs;
    int32_t position;
    bool in_block;
    RowClaims claims;
    RowClaims deferred;
    int32_t transaction_start; /* in `claims` */
};

/* Changing a column that a foreign key could refer to also keeps out the checks of such keys. */
static RowMode write_mode(Arena *arena, const Query *query)
{
    const Table *table = query->target->table;
    for (int32_t i = 0; i < query->action_count; i++) {
        const RowChange change = {query, query->target, &query->actions[i], false};
        bool takes_key = change.action->command == COMMAND_DELETE;
        for (int32_t j = 0; change.action->command == COMMAND_UPDATE && j < table->index_count;
             j++) {
            const Index *index = &table->indexes[j];
            const bool is_key = index->unique && index->predicate_sql == NULL &&
                                !key_parts_have(index->parts, index->part_count, NO_COLUMN);
            for (int32_t part = 0; is_key && part < index->part_count; part++) {
                takes_key |= change_alters(arena, &change, index->parts[part].column);
            }
        }
        if (takes_key) {
            return ROW_UPDATE;
        }
    }
    return ROW_NO_KEY_UPDATE;
}

typedef struct {
    RowLocking *locking;
    LockSites *sites;
} SiteSearch;

static void add_site(const SiteSearch *search, LockSite site)
{
    RowLocking *locking = search->locking;
    site.table =
        site.entry != NULL ? site.entry->table_number : locking->scenario->schema.table_count;
    locking->asked_modes[site.table] |= 1U << site.mode;
    locking->held_modes[site.table] |= site.only_waits ? 0 : 1U << site.mode;
    *ARENA_PUSH(&locking->arena, search->sites->items, search->sites->count) = site;
}

static bool find_advisory_lock(void *context, const Expr *expr)
{
    if (expr->kind == EXPR_FUNCTION && expr->routine == NULL && expr->name != NULL &&
        strstr(expr->name, "advisory_xact_lock") != NULL) {
        add_site(
            context,
            (LockSite){.call = expr,
                       .mode = ends_with(expr->name, "shared") ? ROW_SHARE : ROW_UPDATE,
                       .policy = starts_with(expr->name, "pg_try") ? ROW_SKIP_LOCKED : ROW_WAIT});
    }
    return true;
}

static void find_write(const SiteSearch *search, const Query *query)
{
    const bool only_waits = query->on_conflict == CONFLICT_DO_NOTHING;
    if (query->target != NULL && query->target->kind == ENTRY_TABLE &&
        (query->command != COMMAND_INSERT || query->on_conflict != CONFLICT_NONE)) {
        add_site(search, (LockSite){.entry = query->target,
                                    .query = query,
                                    .mode = only_waits ? ROW_SHARE
                                                       : write_mode(&search->locking->arena, query),
                                    .only_waits = only_waits});
    }
}

static void find_sites(RowLocking *locking, const Statement *statement)
{
    bool is_new = false;
    SiteSearch search = {locking, dynahash_enter(locking->sites, (uintptr_t)statement, &is_new,
                                                 &locking->uncounted)};
    for (int32_t i = 0; is_new && i < statement->entry_count; i++) {
        const RangeEntry *entry = statement->entries[i];
        if (entry->kind == ENTRY_TABLE && entry->role == ROLE_LOCK_ROWS) {
            add_site(
                &search,
                (LockSite){.entry = entry, .mode = entry->row_mode, .policy = entry->row_wait});
        }
    }
    for (int32_t i = 0; is_new && i < statement->query_count; i++) {
        query_walk(statement->queries[i], find_advisory_lock, &search);
        find_write(&search, statement->queries[i]);
    }
    for (int32_t i = 0; is_new && i < statement->nested_count; i++) {
        find_sites(locking, statement->nested[i].statement);
    }
}

static LockSites sites_of(RowLocking *locking, const Statement *statement)
{
    const LockSites *sites =
        dynahash_find(locking->sites, (uintptr_t)statement, &locking->uncounted);
    return sites != NULL ? *sites : (LockSites){0};
}

static bool is_contested(const RowLocking *locking, const LockSite *site)
{
    const uint32_t others =
        (site->only_waits ? locking->held_modes : locking->asked_modes)[site->table];
    return others >> (uint32_t)(ROW_UPDATE - site->mode) != 0;
}

static bool has_contested_site(RowLocking *locking, const Statement *statement)
{
    const LockSites sites = sites_of(locking, statement);
    bool found = false;
    for (int32_t i = 0; !found && i < sites.count; i++) {
        found = is_contested(locking, &sites.items[i]);
    }
    for (int32_t i = 0; !found && i < statement->nested_count; i++) {
        found = has_contested_site(locking, statement->nested[i].statement);
    }
    return found;
}

RowLocking *row_locking_new(const Model *model)
{
    const Scenario *scenario = model->scenario;
    if (model->backends + scenario->event_count < 2) {
        return NULL;
    }
    RowLocking *locking = NEW(RowLocking, 1);
    locking->scenario = scenario;
    locking->sites = dynahash_new(16, sizeof(LockSites), false);
    locking->held_modes = ARENA_NEW(&locking->arena, uint32_t, scenario->schema.table_count + 1);
    locking->asked_modes = ARENA_NEW(&locking->arena, uint32_t, scenario->schema.table_count + 1);
    locking->concerns = ARENA_NEW(&locking->arena, bool, scenario->script_count);
    for (int32_t i = 0; i < scenario->script_count; i++) {
        for (int32_t j = 0; j < scenario->scripts[i].statement_count; j++) {
            find_sites(locking, &scenario->scripts[i].statements[j]);
        }
    }
    bool is_needed = false;
    for (int32_t i = 0; i < scenario->script_count; i++) {
        for (int32_t j = 0; j < scenario->scripts[i].statement_count; j++) {
            locking->concerns[i] |=
                has_contested_site(locking, &scenario->scripts[i].statements[j]);
        }
        is_needed |= locking->concerns[i];
    }
    if (!is_needed) {
        row_locking_free(locking);
        return NULL;
    }
    return locking;
}

void row_locking_free(RowLocking *locking)
{
    if (locking != NULL) {
        dynahash_free(locking->sites);
        arena_free(&locking->arena);
        free(locking->claims.items);
        free(locking->deferred.items);
        free(locking);
    }
}

bool row_locking_concerns(const RowLocking *locking, int32_t script)
{
    return locking != NULL && locking->concerns[script];
}

void row_locking_begin(RowLocking *locking, int32_t script)
{
    locking->script = &locking->scenario->scripts[script];
    locking->runs++;
    locking->position = locking->transaction_start = 0;
    locking->in_block = false;
    locking->claims.count = locking->deferred.count = 0;
}

const RowClaims *row_locking_claims(const RowLocking *locking)
{
    return &locking->claims;
}

static double locked_rows(const Execution *execution, const LockSite *site, double found_rows)
{
    for (int32_t i = 0; i < execution->write_count; i++) {
        const Write *write = &execution->writes[i];
        if (write->node->query == site->query) {
            return write->source != NULL ? write->updated_rows + write->deleted_rows
                                         : write->conflicts + write->inserted_rows;
        }
    }
    double most = -1;
    for (int32_t i = 0; i < execution->plan->node_count; i++) {
        if (execution->plan->nodes[i]->kind == PLAN_LOCK_ROWS) {
            most = fmax(most, execution->runs[i].rows);
        }
    }
    return most < 0 ? found_rows : fmin(most, found_rows);
}

static bool has_limited_lock(const Statement *statement)
{
    for (int32_t i = 0; i < statement->query_count; i++) {
        if (statement->queries[i]->locks_rows && statement->queries[i]->limit != NULL) {
            return true;
        }
    }
    return false;
}

/* What a transaction goes on to change in a queue is taken to be what it got by SKIP LOCKED. */
static bool has_skipped(const RowLocking *locking, const Table *table)
{
    for (int32_t i = locking->transaction_start; i < locking->claims.count; i++) {
        const RowClaim *claim = &locking->claims.items[i];
        if (claim->table == table && claim->policy == ROW_SKIP_LOCKED) {
            return true;
        }
    }
    return false;
}

static void claim_table_rows(const RowLocking *locking, const Call *call, const LockSite *site,
                             RowNaming naming)
{
    const Execution *execution = call_execution(call);
    const RangeEntry *entry = site->entry;
    const Partition *named = &entry->table->partitions[entry->partition];
    RowClaim *pattern = &naming.pattern;
    pattern->table = entry->table;
    pattern->key = hash_mix(hash_mix(1, (uint64_t)call->statement->id), (uint64_t)entry->number);
    pattern->first_leaf = named->first_leaf;
    pattern->end_leaf = named->end_leaf;
    pattern->policy = has_skipped(locking, entry->table) ? ROW_SKIP_LOCKED : site->policy;
    if (entry->role == ROLE_INSERT) {
        pattern->rows = locked_rows(execution, site, 0);
        name_offered_rows(&naming, query_action(site->query, COMMAND_INSERT));
        return;
    }
    for (int32_t i = 0; i < execution->scan_count; i++) {
        const ScanLeaves *leaves = &execution->scans[i];
        if (leaves->scan != NULL && leaves->scan->entry == entry && leaves->found_rows > 0) {
            pattern->rows = locked_rows(execution, site, leaves->found_rows);
            if (pattern->rows > 0) {
                name_scanned_rows(&naming, leaves, has_limited_lock(call->statement));
            }
        }
    }
}

/* One call stands for all firings that do the same work, and those have rows of their own. A script
 * without variables has no seed, so `seed` gives its volatile functions one. */
static void bind_firing(const Bindings *bindings, int32_t firing, uint64_t seed, Bindings *chain)
{
    for (int32_t depth = 0; bindings != NULL && depth < MAX_FIRING_DEPTH; depth++) {
        chain[depth] = *bindings;
        chain[depth].seed += seed + (depth == 0 ? (uint64_t)firing : 0);
        chain[depth].row += depth == 1 ? firing : 0;
        if (depth > 0) {
            chain[depth - 1].firing = &chain[depth];
        }
        bindings = bindings->firing;
    }
}

static void claim_call(RowLocking *locking, const Call *call, uint64_t seed, RowClaims *claims)
{
    const LockSites sites = sites_of(locking, call->statement);
    const int32_t first = claims->count;
    for (int32_t i = 0; i < sites.count; i++) {
        const LockSite *site = &sites.items[i];
        const double timeout_ns = call->settings->lock_timeout_ns;
        Bindings chain[MAX_FIRING_DEPTH];
        const RowNaming naming = {
            locking->script,
            chain,
            {.statement = locking->position,
             .mode = site->mode,
             .policy = site->policy,
             .only_waits = site->only_waits,
             .rows = 1,
             .lock_timeout_ns =
                 timeout_ns != locking->scenario->server.lock_timeout_ns ? timeout_ns : NAN},
            claims};
        for (int32_t firing = 0; is_contested(locking, site) && firing < MAX_NAMED_ROWS &&
                                 firing < llround(fmax(1, call->times)) &&
                                 claims->count - first < MAX_NAMED_ROWS * sites.count;
             firing++) {
            bind_firing(&call_execution(call)->bindings, firing, seed, chain);
            if (site->entry != NULL) {
                claim_table_rows(locking, call, site, naming);
            } else {
                name_advisory_lock(&naming, site->call);
            }
        }
    }
}

/* Gives each table keys of its own. With the remedy, a run also has a slot of its own. */
static void separate_keys(RowLocking *locking, int32_t first)
{
    const Scenario *scenario = locking->scenario;
    const uint64_t slot =
        scenario->row_slots > 0 ? dynahash_hash(locking->runs) % (uint32_t)scenario->row_slots : 0;
    for (int32_t i = first; i < locking->claims.count; i++) {
        RowClaim *claim = &locking->claims.items[i];
        claim->statement = locking->position;
        if (claim->table != NULL) {
            const double name = row_bound_number(datum_text(claim->table->section));
            claim->key = hash_mix(hash_mix(claim->key, slot), (uint64_t)name);
        }
    }
}

static void claim_calls(RowLocking *locking, const Call *first)
{
    const bool needs_seed =
        locking->script->is_constant && first->statement->query->volatility == VOLATILITY_VOLATILE;
    int32_t deferred_depth = INT32_MAX;
    for (const Call *call = first; call != NULL; call = call->next) {
        if (call->depth <= deferred_depth) {
            deferred_depth = call->is_deferred ? call->depth : INT32_MAX;
        }
        if (call_is_query(call)) {
            claim_call(locking, call, needs_seed ? hash_mix(1, locking->runs) : 0,
                       deferred_depth < INT32_MAX ? &locking->deferred : &locking->claims);
        }
    }
}

void row_locking_add(RowLocking *locking, const Call *call)
{
    const int32_t first = locking->claims.count;
    const StatementKind kind = call != NULL ? call->statement->kind : STATEMENT_TRIVIAL;
    if (call != NULL && call_is_query(call)) {
        claim_calls(locking, call);
    }
    locking->in_block = kind == STATEMENT_BEGIN || (locking->in_block && kind != STATEMENT_COMMIT &&
                                                    kind != STATEMENT_ROLLBACK);
    if (!locking->in_block) {
        for (int32_t i = 0; kind != STATEMENT_ROLLBACK && i < locking->deferred.count; i++) {
            row_claims_add(&locking->claims, &locking->deferred.items[i]);
        }
        locking->deferred.count = 0;
        locking->transaction_start = locking->claims.count;
    }
    separate_keys(locking, first);
    locking->position++;
}
