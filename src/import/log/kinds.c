#include "import/log/kinds.h"

#include "base/hash.h"

#include <math.h>
#include <stdlib.h>

enum { TABLE_SIZE = 1 << 16, LONGEST_LOOP = 8 };
enum { MOST_SAMPLE_BYTES = 40 << 20, MOST_BYTES_PER_KIND = 2 << 20, SAMPLE_OVERHEAD_BYTES = 128 };

Kinds kinds_new(void)
{
    return (Kinds){.items = NEW(Kind, MAX_KINDS),
                   .positions = NEW(int32_t, TABLE_SIZE),
                   .bytes_per_kind = MOST_BYTES_PER_KIND};
}

static size_t bytes_of(const Instance *instance)
{
    return (size_t)instance->step_count * sizeof(LoggedStep) + instance->text_bytes +
           SAMPLE_OVERHEAD_BYTES;
}

static void drop_sample(Kinds *kinds, Instance *sample)
{
    kinds->sample_bytes -= bytes_of(sample);
    free(sample->steps);
}

static void keep_samples(Kinds *kinds, Kind *kind, int32_t count)
{
    while (kind->sample_count > count) {
        drop_sample(kinds, &kind->samples[--kind->sample_count]);
    }
    if (count == 0) {
        free(kind->samples);
    } else {
        kind->samples = memory_resize(kind->samples, (size_t)count, sizeof(Instance));
        kind->sample_capacity = count;
    }
}

void kinds_free(Kinds *kinds)
{
    for (int32_t i = 0; i < kinds->count; i++) {
        keep_samples(kinds, &kinds->items[i], 0);
    }
    free(kinds->items);
    free(kinds->positions);
}

static int32_t *position_of(const Kinds *kinds, uint64_t key)
{
    uint64_t at = key % TABLE_SIZE;
    while (kinds->positions[at] != 0 && kinds->items[kinds->positions[at] - 1].key != key) {
        at = (at + 1) % TABLE_SIZE;
    }
    return &kinds->positions[at];
}

/* DDL and slow transactions matter however rare they are. */
static double worth_of(const Kind *kind)
{
    return kind->totals.calls + kind->totals.busy_ms / 10 + (kind->has_ddl ? 100 : 0);
}

static int compare_worth(const void *left, const void *right)
{
    const double a = worth_of(left);
    const double b = worth_of(right);
    return (a < b) - (a > b);
}

static void forget_rarest(Kinds *kinds)
{
    qsort(kinds->items, (size_t)kinds->count, sizeof(Kind), compare_worth);
    for (const int32_t kept = kinds->count / 2; kinds->count > kept;) {
        Kind *kind = &kinds->items[--kinds->count];
        kinds->forgotten_calls += kind->totals.calls;
        keep_samples(kinds, kind, 0);
    }
    memset(kinds->positions, 0, TABLE_SIZE * sizeof *kinds->positions);
    for (int32_t i = 0; i < kinds->count; i++) {
        *position_of(kinds, kinds->items[i].key) = i + 1;
    }
}

static int32_t room_for(const Kinds *kinds, const Instance *instance)
{
    return (int32_t)fmax(
        1, fmin(MAX_SAMPLES, (double)kinds->bytes_per_kind / (double)bytes_of(instance)));
}

static void make_room(Kinds *kinds)
{
    enum { LEAST_BYTES_PER_KIND = 32 << 10 };
    while (kinds->sample_bytes > MOST_SAMPLE_BYTES &&
           kinds->bytes_per_kind > LEAST_BYTES_PER_KIND) {
        kinds->bytes_per_kind /= 2;
        for (Kind *kind = kinds->items; kind < kinds->items + kinds->count; kind++) {
            const int32_t room = room_for(kinds, kind->samples);
            if (room > 0 && kind->sample_count > room) {
                keep_samples(kinds, kind, room);
            }
        }
    }
    while (kinds->sample_bytes > MOST_SAMPLE_BYTES || kinds->count == MAX_KINDS) {
        forget_rarest(kinds);
    }
}

/* Reservoir sampling. Its room follows from the size of a sample that it holds, not of the new one,
 * so that large instances are as likely to be kept as small ones. */
