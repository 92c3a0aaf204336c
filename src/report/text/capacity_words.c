#include "report/text/capacity_words.h"

#include "base/date.h"
#include "report/text/rounding.h"
#include "study/forecast.h"

#include <math.h>
#include <string.h>

/* Between the ends of a range. */
#define WIDE_RATIO 2.0
#define COLLAPSED_SHARE 0.9
/* With a higher mean count than this, 19 runs in 20 would see at least one. */
#define MOST_BEHIND_NONE_SEEN 3.0

typedef struct {
    Arena *arena;
    const Capacity *capacity;
    Text sentence;
    Words sentences;
} Writer;

static void end_sentence(Writer *writer)
{
    words_add(writer->arena, &writer->sentences,
              arena_printf(writer->arena, "%s.", text_string(&writer->sentence)));
    text_clear(&writer->sentence);
}

static const char *shown(const Writer *writer, double position)
{
    return dial_text(writer->arena, &writer->capacity->dial, position);
}

static const char *value_words(Arena *arena, const Requirement *requirement, const Result *result)
{
    Text text = {0};
    requirement_describe_value(requirement, result, &text);
    return arena_take_text(arena, &text);
}

const char *capacity_miss(Arena *arena, const Probe *probe)
{
    return probe->refusal != NULL ? probe->refusal
                                  : value_words(arena, probe->broken, &probe->result);
}

static const char *period_words(const Writer *writer, double seconds)
{
    const double days = floor(seconds / SECONDS_PER_DAY);
    return days >= 2 ? arena_printf(writer->arena, "%.0f days", days)
                     : arena_string(writer->arena, format_duration(seconds * NS_PER_S).text);
}

static void write_range(Writer *writer, const Limit *limit, Direction direction)
{
    Text *text = &writer->sentence;
    const bool is_upper = direction == UPWARDS;
    const char *beyond = is_upper ? " or more" : " or less";
    const char *hopeful = arena_printf(writer->arena, "%s%s", shown(writer, limit->hopeful),
                                       limit->hopeful_is_open ? beyond : "");
    if (isnan(limit->cautious)) {
        text_printf(text, " (given the model's error: %s at best, and at worst no value will do)",
                    hopeful);
    } else if (limit->cautious != limit->hopeful) {
        const char *cautious = shown(writer, limit->cautious);
        text_printf(text, " (%s to %s, given the model's error)", is_upper ? cautious : hopeful,
                    is_upper ? hopeful : cautious);
    }
}

static void write_limit(Writer *writer, Direction direction)
{
    const Limit *limit = &writer->capacity->limits[direction];
    const Probe *outside = limit->edge.outside;
    Text *text = &writer->sentence;
    text_printf(text, "The limit: %s %s %s", writer->capacity->dial.key,
                direction == UPWARDS ? "can be at most" : "must be at least",
                limit->edge.inside->value);
    write_range(writer, limit, direction);
    end_sentence(writer);
    if (outside->refusal != NULL) {
        text_printf(text, "At %s the scenario is no longer valid: %s", outside->value,
                    outside->refusal);
    } else {
        text_printf(text, "What breaks first is %s: at %s, %s", outside->broken->text,
                    outside->value, capacity_miss(writer->arena, outside));
    }
    if (probe_breaks_by_overflows(outside)) {
        end_sentence(writer);
        text_append(text,
                    "That is how many transactions a day fail with \"out of shared memory\", "
                    "because enough of them coincide to fill the lock table. "
                    "--require '" OVERFLOWS_COLUMN "<=N' tolerates another number, and a higher "
                    "server.max_locks_per_transaction makes room");
    } else if (!probe_breaks_exactly(outside) && outside->result.bottleneck != NULL) {
        text_printf(text, ", and the bottleneck is %s", outside->result.bottleneck);
    }
    end_sentence(writer);
}

static void write_headroom(Writer *writer, Direction direction)
{
    const Capacity *capacity = writer->capacity;
    const Limit *limit = &capacity->limits[direction];
    const double today = capacity->today->position;
    const double edge = limit->edge.inside->position;
    text_printf(&writer->sentence, "; the headroom is %s %s", shown(writer, fabs(edge - today)),
                direction == UPWARDS ? "more" : "less");
    if (today > 0) {
        text_printf(&writer->sentence, " (the limit is %s times today's value)",
                    rounded_to(edge / today, edge / today < 2 ? 3 : 2).text);
    }
    if (!(direction == UPWARDS ? today <= limit->cautious : today >= limit->cautious)) {
        text_append(
            &writer->sentence,
            ", but a server that is as slow as the model's error allows misses them already");
    }
}

