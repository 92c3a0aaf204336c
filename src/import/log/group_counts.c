#include "import/log/group_counts.h"

#include <math.h>

/* Few disks flush so quickly. */
static const double UNFLUSHED_MS = 0.15;

void group_count_duration(LoggedGroup *group, const Transaction *transaction, double duration_ms)
{
    group->write_commits += transaction->commits_write;
    group->unflushed += transaction->commits_write && duration_ms < UNFLUSHED_MS;
}

static void group_count_speed(LoggedGroup *group, double duration_ms)
{
    if (duration_ms >= QUICK_MS) {
        group->least_ms = fmin(group->least_ms, duration_ms);
        durations_add(&group->durations, duration_ms);
    } else {
        group->quick_queries++;
    }
}

void group_count_statement(LoggedGroup *group, Transaction *transaction, const Arrival *arrival,
                           double parses)
{
    const Verb verb = arrival->step.shape.verb;
    if (verb == VERB_READ || verb == VERB_WRITE) {
        transaction->totals.queries[arrival->step.protocol]++;
        transaction->totals.parses += parses;
        group->queries++;
        group->reads += verb == VERB_READ;
        group->timed_queries += arrival->message->has_duration;
    }
    if (verb == VERB_COMMIT || verb == VERB_ROLLBACK) {
        group->blocks++;
        group->unpaired += !transaction->is_in_block;
    }
    if ((arrival->step.shape.names_schema || verb == VERB_DDL) && !transaction->names_schema) {
        transaction->names_schema = true;
        group_count_start(group, arrival->entry->time_s);
    }
    group->discards += verb == VERB_DISCARD;
    group->unwritten += verb == VERB_OTHER || verb == VERB_EXECUTE;
    transaction->has_written |= verb == VERB_WRITE;
    /* The extended protocol commits a lone statement at the Sync, which no line times. */
    transaction->commits_write =
        transaction->has_written && !transaction->has_failed && !arrival->step.same_message &&
        (transaction->is_in_block ? verb == VERB_COMMIT
                                  : arrival->step.protocol == PROTOCOL_SIMPLE);
    if (arrival->message->has_duration) {
        group_count_speed(group, arrival->message->duration_ms);
        group_count_duration(group, transaction, arrival->message->duration_ms);
    }
}

void group_count_transaction(LoggedGroup *group, const Transaction *transaction, double last_end_s)
{
    const double pause_s = transaction->start_s - last_end_s;
    const bool is_first = last_end_s == 0 || pause_s < -MOST_DISORDER_S;
    group->calls++;
    group->first_s = fmin(group->first_s, transaction->start_s);
    group->last_s = fmax(group->last_s, transaction->end_s);
    group->sessions += is_first;
    group->pauses += !is_first;
    group->paused_s += is_first ? 0 : pause_s;
    group->connected_s += transaction->end_s - transaction->start_s + (is_first ? 0 : pause_s);
}