static void sample(Kinds *kinds, Kind *kind, const Instance *instance)
{
    const uint64_t calls = (uint64_t)kind->totals.calls;
    uint64_t slot = hash_mix(hash_mix(kind->key, calls), calls) % calls;
    if (kind->sample_count == 0 || ((uint64_t)kind->sample_count + 1 == calls &&
                                    kind->sample_count < room_for(kinds, kind->samples))) {
        RESERVE(kind->samples, kind->sample_capacity, kind->sample_count + 1);
        slot = (uint64_t)kind->sample_count++;
    } else if (slot < (uint64_t)kind->sample_count) {
        drop_sample(kinds, &kind->samples[slot]);
    } else {
        return;
    }
    Instance *copy = &kind->samples[slot];
    const size_t step_bytes = (size_t)instance->step_count * sizeof(LoggedStep);
    *copy = *instance;
    copy->steps = memory_new(1, step_bytes + instance->text_bytes);
    copy->texts = (char *)copy->steps + step_bytes;
    memcpy(copy->steps, instance->steps, step_bytes);
    memcpy(copy->texts, instance->texts, instance->text_bytes);
    kinds->sample_bytes += bytes_of(copy);
}

/* How often the `period` steps at the start come in a row. */
static int32_t count_turns(const LoggedStep *steps, int32_t count, int32_t period)
{
    int32_t same = period;
    while (same < count && steps[same].shape.id == steps[same - period].shape.id) {
        same++;
    }
    return same / period;
}

/* A loop is the same however often it turns, so that an ORM's N + 1 statements are one kind. */
static uint64_t roll_up(LoggedStep *steps, int32_t count, uint64_t key)
{
    int32_t place = 0;
    for (int32_t at = 0; at < count;) {
        int32_t period = 0;
        int32_t turns = 1;
        while (turns == 1 && period < LONGEST_LOOP && 2 * (period + 1) <= count - at) {
            turns = count_turns(steps + at, count - at, ++period);
        }
        period = turns > 1 ? period : 1;
        for (int32_t i = 0; i < turns * period; i++, at++) {
            steps[at].place = place + i % period;
            steps[at].turn = i / period;
            key = i < period ? hash_mix(hash_mix(key, steps[at].shape.id), turns > 1) : key;
        }
        place += period;
    }
    return key;
}

void kinds_retract(Kinds *kinds, uint64_t key)
{
    const int32_t position = *position_of(kinds, key);
    Totals *totals = position > 0 ? &kinds->items[position - 1].totals : NULL;
    if (totals != NULL && totals->calls > 0) {
        totals->busy_ms -= totals->busy_ms / totals->calls;
        totals->elapsed_s -= totals->elapsed_s / totals->calls;
        totals->calls--;
    }
}

uint64_t kinds_add(Kinds *kinds, int32_t group, uint64_t variant, const Instance *instance,
                   const Totals *totals)
{
    const uint64_t key = roll_up(instance->steps, instance->step_count,
                                 hash_mix(hash_mix(1, (uint64_t)group), variant));
    int32_t *position = position_of(kinds, key);
    if (*position == 0) {
        Kind *kind = &kinds->items[kinds->count];
        *kind = (Kind){.key = key, .group = group, .first_s = instance->start_s};
        for (int32_t i = 0; i < instance->step_count; i++) {
            kind->has_ddl |= instance->steps[i].shape.verb == VERB_DDL ||
                             instance->steps[i].shape.verb == VERB_DUMP;
        }
        *position = ++kinds->count;
    }
    Kind *kind = &kinds->items[*position - 1];
    kind->first_s = fmin(kind->first_s, instance->start_s);
    kind->last_s = fmax(kind->last_s, instance->start_s);
    kind->totals.calls++;
    kind->totals.busy_ms += totals->busy_ms;
    kind->totals.elapsed_s += totals->elapsed_s;
    kind->totals.parses += totals->parses;
    for (int32_t i = 0; i < PROTOCOLS; i++) {
        kind->totals.queries[i] += totals->queries[i];
    }
    sample(kinds, kind, instance);
    make_room(kinds);
    return key;
}
