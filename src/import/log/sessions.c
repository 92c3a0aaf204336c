#include "import/log/sessions.h"

#include "import/log/group_counts.h"
#include "import/log/lasting.h"

#include <math.h>
#include <stdlib.h>

enum { TABLE_SIZE = 1 << 15, MOST_HELD_BYTES = 32 << 20 };
enum { MOST_EARLY = 32 };
/* For so long, a COMMIT may end a transaction that began before the log. */
#define EARLY_S 10.0

/* A transaction is finished only by the session's next statement, since its duration, its failure
 * or more of its batch may follow. */
typedef struct {
    uint64_t key;
    uint64_t group_key;
    int32_t group;
    int64_t last_used;
    double last_end_s; /* of its last transaction on the schema; 0 before the first */
    Transaction transaction;
    bool awaits_duration;
    Totals ahead; /* parsing and binding of the next statement */
    bool has_had_block;
    uint64_t early[MOST_EARLY]; /* the kinds of its statements before that */
    int32_t early_count;
    Lasting lasting;
} Session;

struct Sessions {
    Traffic *traffic;
    Shapes *shapes;
    Session *items;
    int32_t count;
    int32_t positions[TABLE_SIZE]; /* a hash table of them, each plus 1 */
    int64_t uses;
    size_t held_bytes;
    Text arguments;
};

Sessions *sessions_new(const Known *known, Traffic *traffic)
{
    Sessions *sessions = NEW(Sessions, 1);
    sessions->traffic = traffic;
    sessions->shapes = shapes_new(known);
    sessions->items = NEW(Session, MAX_SESSIONS);
    return sessions;
}

static void finish_transaction(Sessions *sessions, Session *session)
{
    Transaction *transaction = &session->transaction;
    if (!transaction->is_begun) {
        return;
    }
    Traffic *traffic = sessions->traffic;
    LoggedGroup *group = &traffic->groups.items[session->group];
    if (transaction->dump >= DUMP_OF_SCHEMA) {
        transaction_become_dump(transaction);
    }
    const bool is_long =
        transaction->longest_pause_s >= LONG_TRANSACTION_S + traffic->lacks_milliseconds;
    if (transaction->is_cut) {
        group->cut++;
    } else if (!transaction->names_schema) {
        group->other_calls += transaction->step_count > 0;
    } else if (!transaction->is_in_block || is_long) {
        const Instance instance = transaction_instance(transaction);
        transaction->totals.elapsed_s = fmax(0, transaction->end_s - transaction->start_s);
        const uint64_t key =
            kinds_add(&traffic->kinds, session->group, is_long, &instance, &transaction->totals);
        if (!session->has_had_block && session->early_count < MOST_EARLY) {
            session->early[session->early_count++] = key;
        }
        group_count_transaction(group, transaction, session->last_end_s);
        session->last_end_s = transaction->end_s;
    }
    transaction_clear(transaction);
}

static void end_session(Sessions *sessions, Session *session)
{
    finish_transaction(sessions, session);
    transaction_cut(&session->transaction);
    free(session->lasting.items);
    *session = (Session){.key = session->key, .group = NO_GROUP};
}

static int32_t *position_of(Sessions *sessions, uint64_t key)
{
    uint64_t at = key % TABLE_SIZE;
    while (sessions->positions[at] != 0 &&
           sessions->items[sessions->positions[at] - 1].key != key) {
        at = (at + 1) % TABLE_SIZE;
    }
    return &sessions->positions[at];
}

static int compare_last_use(const void *left, const void *right)
{
    const int64_t a = ((const Session *)left)->last_used;
    const int64_t b = ((const Session *)right)->last_used;
    return (a < b) - (a > b);
}

