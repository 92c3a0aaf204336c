#include "postgres/storage/scan_pages.h"

#include "base/hash.h"
#include "postgres/cost/mechanisms.h"
#include "postgres/storage/key_place.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* Of the values of a list, or of the loops of a scan, so many are followed to their pages. */
enum { MAX_TURNS = 4 };
/* Of a node's scattered leaves, so many stand for all. */
enum { MAX_LEAF_RUNS = 8 };
/* So many pages in a row make the kernel read ahead. */
enum { READ_AHEAD_FROM_PAGES = 4 };

/* One search of an index, or a sequential scan, in the leaves of a group. */
typedef struct {
    Surveyed *surveyed;
    const ScanLeaves *scan;
    const PlanNode *heap_node;
    const PlanNode *node; /* the same, or a bitmap index scan below it */
    double heap_share;    /* of heap_node's rows, those that this search gives */
    double loops;         /* of the whole scan */
    double leaf_loops;    /* summed over its leaves */
    double leaf_rows;     /* that it reads there */
    double returned;      /* rows, by the whole scan */
    bool is_merged;
    PlanContext context;
    Bindings bindings;
    double turn;       /* from 0 to 1: which of its loops and listed values is being followed */
    double turn_share; /* of all of them, those that this one stands for */
    double apart;      /* the share of its pages that no earlier loop has just had */
    bool is_located;   /* only some leaves can have its rows, by the order of arrival */
} Search;

static Sought sought_or_found(const Search *search, int32_t leaf, bool is_found)
{
    const RelationView view = real_leaf_view(&search->context, search->scan->scan->entry, leaf);
    if (search->node->kind == PLAN_SEQ_SCAN || view.class->rows <= 0) {
        return (Sought){.box = {{{0, 1}, {0, 1}, {0, 1}}}, .values = 1};
    }
    return index_sought(&view, search->node->index, search->node->conditions, search->turn,
                        is_found);
}

static Sought sought_in(const Search *search, int32_t leaf)
{
    return sought_or_found(search, leaf, false);
}

/* The first leaf whose side is below `side`. Later leaves have later rows. */
static int32_t first_below(const Search *search, LeafRun run, int32_t side)
{
    while (run.first < run.end) {
        const int32_t middle = run.first + (run.end - run.first) / 2;
        if (sought_in(search, middle).side < side) {
            run.end = middle;
        } else {
            run.first = middle + 1;
        }
    }
    return run.first;
}

static RowPlace place_of(const Search *search, LeafRun run, const Sought *sought)
{
    const PlanNode *node = search->node;
    const RangeEntry *entry = search->scan->scan->entry;
    PageSurvey *survey = search->surveyed->survey;
    RowPlace place = {entry, search->scan->groups[node->group].class, {NO_INDEX, 1}, sought->box};
    if (node->kind != PLAN_SEQ_SCAN) {
        place.order =
            (RowOrder){node->index, page_survey_held(survey, &search->context, entry, node->index)};
    }
    place.box.on[AXIS_LEAF] = page_survey_leaves(survey, entry->table_number, run);
    return place;
}

/* A key's rows arrive at random, so some keys' latest few reach further back than others'. */
static double arrival_luck(const RowPlace *place, double rows)
{
    const Extent key = place->box.on[AXIS_KEY];
    const uint64_t hash = hash_mix(hash_mix(leading_bits(key.from, 53), 1), 2);
    const double normal = gsl_cdf_ugaussian_Pinv(((double)(hash >> 44) + 0.5) * 0x1p-20);
    return extent_length(key) < 1 ? exp(normal / sqrt(rows + 1)) : 1;
}

/* A scan that stops early reads only the start of its rows, in its own order. */
static void cut_short(const Search *search, const Sought *sought, double rows, RowPlace *place)
{
    const PlanNode *node = search->node;
    const double all = box_rows(place->leaves, place->order, &place->box);
    const bool is_ordered = node->kind == PLAN_SEQ_SCAN || node->order.count > 0;
    if (node->kind == PLAN_BITMAP_INDEX_SCAN || rows >= all || rows <= 0 ||
        (!is_ordered && (sought->is_vague || 2 * rows > all))) {
        return;
    }
    const double share = fmin(1, fmax(1, rows) / fmax(1, all) *
                                     (sought->has_key ? 1 : arrival_luck(place, fmax(1, rows))));
    const bool from_end =
        node->order.count > 0 ? node->order.keys[0].descending : node->is_backward;
    Extent *side = &place->box.on[sought->has_key ? AXIS_KEY : AXIS_ARRIVAL];
    *side = extent_within(*side, from_end ? (Extent){1 - share, 1} : (Extent){0, share});
}

