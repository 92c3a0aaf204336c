/* Adds the log's common and costly kinds of transaction to the inventory, as its statements. */
#include "base/interrupt.h"
#include "import/log/parts.h"
#include "import/log/script.h"

#include <math.h>
#include <stdlib.h>

#define NOTABLE_TIME_SHARE 0.02
/* A protocol that so few of a group's transactions use gets no clients of its own. */
#define NOTABLE_CALL_SHARE 0.02
/* Less between two statements is the round trip, which the model has already. */
#define NOTABLE_PAUSE_MS 2.0

static Protocol commonest(const double counts[PROTOCOLS])
{
    Protocol best = PROTOCOL_SIMPLE;
    for (Protocol at = PROTOCOL_EXTENDED; at <= PROTOCOL_PREPARED; at++) {
        best = counts[at] > counts[best] ? at : best;
    }
    return best;
}

/* A named statement that is parsed again for each use, as after DISCARD ALL, keeps no plan. */
static Protocol own_protocol(const ServerLog *log, const Kind *kind)
{
    const LoggedGroup *group = &log->traffic.groups.items[kind->group];
    const Totals *totals = &kind->totals;
    const Protocol protocol = commonest(totals->queries);
    const bool is_forgotten =
        group->discards > group->calls / 2 ||
        (totals->calls > 3 * group->sessions && totals->parses > totals->queries[protocol] / 2);
    return protocol == PROTOCOL_PREPARED && is_forgotten ? PROTOCOL_EXTENDED : protocol;
}

static Protocol protocol_of(const ServerLog *log, const Kind *kind)
{
    const Kinds *kinds = &log->traffic.kinds;
    double calls[PROTOCOLS] = {0};
    for (const Kind *at = kinds->items; at < kinds->items + kinds->count; at++) {
        calls[own_protocol(log, at)] += at->group == kind->group ? at->totals.calls : 0;
    }
    const Protocol own = own_protocol(log, kind);
    return calls[own] >= NOTABLE_CALL_SHARE * calls[commonest(calls)] ? own : commonest(calls);
}

/* The application's own work between its statements, during which it holds its locks. */
static double pause_ms_of(const Kind *kind)
{
    const Totals *totals = &kind->totals;
    double messages = 0;
    for (int32_t i = 0; i < kind->sample_count; i++) {
        for (int32_t j = 0; j < kind->samples[i].step_count; j++) {
            const LoggedStep *step = &kind->samples[i].steps[j];
            messages += (double)(!step->same_message && !step->is_inherited) / kind->sample_count;
        }
    }
    const double pause_ms = (1000 * totals->elapsed_s - totals->busy_ms) / totals->calls;
    return messages > 1.5 && totals->busy_ms > 0 && pause_ms > NOTABLE_PAUSE_MS * messages
               ? pause_ms
               : 0;
}

static bool add_script(ServerLog *log, const ScenarioFile *trial, const Kind *kind)
{
    Inventory *inventory = log->inventory;
    const ScriptRequest request = {&log->known,
                                   trial,
                                   isnan(inventory->now_s) ? inventory->schema.now_s
                                                           : inventory->now_s,
                                   protocol_of(log, kind),
                                   pause_ms_of(kind),
                                   log->ordinals,
                                   inventory};
    const LoggedScript script = logged_script(&inventory->arena, &request, kind);
    if (script.sql == NULL) {
        return false;
    }
    if (script.lacks_parameters) {
        inventory_warn(inventory,
                       "the log lacks the values of some parameters, which are drawn from "
                       "their whole columns; log_parameter_max_length = -1 logs them");
    }
    *ARENA_PUSH(&inventory->arena, inventory->statements, inventory->statement_count) =
        (RecordedStatement){.sql = script.sql,
                            .is_script = true,
                            .keys = script.keys,
                            .client = kind->group * PROTOCOLS + (int32_t)request.protocol,
                            .protocol = request.protocol,
                            .calls = kind->totals.calls,
                            .execution_ms = kind->totals.busy_ms};
    return true;
}

static int compare_calls(const void *left, const void *right)
{
    const Kind *a = *(const Kind *const *)left;
    const Kind *b = *(const Kind *const *)right;
    return a->totals.calls != b->totals.calls ? (a->totals.calls < b->totals.calls ? 1 : -1)
                                              : (a > b) - (a < b);
}

bool server_log_make_scripts(ServerLog *log, const ScenarioFile *trial, int32_t most, Error *error)
{
    Inventory *inventory = log->inventory;
    const Kinds *kinds = &log->traffic.kinds;
    const Kind **sorted = NEW(const Kind *, kinds->count + 1);
    int32_t count = 0;
    double total_ms = 0;
    for (const Kind *kind = kinds->items; kind < kinds->items + kinds->count; kind++) {
        if (server_log_has_kind(log, kind) && !kind_is_event(log, kind)) {
            sorted[count++] = kind;
            total_ms += kind->totals.busy_ms;
        }
    }
    qsort(sorted, (size_t)count, sizeof(const Kind *), compare_calls);
    inventory->statements = NULL;
    inventory->statement_count = 0;
    inventory->unlisted = (RecordedStatement){.calls = kinds->forgotten_calls};
    double unparsed = 0;
    for (int32_t i = 0; i < count && !interrupt_requested(); i++) {
        const Totals *totals = &sorted[i]->totals;
        const bool is_wanted = i < most || totals->busy_ms > NOTABLE_TIME_SHARE * total_ms;
        if (!is_wanted || !add_script(log, trial, sorted[i])) {
            inventory->unlisted.calls += totals->calls;
            inventory->unlisted.execution_ms += totals->busy_ms;
            unparsed += is_wanted ? totals->calls : 0;
        }
    }
    if (unparsed > 0) {
        inventory_warn(inventory,
                       "transactions that are left out, since their SQL does not parse or has too "
                       "many values: %.0f",
                       unparsed);
    }
    free(sorted);
    return interrupt_check(error);
}
