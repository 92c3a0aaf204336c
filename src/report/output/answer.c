#include "report/output/answer.h"

#include "report/figures/plot_plan.h"
#include "report/text/key_labels.h"
#include "report/text/rounding.h"
#include "results/columns.h"

#include <math.h>
#include <string.h>

/* With more curves than this, a sentence for each is no longer an answer. */
enum { MOST_LIMITS = 8 };
#define SAME_RATIO 1.02

typedef struct {
    Arena *arena;
    const ResultSet *set;
    KeyMask varying;
    Requirements requirements;
    const char *latency; /* the column that says more than tps does; NULL if none */
    Words sentences;
} Answer;

static void say(Answer *answer, const char *format, ...) PRINTF_LIKE(2, 3);
static void say(Answer *answer, const char *format, ...)
{
    Text sentence = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&sentence, format, arguments);
    va_end(arguments);
    words_add(answer->arena, &answer->sentences, arena_take_text(answer->arena, &sentence));
}

static const char *label_of(const Answer *answer, int32_t point, KeyMask keys)
{
    const char *label = point_label(answer->arena, answer->set, &answer->set->points[point], keys);
    return label != NULL ? label : "this scenario";
}

static const char *throughput_of(Arena *arena, const Result *result)
{
    const char *text = arena_printf(arena, "%s tps", rounded(result->tps).text);
    if (isfinite(result->tps_low)) {
        text = arena_printf(arena, "%s (likely %s to %s%s)", text,
                            rounded_down(result->tps_low).text, rounded_up(result->tps_high).text,
                            result->extrapolated != NULL ? ", but extrapolated" : "");
    }
    return text;
}

static void describe_lone_point(Answer *answer)
{
    const Result *result = &answer->set->points[0].result;
    if (result->status != STATUS_OK) {
        say(answer, "The server is %s: %s.", status_name(result->status),
            result->reason != NULL ? result->reason : "no cause was recorded");
    }
    if (result_point_lacks_memory(&answer->set->points[0])) {
        say(answer, "The server needs %s MB, which is more than its memory.",
            rounded(result->total_mb).text);
    }
    const bool leads_with_latency = answer->latency != NULL && isfinite(result->p99_ms);
    if (leads_with_latency) {
        say(answer, "The p99 latency is %s ms and the longest %s ms; the mean is %s ms.",
            rounded(result->p99_ms).text, rounded(result->max_ms).text,
            rounded(result->latency_ms).text);
    }
    if (isfinite(result->tps)) {
        say(answer, "Predicted throughput is %s.", throughput_of(answer->arena, result));
    }
    if (isfinite(result->latency_ms + result->p99_ms) && result->status == STATUS_OK &&
        !leads_with_latency) {
        say(answer, "Mean latency is %s ms, and p99 is %s ms.", rounded(result->latency_ms).text,
            rounded(result->p99_ms).text);
    }
    if (result->bottleneck != NULL) {
        say(answer, "The bottleneck is %s.", result->bottleneck);
    }
}

/* Among the points that run well; -1 if there is none. A `sign` of -1 finds the lowest. */
static int32_t highest_point(const ResultSet *set, const char *column, double sign)
{
    int32_t found = -1;
    double highest = -INFINITY;
    for (int32_t i = 0; i < set->point_count; i++) {
        const double value = sign * result_number(&set->points[i].result, column);
        if (set->points[i].result.status == STATUS_OK && value > highest) {
            highest = value;
            found = i;
        }
    }
    return found;
}

static void describe_latency(Answer *answer)
{
    const ResultSet *set = answer->set;
    const int32_t best = highest_point(set, answer->latency, -1);
    const int32_t worst = highest_point(set, answer->latency, 1);
    if (best < 0) {
        return;
    }
    const char *name = strcmp(answer->latency, "max_ms") == 0 ? "longest" : "p99";
    const double least = result_number(&set->points[best].result, answer->latency);
    const double most = result_number(&set->points[worst].result, answer->latency);
    if (most <= least * SAME_RATIO) {
        say(answer, "Where the status is ok, the %s latency is about %s ms.", name,
            rounded(most).text);
        return;
    }
    bool all_run_well = true;
    for (int32_t i = 0; i < set->point_count; i++) {
        all_run_well = all_run_well && set->points[i].result.status == STATUS_OK;
    }
    say(answer, "%s %s latency goes from %s ms with %s to %s ms with %s.",
        all_run_well ? "The" : "Where the status is ok, the", name, rounded(least).text,
        label_of(answer, best, answer->varying), rounded(most).text,
        label_of(answer, worst, answer->varying));
}