/* Most logs do not say when a session ends. */
static void end_idlest(Sessions *sessions)
{
    qsort(sessions->items, (size_t)sessions->count, sizeof(Session), compare_last_use);
    while (sessions->count > MAX_SESSIONS / 2) {
        Session *session = &sessions->items[--sessions->count];
        sessions->held_bytes -= transaction_bytes(&session->transaction);
        end_session(sessions, session);
    }
    memset(sessions->positions, 0, sizeof sessions->positions);
    for (int32_t i = 0; i < sessions->count; i++) {
        *position_of(sessions, sessions->items[i].key) = i + 1;
    }
}

static Session *session_of(Sessions *sessions, uint64_t key)
{
    if (sessions->count == MAX_SESSIONS) {
        end_idlest(sessions);
    }
    int32_t *position = position_of(sessions, key);
    if (*position == 0) {
        sessions->items[sessions->count] = (Session){.key = key, .group = NO_GROUP};
        *position = ++sessions->count;
    }
    Session *session = &sessions->items[*position - 1];
    session->last_used = ++sessions->uses;
    return session;
}

/* Frees the buffers of those between transactions, and cuts the largest of the others. */
static void release_memory(Sessions *sessions)
{
    const size_t fair_bytes = MOST_HELD_BYTES / 2 / (size_t)sessions->count;
    sessions->held_bytes = 0;
    for (Session *session = sessions->items; session < sessions->items + sessions->count;
         session++) {
        Transaction *transaction = &session->transaction;
        if (!transaction->is_in_block) {
            finish_transaction(sessions, session);
        }
        if (transaction_bytes(transaction) > fair_bytes) {
            transaction_cut(transaction);
            transaction->is_cut = transaction->is_begun;
        }
        sessions->held_bytes += transaction_bytes(transaction);
    }
}

/* Without names in its prefix, a session keeps those of "connection authorized". */
static void choose_group(Sessions *sessions, Session *session, const LogEntry *entry)
{
    const uint64_t key = logged_group_key(entry);
    if (session->group == NO_GROUP || key != session->group_key) {
        session->group_key = key;
        session->group = groups_find(&sessions->traffic->groups, entry);
        sessions->traffic->lacks_groups |= session->group == NO_GROUP;
    }
}

static void begin_transaction(Session *session, double start_s)
{
    Transaction *transaction = &session->transaction;
    transaction->is_begun = true;
    transaction->start_s = start_s;
    transaction->end_s = start_s;
    lasting_bequeath(&session->lasting, transaction);
}

static bool continues(const Transaction *transaction, const Arrival *arrival)
{
    const LogEntry *entry = arrival->entry;
    if (arrival->step.same_message) {
        return transaction->is_in_block || transaction->step_count == 0 ||
               (transaction->steps[transaction->step_count - 1].shape.verb != VERB_COMMIT &&
                transaction->steps[transaction->step_count - 1].shape.verb != VERB_ROLLBACK);
    }
    if (entry->session == 0 || entry->time_s < transaction->end_s - MOST_DISORDER_S) {
        return false;
    }
    /* Statements that are sent before one Sync share a transaction without a BEGIN. */
    if (entry->transaction != 0 && transaction->number != 0) {
        return entry->transaction == transaction->number;
    }
    return transaction->is_in_block && arrival->step.shape.verb != VERB_BEGIN;
}

static void add_step(Session *session, Arrival *arrival)
{
    Transaction *transaction = &session->transaction;
    Shape *shape = &arrival->step.shape;
    const bool ends = shape->verb == VERB_COMMIT || shape->verb == VERB_ROLLBACK;
    transaction->dump = dump_stage_after(transaction->dump, shape->verb, arrival->sql);
    if (shape->verb == VERB_CUT || transaction->dump >= DUMP_OF_SCHEMA) {
        transaction_cut(transaction);
    } else if (shape->verb == VERB_DISCARD) {
        session->lasting.count = 0;
    } else if (shape->verb == VERB_SET && !transaction->is_in_block) {
        transaction_disinherit(transaction, shape->id);
        lasting_change(&session->lasting, *shape, arrival->sql, arrival->parameters);
    } else if (shape->verb == VERB_COMMIT && transaction->has_failed) {
        *shape = (Shape){.id = ~shape->id, .verb = VERB_ROLLBACK};
    }
    if (shape->verb != VERB_OTHER && shape->verb != VERB_EXECUTE) {
        transaction_add(transaction, arrival->step, arrival->sql, arrival->parameters);
    }

    transaction->has_failed &= shape->verb != VERB_ROLLBACK_TO;
    transaction->is_in_block = shape->verb == VERB_BEGIN || (transaction->is_in_block && !ends);
}