/* BRIN leads to whole ranges of pages around the rows. */
static void widen_to_ranges(const Search *search, double rows, RowPlace *place)
{
    if (search->node->kind == PLAN_BITMAP_INDEX_SCAN &&
        place->entry->table->indexes[search->node->index].method == INDEX_BRIN) {
        Extent *arrival = &place->box.on[AXIS_ARRIVAL];
        const double length = fmin(1, fmax(extent_length(*arrival), rows / place->leaves->rows));
        const double from = fmax(0, fmin(1 - length, (arrival->from + arrival->to - length) / 2));
        *arrival = (Extent){from, fmin(1, from + length)};
        place->box.on[AXIS_KEY] = (Extent){0, 1};
    }
}

static void add_index_pages(const Search *search, const RowPlace *place, const Sought *sought,
                            TouchRole role, double probes, double entries)
{
    const Table *table = place->entry->table;
    const int32_t index = search->node->index;
    const IndexSize *size = &place->leaves->index_sizes[index];
    const IndexMethod method = table->indexes[index].method;
    const double further = entries * size->leaf_pages / fmax(1, size->entries);
    /* A page splits between different keys where it can, so a short run has one page. */
    double pages = probes + (sought->is_exact && 2 * further < probes ? 0 : further);
    double descents = probes;
    if (method == INDEX_BRIN) {
        pages = probes * size->pages;
    } else if (method == INDEX_GIN) {
        descents += probes / fmax(1, size->height); /* its metapage is not cached */
    }
    Touch touch = {.place = *place,
                   .kind = PAGES_INDEX,
                   .index = index,
                   .role = role,
                   .pattern = size->runs <= 1 && further > probes ? READ_IN_ORDER : READ_RANDOM,
                   .counts = {.buffers = pages, .visits = pages * search->apart},
                   .descents = descents};
    if (method == INDEX_BRIN) {
        touch.place.box.on[AXIS_KEY] = touch.place.box.on[AXIS_ARRIVAL] = (Extent){0, 1};
    }
    page_survey_add(search->surveyed->survey, &touch);
}

/* `rows` are read in each of `loops`. */
static void add_heap_pages(const Search *search, const RowPlace *place, const Sought *sought,
                           double loops, double rows)
{
    const LeafClass *class = place->leaves;
    const PlanKind kind = search->heap_node->kind;
    Touch touch = {.place = *place, .kind = PAGES_HEAP, .index = NO_INDEX};
    const double rows_per_page = class->rows / fmax(1, class->pages);
    const double reach = fmin(
        class->pages,
        1 + fmax(0, extent_length(place->box.on[AXIS_ARRIVAL]) * class->rows - 1) / rows_per_page);
    const double packed = fmin(class->pages, fmin(1, rows) + fmax(0, rows - 1) / rows_per_page);
    const bool is_in_order =
        kind == PLAN_SEQ_SCAN || (extent_length(place->box.on[AXIS_KEY]) >= 1 && !sought->has_key &&
                                  !sought->is_vague && place->order.held >= 1);
    const double pages = is_in_order ? packed : fmax(packed, pages_met(reach, rows));
    const bool jumps = kind == PLAN_INDEX_SCAN && sought->has_key;
    touch.counts.buffers = loops * (jumps ? fmax(pages, rows * (1 - 1 / reach)) : pages);
    touch.counts.visits = loops * pages * search->apart;
    touch.pattern = kind == PLAN_BITMAP_HEAP_SCAN ? READ_BITMAP : READ_RANDOM;
    if (kind == PLAN_SEQ_SCAN || (is_in_order && pages > READ_AHEAD_FROM_PAGES)) {
        touch.pattern = kind == PLAN_INDEX_SCAN ? READ_IN_ORDER : READ_SEQUENTIAL;
        touch.has_ring = kind == PLAN_SEQ_SCAN;
    }
    if (kind == PLAN_INDEX_ONLY_SCAN) {
        /* The heap is taken to be all visible. The scan keeps the latest page of the map pinned. */
        touch.kind = PAGES_MAP;
        const PageClass map = {place->entry->table_number, class, PAGES_MAP, NO_INDEX, 0};
        const double map_pages =
            page_file(place->entry->table, map, 1).pages * reach / class->pages;
        const double met = pages_met(map_pages, rows);
        const double switches = jumps ? fmax(met, rows * (1 - 1 / map_pages)) : met;
        const double starts = fmin(1, extent_length(place->box.on[AXIS_LEAF]) / loops);
        touch.counts.buffers = loops * switches * (map_pages > 1 ? 1 : starts);
        touch.counts.visits = fmin(touch.counts.buffers, loops * met);
    }
    page_survey_add(search->surveyed->survey, &touch);
    Surveyed *surveyed = search->surveyed;
    RESERVE(surveyed->found, surveyed->found_capacity, surveyed->found_count + 1);
    surveyed->found[surveyed->found_count++] =
        (FoundRows){*place, loops * rows, loops * pages * search->apart};
}

