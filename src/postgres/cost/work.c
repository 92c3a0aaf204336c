#include "postgres/cost/work.h"

#include <math.h>

const char *phase_name(Phase phase)
{
    static const char *const NAMES[PHASE_COUNT] = {
        [PHASE_CLIENT] = "client",   [PHASE_PROTOCOL] = "protocol",
        [PHASE_CONNECT] = "connect", [PHASE_PARSE] = "parse",
        [PHASE_PLAN] = "plan",       [PHASE_LOCK] = "lock",
        [PHASE_EXECUTE] = "execute", [PHASE_STATISTICS] = "statistics",
        [PHASE_COMMIT] = "commit",
    };
    return NAMES[phase];
}

/* The loops over all costs take several at a time, so that the compiler uses vector instructions.
 */
enum { STRIDE = 4 };

static void add_scaled(double *restrict sum, const double *restrict values, int32_t count,
                       double times)
{
    const int32_t whole = count - count % STRIDE;
    for (int32_t i = 0; i < whole; i += STRIDE) {
        sum[i] += times * values[i];
        sum[i + 1] += times * values[i + 1];
        sum[i + 2] += times * values[i + 2];
        sum[i + 3] += times * values[i + 3];
    }
    for (int32_t i = whole; i < count; i++) {
        sum[i] += times * values[i];
    }
}

static void multiply(double *restrict ns, const double *restrict counts,
                     const double *restrict prices)
{
    const int32_t whole = WORK_COST_COUNT - WORK_COST_COUNT % STRIDE;
    for (int32_t i = 0; i < whole; i++) {
        ns[i] = counts[i] * prices[i];
    }
    for (int32_t i = whole; i < WORK_COST_COUNT; i++) {
        ns[i] = counts[i] * prices[i];
    }
}