/* A session whose first COMMIT has no BEGIN was in a transaction when the log began. */
static void drop_early(Traffic *traffic, Session *session, const Arrival *arrival)
{
    const Verb verb = arrival->step.shape.verb;
    const bool ends = verb == VERB_COMMIT || verb == VERB_ROLLBACK;
    if (ends && !session->has_had_block && !arrival->step.same_message &&
        arrival->entry->session != 0 && arrival->entry->time_s < traffic->first_s + EARLY_S) {
        for (int32_t i = 0; i < session->early_count; i++) {
            kinds_retract(&traffic->kinds, session->early[i]);
        }
        transaction_clear(&session->transaction);
    }
    session->has_had_block |= ends || verb == VERB_BEGIN;
}

static void take_statement(Sessions *sessions, Session *session, Arrival *arrival)
{
    Transaction *transaction = &session->transaction;
    const LogEntry *entry = arrival->entry;
    const double spent_ms =
        arrival->step.same_message ? 0 : arrival->message->duration_ms + session->ahead.busy_ms;
    const double start_s = entry->time_s - spent_ms / 1000;
    drop_early(sessions->traffic, session, arrival);
    if (!transaction->is_begun || !continues(transaction, arrival)) {
        finish_transaction(sessions, session);
        choose_group(sessions, session, entry);
        if (session->group == NO_GROUP) {
            return;
        }
        begin_transaction(session, start_s);
    }
    transaction->number = entry->transaction != 0 ? entry->transaction : transaction->number;
    transaction->longest_pause_s = fmax(transaction->longest_pause_s, start_s - transaction->end_s);
    transaction->end_s = entry->time_s;
    transaction->totals.busy_ms += spent_ms;
    group_count_statement(&sessions->traffic->groups.items[session->group], transaction, arrival,
                          session->ahead.parses);
    add_step(session, arrival);
    session->ahead = (Totals){0};
}

static void take_statements(Sessions *sessions, Session *session, const LogEntry *entry,
                            const Message *message)
{
    const Protocol extended = message->is_named ? PROTOCOL_PREPARED : PROTOCOL_EXTENDED;
    bool same_message = false;
    for (const char *rest = message->sql; *rest != '\0';) {
        Arrival arrival = {entry, message, .parameters = message->parameters};
        arrival.step.shape = shapes_take(sessions->shapes, rest, &arrival.sql, &rest);
        arrival.step.protocol = message->kind == MESSAGE_QUERY ? PROTOCOL_SIMPLE : extended;
        arrival.step.same_message = same_message;
        const char *prepared = arrival.step.shape.verb == VERB_EXECUTE
                                   ? message_prepared(entry, arrival.sql, &sessions->arguments)
                                   : NULL;
        if (prepared != NULL) {
            arrival.step.shape = shapes_take(sessions->shapes, prepared, &arrival.sql, &prepared);
            arrival.step.protocol = PROTOCOL_PREPARED;
            arrival.parameters = slice_of(text_string(&sessions->arguments));
        }
        if (arrival.step.shape.verb != VERB_NONE) {
            take_statement(sessions, session, &arrival);
            same_message = true;
        }
    }
    session->awaits_duration = !message->has_duration && same_message;
    Traffic *traffic = sessions->traffic;
    traffic->first_s = fmin(traffic->first_s, entry->time_s);
    traffic->last_s = fmax(traffic->last_s, entry->time_s);
    traffic->lacks_sessions |= entry->session == 0;
    traffic->lacks_milliseconds |= !entry->has_milliseconds;
    traffic->has_unknown_zone |= entry->has_unknown_zone;
}