static void describe_throughput(Answer *answer)
{
    const ResultPoint *points = answer->set->points;
    const int32_t best = highest_point(answer->set, "tps", 1);
    const int32_t worst = highest_point(answer->set, "tps", -1);
    if (best < 0) {
        return;
    }
    const Result *slowest = &points[worst].result;
    const Result *fastest = &points[best].result;
    if (fastest->tps <= slowest->tps * SAME_RATIO) {
        say(answer, "Throughput is about %s at every point whose status is ok.",
            throughput_of(answer->arena, fastest));
        return;
    }
    int32_t ties = 0;
    for (int32_t i = 0; i < answer->set->point_count; i++) {
        ties += i != best && points[i].result.status == STATUS_OK &&
                points[i].result.tps * SAME_RATIO >= fastest->tps;
    }
    say(answer, "Throughput is highest with %s: %s%s.", label_of(answer, best, answer->varying),
        throughput_of(answer->arena, fastest),
        ties == 0 ? ""
                  : arena_printf(answer->arena, "; %d other %s within 2%% of that", ties,
                                 ties == 1 ? "point is" : "points are"));
    say(answer, "It is lowest with %s: %s%s%s.", label_of(answer, worst, answer->varying),
        throughput_of(answer->arena, slowest),
        slowest->bottleneck != NULL ? ", where the bottleneck is " : "",
        slowest->bottleneck != NULL ? slowest->bottleneck : "");
}

/* That of the results, or of their first speed-up, or else the first of what the curves compare. */
static bool choose_baseline(const Answer *answer, Baseline *baseline, const char **note)
{
    const ResultSet *set = answer->set;
    PlotSpec spec = {.name = "", .baseline = set->baseline};
    for (int32_t i = 0; i < set->plot_count && spec.baseline == NULL; i++) {
        spec.baseline = set->plots[i].baseline;
        *note = spec.baseline != NULL ? set->plots[i].note : NULL;
    }
    /* Where the clients set the pace, a ratio of throughputs says little. */
    if (answer->latency != NULL && spec.baseline == NULL &&
        natural_baseline(answer->arena, set) == NULL) {
        return false;
    }
    PlotPlan plan;
    Error unused;
    const bool made = plot_plan_make(answer->arena, set, &spec, &plan, &unused);
    *baseline = plan.baseline;
    /* Among numbers alone, the finding lies along the x axis. */
    if (made && spec.baseline == NULL && baseline->key >= 0 && plan.x_key >= 0 &&
        key_has_numbers(set, baseline->key)) {
        *baseline = (Baseline){plan.x_key, set->points[0].values[plan.x_key]};
    }
    return made && baseline->key >= 0;
}

static const char *value_of(const Answer *answer, int32_t point, int32_t key)
{
    const ResultSet *set = answer->set;
    const char *words = key_value_words(answer->arena, set, key, set->points[point].values[key]);
    const char *label = label_of(answer, point, key_bit(key));
    return strchr(label, '=') == NULL ? label : arena_printf(answer->arena, "“%s”", words);
}

static void describe_gain(Answer *answer, int32_t faster, int32_t slower, int32_t key)
{
    const Result *high = &answer->set->points[faster].result;
    const Result *low = &answer->set->points[slower].result;
    const Ratio ratio = ratio_of_tps(high, low);
    const KeyMask others = answer->varying & ~key_bit(key);
    say(answer, "Throughput is %s times as high with %s as with %s%s%s.",
        rounded_to(ratio.value, ratio.value < 10 ? 3 : 2).text, value_of(answer, faster, key),
        value_of(answer, slower, key), others != 0 ? ", at " : "",
        others != 0 ? label_of(answer, faster, others) : "");
    const char *beyond = high->extrapolated != NULL ? high->extrapolated : low->extrapolated;
    const char *range = "";
    if (isfinite(ratio.low + ratio.high)) {
        const int32_t digits = ratio.value < 2 ? 3 : 2;
        range =
            arena_printf(answer->arena, ", and is likely between %s and %s times",
                         rounded_to(ratio.low, digits).text, rounded_to(ratio.high, digits).text);
    }
    say(answer, "That is the largest such difference in this sweep%s.", range);
    if (beyond != NULL) {
        say(answer, "That point is extrapolated: %s.", beyond);
    }
}