/* `share` is these leaves' part of the node's work. `gain` is how many times their share of the
 * rows they really have, where one leaf has the row that the plan spreads over all. */
static void add_leaves(const Search *search, LeafRun run, double share, double gain)
{
    if (run.first >= run.end || share <= 0) {
        return;
    }
    const NodeRun *runs = search->surveyed->execution->runs;
    const NodeRun *own = &runs[search->node->id];
    const NodeRun *heap = &runs[search->heap_node->id];
    const Sought sought = sought_or_found(search, run.first + (run.end - run.first) / 2,
                                          search->scan->scanned.size == 1 && heap->rows_read > 0);
    RowPlace place = place_of(search, run, &sought);
    double rows = gain * search->heap_share * heap->rows_read / heap->loops;
    if (search->is_merged && rows > 0) {
        /* A merge that stops early has fetched one more row from each leaf but the last. */
        const double ahead = 1 - search->loops / search->leaf_loops;
        rows = fmax(rows, fmin(box_rows(place.leaves, place.order, &place.box),
                               search->returned / search->leaf_loops + ahead));
    }
    cut_short(search, &sought, rows / sought.values, &place);
    if (search->node->kind != PLAN_SEQ_SCAN) {
        const TouchRole role = gain > 0 || sought.side == 0 ? TOUCH_ROWS
                               : sought.side < 0            ? TOUCH_FIRST
                                                            : TOUCH_LAST;
        double probes = fmax(own->probes, own->loops);
        if (role != TOUCH_ROWS &&
            search->context.mechanisms[MECHANISM_BTREE_SEARCH] >= BTREE_ARRAYS) {
            /* One descent settles all listed values below the leaf's, and one all those above. */
            probes = fmin(probes, own->loops * 2 * sought.values / (sought.values + 1));
        }
        add_index_pages(search, &place, &sought, role, share * probes,
                        share * gain * own->index_entries);
    }
    if (rows > 0) {
        widen_to_ranges(search, rows, &place);
        const double values = search->node->kind == PLAN_SEQ_SCAN ? 1 : sought.values;
        add_heap_pages(search, &place, &sought, share * heap->loops * values, rows / values);
    }
}

static void add_run(const Search *search, LeafRun run, double share)
{
    const int32_t count = run.end - run.first;
    const int32_t first_side = sought_in(search, run.first).side;
    const int32_t last_side = count > 1 ? sought_in(search, run.end - 1).side : first_side;
    const double leaves_per_loop = search->leaf_loops / search->loops;
    if (search->scan->scanned.size == 1 ||
        (first_side == 0 && last_side == 0 && !search->is_located)) {
        add_leaves(search, run, share, 1);
        return;
    }
    const LeafRun holding = {first_below(search, run, 1), first_below(search, run, 0)};
    const int32_t holders = holding.end - holding.first;
    const NodeRun *heap = &search->surveyed->execution->runs[search->heap_node->id];
    /* If each loop is pruned to a few leaves, those that hold its rows are among them. */
    const double held_share = fmin(share, share * holders / fmin(count, leaves_per_loop));
    const double other_share = holders < count ? (share - held_share) / (count - holders) : 0;
    const double rows = search->leaf_rows * search->turn_share;
    add_leaves(search, (LeafRun){run.first, holding.first},
               other_share * (holding.first - run.first), 0);
    add_leaves(search, holding, held_share,
               heap->rows_read > 0 && holders > 0 ? rows / (held_share * heap->rows_read) : 0);
    add_leaves(search, (LeafRun){holding.end, run.end}, other_share * (run.end - holding.end), 0);
}

static void take_turn(Search *search, int32_t turn, int32_t turns)
{
    search->turn = (turn + 0.5) / turns;
    search->turn_share = 1.0 / turns;
    search->bindings.row =
        search->surveyed->context->bindings->row + floor(search->turn * search->loops);
}

