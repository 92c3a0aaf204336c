#include "import/causes.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>

/* Two figures differ much beyond both the factor and the gap. Cold caches alone add a tenth of a
 * millisecond to a statement. */
static const double NOTABLE_FACTOR = 3;
static const double NOTABLE_GAP_MS = 0.2;
static const double NOTABLE_GAP_BLOCKS = 20;
static const double NOTABLE_IO_SHARE = 0.3;
enum { FEWEST_FOR_A_HABIT = 5 };

/* The median of observed over modelled time; 1 if too few scripts have both. */
static double usual_ratio(const ImportedScripts *imported, bool of_planning)
{
    double *ratios = NEW(double, imported->count + 1);
    int32_t count = 0;
    for (int32_t i = 0; i < imported->count; i++) {
        const Agreement *agreement = &imported->scripts[i].agreement;
        ratios[count] = of_planning
                            ? agreement->observed.planning_ms / agreement->modelled.planning_ms
                            : agreement->observed.execution_ms / agreement->modelled.execution_ms;
        count += isfinite(ratios[count]);
    }
    gsl_sort(ratios, 1, (size_t)count);
    const double usual = count >= FEWEST_FOR_A_HABIT ? ratios[count / 2] : 1;
    free(ratios);
    return usual;
}

static bool far_exceeds(double one, double other, double gap)
{
    return one > NOTABLE_FACTOR * other && one > other + gap;
}

/* What most scripts share is said once, and not of each. */
static bool took_far_longer(double one_ms, double other_ms, double usual)
{
    return far_exceeds(one_ms, other_ms * fmax(usual, 1), NOTABLE_GAP_MS);
}

static const char *cause_in_running(const ScriptTrial *trial, const Agreement *agreement,
                                    double usual)
{
    const CallFigures *observed = &agreement->observed;
    const CallFigures *modelled = &agreement->modelled;
    const RecordedStatement *statement = trial->statement;
    const bool is_slower = took_far_longer(observed->execution_ms, modelled->execution_ms, usual);
    const bool is_faster =
        took_far_longer(modelled->execution_ms, observed->execution_ms, 1 / usual);
    const bool reads_more = far_exceeds(observed->blocks, modelled->blocks, NOTABLE_GAP_BLOCKS);
    const bool reads_less = far_exceeds(modelled->blocks, observed->blocks, NOTABLE_GAP_BLOCKS);
    if (is_slower && statement->io_ms > NOTABLE_IO_SHARE * statement->execution_ms) {
        return "the server waited for its disk";
    }
    if (trial->guesses_range && trial->knows_sizes && (is_slower || reads_more)) {
        return "its range is wider than the guess, or its other conditions match more rows; "
               "correct range_share";
    }
    if (!trial->knows_sizes && is_slower) {
        return "its tables are probably larger than assumed; give their sizes with --rows";
    }
    if (!trial->knows_sizes) {
        return is_faster || reads_less
                   ? "the sizes of its tables are only assumed; give them with --rows"
                   : NULL;
    }
    if (reads_more) {
        return "the server read far more pages, so it has another plan, skewed values or dead rows";
    }
    if (is_slower) {
        return "the server waited for locks or a CPU, or ran code that is not modelled";
    }
    if (is_faster && statement->is_script) {
        return "the server read fewer rows than the model, or did not wait for its commit";
    }
    if (reads_less || (is_faster && isnan(observed->blocks))) {
        return "the model reads far more; a hidden constant may pick a partial index or a rare "
               "value, so write the real one into the script";
    }
    return is_faster ? "the server is faster than the machine profile" : NULL;
}

static const char *cause_in_planning(const ScriptTrial *trial, const Agreement *agreement,
                                     double usual)
{
    const double observed_ms = agreement->observed.planning_ms;
    const double modelled_ms = agreement->modelled.planning_ms;
    const bool server_plans = plans_most_calls(trial->statement);
    if (observed_ms > 0 && modelled_ms > 0 && !server_plans) {
        return "the server keeps its plan and the model does not; some parameters may be "
               "constants, so write the real ones into the script";
    }
    if (server_plans && took_far_longer(observed_ms, modelled_ms, usual)) {
        return "the server plans more: its connections may be short-lived, or it prunes less or "
               "reuses fewer plans";
    }
    return took_far_longer(modelled_ms, observed_ms, 1 / usual)
               ? "the server plans less: it prunes by a hidden constant"
               : NULL;
}

void name_causes(ImportedScripts *imported, const ScriptTrial *trials)
{
    const double running = usual_ratio(imported, false);
    const double planning = usual_ratio(imported, true);
    bool knows_sizes = true;
    for (int32_t i = 0; i < imported->count; i++) {
        Agreement *agreement = &imported->scripts[i].agreement;
        const char *cause = cause_in_running(&trials[i], agreement, running);
        agreement->cause =
            cause != NULL ? cause : cause_in_planning(&trials[i], agreement, planning);
        knows_sizes = knows_sizes && trials[i].knows_sizes;
    }
    imported->usual_ratio = running;
    if (fmax(running, 1 / running) > NOTABLE_FACTOR) {
        imported->usual_cause =
            !knows_sizes  ? "the tables' sizes are only assumed (give them with --rows), or the "
                            "server is not like the machine profile"
            : running > 1 ? "the server is slower or busier than the machine profile"
                          : "the server is faster than the machine profile";
    }
}