static void write_today(Writer *writer)
{
    const Capacity *capacity = writer->capacity;
    const Probe *today = capacity->today;
    if (!today->meets) {
        text_printf(&writer->sentence, "Today's %s does not meet the requirements%s: %s",
                    today->value,
                    capacity->dial.kind == DIAL_CHOICE ? "" : ", so there is no headroom",
                    capacity_miss(writer->arena, today));
    } else {
        text_printf(&writer->sentence, "Today's %s meets the requirements", today->value);
        if (capacity->limits[UPWARDS].edge.outside != NULL) {
            write_headroom(writer, UPWARDS);
        } else if (capacity->limits[DOWNWARDS].edge.outside != NULL) {
            write_headroom(writer, DOWNWARDS);
        }
    }
    end_sentence(writer);
}

static void write_dates(Writer *writer, const Calendar *calendar, Forecast forecast)
{
    Text *text = &writer->sentence;
    const char *table = writer->capacity->dial.table->section;
    if (!isnan(forecast.date_s)) {
        text_printf(text, "%s passes the limit on %s", table, format_date(forecast.date_s).text);
        if (forecast.earliest_date_s < forecast.latest_date_s) {
            text_printf(text, " (%s to %s)", format_date(forecast.earliest_date_s).text,
                        format_date(forecast.latest_date_s).text);
        } else if (forecast.earliest_date_s < forecast.date_s) {
            text_printf(text, " (%s at the earliest)", format_date(forecast.earliest_date_s).text);
        }
    } else if (isnan(calendar->start_s)) {
        text_printf(text, "Give %s a start to see the date on which it passes the limit", table);
    } else {
        text_printf(text, "Its retention of %s keeps %s within the limit",
                    period_words(writer, calendar->retention_s), table);
        if (!isnan(forecast.earliest_date_s)) {
            text_printf(text, ", but a real server may pass it from %s",
                        format_date(forecast.earliest_date_s).text);
        }
    }
    end_sentence(writer);
}

static void write_retention(Writer *writer, Forecast forecast)
{
    Text *text = &writer->sentence;
    if (isnan(forecast.retention_s)) {
        text_append(text, "No retention is short enough to keep the table within the limit");
    } else {
        text_printf(text, "A retention of up to %s keeps the table within the limit",
                    period_words(writer, forecast.retention_s));
    }
    if (forecast.cautious_retention_s < forecast.retention_s) {
        text_printf(text, " (%s, to be safe)", period_words(writer, forecast.cautious_retention_s));
    }
    end_sentence(writer);
}

static void write_dips(Writer *writer)
{
    const Capacity *capacity = writer->capacity;
    const double low = capacity->limits[DOWNWARDS].edge.inside->position;
    const double high = capacity->limits[UPWARDS].edge.inside->position;
    for (int32_t i = 0; i < capacity->probe_count; i++) {
        const Probe *probe = capacity->probes[i];
        if (!probe->meets && !probe->is_preview && probe->position > low &&
            probe->position < high) {
            text_printf(
                &writer->sentence,
                "Within the limit, %s also misses (%s): that is noise, or a dip in the curve",
                probe->value, capacity_miss(writer->arena, probe));
            end_sentence(writer);
            return;
        }
    }
}

static void write_limits(Writer *writer)
{
    const Capacity *capacity = writer->capacity;
    const Limit *limits = capacity->limits;
    if (capacity->best != NULL) {
        text_printf(&writer->sentence, "The best value is about %s = %s, where %s",
                    capacity->dial.key, capacity->best->value,
                    value_words(writer->arena, capacity->objective, &capacity->best->result));
        end_sentence(writer);
    }
    if (limits[UPWARDS].edge.outside != NULL) {
        write_limit(writer, UPWARDS);
    }
    if (limits[DOWNWARDS].edge.outside != NULL) {
        write_limit(writer, DOWNWARDS);
    }
    if (limits[UPWARDS].edge.outside == NULL && limits[DOWNWARDS].edge.outside == NULL) {
        text_printf(&writer->sentence,
                    "No limit: the requirements hold for %s from %s to %s, where the search ends "
                    "unless --from or --to widens it",
                    capacity->dial.key, limits[DOWNWARDS].edge.inside->value,
                    limits[UPWARDS].edge.inside->value);
        end_sentence(writer);
    }
    write_dips(writer);
}

static void write_choices(Writer *writer)
{
    const Capacity *capacity = writer->capacity;
    text_printf(&writer->sentence, "The requirements hold for %s =", capacity->dial.key);
    const char *separator = " ";
    for (int32_t i = 0; i < capacity->probe_count; i++) {
        if (capacity->probes[i]->meets) {
            text_printf(&writer->sentence, "%s%s", separator, capacity->probes[i]->value);
            separator = ", ";
        }
    }
    end_sentence(writer);
}

static void write_nothing_fits(Writer *writer)
{
    const Capacity *capacity = writer->capacity;
    text_printf(&writer->sentence,
                "No value of %s from %s to %s meets the requirements. The closest is %s, where %s",
                capacity->dial.key, capacity->probes[0]->value,
                capacity->probes[capacity->probe_count - 1]->value, capacity->foothold->value,
                capacity_miss(writer->arena, capacity->foothold));
    end_sentence(writer);
}

