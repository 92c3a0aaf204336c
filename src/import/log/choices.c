#include "import/log/choices.h"

#include "base/hash.h"
#include "import/log/fields.h"

enum { MOST_CHOICES = 24 };

static uint64_t *combinations_of(const Drawer *drawer)
{
    const Outline *outline = drawer->outline;
    uint64_t *keys = ARENA_NEW(drawer->arena, uint64_t, outline->sample_count);
    for (int32_t i = 0; i < outline->series_count; i++) {
        const Series *series = &outline->series[i];
        const bool counts =
            (series->kind == VALUE_LABEL && series->varies) || draw_is_monthly(drawer, series);
        for (int32_t j = 0; counts && j < outline->sample_count; j++) {
            keys[j] =
                slice_hash(keys[j], slice_of(series->values[j] != NULL ? series->values[j] : ""));
        }
    }
    return keys;
}

Choices choices_of(const Drawer *drawer)
{
    const int32_t sample_count = drawer->outline->sample_count;
    const uint64_t *keys = combinations_of(drawer);
    int32_t *counts = ARENA_NEW(drawer->arena, int32_t, sample_count);
    for (int32_t i = 0; i < sample_count; i++) {
        int32_t first = 0;
        while (keys[first] != keys[i]) {
            first++;
        }
        counts[first]++;
    }
    Choices choices = {.samples = ARENA_NEW(drawer->arena, int32_t, MOST_CHOICES),
                       .ends = ARENA_NEW(drawer->arena, int32_t, MOST_CHOICES)};
    for (int32_t total = 0; choices.count < MOST_CHOICES && total < sample_count; choices.count++) {
        int32_t commonest = 0;
        for (int32_t i = 0; i < sample_count; i++) {
            commonest = counts[i] > counts[commonest] ? i : commonest;
        }
        total += counts[commonest];
        counts[commonest] = 0;
        choices.samples[choices.count] = commonest;
        choices.ends[choices.count] = total;
    }
    return choices;
}

const char *choices_case(Drawer *drawer, Choices *choices, const char *const *results)
{
    if (!choices->is_drawn) {
        text_printf(&drawer->commands, "\\set choice random(1, %d)\n",
                    choices->ends[choices->count - 1]);
        choices->is_drawn = true;
    }
    const char *arms = "";
    for (int32_t i = 0; i + 1 < choices->count; i++) {
        if (strcmp(results[i], results[i + 1]) != 0) {
            arms = arena_printf(drawer->arena, "%s when :choice <= %d then %s", arms,
                                choices->ends[i], results[i]);
        }
    }
    const char *last = results[choices->count - 1];
    return *arms != '\0' ? arena_printf(drawer->arena, "(case%s else %s end)", arms, last)
                         : arena_printf(drawer->arena, "(case when :choice > 0 then %s end)", last);
}
