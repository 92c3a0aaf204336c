#include "import/log/messages.h"

#include "import/log/lexer.h"

static double take_milliseconds(Slice *text)
{
    double digits = 0;
    double divisor = 1;
    bool is_fraction = false;
    const char *at = text->start;
    for (; (is_digit(*at) || *at == '.') && at - text->start < 15; at++) {
        divisor *= is_fraction ? 10 : 1;
        is_fraction |= *at == '.';
        digits = *at != '.' ? digits * 10 + (*at - '0') : digits;
    }
    *text = slice_between(at, text->start + text->length);
    return digits / divisor;
}

static MessageKind take_kind(Slice *text)
{
    if (slice_take(text, "statement: ")) {
        return MESSAGE_QUERY;
    }
    if (slice_take(text, "execute ")) {
        return slice_take(text, "fetch from ") ? MESSAGE_FETCH : MESSAGE_EXECUTE;
    }
    if (slice_take(text, "bind ")) {
        return MESSAGE_BIND;
    }
    if (slice_take(text, "parse ")) {
        return MESSAGE_PARSE;
    }
    if (slice_take(text, "connection authorized: ")) {
        return MESSAGE_CONNECTION;
    }
    return slice_take(text, "disconnection: ") ? MESSAGE_DISCONNECTION : MESSAGE_OTHER;
}

Message message_of(const LogEntry *entry)
{
    Message message = {0};
    Slice text = entry->message;
    if (slice_take(&text, "duration: ")) {
        message.has_duration = true;
        message.duration_ms = take_milliseconds(&text);
        if (!slice_take(&text, " ms  ")) {
            message.kind = slice_take(&text, " ms") ? MESSAGE_DURATION : MESSAGE_OTHER;
            return message;
        }
    }
    message.kind = take_kind(&text);
    message.sql = text.start;
    if (message.kind >= MESSAGE_PARSE && message.kind <= MESSAGE_FETCH) {
        const char *colon = strstr(text.start, ": ");
        message.kind = colon != NULL ? message.kind : MESSAGE_OTHER;
        message.sql = colon != NULL ? colon + 2 : "";
        message.is_named = !slice_take(&text, "<unnamed>");
    }
    Slice detail = entry->detail;
    if (slice_take(&detail, "parameters: ") || slice_take(&detail, "Parameters: ")) {
        message.parameters = detail;
    }
    return message;
}

static Slice named_field(const char *message, const char *name, const char *next)
{
    const char *start = strstr(message, name);
    if (start == NULL) {
        return (Slice){0};
    }
    start += strlen(name);
    const char *end = strstr(start, next);
    return end != NULL ? slice_between(start, end) : slice_of(start);
}

LogEntry message_connection(const LogEntry *entry)
{
    LogEntry named = *entry;
    named.role = named_field(entry->message.start, " user=", " database=");
    named.database = named_field(entry->message.start, " database=", " ");
    named.application = named_field(entry->message.start, " application_name=", " SSL enabled");
    return named;
}

const char *message_prepared(const LogEntry *entry, Slice execute, Text *parameters)
{
    Slice detail = entry->detail;
    if (!slice_take(&detail, "prepare: ")) {
        return NULL;
    }
    text_clear(parameters);
    int32_t depth = 0;
    int32_t number = 1;
    for (Lexeme at = lexeme_at(execute.start); at.start < execute.start + execute.length;
         at = lexeme_at(at.end)) {
        depth += lexeme_is(at, "( [") - lexeme_is(at, ") ]");
        number += depth == 1 && lexeme_is(at, ",");
        if (depth == 1 && (at.kind == LEXEME_NUMBER || at.kind == LEXEME_STRING)) {
            text_printf(parameters, "$%d = %.*s, ", number, (int)(at.end - at.start), at.start);
        }
    }
    Lexeme as = lexeme_at(detail.start);
    while (as.kind > LEXEME_CUT && !lexeme_is(as, "prepare")) {
        as = lexeme_at(as.end);
    }
    while (as.kind > LEXEME_CUT && !lexeme_is(as, "as")) {
        as = lexeme_at(as.end);
    }
    return as.kind > LEXEME_CUT ? as.end : NULL;
}
