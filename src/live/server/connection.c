#include "live/server/connection.h"

#include "base/interrupt.h"
#include "base/number.h"

#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { POLL_MS = 100, CANCEL_MESSAGE_BYTES = 256 };
static const char DEFAULT_CONNECT_TIMEOUT_S[] = "30";

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

static bool socket_is_ready(const PGconn *connection, short events)
{
    struct pollfd socket = {.fd = PQsocket(connection), .events = events};
    return poll(&socket, 1, POLL_MS) > 0;
}

/* libpq's messages run over several indented lines. */
static bool fail_with_libpq_message(const PGconn *connection, const char *context, Error *error)
{
    Text line = {0};
    for (const char *at = skip_spaces(PQerrorMessage(connection)); *at != '\0';) {
        const size_t length = strcspn(at, "\n");
        text_append(&line, line.length > 0 ? "; " : "");
        text_append_bytes(&line, at, length);
        at = skip_spaces(at + length);
    }
    error_record(error, ERROR_SYSTEM, (Origin){0}, "%s: %s", context, text_string(&line));
    text_free(&line);
    return false;
}

/* Only libpq's blocking call gives each host its own connect_timeout. It runs on a thread, so that
 * Ctrl-C need not wait for it. Whichever side is done with the attempt last frees it. */
typedef struct {
    Arena arena;
    Words keywords;
    Words values;
    PGconn *connection;
    atomic_bool is_half_released;
} Attempt;

static void free_attempt(Attempt *attempt)
{
    PQfinish(attempt->connection);
    arena_free(&attempt->arena);
    free(attempt);
}

static void release_attempt(Attempt *attempt)
{
    if (atomic_exchange(&attempt->is_half_released, true)) {
        free_attempt(attempt);
    }
}

static void *connect_blocking(void *context)
{
    Attempt *attempt = context;
    attempt->connection = PQconnectdbParams(attempt->keywords.items, attempt->values.items, 0);
    release_attempt(attempt);
    return NULL;
}

static Attempt *new_attempt(const Dsn *dsn)
{
    Attempt *attempt = NEW(Attempt, 1);
    Arena *arena = &attempt->arena;
    Dsn full = dsn_with(arena, dsn, "client_encoding", "UTF8");
    full = dsn_with(arena, &full, "fallback_application_name", "partsim");
    if (dsn_value(dsn, "connect_timeout") == NULL && getenv("PGCONNECT_TIMEOUT") == NULL) {
        full = dsn_with(arena, &full, "connect_timeout", DEFAULT_CONNECT_TIMEOUT_S);
    }
    for (int32_t i = 0; i < full.keywords.count; i++) {
        words_add(arena, &attempt->keywords, arena_string(arena, full.keywords.items[i]));
        words_add(arena, &attempt->values, arena_string(arena, full.values.items[i]));
    }
    words_add(arena, &attempt->keywords, NULL);
    words_add(arena, &attempt->values, NULL);
    return attempt;
}

static bool joins_soon(pthread_t thread)
{
    struct timespec deadline;
    (void)clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += POLL_MS * (long)NS_PER_MS;
    deadline.tv_sec += deadline.tv_nsec / (long)NS_PER_S;
    deadline.tv_nsec %= (long)NS_PER_S;
    return pthread_timedjoin_np(thread, NULL, &deadline) == 0;
}

static PGconn *open_connection(const Dsn *dsn, bool interruptible, Error *error)
{
    Attempt *attempt = new_attempt(dsn);
    pthread_t thread;
    if (pthread_create(&thread, NULL, connect_blocking, attempt) != 0) {
        free_attempt(attempt);
        (void)error_set(error, ERROR_SYSTEM, "cannot connect: no thread can be started");
        return NULL;
    }
    while (!joins_soon(thread)) {
        if (interruptible && !interrupt_check(error)) {
            (void)pthread_detach(thread);
            release_attempt(attempt);
            return NULL;
        }
    }
    PGconn *connection = NULL;
    if (PQstatus(attempt->connection) == CONNECTION_OK) {
        connection = attempt->connection;
        attempt->connection = NULL;
        PQsetNoticeProcessor(connection, ignore_notice, NULL);
    } else {
        (void)fail_with_libpq_message(attempt->connection, "cannot connect", error);
    }
    release_attempt(attempt);
    return connection;
}

