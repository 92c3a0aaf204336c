#include "study/shard.h"

#include "base/number.h"
#include "base/path.h"
#include "results/result_file.h"

#include <stdlib.h>
#include <string.h>

#define SHARD_MARK ".shard-"

enum { MAX_SHARDS = 100000, MAX_NAMED_SHARDS = 30 };

bool shard_parse(const char *text, ResultSet *set, Error *error)
{
    const Words parts = words_split(&set->arena, text, '/');
    int64_t number = 0;
    int64_t count = 0;
    if (parts.count != 2 || !parse_integer(parts.items[0], &number, error) ||
        !parse_integer(parts.items[1], &count, error) || number < 1 || number > count ||
        count > MAX_SHARDS) {
        return error_set(error, ERROR_INPUT,
                         "--shard %s: write I/N, with I from 1 to N and N at most %d", text,
                         MAX_SHARDS);
    }
    set->shard_number = (int32_t)number;
    set->shard_count = (int32_t)count;
    return true;
}

/* Dealt out in turn, so that the slow end of a sweep is spread over all shards. */
static int32_t shard_of(int32_t point, int32_t shard_count)
{
    return point % shard_count + 1;
}

bool shard_holds(const ResultSet *set, int32_t point)
{
    return set->shard_count == 0 || shard_of(point, set->shard_count) == set->shard_number;
}

char *shard_file_stem(Arena *arena, const ResultSet *set)
{
    return set->shard_count == 0 ? arena_string(arena, set->name)
                                 : arena_printf(arena, "%s" SHARD_MARK "%d-of-%d", set->name,
                                                set->shard_number, set->shard_count);
}

typedef struct {
    const char *path;
    ResultSet set;
} ShardFile;

static bool find_files(Arena *arena, Words paths, Words *files, Error *error)
{
    for (int32_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (!path_is_folder(path)) {
            words_add(arena, files, path);
            continue;
        }
        const int32_t count_before = files->count;
        const Words names = folder_list(arena, path, ".json");
        for (int32_t n = 0; n < names.count; n++) {
            if (strstr(names.items[n], SHARD_MARK) != NULL) {
                words_add(arena, files, path_join(arena, path, names.items[n]));
            }
        }
        if (files->count == count_before) {
            return error_set(error, ERROR_INPUT, "%s holds no finished shard (NAME%sI-of-N.json)",
                             path, SHARD_MARK);
        }
    }
    return true;
}

static bool has_its_points(const ResultSet *set)
{
    int64_t expected = set->shard_number - 1;
    for (int32_t i = 0; i < set->point_count; i++, expected += set->shard_count) {
        if (set->points[i].index != expected || expected >= set->sweep_point_count) {
            return false;
        }
    }
    return expected >= set->sweep_point_count;
}

static bool load_shard(ShardFile *file, Error *error)
{
    const ResultSet *set = &file->set;
    if (!result_set_load(file->path, &file->set, error)) {
        return false;
    }
    if (set->shard_count == 0) {
        return error_set(error, ERROR_INPUT,
                         "%s is not a shard; `partsim run --shard I/N` saves one with --out DIR "
                         "or --format json",
                         file->path);
    }
    if (set->shard_number < 1 || set->shard_number > set->shard_count ||
        set->shard_count > MAX_SHARDS || !has_its_points(set)) {
        return error_set(error, ERROR_INPUT, "%s is damaged: its points are not those of %d/%d",
                         file->path, set->shard_number, set->shard_count);
    }
    return true;
}

static bool same_requirements(const ResultSet *left, const ResultSet *right)
{
    bool same = left->requirement_count == right->requirement_count;
    for (int32_t i = 0; same && i < left->requirement_count; i++) {
        same = same_text(left->requirements[i], right->requirements[i]);
    }
    return same;
}

