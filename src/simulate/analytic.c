#include "simulate/analytic.h"

#include "simulate/contention.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where the iteration is slow to settle, throughput hardly depends on what is still moving. */
enum { MAX_ITERATIONS = 120, JOINT_ROUNDS = 8 };
static const double TOLERANCE = 1e-9;
static const double LEAST_CYCLE_NS = 1;

/* How many backends are at each station, on average. */
typedef struct {
    double lanes[LANE_COUNT];
    double on_disk;
    double on_rows[ROW_QUEUES];
    double flush_rate; /* a nanosecond */
} Crowd;

/* The mean transaction, as visits to the machine's stations. */
typedef struct {
    Contention contention;
    double work[LANE_COUNT];
    double delay_ns;
    double locked_wait_ns; /* of that, with the locks held */
    const double *units;   /* by resource */
    double thread_ns;      /* on a client thread that other clients share */
    double threads;
    const RowQueue *rows;
    RowWaitPrices row_prices;
    double trip_ns;
    double disk_ns; /* on an idle disk */
    double disk_parallelism;
    Crowd beside;          /* of other client groups */
    double least_cycle_ns; /* where a rate sets the pace */
} Network;

static Network network_of(const Scenario *scenario, const ClientGroup *group, const Demand *demand,
                          const Prices *prices)
{
    const CpuTime cpu = demand_cpu_time(demand, prices);
    const bool remote = group->host == HOST_REMOTE;
    Network network = {
        .contention = contention_make(scenario, demand, prices),
        .work = {[LANE_CPU] = cpu.server_ns},
        .locked_wait_ns = demand->wait_ns,
        .units = demand->units,
        .disk_ns = demand->units[RESOURCE_DATA_READ] + demand->units[RESOURCE_DATA_WRITE],
        .disk_parallelism = demand->disk_parallelism,
        .rows = demand->rows,
        .row_prices = row_wait_prices(prices),
        .least_cycle_ns = LEAST_CYCLE_NS,
    };
    for (int32_t lane = LANE_CPU + 1; lane < LANE_COUNT; lane++) {
        const Station *station = &network.contention.lanes[lane];
        network.work[lane] = station->unit_ns > 0 ? demand->units[station->resource] : 0;
        network.work[LANE_CPU] -= network.work[lane] * station->unit_ns;
    }
    network.work[LANE_CPU] = fmax(0, network.work[LANE_CPU]) + (remote ? 0 : cpu.client_ns);
    network.work[LANE_CPU] +=
        demand->units[RESOURCE_LOCK_MANAGER] * network.contention.lanes[LANE_LOCKS].transfer_ns;
    const double trip_ns = 2 * network.contention.wake_up_ns + (remote ? group->round_trip_ns : 0);
    network.trip_ns = trip_ns;
    network.delay_ns =
        demand->wait_ns + demand->round_trips * trip_ns + (remote ? cpu.client_ns : 0);
    if (group->threads > 0 && group->threads < group->clients) {
        network.threads = group->threads;
        network.thread_ns = cpu.client_ns;
    }
    return network;
}

/* One who finds a batch under way waits for the rest of it, and then for its own. Alone with its
 * batch it comes back just after one has begun; in a crowd, at any moment. */
static double batch_wait_ns(double visits, double batch_ns, double others_rate, double cycle_ns)
{
    if (batch_ns * visits <= 0) {
        return 0;
    }
    const double under_way = -expm1(-2 * others_rate * visits * batch_ns);
    const double away_ns = cycle_ns / visits;
    const double rest = 0.5 + 0.5 * exp(-2 * away_ns / batch_ns);
    return visits * batch_ns * (1 + under_way * rest);
}

static double batches_wait_ns(const Network *network, double others_rate, double cycle_ns)
{
    double wait_ns = 0;
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        const Station *station = &network->contention.stations[resource];
        if (station->kind == SERVICE_BATCHES) {
            wait_ns +=
                batch_wait_ns(network->units[resource], station->unit_ns, others_rate, cycle_ns);
        }
    }
    return wait_ns;
}

/* Those who are still taking their locks have half of them. */
static LockLoad lock_load(const Network *network, const double *met, double others_rate)
{
    const double contenders = met[LANE_LOCKS] + 1;
    const double holders = contention_runnable(met) + others_rate * network->locked_wait_ns;
    return (LockLoad){contenders, network->work[LANE_LOCKS] * (holders + contenders / 2)};
}

/* What a transaction meets on its way to a row, besides the CPUs. */
typedef struct {
    double waiters[ROW_QUEUES]; /* and the holder */
    double stay_ns[ROW_QUEUES]; /* of the mean transaction, among them */
    double flush_ns;            /* that a holder waits for one flush */
    double wait_ns;
    double cpu_ns; /* of waking, in vain too, and of rechecking */
} RowWaiting;

