#include "postgres/time_split.h"

#include "base/number.h"

typedef enum {
    STRUCTURE_OTHER,
    STRUCTURE_PLANNER_ENTRIES,
    STRUCTURE_EXECUTOR_NODES,
    STRUCTURE_ROWS,
    STRUCTURE_LISTS,
    STRUCTURE_RANGE_TABLE_COPIES,
    STRUCTURE_MEMBERS,
    STRUCTURE_LOCAL_LOCKS,
    STRUCTURE_SHARED_LOCKS,
    STRUCTURE_STATISTICS,
    STRUCTURE_CHECKS,
    STRUCTURE_ROUTING,
    STRUCTURE_FILES,
    STRUCTURE_HEAP,
    STRUCTURE_CPU_CACHES,
    STRUCTURE_RELATION_CACHE,
    STRUCTURE_EXTRA,
    STRUCTURE_COUNT,
} Structure;

static const char *const STRUCTURE_NAMES[STRUCTURE_COUNT] = {
    [STRUCTURE_OTHER] = "fixed costs",
    [STRUCTURE_PLANNER_ENTRIES] = "planner entries",
    [STRUCTURE_EXECUTOR_NODES] = "executor nodes",
    [STRUCTURE_ROWS] = "rows",
    [STRUCTURE_LISTS] = "list walks",
    [STRUCTURE_RANGE_TABLE_COPIES] = "range table copies",
    [STRUCTURE_MEMBERS] = "equivalence members",
    [STRUCTURE_LOCAL_LOCKS] = "local locks",
    [STRUCTURE_SHARED_LOCKS] = "shared lock table",
    [STRUCTURE_STATISTICS] = "statistics entries",
    [STRUCTURE_CHECKS] = "CHECK constraints",
    [STRUCTURE_ROUTING] = "tuple routing",
    [STRUCTURE_FILES] = "reopened files",
    [STRUCTURE_HEAP] = "heap page faults",
    [STRUCTURE_CPU_CACHES] = "CPU cache misses",
    [STRUCTURE_RELATION_CACHE] = "relation cache",
    [STRUCTURE_EXTRA] = "extra_cpu",
};