/* Loops whose rows arrived together, as the lines of one order did, return to the same pages. */
static double share_apart(Search *search, int32_t leaf, int32_t turns, double searches)
{
    Extent met = {1, 0};
    for (int32_t turn = 0; turn < turns; turn++) {
        take_turn(search, turn, turns);
        const Sought sought = sought_in(search, leaf);
        met.from = fmin(met.from, sought.box.on[AXIS_ARRIVAL].from);
        met.to = fmax(met.to, sought.box.on[AXIS_ARRIVAL].to);
        if (sought.side != 0) {
            return 1;
        }
    }
    const LeafClass *class = search->scan->groups[search->node->group].class;
    const double pages = 1 + class->pages * extent_length(met) * (turns + 1) / (turns - 1);
    return pages_met(pages, searches) / searches;
}

static void add_search(Search *search)
{
    const LeafSet *leaves = &search->surveyed->leaves;
    const Sought first = sought_in(search, leaves->runs[0].first);
    const double searches = first.values * fmax(1, search->loops);
    const int32_t turns = (int32_t)fmin(MAX_TURNS, ceil(searches));
    const int32_t runs = leaves->run_count < MAX_LEAF_RUNS ? leaves->run_count : MAX_LEAF_RUNS;
    search->apart = turns > 1 ? share_apart(search, leaves->runs[0].first, turns, searches) : 1;
    search->is_located =
        first.side != 0 || sought_in(search, leaf_set_at(&search->scan->scanned, 0)).side != 0 ||
        sought_in(search, leaf_set_at(&search->scan->scanned, search->scan->scanned.size - 1))
                .side != 0;
    LeafRun chosen[MAX_LEAF_RUNS];
    double count = 0;
    for (int32_t i = 0; i < runs; i++) {
        chosen[i] = leaves->runs[(int64_t)i * leaves->run_count / runs];
        count += chosen[i].end - chosen[i].first;
    }
    for (int32_t turn = 0; turn < turns; turn++) {
        take_turn(search, turn, turns);
        for (int32_t i = 0; i < runs; i++) {
            add_run(search, chosen[i], (chosen[i].end - chosen[i].first) / count / turns);
        }
    }
}

/* Under an OR, each search has its own rows. Under an AND, the narrowest says where they are. */
static void add_bitmap(Search *search, const PlanNode *node, double heap_share)
{
    const NodeRun *runs = search->surveyed->execution->runs;
    if (node->kind == PLAN_BITMAP_INDEX_SCAN) {
        search->node = node;
        search->heap_share = heap_share;
        add_search(search);
        return;
    }
    double all_rows = 0;
    int32_t narrowest = 0;
    for (int32_t i = 0; i < node->child_count; i++) {
        const double rows = runs[node->children[i]->id].rows;
        all_rows += rows;
        narrowest = rows < runs[node->children[narrowest]->id].rows ? i : narrowest;
    }
    for (int32_t i = 0; i < node->child_count; i++) {
        const double share = node->kind == PLAN_BITMAP_AND || all_rows <= 0
                                 ? i == narrowest
                                 : runs[node->children[i]->id].rows / all_rows;
        add_bitmap(search, node->children[i], heap_share * share);
    }
}

static bool reads_leaves(const PlanNode *node, const ScanLeaves *scan)
{
    return node->scan == scan->scan && node->group >= 0 && node->kind <= PLAN_BITMAP_HEAP_SCAN;
}

void scan_pages_add(Surveyed *surveyed, const ScanLeaves *scan)
{
    const Plan *plan = surveyed->execution->plan;
    const NodeRun *runs = surveyed->execution->runs;
    Search search = {.surveyed = surveyed,
                     .scan = scan,
                     .context = *surveyed->context,
                     .bindings = *surveyed->context->bindings};
    search.context.bindings = &search.bindings;
    surveyed->found_count = 0;
    for (int32_t i = 0; i < plan->node_count; i++) {
        const PlanNode *node = plan->nodes[i];
        if (node->scan == scan->scan && search.loops == 0) {
            search.loops = runs[i].loops;
            search.returned = runs[i].rows;
            search.is_merged = node->kind == PLAN_MERGE_APPEND;
        }
        if (reads_leaves(node, scan)) {
            search.leaf_loops += runs[i].loops;
            search.leaf_rows += runs[i].rows_read;
        }
    }
    for (int32_t i = 0; i < plan->node_count; i++) {
        const PlanNode *node = plan->nodes[i];
        if (!reads_leaves(node, scan) || runs[i].loops <= 0) {
            continue;
        }
        leaf_set_intersect(&scan->groups[node->group].leaves, &scan->scanned, &surveyed->leaves);
        if (surveyed->leaves.size == 0) {
            continue;
        }
        search.heap_node = search.node = node;
        search.heap_share = 1;
        if (node->kind == PLAN_BITMAP_HEAP_SCAN) {
            add_bitmap(&search, node->children[0], 1);
        } else {
            add_search(&search);
        }
    }
}