/* NULL for two shards of one run. */
static const char *difference(const ResultSet *left, const ResultSet *right)
{
    if (left->shard_count != right->shard_count) {
        return "the number of shards";
    }
    if (left->seed != right->seed) {
        return "the seed";
    }
    if (!same_text(left->scenario, right->scenario) || left->key_count != right->key_count ||
        left->sweep_point_count != right->sweep_point_count) {
        return "the scenario or its --set options";
    }
    if (!same_text(left->baseline, right->baseline) || !same_requirements(left, right)) {
        return "--baseline or --require";
    }
    if (!same_text(left->fingerprint, right->fingerprint)) {
        return "the machine profile, the version file or the build of partsim";
    }
    return NULL;
}

static bool place_shard(ShardFile *file, const ShardFile *first, ShardFile **by_number,
                        Text *faults, Error *error)
{
    const ResultSet *set = &file->set;
    const char *differs = difference(&first->set, set);
    if (differs != NULL) {
        return error_set(error, ERROR_INPUT,
                         "mismatched shards: %s (%d/%d) and %s (%d/%d) differ in %s", first->path,
                         first->set.shard_number, first->set.shard_count, file->path,
                         set->shard_number, set->shard_count, differs);
    }
    ShardFile **place = &by_number[set->shard_number - 1];
    if (*place != NULL && faults->length == 0) {
        text_printf(faults, "shard %d/%d is repeated: it is in %s and in %s", set->shard_number,
                    set->shard_count, (*place)->path, file->path);
    }
    *place = file;
    return true;
}

static void name_missing(ShardFile *const *by_number, int32_t count, Text *faults)
{
    Text names = {0};
    int32_t missing = 0;
    for (int32_t i = 0; i < count; i++) {
        if (by_number[i] == NULL && missing++ < MAX_NAMED_SHARDS) {
            text_printf(&names, "%s%d/%d", missing > 1 ? ", " : "", i + 1, count);
        }
    }
    if (missing > MAX_NAMED_SHARDS) {
        text_printf(&names, " and %d more", missing - MAX_NAMED_SHARDS);
    }
    if (missing > 0) {
        text_printf(faults, "%smissing shard%s: %s", faults->length > 0 ? "; " : "",
                    missing > 1 ? "s" : "", text_string(&names));
    }
    text_free(&names);
}

/* Takes over the first shard's header and the points of all. */
static void join(ShardFile *const *by_number, int32_t count, ResultSet *set)
{
    ResultSet *first = &by_number[0]->set;
    *set = *first;
    first->arena = (Arena){0};
    set->points = NULL;
    set->point_count = set->point_capacity = set->shard_number = set->shard_count = 0;
    set->fingerprint = NULL;
    for (int32_t point = 0; point < set->sweep_point_count; point++) {
        result_set_add(set, &by_number[shard_of(point, count) - 1]->set.points[point / count]);
    }
    for (int32_t i = 0; i < count; i++) {
        by_number[i]->set.point_count = 0;
    }
}

static bool merge_loaded(Arena *arena, ShardFile *files, int32_t file_count, ResultSet *set,
                         Error *error)
{
    const int32_t count = files[0].set.shard_count;
    ShardFile **by_number = ARENA_NEW(arena, ShardFile *, count);
    Text faults = {0};
    bool ok = true;
    for (int32_t i = 0; ok && i < file_count; i++) {
        ok = place_shard(&files[i], &files[0], by_number, &faults, error);
    }
    name_missing(by_number, count, &faults);
    ok = ok && (faults.length == 0 || error_set(error, ERROR_INPUT, "%s", text_string(&faults)));
    if (ok) {
        join(by_number, count, set);
    }
    text_free(&faults);
    return ok;
}

bool shards_merge(Words paths, ResultSet *set, Error *error)
{
    Arena arena = {0};
    Words names = {0};
    bool ok = find_files(&arena, paths, &names, error);
    ShardFile *files = ARENA_NEW(&arena, ShardFile, names.count);
    for (int32_t i = 0; ok && i < names.count; i++) {
        files[i].path = names.items[i];
        ok = load_shard(&files[i], error);
    }
    ok = ok && merge_loaded(&arena, files, names.count, set, error);
    for (int32_t i = 0; i < names.count; i++) {
        result_set_free(&files[i].set);
    }
    arena_free(&arena);
    return ok;
}