static double sum_of_costs(const double *ns)
{
    const int32_t whole = WORK_COST_COUNT - WORK_COST_COUNT % STRIDE;
    double sums[STRIDE] = {0};
    for (int32_t i = 0; i < whole; i += STRIDE) {
        sums[0] += ns[i];
        sums[1] += ns[i + 1];
        sums[2] += ns[i + 2];
        sums[3] += ns[i + 3];
    }
    for (int32_t i = whole; i < WORK_COST_COUNT; i++) {
        sums[0] += ns[i];
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

void work_add(Work *sum, const Work *work, double times)
{
    for (int32_t phase = 0; phase < PHASE_COUNT; phase++) {
        PhaseWork *to = &sum->phases[phase];
        const PhaseWork *from = &work->phases[phase];
        add_scaled(to->count, from->count, WORK_COST_COUNT, times);
        add_scaled(to->lines, from->lines, ACCESS_COUNT, times);
        add_scaled(to->heap_pages, from->heap_pages, HEAP_KIND_COUNT, times);
        to->extra_ns += times * from->extra_ns;
    }
    add_scaled(sum->line_bytes, work->line_bytes, ACCESS_COUNT, times);
    add_scaled(sum->spared, work->spared, WORK_COST_COUNT, times);
}

/* The mean working set of a line stays as it is. */
static void scale_lines(Work *work, Phase phase, Access access, double factor)
{
    double *scaled = &work->phases[phase].lines[access];
    double lines = 0;
    for (int32_t other = 0; other < PHASE_COUNT; other++) {
        lines += work->phases[other].lines[access];
    }
    work->line_bytes[access] *= lines > 0 ? 1 + (factor - 1) * *scaled / lines : 1;
    *scaled *= factor;
}

void work_scale_planning(Work *work, double factor)
{
    PhaseWork *planning = &work->phases[PHASE_PLAN];
    for (int32_t cost = 0; cost < WORK_COST_COUNT; cost++) {
        planning->count[cost] *= factor;
    }
    for (Access access = 0; access < ACCESS_COUNT; access++) {
        scale_lines(work, PHASE_PLAN, access, factor);
    }
    for (int32_t kind = 0; kind < HEAP_KIND_COUNT; kind++) {
        planning->heap_pages[kind] *= factor;
    }
}

void work_scale_running(Work *work, double factor)
{
    static const bool STARTS_PLAN[WORK_COST_COUNT] = {
        [COST_EXECUTE_STATEMENT] = true, [COST_EXECUTE_RANGE_ENTRY] = true,
        [COST_EXECUTE_PRUNING] = true,   [COST_SEQ_SCAN] = true,
        [COST_INDEX_SCAN] = true,        [COST_FIRST_INDEX_SCAN] = true,
        [COST_BITMAP_SCAN] = true,       [COST_UPPER_NODE] = true,
        [COST_SIMPLE_NODE] = true,       [COST_MODIFY] = true,
        [COST_OPEN_TARGET] = true,       [COST_PREPARE_TARGET] = true,
        [COST_START_COLUMN] = true,      [COST_START_EXPRESSION] = true,
        [COST_START_AGGREGATE] = true,   [COST_START_SORT] = true,
        [COST_FOLLOW_LINK] = true,       [COST_FOLLOW_NEAR_LINK] = true,
        [COST_READ_SLOT] = true,
    };
    for (int32_t cost = 0; cost < WORK_COST_COUNT; cost++) {
        if (!STARTS_PLAN[cost]) {
            work->phases[PHASE_EXECUTE].count[cost] *= factor;
            work->spared[cost] *= factor;
        }
    }
    scale_lines(work, PHASE_EXECUTE, ACCESS_DATA, factor);
}

void work_touch(Work *work, Phase phase, Access access, double lines, double working_set_bytes)
{
    work->phases[phase].lines[access] += lines;
    work->line_bytes[access] += lines * working_set_bytes;
}

double work_count(const Work *work, Cost cost)
{
    double count = 0;
    for (int32_t phase = 0; phase < PHASE_COUNT; phase++) {
        count += work->phases[phase].count[cost];
    }
    return count;
}

static double phase_page_faults(const PhaseWork *work, const Prices *prices)
{
    return work->heap_pages[HEAP_ALWAYS_TRIMMED] +
           work->heap_pages[HEAP_PLANNER] * fmin(1, prices->of[COST_TRIM_PLANNER]) +
           work->heap_pages[HEAP_REUSE] * fmin(1, prices->of[COST_TRIM_REUSE]);
}

double work_page_faults(const Work *work, const Prices *prices)
{
    double faults = 0;
    for (int32_t phase = 0; phase < PHASE_COUNT; phase++) {
        faults += phase_page_faults(&work->phases[phase], prices);
    }
    return faults;
}

/* Lines drawn at random from a working set of `fill` caches: the cache holds 1 / fill of a large
 * one, and conflicts cost a small one some misses too. */
static double random_miss_ratio(double fill)
{
    return fill > 1e-9 ? 1 + expm1(-fill) / fill : 0;
}

double cyclic_miss_ratio(double fill)
{
    return fill * fill / (1 + fill * fill);
}

typedef struct {
    Access access;
    Cost cost;
    double ratio;
} Miss;

enum { MISS_KINDS = 8 };

static void find_misses(const Work *work, const Prices *prices, int32_t backends, Miss *misses)
{
    double bytes[ACCESS_COUNT];
    for (int32_t access = 0; access < ACCESS_COUNT; access++) {
        double lines = 0;
        for (int32_t phase = 0; phase < PHASE_COUNT; phase++) {
            lines += work->phases[phase].lines[access];
        }
        bytes[access] = lines > 0 ? work->line_bytes[access] / lines : 0;
    }
    const Hardware *hardware = &prices->hardware;
    const double cores = fmax(1, (double)hardware->cores / hardware->threads_per_core);
    const double caches = fmax(1, cores / hardware->cores_per_cache);
    const double l3_bytes =
        fmax(CACHE_LINE_BYTES, hardware->l3_cache_bytes * prices->of[COST_CACHE_SHARE]);
    const double per_l2 = fmax(1, backends / cores) / hardware->l2_cache_bytes;
    const double per_l3 = fmax(1, backends / caches) / l3_bytes;
    const double displaced = fmax(0, 1 - (double)hardware->cores / backends);
    const double scattered = bytes[ACCESS_SCATTERED];
    const double sweep = bytes[ACCESS_SWEEP];
    const Miss all[MISS_KINDS] = {
        {ACCESS_SCATTERED, COST_SCATTERED_L2_MISS, random_miss_ratio(scattered * per_l2)},
        {ACCESS_SCATTERED, COST_SCATTERED_L3_MISS, random_miss_ratio(scattered * per_l3)},
        {ACCESS_SWEEP, COST_SWEEP_L2_MISS, cyclic_miss_ratio(sweep * per_l2)},
        {ACCESS_SWEEP, COST_SWEEP_L3_MISS, cyclic_miss_ratio(sweep * per_l3)},
        {ACCESS_RESIDENT, COST_RESIDENT_L2_MISS, displaced},
        {ACCESS_RESIDENT, COST_RESIDENT_L3_MISS,
         displaced * cyclic_miss_ratio(bytes[ACCESS_RESIDENT] * per_l3)},
        {ACCESS_DATA, COST_DATA_L2_MISS,
         random_miss_ratio(bytes[ACCESS_DATA] / hardware->l2_cache_bytes)},
        {ACCESS_DATA, COST_DATA_MISS, random_miss_ratio(bytes[ACCESS_DATA] / l3_bytes)},
    };
    for (int32_t i = 0; i < MISS_KINDS; i++) {
        misses[i] = all[i];
    }
}

static void bill_phase(const PhaseWork *work, const Prices *prices, const Miss *misses, double *ns)
{
    multiply(ns, work->count, prices->of);
    for (int32_t i = 0; i < MISS_KINDS; i++) {
        const Miss *miss = &misses[i];
        ns[miss->cost] += work->lines[miss->access] * miss->ratio * prices->of[miss->cost];
    }
    ns[COST_PAGE_FAULT] += phase_page_faults(work, prices) * prices->of[COST_PAGE_FAULT];
}

void work_bill(const Work *work, const Prices *prices, int32_t backends, Bill *bill)
{
    Miss misses[MISS_KINDS];
    find_misses(work, prices, backends, misses);
    for (int32_t phase = 0; phase < PHASE_COUNT; phase++) {
        bill_phase(&work->phases[phase], prices, misses, bill->ns[phase]);
    }
    for (int32_t cost = 0; cost < WORK_COST_COUNT; cost++) {
        bill->ns[PHASE_EXECUTE][cost] -= work->spared[cost] * prices->of[cost];
    }
}

void work_price(const Work *work, const Prices *prices, int32_t backends, double *phase_ns)
{
    Bill bill;
    work_bill(work, prices, backends, &bill);
    for (int32_t phase = 0; phase < PHASE_COUNT; phase++) {
        phase_ns[phase] = work->phases[phase].extra_ns + sum_of_costs(bill.ns[phase]);
    }
}
