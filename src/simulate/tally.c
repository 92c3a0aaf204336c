#include "simulate/tally.h"

#include <stdlib.h>

static const double SLOW_NS = 100e6;

void tally_init(Tally *tally, const Scenario *scenario)
{
    *tally = (Tally){
        .scenario = scenario,
        .scripts = NEW(FlowTally, scenario->client_script_count),
        .groups = scenario->group_count > 1 ? NEW(FlowTally, scenario->group_count) : NULL,
        .events = NEW(EventTally, scenario->event_count),
        .notes = NEW(CommandNotes, scenario->script_count),
        .done = NEW(int64_t, (int64_t)scenario->group_count * scenario->client_script_count),
        .skipped = NEW(double, scenario->group_count),
        .overloaded = NEW(bool, scenario->group_count),
    };
}

void tally_free(Tally *tally)
{
    free(tally->scripts);
    free(tally->groups);
    free(tally->events);
    free(tally->notes);
    free(tally->done);
    free(tally->skipped);
    free(tally->overloaded);
}

void tally_transaction(Tally *tally, int32_t group, int32_t script, Failure outcome,
                       double latency_ns, const double *wait_ns, int64_t weight)
{
    FlowTally *of_script = &tally->scripts[script];
    FlowTally *of_group = tally->groups != NULL ? &tally->groups[group] : NULL;
    tally->outcomes[outcome] += weight;
    if (outcome != FAILURE_NONE) {
        of_script->errors += weight;
        if (of_group != NULL) {
            of_group->errors += weight;
        }
        return;
    }
    histogram_add_many(&of_script->latencies, latency_ns, weight);
    if (of_group != NULL) {
        histogram_add_many(&of_group->latencies, latency_ns, weight);
    }
    for (int32_t event = 0; wait_ns != NULL && event < RESOURCE_COUNT; event++) {
        of_script->wait_ns[event] += wait_ns[event] * (double)weight;
    }
    const double limit_ns = tally->scenario->groups[group].latency_limit_ns;
    tally->done[(int64_t)group * tally->scenario->client_script_count + script] += weight;
    tally->latency_ns += latency_ns * (double)weight;
    tally->late += limit_ns > 0 && latency_ns > limit_ns ? weight : 0;
    tally->slower_than_100_ms += latency_ns > SLOW_NS ? weight : 0;
}

static void close_flows(FlowTally *flows, int32_t count, double span_ns)
{
    for (int32_t i = 0; i < count; i++) {
        FlowTally *flow = &flows[i];
        batch_series_add(&flow->rate, (double)(flow->latencies.count - flow->count_at_last_batch),
                         span_ns);
        flow->count_at_last_batch = flow->latencies.count;
    }
}

void tally_close_batch(Tally *tally)
{
    const double span_ns = tally->measured_ns - tally->measured_at_last_batch_ns;
    const int64_t done = tally->outcomes[FAILURE_NONE];
    batch_series_add(&tally->rate, (double)(done - tally->done_at_last_batch), span_ns);
    tally->done_at_last_batch = done;
    tally->measured_at_last_batch_ns = tally->measured_ns;
    close_flows(tally->scripts, tally->scenario->client_script_count, span_ns);
    if (tally->groups != NULL) {
        close_flows(tally->groups, tally->scenario->group_count, span_ns);
    }
}

static void extend_series(BatchSeries *rate, int64_t count, int64_t *count_at_last_batch)
{
    if (rate->count > 0) {
        rate->numerators[rate->count - 1] += (double)(count - *count_at_last_batch);
        *count_at_last_batch = count;
    }
}

static void extend_flows(FlowTally *flows, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        extend_series(&flows[i].rate, flows[i].latencies.count, &flows[i].count_at_last_batch);
    }
}

void tally_extend_batch(Tally *tally)
{
    extend_series(&tally->rate, tally->outcomes[FAILURE_NONE], &tally->done_at_last_batch);
    extend_flows(tally->scripts, tally->scenario->client_script_count);
    if (tally->groups != NULL) {
        extend_flows(tally->groups, tally->scenario->group_count);
    }
}

void tally_note_commands(Tally *tally, int32_t script, const struct StagedCommand *assumed,
                         const char *refusal)
{
    CommandNotes *notes = &tally->notes[script];
    notes->assumed = notes->assumed != NULL ? notes->assumed : assumed;
    notes->refusal = notes->refusal != NULL ? notes->refusal : refusal;
}