static void describe_largest_ratio(Answer *answer)
{
    const ResultSet *set = answer->set;
    Baseline baseline;
    const char *note = NULL;
    if (!choose_baseline(answer, &baseline, &note)) {
        return;
    }
    const int32_t *bases = baseline_points(answer->arena, set, baseline);
    int32_t widest = -1;
    Ratio largest = {1, 1, 1};
    for (int32_t i = 0; i < set->point_count; i++) {
        if (bases[i] < 0 || set->points[i].result.status == STATUS_FAILING ||
            set->points[bases[i]].result.status == STATUS_FAILING) {
            continue;
        }
        const Ratio ratio = ratio_with_noise(&set->points[i].result, &set->points[bases[i]].result);
        if ((ratio.low > 1 || ratio.high < 1) &&
            fabs(log(ratio.value)) > fabs(log(largest.value))) {
            largest = ratio;
            widest = i;
        }
    }
    const char *name = key_value_label(answer->arena, set, baseline.key, baseline.value);
    if (widest < 0) {
        say(answer,
            "No point's throughput differs from that with %s by more than the simulation's noise.",
            name);
        return;
    }
    const bool gains = largest.value > 1;
    describe_gain(answer, gains ? widest : bases[widest], gains ? bases[widest] : widest,
                  baseline.key);
    if (note != NULL && !same_ignoring_case(note, "none")) {
        say(answer, "%s", note);
    }
}

static bool meets_all(const Answer *answer, const Result *result)
{
    return requirements_first_unmet(answer->requirements, result) == NULL;
}

static bool has_order(const ResultSet *set, int32_t key)
{
    for (int32_t i = 0; i < set->point_count; i++) {
        if (isnan(key_value_rank(set, key, set->points[i].values[key]))) {
            return false;
        }
    }
    return true;
}

/* Along x, for one setting of the other keys: a limit, if all points to one side of it pass. */
static void describe_limit(Answer *answer, int32_t x_key, const PointGroups *curves, int32_t curve)
{
    const ResultSet *set = answer->set;
    int32_t lowest[2] = {-1, -1}; /* of the points that fail, and of those that pass */
    int32_t highest[2] = {-1, -1};
    double least[2] = {INFINITY, INFINITY};
    double most[2] = {-INFINITY, -INFINITY};
    for (int32_t i = 0; i < set->point_count; i++) {
        if (curves->group_of[i] == curve && set->points[i].result.status != STATUS_UNSUPPORTED) {
            const bool passes = meets_all(answer, &set->points[i].result);
            const double x = key_value_rank(set, x_key, set->points[i].values[x_key]);
            lowest[passes] = x < least[passes] ? i : lowest[passes];
            highest[passes] = x > most[passes] ? i : highest[passes];
            least[passes] = fmin(least[passes], x);
            most[passes] = fmax(most[passes], x);
        }
    }
    const char *name =
        label_of(answer, curves->first_point[curve], answer->varying & ~key_bit(x_key));
    const KeyMask x = key_bit(x_key);
    if (lowest[false] < 0 && lowest[true] < 0) {
        say(answer, "With %s, no point is supported.", name);
    } else if (lowest[false] < 0 || lowest[true] < 0) {
        say(answer, "With %s, that holds at %s point.", name, lowest[false] < 0 ? "every" : "no");
    } else if (most[true] < least[false]) {
        say(answer, "With %s, that holds up to %s, and fails from %s.", name,
            label_of(answer, highest[true], x), label_of(answer, lowest[false], x));
    } else if (least[true] > most[false]) {
        say(answer, "With %s, that fails up to %s, and holds from %s.", name,
            label_of(answer, highest[false], x), label_of(answer, lowest[true], x));
    } else {
        say(answer, "With %s, that holds at some points between %s and %s.", name,
            label_of(answer, lowest[true], x), label_of(answer, highest[true], x));
    }
}