PGconn *connection_open(const Dsn *dsn, Error *error)
{
    return open_connection(dsn, true, error);
}

PGconn *connection_open_regardless(const Dsn *dsn, Error *error)
{
    return open_connection(dsn, false, error);
}

bool connection_is_local(const PGconn *connection)
{
    const char *address = PQhostaddr(connection);
    return address[0] == '\0' || starts_with(address, "127.") || strcmp(address, "::1") == 0;
}

static void cancel_statement(PGconn *connection)
{
    char message[CANCEL_MESSAGE_BYTES];
    PGcancel *cancel = PQgetCancel(connection);
    if (cancel != NULL) {
        PQcancel(cancel, message, sizeof message);
        PQfreeCancel(cancel);
    }
}

/* Takes the result, and gives it back only if the statement succeeded. */
static PGresult *checked(const PGconn *connection, PGresult *result, Error *error)
{
    const ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_EMPTY_QUERY) {
        return result;
    }
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (message == NULL || state == NULL) {
        fail_with_libpq_message(connection, "lost the server", error);
    } else {
        error_record(error, ERROR_SYSTEM, (Origin){0}, "the server says: %s%s%s [%s]", message,
                     hint == NULL ? "" : ". ", hint == NULL ? "" : hint, state);
    }
    PQclear(result);
    return NULL;
}

static PGresult *next_result(PGconn *connection)
{
    while (PQisBusy(connection) != 0) {
        if (socket_is_ready(connection, POLLIN)) {
            if (PQconsumeInput(connection) == 0) {
                break;
            }
        } else if (interrupt_requested()) {
            cancel_statement(connection);
        }
    }
    return PQgetResult(connection);
}

/* The rows of COPY TO are read and dropped. COPY FROM is made to fail, for want of any. */
static void end_copy(PGconn *connection, ExecStatusType status)
{
    if (status == PGRES_COPY_IN) {
        (void)PQputCopyEnd(connection, "pgbench has no rows to send");
    }
    for (char *row = NULL; status == PGRES_COPY_OUT && PQgetCopyData(connection, &row, 0) > 0;) {
        PQfreemem(row);
    }
}

PGresult *connection_last_result(PGconn *connection, int sent)
{
    PGresult *last = NULL;
    for (PGresult *next = sent != 0 ? next_result(connection) : NULL; next != NULL;
         next = next_result(connection)) {
        end_copy(connection, PQresultStatus(next));
        /* A fatal error is followed by the loss of the connection, which says less. */
        const bool keeps_error = last != NULL && PQresultStatus(last) == PGRES_FATAL_ERROR;
        PQclear(keeps_error ? next : last);
        last = keeps_error ? last : next;
    }
    return last;
}

PGresult *connection_checked(const PGconn *connection, PGresult *result, Error *error)
{
    if (!interrupt_check(error)) {
        PQclear(result);
        return NULL;
    }
    return checked(connection, result, error);
}

PGresult *connection_await(PGconn *connection, int sent, Error *error)
{
    return connection_checked(connection, connection_last_result(connection, sent), error);
}

PGresult *connection_query(PGconn *connection, const char *sql, Error *error)
{
    return connection_await(connection, PQsendQuery(connection, sql), error);
}

bool connection_run(PGconn *connection, const char *sql, Error *error)
{
    PGresult *result = connection_query(connection, sql, error);
    PQclear(result);
    return result != NULL;
}

bool connection_run_regardless(PGconn *connection, const char *sql, Error *error)
{
    PGresult *result = checked(connection, PQexec(connection, sql), error);
    PQclear(result);
    return result != NULL;
}

const char *connection_value(Arena *arena, PGconn *connection, const char *sql, Error *error)
{
    PGresult *result = connection_query(connection, sql, error);
    if (result == NULL) {
        return NULL;
    }
    const char *value = arena_string(arena, PQntuples(result) > 0 ? PQgetvalue(result, 0, 0) : "");
    PQclear(result);
    return value;
}

double field_number(const PGresult *result, int32_t row, int32_t column)
{
    double value = 0;
    Error ignored;
    return parse_number(PQgetvalue(result, row, column), &value, &ignored) ? value : NAN;
}
