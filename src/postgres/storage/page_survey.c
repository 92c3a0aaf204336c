#include "postgres/storage/page_survey.h"

#include "base/hash.h"
#include "postgres/cost/mechanisms.h"
#include "postgres/plan/scan/real_rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    REMEMBERED_TOUCHES = 256, /* of one run */
    RING_PAGES = 32,
    READ_AHEAD_PAGES = 16, /* the kernel's, and io_combine_limit */
    IO_WORKERS = 3,
};

/* One way in which a statement touches one class of pages. */
typedef struct {
    Touch sum; /* with the box of its first touch */
    const Statement *statement;
    Draw *draws;
    int32_t draw_count;
    int32_t draw_capacity;
} Site;

typedef struct {
    uint64_t hash;
    int64_t call;
    bool is_dirty;
} Visited;

struct PageSurvey {
    const Scenario *scenario;
    const Catalog *catalog;
    PageMap *map;
    Arena arena;
    int32_t **ranks; /* by table, then by leaf; NULL until it is needed */
    Site *sites;
    int32_t site_count;
    int32_t site_capacity;
    int32_t latest_site;
    int32_t runs;
    const Statement *statement;
    double times;
    int64_t call;
    Visited visited[REMEMBERED_TOUCHES];
    int32_t visited_count;
};

PageSurvey *page_survey_new(const Scenario *scenario, const Catalog *catalog, PageMap *map)
{
    PageSurvey *survey = NEW(PageSurvey, 1);
    survey->scenario = scenario;
    survey->catalog = catalog;
    survey->map = map;
    survey->ranks = ARENA_NEW(&survey->arena, int32_t *, scenario->schema.table_count);
    return survey;
}

static void forget_sites(PageSurvey *survey)
{
    for (int32_t i = 0; i < survey->site_count; i++) {
        free(survey->sites[i].draws);
    }
    survey->site_count = survey->latest_site = survey->runs = 0;
}

void page_survey_free(PageSurvey *survey)
{
    forget_sites(survey);
    free(survey->sites);
    arena_free(&survey->arena);
    free(survey);
}

void page_survey_begin_run(PageSurvey *survey)
{
    survey->runs++;
    survey->visited_count = 0;
}

void page_survey_begin_call(PageSurvey *survey, const Statement *statement, double times)
{
    survey->statement = statement;
    survey->times = times;
    survey->call++;
}

Extent page_survey_leaves(PageSurvey *survey, int32_t table, LeafRun run)
{
    if (survey->ranks[table] == NULL) {
        const int32_t count = survey->scenario->schema.tables[table].leaf_count;
        int32_t *ranks = survey->ranks[table] = ARENA_NEW(&survey->arena, int32_t, count);
        int32_t *next =
            ARENA_NEW(&survey->arena, int32_t, catalog_class_count(survey->catalog, table));
        for (int32_t leaf = 0, end = 0; leaf < count;) {
            const int32_t class = catalog_leaf_class(survey->catalog, table, leaf, &end)->number;
            while (leaf < end) {
                ranks[leaf++] = next[class]++;
            }
        }
    }
    const int32_t first = survey->ranks[table][run.first];
    return (Extent){first, first + run.end - run.first};
}

double page_survey_held(PageSurvey *survey, const PlanContext *context, const RangeEntry *entry,
                        int32_t index)
{
    const Table *table = entry->table;
    const Expr *predicate = index_predicate(entry, index);
    if (predicate == NULL) {
        return 1;
    }
    double **held = &survey->map->held[entry->table_number];
    *held = *held != NULL ? *held : ARENA_NEW(&survey->map->arena, double, table->index_count);
    if ((*held)[index] == 0) {
        const RealLeaf all = {
            .view = {.context = context, .entry = entry, .rows = table_rows(table)},
            .can_match = true,
            .matching_count = 1};
        (*held)[index] =
            fmax(1 / fmax(1, table_rows(table)), real_share(&all, clause_terms(&predicate), NULL));
    }
    return (*held)[index];
}

static void page_counts_add(PageCounts *sum, const PageCounts *counts, double times)
{
    sum->buffers += times * counts->buffers;
    sum->visits += times * counts->visits;
    sum->dirtied += times * counts->dirtied;
    sum->added += times * counts->added;
    sum->inserted += times * counts->inserted;
    sum->updated += times * counts->updated;
    sum->deleted += times * counts->deleted;
    sum->locked += times * counts->locked;
    sum->bytes += times * counts->bytes;
}