static const Structure STRUCTURE_OF[WORK_COST_COUNT] = {
    [COST_PLAN_SLOT] = STRUCTURE_PLANNER_ENTRIES,
    [COST_OPEN_RELATION] = STRUCTURE_PLANNER_ENTRIES,
    [COST_PLAN_INDEX] = STRUCTURE_PLANNER_ENTRIES,
    [COST_PLAN_SCAN] = STRUCTURE_PLANNER_ENTRIES,
    [COST_PLAN_INDEX_PATH] = STRUCTURE_PLANNER_ENTRIES,
    [COST_PLAN_OPERAND] = STRUCTURE_PLANNER_ENTRIES,
    [COST_PLAN_TARGET] = STRUCTURE_PLANNER_ENTRIES,
    [COST_PLAN_PER_CHILD] = STRUCTURE_PLANNER_ENTRIES,
    [COST_FIND_CHILD] = STRUCTURE_PLANNER_ENTRIES,
    [COST_FILE_SIZE] = STRUCTURE_PLANNER_ENTRIES,
    [COST_EXECUTE_RANGE_ENTRY] = STRUCTURE_EXECUTOR_NODES,
    [COST_SEQ_SCAN] = STRUCTURE_EXECUTOR_NODES,
    [COST_INDEX_SCAN] = STRUCTURE_EXECUTOR_NODES,
    [COST_OPEN_TARGET] = STRUCTURE_EXECUTOR_NODES,
    [COST_PREPARE_TARGET] = STRUCTURE_EXECUTOR_NODES,
    [COST_OPEN_INDEX] = STRUCTURE_EXECUTOR_NODES,
    [COST_INDEX_PROBE] = STRUCTURE_ROWS,
    [COST_SCAN_ROW] = STRUCTURE_ROWS,
    [COST_FETCH_ROW] = STRUCTURE_ROWS,
    [COST_UPPER_ROW] = STRUCTURE_ROWS,
    [COST_SEND_VALUE] = STRUCTURE_ROWS,
    [COST_INSERT_ROW] = STRUCTURE_ROWS,
    [COST_UPDATE_ROW] = STRUCTURE_ROWS,
    [COST_UPDATE_PAGE] = STRUCTURE_ROWS,
    [COST_DELETE_ROW] = STRUCTURE_ROWS,
    [COST_INDEX_INSERT] = STRUCTURE_ROWS,
    [COST_FOLLOW_LINK] = STRUCTURE_LISTS,
    [COST_LINK_L1_MISS] = STRUCTURE_LISTS,
    [COST_FOLLOW_NEAR_LINK] = STRUCTURE_LISTS,
    [COST_COPY_RANGE_ENTRY] = STRUCTURE_RANGE_TABLE_COPIES,
    [COST_COMPARE_MEMBER] = STRUCTURE_MEMBERS,
    [COST_SHARED_LOCK] = STRUCTURE_SHARED_LOCKS,
    [COST_PLAN_EXCLUSION] = STRUCTURE_CHECKS,
    [COST_PARSE_BYTE] = STRUCTURE_CHECKS,
    [COST_COPY_NODE] = STRUCTURE_CHECKS,
    [COST_EVALUATE_NODE] = STRUCTURE_CHECKS,
    [COST_ROUTING] = STRUCTURE_ROUTING,
    [COST_ROUTING_LEAF] = STRUCTURE_ROUTING,
    [COST_ROUTING_TRIGGER] = STRUCTURE_ROUTING,
    [COST_FILE_REOPEN] = STRUCTURE_FILES,
    [COST_PAGE_FAULT] = STRUCTURE_HEAP,
    [COST_SCATTERED_L2_MISS] = STRUCTURE_CPU_CACHES,
    [COST_SCATTERED_L3_MISS] = STRUCTURE_CPU_CACHES,
    [COST_SWEEP_L2_MISS] = STRUCTURE_CPU_CACHES,
    [COST_SWEEP_L3_MISS] = STRUCTURE_CPU_CACHES,
    [COST_RESIDENT_L2_MISS] = STRUCTURE_CPU_CACHES,
    [COST_RESIDENT_L3_MISS] = STRUCTURE_CPU_CACHES,
    [COST_DATA_MISS] = STRUCTURE_CPU_CACHES,
    [COST_FIRST_STATEMENT] = STRUCTURE_RELATION_CACHE,
    [COST_LOAD_BOUND] = STRUCTURE_RELATION_CACHE,
    [COST_REBUILD_BOUND] = STRUCTURE_RELATION_CACHE,
    [COST_LOAD_RELATION] = STRUCTURE_RELATION_CACHE,
    [COST_LOAD_INDEX] = STRUCTURE_RELATION_CACHE,
    [COST_LOAD_STATISTICS] = STRUCTURE_RELATION_CACHE,
};

static Structure structure_of(Phase phase, Cost cost)
{
    if (phase == PHASE_STATISTICS) {
        return STRUCTURE_STATISTICS;
    }
    const Structure structure = STRUCTURE_OF[cost];
    return phase == PHASE_LOCK && structure == STRUCTURE_OTHER ? STRUCTURE_LOCAL_LOCKS : structure;
}

static void add_share(const char *name, double ns, Arena *arena, TimeSplit *split)
{
    if (ns > 0) {
        *ARENA_PUSH(arena, split->shares, split->count) = (TimeShare){name, ns / NS_PER_MS};
    }
}

void split_by_phase(const double *phase_ns, double stretch, Arena *arena, TimeSplit *split)
{
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        add_share(phase_name(phase), phase_ns[phase] * stretch, arena, split);
    }
}

void split_by_structure(const Work *work, const Bill *bill, double stretch, Arena *arena,
                        TimeSplit *split)
{
    double ns[STRUCTURE_COUNT] = {0};
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        ns[STRUCTURE_EXTRA] += work->phases[phase].extra_ns;
        for (Cost cost = 0; cost < WORK_COST_COUNT; cost++) {
            ns[structure_of(phase, cost)] += bill->ns[phase][cost];
        }
    }
    for (Structure structure = 0; structure < STRUCTURE_COUNT; structure++) {
        add_share(STRUCTURE_NAMES[structure], ns[structure] * stretch, arena, split);
    }
}