/* Each contested row is a single server, whose service is the rest of its holder's transaction.
 * `running_ns` is a transaction's time on the CPUs and in their queue. */
static void wait_for_rows(const Network *network, double running_ns, double cpu_pace,
                          RowWaiting *rows)
{
    const RowWaitPrices prices = network->row_prices;
    rows->wait_ns = rows->cpu_ns = 0;
    for (int32_t i = 0; i < ROW_QUEUES && network->rows[i].chance > 0; i++) {
        const RowQueue *queue = &network->rows[i];
        const double met = rows->waiters[i];
        const double held = fmin(1, met);
        const double crowd_ns = prices.sleep_ns * fmax(0, (met - 1) / network->contention.cpus - 1);
        const double hold_ns = crowd_ns + queue->hold.cpu_share * running_ns +
                               queue->hold.round_trips * network->trip_ns + queue->hold.wait_ns +
                               queue->hold.flushes * rows->flush_ns +
                               held * (network->contention.wake_up_ns +
                                       cpu_pace * (prices.sleep_ns + prices.recheck_ns));
        /* A holder is half done, unless the queue is so long that the waiter has just left it. */
        const double wait_ns = hold_ns * (met - held * exp(-met) / 2);
        rows->stay_ns[i] = queue->chance * (hold_ns + wait_ns);
        rows->wait_ns += queue->share * wait_ns;
        rows->cpu_ns += queue->share * (met * prices.sleep_ns + held * prices.recheck_ns);
    }
}

static Crowd crowd_at(const Network *network, double rate, const double *residence_ns,
                      double disk_ns, const RowWaiting *rows)
{
    Crowd crowd = {.on_disk = rate * disk_ns,
                   .flush_rate = rate * network->units[RESOURCE_WAL_FLUSH]};
    for (int32_t lane = 0; lane < LANE_COUNT; lane++) {
        crowd.lanes[lane] = rate * residence_ns[lane];
    }
    for (int32_t i = 0; i < ROW_QUEUES; i++) {
        crowd.on_rows[i] = rate * rows->stay_ns[i];
    }
    return crowd;
}

static Crowd crowd_sum(const Crowd *first, const Crowd *second)
{
    Crowd sum = {.on_disk = first->on_disk + second->on_disk,
                 .flush_rate = first->flush_rate + second->flush_rate};
    for (int32_t lane = 0; lane < LANE_COUNT; lane++) {
        sum.lanes[lane] = first->lanes[lane] + second->lanes[lane];
    }
    for (int32_t i = 0; i < ROW_QUEUES; i++) {
        sum.on_rows[i] = first->on_rows[i] + second->on_rows[i];
    }
    return sum;
}

/* Schweitzer's approximation: a backend meets the mean queues, less its own part in them. `own`
 * gets the crowd that this population makes. */
static double closed_rate(const Network *network, double population, double think_ns, Crowd *own)
{
    const Crowd *beside = &network->beside;
    Crowd met = {0};
    double met_on_thread = 0;
    double others_rate = 0;
    double cycle_ns = 0;
    LockPace locks = {0};
    RowWaiting rows = {0};
    double cpu_pace = 1;
    for (int32_t iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        double residence_ns[LANE_COUNT] = {0};
        double pace_ns[LANE_COUNT];
        const double locks_busy_cpus =
            locks.busy_cpus * met.lanes[LANE_LOCKS] / (met.lanes[LANE_LOCKS] + 1);
        if (network->work[LANE_LOCKS] > 0) {
            locks = lock_station_pace(&network->contention.locks,
                                      lock_load(network, met.lanes, others_rate), locks);
        }
        double running_ns = 0;
        double total_ns = think_ns + network->delay_ns + met_on_thread * network->thread_ns;
        for (int32_t lane = 0; lane < LANE_COUNT; lane++) {
            if (network->work[lane] <= 0) {
                continue;
            }
            double jobs[LANE_COUNT];
            memcpy(jobs, met.lanes, sizeof jobs);
            jobs[lane] += 1;
            const LockPace seen = {.lock_ns = locks.lock_ns, .busy_cpus = locks_busy_cpus};
            (void)contention_paces(&network->contention, jobs, seen, pace_ns);
            residence_ns[lane] = network->work[lane] * pace_ns[lane];
            total_ns += residence_ns[lane];
            running_ns += residence_ns[lane];
            cpu_pace = lane == LANE_CPU ? pace_ns[lane] : cpu_pace;
        }
        const double disk_ns =
            network->disk_ns > 0
                ? network->disk_ns * fmax(1, (met.on_disk + 1) / network->disk_parallelism)
                : 0;
        total_ns += disk_ns;
        /* Those who want the same row do not commit together. */
        const double flushes = network->units[RESOURCE_WAL_FLUSH];
        const double commit_rate =
            (others_rate + (flushes > 0 ? beside->flush_rate / flushes : 0)) *
            (1 - network->rows[0].share * network->rows[0].chance);
        if (flushes > 0 && network->rows[0].chance > 0) {
            const double unit_ns = network->contention.stations[RESOURCE_WAL_FLUSH].unit_ns;
            rows.flush_ns = batch_wait_ns(flushes, unit_ns, commit_rate, total_ns) / flushes;
        }
        wait_for_rows(network, running_ns, cpu_pace, &rows);
        residence_ns[LANE_CPU] += rows.cpu_ns * cpu_pace;
        total_ns += rows.wait_ns;
        total_ns = fmax(network->least_cycle_ns,
                        total_ns + batches_wait_ns(network, commit_rate, total_ns));
        /* At a set pace the cycle stands still, but the queues do not. */
        const bool settled = iteration > 2 * (network->rows[0].chance > 0) &&
                             total_ns > network->least_cycle_ns &&
                             fabs(total_ns - cycle_ns) <= TOLERANCE * total_ns;
        cycle_ns = total_ns;
        *own = crowd_at(network, population / cycle_ns, residence_ns, disk_ns, &rows);
        if (settled) {
            break;
        }
        others_rate = (population - 1) / cycle_ns;
        /* All at the new rate: at the old one, a hot row's queue would swing for ever. */
        const Crowd others = crowd_at(network, others_rate, residence_ns, disk_ns, &rows);
        met = crowd_sum(&others, beside);
        memcpy(rows.waiters, met.on_rows, sizeof rows.waiters);
        if (network->threads > 0) {
            const double thread_rate = (population / network->threads - 1) / cycle_ns;
            met_on_thread = fmax(0, thread_rate) * network->thread_ns * (1 + met_on_thread);
        }
    }
    return population / cycle_ns;
}