static void describe_requirements(Answer *answer)
{
    const ResultSet *set = answer->set;
    const char *conditions =
        conditions_label(answer->arena, (Words){set->requirements, set->requirement_count});
    int32_t met = 0;
    for (int32_t i = 0; i < set->point_count; i++) {
        met += meets_all(answer, &set->points[i].result);
    }
    if (set->point_count == 1) {
        say(answer, "The prediction %s %s.", met > 0 ? "meets" : "does not meet", conditions);
        return;
    }
    say(answer, "The prediction meets %s at %d of %d points.", conditions, met, set->point_count);
    const PlotSpec curves_spec = {.name = ""};
    PlotPlan plan;
    Error unused;
    if (met == 0 || met == set->point_count ||
        !plot_plan_make(answer->arena, set, &curves_spec, &plan, &unused) || plan.x_key < 0 ||
        !has_order(set, plan.x_key)) {
        return;
    }
    const PointGroups curves = point_groups(answer->arena, set, ~key_bit(plan.x_key));
    for (int32_t curve = 0; curve < curves.count && curves.count <= MOST_LIMITS; curve++) {
        describe_limit(answer, plan.x_key, &curves, curve);
    }
}

static void describe_troubles(Answer *answer)
{
    const ResultSet *set = answer->set;
    for (Status status = STATUS_OVERLOADED; status <= STATUS_UNSUPPORTED; status++) {
        int32_t count = 0;
        int32_t first = 0;
        for (int32_t i = set->point_count - 1; i >= 0; i--) {
            count += set->points[i].result.status == status;
            first = set->points[i].result.status == status ? i : first;
        }
        const char *reason = set->points[first].result.reason;
        if (count > 0) {
            say(answer, "%d of %d points %s %s, starting with %s%s%s.", count, set->point_count,
                count == 1 ? "is" : "are", status_name(status),
                label_of(answer, first, answer->varying), reason != NULL ? ": " : "",
                reason != NULL ? reason : "");
        }
    }
}

static void describe_memory(Answer *answer)
{
    const ResultSet *set = answer->set;
    int32_t count = 0;
    int32_t first = 0;
    for (int32_t i = set->point_count - 1; i >= 0; i--) {
        if (result_point_lacks_memory(&set->points[i])) {
            count++;
            first = i;
        }
    }
    if (count > 0) {
        say(answer, "%d of %d points %s short of memory, starting with %s, which needs %s MB.",
            count, set->point_count, count == 1 ? "is" : "are",
            label_of(answer, first, answer->varying),
            rounded(set->points[first].result.total_mb).text);
    }
}

/* Clients that set the pace get their throughput, and an event's stall hardly dents it. */
static const char *telling_latency(const ResultSet *set)
{
    for (int32_t i = 0; i < set->point_count; i++) {
        if (set->points[i].result.event_count > 0) {
            return "max_ms";
        }
    }
    return result_set_uses(set, ".rate") || result_set_uses(set, ".think_time") ? "p99_ms" : NULL;
}

Words answer_sentences(Arena *arena, const ResultSet *set)
{
    Answer answer = {.arena = arena, .set = set, .varying = varying_keys(set)};
    answer.latency = telling_latency(set);
    answer.requirements = result_set_requirements(arena, set);
    if (set->point_count < set->sweep_point_count || set->point_count == 0) {
        say(&answer, "These results hold only %d of the sweep's %d points.", set->point_count,
            set->sweep_point_count);
    }
    if (set->point_count > 0 && answer.requirements.count > 0) {
        describe_requirements(&answer);
        say(&answer, "That makes no allowance for the model's error; partsim capacity gives a "
                     "range that does.");
    }
    if (set->point_count == 1) {
        describe_lone_point(&answer);
    } else if (set->point_count > 1) {
        if (answer.latency != NULL) {
            describe_latency(&answer);
        }
        describe_largest_ratio(&answer);
        describe_throughput(&answer);
        describe_troubles(&answer);
        describe_memory(&answer);
    }
    return answer.sentences;
}
