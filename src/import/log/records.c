#include "import/log/records.h"

#include <stdlib.h>

/* Later versions only add columns after these. */
enum {
    CSV_TIME = 0,
    CSV_ROLE = 1,
    CSV_DATABASE = 2,
    CSV_SESSION = 5,
    CSV_TRANSACTION = 9,
    CSV_SEVERITY = 11,
    CSV_MESSAGE = 13,
    CSV_DETAIL = 14,
    CSV_STATEMENT = 19,
    CSV_APPLICATION = 22,
    CSV_COLUMNS,
};

/* Returns what follows the field, or NULL if its quotes do not close. */
static char *take_csv_field(char *at, Slice *field)
{
    char *start = at;
    if (*at != '"') {
        while (*at != ',' && *at != '\0') {
            at++;
        }
        *field = slice_between(start, at);
        return at;
    }
    char *quote = strchr(++start, '"');
    char *written = quote;
    while (quote != NULL && quote[1] == '"') {
        at = quote + 1;
        quote = strchr(at + 1, '"');
        if (quote != NULL) {
            memmove(written, at, (size_t)(quote - at));
            written += quote - at;
        }
    }
    if (quote == NULL) {
        return NULL;
    }
    *field = slice_between(start, written);
    return quote + 1;
}

bool record_from_csv(LogClock *clock, char *text, LogEntry *entry)
{
    Slice fields[CSV_COLUMNS];
    char *at = text;
    for (int32_t i = 0; i < CSV_COLUMNS; i++) {
        at = take_csv_field(at, &fields[i]);
        if (at == NULL || (*at != ',' && (*at != '\0' || i < CSV_COLUMNS - 1))) {
            return false;
        }
        text[fields[i].start - text + (ptrdiff_t)fields[i].length] = '\0';
        at++;
    }
    *entry = (LogEntry){.severity = field_severity(fields[CSV_SEVERITY]),
                        .session = slice_hash(0, fields[CSV_SESSION]),
                        .transaction = field_transaction(fields[CSV_TRANSACTION]),
                        .role = fields[CSV_ROLE],
                        .database = fields[CSV_DATABASE],
                        .application = fields[CSV_APPLICATION],
                        .message = fields[CSV_MESSAGE],
                        .detail = fields[CSV_DETAIL],
                        .statement = fields[CSV_STATEMENT]};
    return field_time(clock, fields[CSV_TIME].start, entry) != NULL;
}

/* The server escapes only control characters by number. Any other becomes a letter. */
static char *take_json_escape(char *at, char *character)
{
    static const char LETTERS[] = "ntrbf";
    if (*at == 'u') {
        char digits[5] = {0};
        if (strnlen(at + 1, 4) < 4) {
            return NULL;
        }
        memcpy(digits, at + 1, 4);
        const long code = strtol(digits, NULL, 16);
        *character = (char)(code > 0 && code < 0x80 ? code : 'u');
        return at + 5;
    }
    if (*at == '\0') {
        return NULL;
    }
    const char *letter = strchr(LETTERS, *at);
    *character = *(letter != NULL ? &"\n\t\r\b\f"[letter - LETTERS] : at);
    return at + 1;
}

/* `at` is after the opening quote. Returns what follows the closing one, or NULL. */
static char *take_json_string(char *at, Slice *string)
{
    const char *start = at;
    at += strcspn(at, "\"\\");
    char *written = at;
    while (at != NULL && *at != '"' && *at != '\0') {
        if (*at == '\\') {
            at = take_json_escape(at + 1, written++);
        } else {
            *written++ = *at++;
        }
    }
    if (at == NULL || *at != '"') {
        return NULL;
    }
    *written = '\0';
    *string = slice_between(start, written);
    return at + 1;
}

static void store_member(LogClock *clock, Slice key, Slice value, LogEntry *entry)
{
    if (slice_is(key, "timestamp")) {
        (void)field_time(clock, value.start, entry);
    } else if (slice_is(key, "user")) {
        entry->role = value;
    } else if (slice_is(key, "dbname")) {
        entry->database = value;
    } else if (slice_is(key, "session_id")) {
        entry->session = slice_hash(0, value);
    } else if (slice_is(key, "vxid")) {
        entry->transaction = field_transaction(value);
    } else if (slice_is(key, "error_severity")) {
        entry->severity = field_severity(value);
    } else if (slice_is(key, "message")) {
        entry->message = value;
    } else if (slice_is(key, "detail")) {
        entry->detail = value;
    } else if (slice_is(key, "statement")) {
        entry->statement = value;
    } else if (slice_is(key, "application_name")) {
        entry->application = value;
    }
}

static char *past_blanks(char *at)
{
    while (*at == ' ') {
        at++;
    }
    return at;
}

bool record_from_json(LogClock *clock, char *text, LogEntry *entry)
{
    *entry = (LogEntry){0};
    char *at = text;
    do {
        Slice key;
        Slice value;
        at = past_blanks(at + 1);
        at = *at == '"' ? take_json_string(at + 1, &key) : NULL;
        if (at == NULL || *at != ':') {
            return false;
        }
        at = past_blanks(at + 1);
        if (*at != '"') {
            at += strcspn(at, ",}");
        } else if ((at = take_json_string(at + 1, &value)) != NULL) {
            store_member(clock, key, value, entry);
        } else {
            return false;
        }
    } while (*at == ',');
    return *at == '}' && entry->time_s != 0 && entry->message.start != NULL;
}