static double group_rate(const Network *network, const ClientGroup *group)
{
    Crowd unused;
    const double rate = closed_rate(network, group->clients, group->think_time_ns, &unused);
    if (client_group_backends(group) >= group->clients) {
        return rate;
    }
    const double pooled = closed_rate(network, client_group_backends(group), 0, &unused);
    const double backend_ns = client_group_backends(group) / pooled;
    const double offered = group->clients / (backend_ns + group->think_time_ns);
    return offered > pooled ? pooled : fmin(rate, pooled);
}

double analytic_group_tps(const Scenario *scenario, const ClientGroup *group, const Demand *demand,
                          const Prices *prices)
{
    const Network network = network_of(scenario, group, demand, prices);
    return group_rate(&network, group) * 1e9;
}

static bool share_a_script(const ClientGroup *first, const ClientGroup *second)
{
    for (int32_t i = 0; i < first->script_count; i++) {
        for (int32_t j = 0; j < second->script_count; j++) {
            if (first->scripts[i] == second->scripts[j]) {
                return true;
            }
        }
    }
    return false;
}

/* Groups are taken to want the same rows if they have a script in common. */
static Crowd crowd_beside(const Scenario *scenario, const Crowd *crowds, int32_t group)
{
    Crowd sum = {0};
    for (int32_t other = 0; other < scenario->group_count; other++) {
        Crowd crowd = other != group ? crowds[other] : (Crowd){0};
        if (!share_a_script(&scenario->groups[group], &scenario->groups[other])) {
            memset(crowd.on_rows, 0, sizeof crowd.on_rows);
        }
        sum = crowd_sum(&sum, &crowd);
    }
    return sum;
}

void analytic_joint_tps(const Scenario *scenario, const Demand *demands, const Prices *prices,
                        double *group_tps)
{
    Crowd *crowds = NEW(Crowd, scenario->group_count);
    const int32_t rounds = scenario->group_count > 1 ? JOINT_ROUNDS : 1;
    for (int32_t round = 0; round < rounds; round++) {
        for (int32_t i = 0; i < scenario->group_count; i++) {
            const ClientGroup *group = &scenario->groups[i];
            Network network = network_of(scenario, group, &demands[i], prices);
            network.beside = crowd_beside(scenario, crowds, i);
            group_tps[i] = fmin(group->rate_per_s > 0 ? group->rate_per_s : INFINITY,
                                group_rate(&network, group) * 1e9);
            if (rounds > 1) {
                network.least_cycle_ns = 1e9 * client_group_backends(group) / group_tps[i];
                (void)closed_rate(&network, client_group_backends(group), 0, &crowds[i]);
            }
        }
    }
    free(crowds);
}

double analytic_tps(const Scenario *scenario, const Demand *demand, const Prices *prices)
{
    return analytic_group_tps(scenario, &scenario->groups[0], demand, prices);
}
