#include "import/log/prefix.h"

#include <stdlib.h>

/* A line that fits no prefix must fail quickly. */
enum { LONGEST_FIELD = 200, MOST_ATTEMPTS = 400 };

const char *known_prefix(int32_t position)
{
    /* %m also matches what %t writes. */
    static const char *const PREFIXES[] = {
        "%m [%p] %q%u@%d ",  /* Debian's; up to %q, PostgreSQL's since 10 */
        "%m:%r:%u@%d:[%p]:", /* RDS's */
        "%m [%p-%l] %q%u@%d ",
        "%m [%p]: [%l-1] %quser=%u,db=%d,app=%a,client=%h ",
        "%m [%p]: %quser=%u,db=%d,app=%a,client=%h ",
        "%m [%p]: [%l-1] %qdb=%d,user=%u ",
        "%m-%c-",
        "%m ",
        "", /* PostgreSQL's before 10 */
    };
    return position < LENGTH_OF(PREFIXES) ? PREFIXES[position] : NULL;
}

static const char *after_padding(const char *escape)
{
    while (*escape == '-' || is_digit(*escape)) {
        escape++;
    }
    return escape;
}

bool prefix_check(const char *prefix, Error *error)
{
    if (strlen(prefix) > MAX_PREFIX_BYTES) {
        return error_set(error, ERROR_INPUT, "--log-line-prefix may have at most %d bytes",
                         MAX_PREFIX_BYTES);
    }
    for (const char *at = strchr(prefix, '%'); at != NULL; at = strchr(at + 1, '%')) {
        at = after_padding(at + 1);
        if (*at == '\0' || strchr("audrhLbpPtmnieclsvxqQ%", *at) == NULL) {
            return error_set(error, ERROR_INPUT,
                             "--log-line-prefix has %%%.1s, which is no escape of log_line_prefix; "
                             "give what SHOW log_line_prefix prints",
                             at);
        }
    }
    return true;
}

typedef struct {
    LogClock *clock;
    const char *end;
    LogEntry *entry;
    Slice *label;
    int32_t attempts;
} Matcher;

static bool match_label(Matcher *matcher, const char *at)
{
    /* The prefix's last space is easily lost on a command line. */
    at += *at == ' ';
    const char *end = at;
    while ((*end >= 'A' && *end <= 'Z') || (end > at && is_digit(*end))) {
        end++;
    }
    if (end - at < 3 || end[0] != ':' || end[1] != ' ' || end[2] != ' ') {
        return false;
    }
    *matcher->label = slice_between(at, end);
    matcher->entry->message = slice_between(end + 3, matcher->end);
    return true;
}

static void store_field(LogEntry *entry, char escape, Slice text)
{
    while (text.length > 0 && text.start[text.length - 1] == ' ') {
        text.length--;
    }
    while (slice_take(&text, " ")) {
    }
    if (escape == 'u') {
        entry->role = text;
    } else if (escape == 'd') {
        entry->database = text;
    } else if (escape == 'a') {
        entry->application = text;
    } else if (escape == 'v') {
        entry->transaction = field_transaction(text);
    } else if (escape == 'c' || escape == 'p') {
        entry->session = slice_hash(entry->session, text);
    } else if (escape == 'n') {
        entry->time_s = strtod(text.start, NULL);
        entry->has_milliseconds = true;
    }
}

/* The characters of a field whose end they tell; NULL for free text. */
static const char *characters_of(char escape)
{
    switch (escape) {
    case 'p':
    case 'P':
    case 'l':
    case 'x':
        return "0123456789";
    case 'n':
    case 'c':
        return "0123456789abcdef.";
    case 'v':
    case 'Q':
        return "0123456789/-";
    default:
        return NULL;
    }
}

static bool match_from(Matcher *matcher, const char *prefix, const char *at);

/* Free text ends at the first place from which the rest matches. */
static bool match_text(Matcher *matcher, const char *escape, const char *at)
{
    const char next = escape[1];
    for (const char *end = at; *end != '\0' && end - at <= LONGEST_FIELD; end++) {
        if (end[0] == ':' && end[1] == ' ' && end[2] == ' ') {
            break;
        }
        if ((next == '%' || next == '\0' || next == *end) && matcher->attempts++ < MOST_ATTEMPTS &&
            match_from(matcher, escape + 1, end)) {
            store_field(matcher->entry, *escape, slice_between(at, end));
            return true;
        }
    }
    return false;
}

/* The end of a time or a number; NULL if there is none. */
static const char *match_value(Matcher *matcher, char escape, const char *at)
{
    if (characters_of(escape) == NULL) {
        LogEntry session_start;
        return field_time(matcher->clock, at, escape == 's' ? &session_start : matcher->entry);
    }
    return at + strspn(at, characters_of(escape));
}

static bool match_escape(Matcher *matcher, const char *percent, const char *at)
{
    const char *escape = after_padding(percent + 1);
    if (*escape == 'q') {
        return match_label(matcher, at) || match_from(matcher, escape + 1, at);
    }
    if (*escape == '%') {
        return *at == '%' && match_from(matcher, escape + 1, at + 1);
    }
    if (characters_of(*escape) == NULL && *escape != 'm' && *escape != 't' && *escape != 's') {
        return match_text(matcher, escape, at);
    }
    const long padding = escape > percent + 1 ? strtol(percent + 1, NULL, 10) : 0;
    const char *end = match_value(matcher, *escape, padding > 0 ? skip_spaces(at) : at);
    while (end != NULL && *end == ' ' && at - end > padding) {
        end++;
    }
    if (end == NULL || !match_from(matcher, escape + 1, end)) {
        return false;
    }
    store_field(matcher->entry, *escape, slice_between(at, end));
    return true;
}

static bool match_from(Matcher *matcher, const char *prefix, const char *at)
{
    for (; *prefix != '\0' && *prefix != '%'; prefix++, at++) {
        if (*prefix != *at) {
            return false;
        }
    }
    return *prefix == '%' ? match_escape(matcher, prefix, at) : match_label(matcher, at);
}

bool prefix_match(const char *prefix, LogClock *clock, Slice line, LogEntry *entry, Slice *label)
{
    *entry = (LogEntry){0};
    Matcher matcher = {clock, line.start + line.length, entry, label, 0};
    return match_from(&matcher, prefix, line.start);
}