/* With log_duration, the two steps before an execution also have lines without a statement. */
static void take_duration(Sessions *sessions, Session *session, const LogEntry *entry,
                          const Message *message)
{
    Transaction *transaction = &session->transaction;
    const bool is_last = message->kind == MESSAGE_FETCH ||
                         (message->kind == MESSAGE_DURATION && session->awaits_duration);
    if (is_last && transaction->is_begun) {
        group_count_duration(&sessions->traffic->groups.items[session->group], transaction,
                             message->duration_ms);
        transaction->totals.busy_ms += message->duration_ms;
        transaction->end_s = entry->time_s;
    } else if (message->kind == MESSAGE_DURATION && ++session->ahead.calls > 2) {
        finish_transaction(sessions, session);
        choose_group(sessions, session, entry);
        session->ahead.busy_ms = 0;
        if (session->group != NO_GROUP) {
            sessions->traffic->groups.items[session->group].untold_queries++;
        }
    } else {
        session->ahead.busy_ms += message->duration_ms;
        session->ahead.parses += message->kind == MESSAGE_PARSE && message->is_named;
    }
    session->awaits_duration = message->kind == MESSAGE_FETCH && !message->has_duration;
}

/* log_statement has logged a statement that then fails, unless it did so while it was parsed. */
static void take_error(Sessions *sessions, Session *session, const LogEntry *entry)
{
    Transaction *transaction = &session->transaction;
    if (session->awaits_duration && transaction->step_count > 0 && entry->statement.length > 0) {
        const char *last =
            transaction->texts.bytes + transaction->steps[transaction->step_count - 1].sql;
        transaction->step_count -= strstr(entry->statement.start, last) != NULL;
        transaction->names_schema = false;
        for (int32_t i = 0; i < transaction->step_count; i++) {
            const Shape *shape = &transaction->steps[i].shape;
            transaction->names_schema |= shape->names_schema || shape->verb == VERB_DDL;
        }
    }
    if (!transaction->is_in_block) {
        finish_transaction(sessions, session);
        choose_group(sessions, session, entry);
    }
    if (session->group != NO_GROUP) {
        sessions->traffic->groups.items[session->group].failures++;
    }
    transaction->has_failed = transaction->is_in_block;
    session->awaits_duration = false;
    session->ahead = (Totals){0};
}

void sessions_take(void *context, const LogEntry *entry)
{
    Sessions *sessions = context;
    const Message message = entry->severity == SEVERITY_LOG ? message_of(entry) : (Message){0};
    if (message.kind == MESSAGE_OTHER && entry->severity != SEVERITY_ERROR) {
        return;
    }
    Session *session = session_of(sessions, entry->session);
    sessions->held_bytes -= transaction_bytes(&session->transaction);
    if (entry->severity == SEVERITY_ERROR) {
        take_error(sessions, session, entry);
    } else if (message.kind == MESSAGE_QUERY || message.kind == MESSAGE_EXECUTE) {
        take_statements(sessions, session, entry, &message);
    } else if (message.kind < MESSAGE_CONNECTION) {
        take_duration(sessions, session, entry, &message);
    } else {
        end_session(sessions, session);
    }
    if (message.kind == MESSAGE_CONNECTION && entry->database.length == 0 && entry->session != 0) {
        const LogEntry named = message_connection(entry);
        session->group = groups_find(&sessions->traffic->groups, &named);
        session->group_key = logged_group_key(entry);
        session->last_used = sessions->uses;
    }
    sessions->held_bytes += transaction_bytes(&session->transaction);
    if (sessions->held_bytes > MOST_HELD_BYTES) {
        release_memory(sessions);
    }
}

void sessions_finish(Sessions *sessions)
{
    for (int32_t i = 0; i < sessions->count; i++) {
        end_session(sessions, &sessions->items[i]);
    }
    shapes_free(sessions->shapes);
    text_free(&sessions->arguments);
    free(sessions->items);
    free(sessions);
}
