/* A [client] section for each application and role, and each protocol that it uses. */
#include "base/ini.h"
#include "base/number.h"
#include "import/ini_text.h"
#include "import/log/parts.h"

#include <math.h>

/* Clients that pause for less, or that wait for the server half of the time, go at its pace. */
#define LEAST_THINK_S 0.001

static const char *const PROTOCOL_NAMES[PROTOCOLS] = {"simple", "extended", "prepared"};

typedef struct {
    const LoggedGroup *group;
    Protocol protocol;
    Text scripts;
    double calls;
    bool is_alone; /* it is the whole of its group */
} Client;

static void write_seconds(Text *text, const char *key, double seconds)
{
    const double unit_ns = seconds < 10 ? NS_PER_MS : NS_PER_S;
    ini_write_entry(text, key, format_duration(ceil(seconds * NS_PER_S / unit_ns) * unit_ns).text);
}

static void write_pace(const ServerLog *log, const Client *client, Text *text)
{
    const LoggedGroup *group = client->group;
    const double logged = log->choice.sample_rate;
    const double share = client->calls / group->calls;
    const double rate = client->calls / log->span_s / logged;
    const double think_s = group->pauses > 0 ? fmax(group->paused_s / group->pauses, 0) : INFINITY;
    const bool by_minute = log->span_s >= 600;
    const double peak = share * (by_minute ? group->minute.most / 60 : group->second.most) / logged;
    write_comment(text, "%s transactions a second on average, and %s in the busiest %s.",
                  format_significant(rate, 3).text, format_significant(fmax(peak, rate), 3).text,
                  by_minute ? "minute" : "second");
    /* At the server's pace, a group that was there only for a while would crowd the others out. */
    const bool is_steady = group->last_s - group->first_s >= 0.8 * log->span_s;
    const bool is_closed = is_steady && logged == 1 && client->is_alone && !log->is_only_slow &&
                           isfinite(think_s) &&
                           (think_s < LEAST_THINK_S || group->paused_s < group->connected_s / 2);
    if (is_closed) {
        write_comment(text, "They hardly paused, so the server sets their pace.");
    } else if (logged == 1 && isfinite(think_s)) {
        write_comment(
            text,
            "A connection paused for %s ms between transactions; think_time can replace rate.",
            format_significant(1000 * think_s, 3).text);
    }
    if (!is_closed) {
        ini_write_entry(text, "rate", format_significant(rate, 3).text);
    } else if (think_s >= LEAST_THINK_S) {
        write_seconds(text, "think_time", think_s);
    }
}

/* A session that is seen n times was there for about (n + 1) / (n - 1) of the time between its
 * first and its last. */
static void write_connections(const ServerLog *log, const Client *client, Text *text)
{
    enum { FEW_SESSIONS = 5 };
    const LoggedGroup *group = client->group;
    const double span_s = fmax(group->last_s - group->first_s, 1e-3);
    const double pause_s = group->pauses > 0 ? fmax(group->paused_s, 0) / group->pauses : 0;
    const double connected_s = group->connected_s + 2 * pause_s * group->sessions;
    const double at_once = fmin(connected_s / span_s, group->sessions);
    const bool reconnects = group->sessions >= FEW_SESSIONS && log->choice.sample_rate == 1 &&
                            !log->is_only_slow && group->calls < 1.2 * group->sessions;
    const double share = client->is_alone ? 1 : client->calls / group->calls;
    /* Clients that are between two connections are not seen. */
    write_count(text, "clients", fmax(1, reconnects ? ceil(4 * at_once * share) : at_once * share));
    if (reconnects) {
        ini_write_entry(text, "connect", "on");
    } else if (group->sessions >= 1.5 * at_once + 2 && group->pauses >= group->sessions) {
        write_seconds(text, "connection_lifetime",
                      connected_s / fmax(group->sessions - at_once, 1));
    }
}

static void write_client(const ServerLog *log, const Client *client, const char *name, Text *text)
{
    const LoggedGroup *group = client->group;
    ini_write_header(text, "client", name);
    write_comment(text, "Application %s, role %s.",
                  *group->application ? group->application : "unknown",
                  *group->role ? group->role : "unknown");
    if (group->discards > group->calls / 20) {
        write_comment(text, "This group sends DISCARD ALL, as a pooler does, so its clients are "
                            "the pool's connections.");
    }
    if (log->span_s > 0) {
        write_pace(log, client, text);
    }
    if (log->span_s > 0 && !log->traffic.lacks_sessions) {
        write_connections(log, client, text);
    } else {
        write_comment(text, "The log does not tell how many there are.");
        ini_write_entry(text, "clients", "1");
    }
    ini_write_entry(text, "protocol", PROTOCOL_NAMES[client->protocol]);
    if (name != NULL) {
        ini_write_entry(text, "scripts", text_string(&client->scripts));
    }
    text_append_char(text, '\n');
}

static const char *name_for(Arena *arena, const Client *client)
{
    const LoggedGroup *group = client->group;
    const char *name = *group->application != '\0' && *group->role != '\0'
                           ? arena_printf(arena, "%s_%s", group->application, group->role)
                           : arena_printf(arena, "%s%s", group->application, group->role);
    char *plain =
        arena_printf(arena, "%s%s%s", *name != '\0' ? name : "clients", client->is_alone ? "" : "_",
                     client->is_alone ? "" : PROTOCOL_NAMES[client->protocol]);
    return plain;
}

bool server_log_write_clients(const ServerLog *log, Words *names, Text *text)
{
    Inventory *inventory = log->inventory;
    const int32_t count = log->traffic.groups.count * PROTOCOLS;
    Client *clients = ARENA_NEW(&inventory->arena, Client, count);
    int32_t used = 0;
    for (int32_t i = 0; i < inventory->statement_count; i++) {
        const RecordedStatement *statement = &inventory->statements[i];
        Client *client = &clients[statement->client];
        if (statement->section != NULL) {
            used += client->calls == 0;
            text_printf(&client->scripts, "%s%s", client->calls > 0 ? ", " : "",
                        statement->section);
            client->calls += statement->calls;
        }
    }
    for (int32_t i = 0; i < count; i++) {
        Client *client = &clients[i];
        const Client *kin = client - i % PROTOCOLS;
        client->group = &log->traffic.groups.items[i / PROTOCOLS];
        client->protocol = (Protocol)(i % PROTOCOLS);
        client->is_alone = client->calls == kin[0].calls + kin[1].calls + kin[2].calls;
        if (client->calls > 0) {
            Arena *arena = &inventory->arena;
            write_client(log, client,
                         used > 1 ? section_name(arena, names, name_for(arena, client)) : NULL,
                         text);
        }
        text_free(&client->scripts);
    }
    return used > 0;
}