/* A run with events covers only the time around them, so its errors have no daily rate. */
static double errors_per_day(const Result *result, double errors)
{
    return result->event_count > 0 ? NAN : errors * SECONDS_PER_DAY / result->simulated_s;
}

static void write_deadlock_chance(Writer *writer, const Probe *inside)
{
    Text *text = &writer->sentence;
    const double unseen = errors_per_day(&inside->result, MOST_BEHIND_NONE_SEEN);
    text_append(text, "A deadlock is a matter of chance: within the limit it is rarer, not "
                      "impossible, so make all transactions take their locks in the same order");
    end_sentence(writer);
    if (isfinite(unseen)) {
        text_printf(text,
                    "The run at %s saw none in %s simulated seconds, which shows only that there "
                    "are fewer than about %s a day; a longer run.duration gives a stricter limit",
                    inside->value, rounded_to(inside->result.simulated_s, 2).text,
                    rounded_to(unseen, 1).text);
        end_sentence(writer);
    }
}

static void write_tolerated_errors(Writer *writer, const Probe *inside)
{
    const Result *result = &inside->result;
    const double per_day = errors_per_day(result, result->errors);
    if (per_day > 0) {
        text_printf(
            &writer->sentence,
            "Even at %s, %s%% of the transactions fail, which is about %s a day; "
            "--require 'errors=0' finds the value at which a run sees none",
            inside->value,
            rounded_to(100 * result->errors / (result->errors + result->transactions), 2).text,
            rounded_to(per_day, 1).text);
        end_sentence(writer);
    }
}

/* Two kinds of limit that a longer run would put lower. */
static void write_instability(Writer *writer, const Limit *upper)
{
    const Result *beyond = &upper->edge.outside->result;
    if (beyond->failure == FAILURE_DEADLOCK) {
        write_deadlock_chance(writer, upper->edge.inside);
    } else if (beyond->status == STATUS_OVERLOADED &&
               beyond->tps < COLLAPSED_SHARE * upper->edge.inside->result.tps) {
        text_printf(
            &writer->sentence,
            "Past the limit, throughput collapses to %s tps. Even a little within the limit, "
            "a burst can start that collapse, and the server then does not recover until "
            "the load falls",
            rounded(beyond->tps).text);
        end_sentence(writer);
    }
}

static void write_doubts(Writer *writer)
{
    const Capacity *capacity = writer->capacity;
    const Probe *deciding = capacity->foothold;
    const Probe *outside = capacity->limits[UPWARDS].edge.outside;
    const bool is_timed_limit = outside != NULL && !probe_breaks_exactly(outside);
    if (capacity->limits[UPWARDS].edge.outside == NULL &&
        capacity->limits[DOWNWARDS].edge.outside != NULL) {
        deciding = capacity->limits[DOWNWARDS].edge.inside;
    } else if (capacity->limits[UPWARDS].edge.inside != NULL) {
        deciding = capacity->limits[UPWARDS].edge.inside;
    }
    const Limit *upper = &capacity->limits[UPWARDS];
    const bool is_wide = isnan(upper->cautious) || upper->hopeful > WIDE_RATIO * upper->cautious;
    if (is_timed_limit && is_wide && deciding->result.run_kind == RUN_KIND_TRIMMING) {
        text_append(&writer->sentence,
                    "The range is wide partly because backends keep handing memory back to the "
                    "kernel (glibc's heap trimming), whose cost is hard to predict; --set "
                    "mechanisms.allocator=pool gives the limit with it turned off");
        end_sentence(writer);
    }
    if (outside != NULL && outside->refusal == NULL) {
        write_instability(writer, upper);
    }
    write_tolerated_errors(writer, deciding);
    if (deciding->result.extrapolated != NULL) {
        text_printf(&writer->sentence, "At %s the run is outside the validated range: %s",
                    deciding->value, deciding->result.extrapolated);
        end_sentence(writer);
    }
}

Words capacity_sentences(Arena *arena, const Capacity *capacity)
{
    Writer writer = {.arena = arena, .capacity = capacity};
    if (!capacity->foothold->meets) {
        write_nothing_fits(&writer);
    } else if (capacity->dial.kind == DIAL_CHOICE) {
        write_choices(&writer);
    } else {
        write_limits(&writer);
    }
    if (capacity->today != NULL) {
        write_today(&writer);
    }
    if (forecast_calendar(capacity) != NULL) {
        write_dates(&writer, forecast_calendar(capacity), forecast_of(capacity));
        write_retention(&writer, forecast_of(capacity));
    }
    write_doubts(&writer);
    text_free(&writer.sentence);
    return writer.sentences;
}