/* Runs touch their sites in about the same order, so the search starts at the latest. */
static Site *site_for(PageSurvey *survey, const Touch *touch)
{
    for (int32_t i = 0; i < survey->site_count; i++) {
        const int32_t position = (survey->latest_site + i) % survey->site_count;
        const Touch *known = &survey->sites[position].sum;
        if (known->place.entry == touch->place.entry && known->index == touch->index &&
            known->kind == touch->kind && known->role == touch->role &&
            known->place.leaves == touch->place.leaves && known->pattern == touch->pattern &&
            known->has_ring == touch->has_ring &&
            known->place.order.key_index == touch->place.order.key_index &&
            survey->sites[position].statement == survey->statement) {
            survey->latest_site = position;
            return &survey->sites[position];
        }
    }
    RESERVE(survey->sites, survey->site_capacity, survey->site_count + 1);
    Site *site = &survey->sites[survey->site_count++];
    *site = (Site){.sum = *touch, .statement = survey->statement};
    site->sum.counts = (PageCounts){0};
    site->sum.descents = 0;
    return site;
}

/* A statement that returns to the rows of an earlier one in its run finds their pages in memory. */
static void discount_return(PageSurvey *survey, const Touch *touch, PageCounts *counts)
{
    const RowPlace *place = &touch->place;
    uint64_t words[sizeof(RowBox) / sizeof(uint64_t)];
    memcpy(words, &place->box, sizeof words);
    uint64_t hash = hash_mix((uint64_t)place->entry->table_number, (uint64_t)place->leaves->number);
    hash = hash_mix(hash_mix(hash, touch->kind), (uint64_t)touch->index);
    for (int32_t i = 0; i < LENGTH_OF(words); i++) {
        hash = hash_mix(hash, words[i]);
    }
    /* A box of all rows stands for unknown ones, which need not be the same again. */
    const bool is_unknown = touch->pattern != READ_SEQUENTIAL &&
                            extent_length(place->box.on[AXIS_KEY]) >= 1 &&
                            extent_length(place->box.on[AXIS_ARRIVAL]) >= 1;
    for (int32_t i = 0; !is_unknown && i < survey->visited_count; i++) {
        Visited *earlier = &survey->visited[i];
        if (earlier->hash == hash && earlier->call != survey->call) {
            counts->visits = 0;
            counts->dirtied = earlier->is_dirty ? 0 : counts->dirtied;
            earlier->is_dirty |= counts->dirtied > 0;
            return;
        }
    }
    if (survey->visited_count < REMEMBERED_TOUCHES) {
        survey->visited[survey->visited_count++] =
            (Visited){hash, survey->call, counts->dirtied > 0};
    }
}

void page_survey_add(PageSurvey *survey, const Touch *touch)
{
    const double weight = survey->times * touch->counts.buffers;
    if (!(weight > 0) || isinf(weight)) {
        return;
    }
    Site *site = site_for(survey, touch);
    PageCounts counts = touch->counts;
    discount_return(survey, touch, &counts);
    page_counts_add(&site->sum.counts, &counts, survey->times);
    site->sum.descents += survey->times * touch->descents;
    RESERVE(site->draws, site->draw_capacity, site->draw_count + 1);
    site->draws[site->draw_count++] = (Draw){touch->place.box, weight};
}

static void describe_reads(const Scenario *scenario, const Touch *touch, PageUse *use)
{
    const ReadPattern pattern = use->class.level == 0 ? touch->pattern : READ_RANDOM;
    const double file_pages = use->file_pages;
    const int32_t reads = scenario->mechanisms[MECHANISM_DATA_READS];
    const bool kernel_helps = !scenario->server.bypasses_page_cache;
    const bool is_stream = pattern == READ_SEQUENTIAL && reads >= DATA_READS_COMBINED;
    const bool reads_ahead = pattern == READ_SEQUENTIAL || pattern == READ_IN_ORDER;
    use->run_pages =
        is_stream || (reads_ahead && kernel_helps) ? fmin(file_pages, READ_AHEAD_PAGES) : 1;
    use->in_flight = pattern != READ_RANDOM && kernel_helps ? 2 : 1;
    if (pattern >= READ_BITMAP && reads == DATA_READS_ASYNCHRONOUS) {
        use->in_flight = IO_WORKERS;
        use->is_handed_over = true;
    }
    const double buffers = scenario->server.shared_buffers_bytes / PAGE_BYTES;
    use->kept = touch->has_ring && file_pages > buffers / 4 ? fmin(1, RING_PAGES / file_pages) : 1;
}

