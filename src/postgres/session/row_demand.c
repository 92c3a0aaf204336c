#include "postgres/session/row_demand.h"

#include <math.h>
#include <stdlib.h>

/* The pairs of claims grow with the square of both. */
enum { MOST_CLAIMING_RUNS = 128, MOST_CLAIMS = 8 };

struct RowSample {
    int32_t script;
    int32_t claim_count;
    RowClaim *claims;
    RowHold *holds; /* with CPU time in place of its share */
    double cpu_ns;
    double weight;
    RowQueue queue;
};

/* A wait and a recheck are priced from other costs. Each further waiter for one row was measured to
 * add to a commit the CPU time of two round trips: it is signalled, follows the row, sets a timer
 * and sleeps again. A recheck starts a second executor for the one row. */
RowWaitPrices row_wait_prices(const Prices *prices)
{
    const double *price = prices->of;
    return (RowWaitPrices){2 * (price[COST_ROUND_TRIP] + price[COST_SHARED_LOCK]),
                           price[COST_LOCK_ROW] + price[COST_EXECUTE_STATEMENT] +
                               price[COST_INDEX_SCAN]};
}

/* The first of n rows is found, on average, after one part in n + 1 of the search. */
double row_locked_share(const Step *step, const RowClaim *claim)
{
    const double rows = fmax(1, claim->rows);
    return step->execute_share * rows / (rows + 1) + step->finish_share;
}

static RowHold hold_of(const Trace *trace, const RowClaim *claim)
{
    RowHold hold = {0};
    int32_t statement = -1;
    for (int32_t i = 0; i < trace->step_count; i++) {
        const Step *step = &trace->steps[i];
        statement += step->action == TRACE_SEND;
        if (statement < claim->statement) {
            continue;
        }
        if (statement > claim->statement) {
            hold.cpu_share += step->cpu_ns;
            hold.round_trips += step->round_trips;
        } else if (step->action == TRACE_WORK) {
            hold.cpu_share += step->cpu_ns * row_locked_share(step, claim);
        }
        hold.wait_ns += step->units[RESOURCE_PG_SLEEP] + step->units[RESOURCE_CLIENT] +
                        step->units[RESOURCE_EXTRA];
        hold.flushes += step->units[RESOURCE_WAL_FLUSH];
        if (step->action == TRACE_COMMIT) {
            break;
        }
    }
    return hold;
}

void row_samples_add(RowSamples *samples, int32_t script, const Transaction *run)
{
    bool is_first = true;
    for (int32_t i = 0; is_first && i < samples->count; i++) {
        is_first = samples->items[i].script != script;
    }
    if (run->rows != NULL && samples->claiming_runs++ >= MOST_CLAIMING_RUNS && !is_first) {
        return;
    }
    const int32_t count = run->rows != NULL ? (int32_t)fmin(run->rows->count, MOST_CLAIMS) : 0;
    RESERVE(samples->items, samples->capacity, samples->count + 1);
    RowSample *sample = &samples->items[samples->count++];
    *sample = (RowSample){.script = script,
                          .claim_count = count,
                          .claims = NEW(RowClaim, count),
                          .holds = NEW(RowHold, count),
                          .cpu_ns = run->trace->client_ns + run->trace->server_ns};
    for (int32_t i = 0; i < count; i++) {
        sample->claims[i] = run->rows->items[(int64_t)i * run->rows->count / count];
        sample->holds[i] = hold_of(run->trace, &sample->claims[i]);
    }
}

static void add_hold(RowHold *sum, RowHold hold, double weight)
{
    sum->cpu_share += weight * hold.cpu_share;
    sum->round_trips += weight * hold.round_trips;
    sum->wait_ns += weight * hold.wait_ns;
    sum->flushes += weight * hold.flushes;
}

/* Its hold is still a sum, weighted by the chances. */
static RowQueue queue_at(const RowSamples *samples, const RowSample *own, const RowClaim *claim)
{
    RowQueue queue = {.share = own->weight};
    for (int32_t i = 0; claim->policy == ROW_WAIT && i < samples->count; i++) {
        const RowSample *other = &samples->items[i];
        for (int32_t j = 0; other != own && j < other->claim_count; j++) {
            if (!other->claims[j].only_waits && row_claims_conflict(claim, &other->claims[j])) {
                const double chance = other->weight / (1 - own->weight);
                queue.chance += chance;
                add_hold(&queue.hold, other->holds[j], chance);
                break;
            }
        }
    }
    return queue;
}

static double load_ns(const RowQueue *queue)
{
    return queue->hold.cpu_share + queue->hold.wait_ns;
}

/* Returns the mean CPU time of a run. */
static double weigh(RowSamples *samples, const double *shares, int32_t script_count)
{
    int32_t *runs = NEW(int32_t, script_count);
    double cpu_ns = 0;
    for (int32_t i = 0; i < samples->count; i++) {
        runs[samples->items[i].script]++;
    }
    for (int32_t i = 0; i < samples->count; i++) {
        RowSample *sample = &samples->items[i];
        sample->weight = shares[sample->script] / runs[sample->script];
        cpu_ns += sample->weight * sample->cpu_ns;
    }
    free(runs);
    return cpu_ns;
}

void row_samples_finish(RowSamples *samples, const double *shares, int32_t script_count,
                        RowQueue *queues)
{
    const double cpu_ns = weigh(samples, shares, script_count);
    double most_ns = 0;
    for (int32_t i = 0; i < samples->count; i++) {
        RowSample *sample = &samples->items[i];
        for (int32_t j = 0; j < sample->claim_count; j++) {
            const RowQueue queue = queue_at(samples, sample, &sample->claims[j]);
            sample->queue = load_ns(&queue) > load_ns(&sample->queue) ? queue : sample->queue;
        }
        most_ns = fmax(most_ns, load_ns(&sample->queue));
    }
    RowQueue sums[ROW_QUEUES] = {{0}};
    for (int32_t i = 0; i < samples->count; i++) {
        const RowQueue *own = &samples->items[i].queue;
        RowQueue *sum = &sums[2 * load_ns(own) < most_ns];
        sum->share += own->share;
        sum->chance += own->share * own->chance;
        add_hold(&sum->hold, own->hold, own->share);
        free(samples->items[i].claims);
        free(samples->items[i].holds);
    }
    for (int32_t i = 0; i < ROW_QUEUES; i++) {
        queues[i] = (RowQueue){0};
        if (sums[i].chance > 0) {
            queues[i] =
                (RowQueue){.share = sums[i].share, .chance = sums[i].chance / sums[i].share};
            add_hold(&queues[i].hold, sums[i].hold, 1 / sums[i].chance);
            queues[i].hold.cpu_share /= cpu_ns;
        }
    }
    free(samples->items);
}
