#include "postgres/storage/page_groups.h"

#include "postgres/storage/density.h"

#include <gsl/gsl_sort_double.h>
#include <stdlib.h>

/* The pages of a class fill a box with these sides. */
enum { SIDE_LEAVES, SIDE_PLACE, SIDE_COVERAGE, SIDE_COUNT };

static Extent side_of(const PageUse *use, int32_t side)
{
    if (side == SIDE_COVERAGE) {
        return (Extent){0, use->coverage};
    }
    return side == SIDE_LEAVES ? use->leaves : use->place;
}

static void add_group(PageMap *map, const int32_t *uses, int32_t count, double volume)
{
    const PageUse *first = &map->uses[uses[0]];
    const double pages = volume * first->file_pages;
    PageShare *shares = ARENA_NEW(&map->arena, PageShare, count);
    for (int32_t i = 0; i < count; i++) {
        shares[i] = (PageShare){uses[i], pages / map->uses[uses[i]].pages};
    }
    *ARENA_PUSH(&map->arena, map->groups, map->group_count) =
        (PageGroup){.class = first->class, .pages = pages, .shares = shares, .share_count = count};
}

/* Slices the box wherever a use begins or ends on one side, and then each slice on the next. */
static void slice(PageMap *map, const int32_t *uses, int32_t count, int32_t side, double volume)
{
    if (side == SIDE_COUNT) {
        add_group(map, uses, count, volume);
        return;
    }
    double *ends = NEW(double, 2 * count);
    int32_t *inside = NEW(int32_t, count);
    for (int32_t i = 0; i < count; i++) {
        const Extent extent = side_of(&map->uses[uses[i]], side);
        ends[i] = extent.from;
        ends[count + i] = extent.to;
    }
    gsl_sort(ends, 1, 2 * (size_t)count);
    for (int32_t end = 1; end < 2 * count; end++) {
        const Extent part = {ends[end - 1], ends[end]};
        int32_t found = 0;
        for (int32_t i = 0; part.from < part.to && i < count; i++) {
            const Extent extent = side_of(&map->uses[uses[i]], side);
            inside[found] = uses[i];
            found += extent.from <= part.from && part.to <= extent.to;
        }
        if (found > 0) {
            slice(map, inside, found, side + 1, volume * extent_length(part));
        }
    }
    free(inside);
    free(ends);
}

static bool is_same_class(const PageClass *one, const PageClass *other)
{
    return one->leaves == other->leaves && one->table == other->table && one->kind == other->kind &&
           one->index == other->index && one->level == other->level;
}

void page_groups_find(PageMap *map)
{
    bool *is_grouped = NEW(bool, map->use_count);
    int32_t *uses = NEW(int32_t, map->use_count);
    for (int32_t first = 0; first < map->use_count; first++) {
        if (is_grouped[first]) {
            continue;
        }
        int32_t count = 0;
        for (int32_t i = first; i < map->use_count; i++) {
            if (is_same_class(&map->uses[first].class, &map->uses[i].class)) {
                is_grouped[i] = true;
                uses[count++] = i;
            }
        }
        slice(map, uses, count, SIDE_LEAVES, 1);
    }
    free(uses);
    free(is_grouped);
}