static bool extents_meet(Extent one, Extent other)
{
    return one.from < other.to && other.from < one.to;
}

static double patch_density(const Patch *patch)
{
    return patch->share / extent_length(patch->box.on[AXIS_KEY]) /
           extent_length(patch->box.on[AXIS_ARRIVAL]) / extent_length(patch->box.on[AXIS_LEAF]);
}

/* The rows of hotter keys lie on other pages, so a patch reaches as far as they and it together. */
static RowBox with_hotter_keys(Patches patches, const Patch *patch)
{
    RowBox box = patch->box;
    double keys = extent_length(box.on[AXIS_KEY]);
    for (const Patch *other = patches.items; other < patches.items + patches.count; other++) {
        if (other->unit_count == 0 && !extents_meet(other->box.on[AXIS_KEY], box.on[AXIS_KEY]) &&
            extents_meet(other->box.on[AXIS_LEAF], box.on[AXIS_LEAF]) &&
            extents_meet(other->box.on[AXIS_ARRIVAL], box.on[AXIS_ARRIVAL]) &&
            patch_density(other) > patch_density(patch)) {
            keys += extent_length(other->box.on[AXIS_KEY]);
        }
    }
    box.on[AXIS_KEY] = (Extent){0, fmin(1, keys)};
    return box;
}

static void place_use(const PageFile *file, RowOrder order, Patches patches, const Patch *patch,
                      PageUse *use)
{
    Region region = page_region(file, order, &patch->box);
    if (region.is_scattered && patch->unit_count == 0) {
        const RowBox wider = with_hotter_keys(patches, patch);
        region.pages = page_region(file, order, &wider).pages;
    }
    use->leaves = patch->box.on[AXIS_LEAF];
    use->place = region.place;
    use->pages = region.pages * extent_length(use->leaves);
    if (patch->unit_count > 0) {
        const double unit_pages =
            page_region(file, order, &patch->unit).pages * extent_length(patch->unit.on[AXIS_LEAF]);
        use->pages =
            fmin(use->pages, unit_pages * pages_met(use->pages / unit_pages, patch->unit_count));
    }
    use->coverage = fmin(
        1, use->pages / (file->pages * extent_length(use->place) * extent_length(use->leaves)));
    use->file_pages = file->pages;
}

static void add_uses(PageSurvey *survey, int32_t script, Site *site)
{
    const Touch *sum = &site->sum;
    const RowPlace *place = &sum->place;
    PageMap *map = survey->map;
    const Patches patches = density_estimate(&survey->arena, site->draws, site->draw_count,
                                             survey->runs, place->leaves->leaf_count);
    PageClass class = {place->entry->table_number, place->leaves, sum->kind, sum->index, 0};
    const int32_t height = sum->kind == PAGES_INDEX ? place->leaves->index_sizes[sum->index].height
                           : sum->kind == PAGES_TOAST_INDEX ? place->leaves->toast_index.height
                                                            : 0;
    const PageCounts above = {.buffers = sum->descents,
                              .visits = fmin(sum->descents, sum->counts.visits)};
    for (; class.level <= (sum->descents > 0 ? height : 0); class.level++) {
        const PageFile file =
            page_file(place->entry->table, class, page_map_held(map, class.table, class.index));
        for (int32_t i = 0; i < patches.count; i++) {
            PageUse *use = ARENA_PUSH(&map->arena, map->uses, map->use_count);
            *use = (PageUse){.class = class, .script = script, .statement = site->statement};
            place_use(&file, place->order, patches, &patches.items[i], use);
            page_counts_add(&use->counts, class.level == 0 ? &sum->counts : &above,
                            patches.items[i].share / survey->runs);
            use->counts.visits = fmin(use->counts.visits, use->pages);
            use->counts.dirtied = fmin(use->counts.dirtied, use->pages);
            if (sum->role == TOUCH_MOVED) {
                use->if_moved = use->counts;
                use->counts =
                    (PageCounts){.buffers = use->counts.buffers, .visits = use->counts.visits};
            }
            describe_reads(survey->scenario, sum, use);
        }
    }
}

void page_survey_end_script(PageSurvey *survey, int32_t script)
{
    for (int32_t i = 0; i < survey->site_count; i++) {
        add_uses(survey, script, &survey->sites[i]);
    }
    forget_sites(survey);
}
