#include "import/log/fields.h"

#include "base/date.h"
#include "base/hash.h"

#include <stdlib.h>

enum { MINUTE_LENGTH = 16 };

/* Names that stand for several zones, such as CST and IST, are left out. */
static bool find_zone(Slice name, double *hours)
{
    static const struct {
        const char *name;
        double hours;
    } ZONES[] = {{"UTC", 0},  {"GMT", 0},   {"WET", 0},   {"WEST", 1},  {"BST", 1},   {"CET", 1},
                 {"CEST", 2}, {"EET", 2},   {"EEST", 3},  {"SAST", 2},  {"MSK", 3},   {"HKT", 8},
                 {"JST", 9},  {"KST", 9},   {"AEST", 10}, {"AEDT", 11}, {"NZST", 12}, {"NZDT", 13},
                 {"EST", -5}, {"EDT", -4},  {"CDT", -5},  {"MST", -7},  {"MDT", -6},  {"PST", -8},
                 {"PDT", -7}, {"HST", -10}, {"AWST", 8}};
    for (int32_t i = 0; i < LENGTH_OF(ZONES); i++) {
        if (slice_is(name, ZONES[i].name)) {
            *hours = ZONES[i].hours;
            return true;
        }
    }
    return false;
}

static int32_t two_digits(const char *at)
{
    return is_digit(at[0]) && is_digit(at[1]) ? (at[0] - '0') * 10 + (at[1] - '0') : -1;
}

static const char *take_zone(const char *at, LogEntry *entry)
{
    double hours = 0;
    const char *end = at;
    if ((*at == '+' || *at == '-') && two_digits(at + 1) >= 0) {
        const int32_t minutes = two_digits(at + 3);
        hours = (two_digits(at + 1) + (minutes > 0 ? minutes / 60.0 : 0)) * (*at == '-' ? -1 : 1);
        end = at + (minutes >= 0 ? 5 : 3);
    } else {
        while (is_letter(*end)) {
            end++;
        }
        entry->has_unknown_zone = !find_zone(slice_between(at, end), &hours);
    }
    entry->time_s -= hours * 3600;
    return end > at ? end : NULL;
}

const char *field_time(LogClock *clock, const char *text, LogEntry *entry)
{
    if (!is_digit(*text)) {
        return NULL;
    }
    if (strncmp(text, clock->minute, MINUTE_LENGTH) != 0) {
        LogClock next = {0};
        Error ignored;
        if (strnlen(text, MINUTE_LENGTH) < MINUTE_LENGTH || text[4] != '-' || text[13] != ':') {
            return NULL;
        }
        memcpy(next.minute, text, MINUTE_LENGTH);
        if (!parse_date(next.minute, &next.minute_s, &ignored)) {
            return NULL;
        }
        *clock = next;
    }
    const char *at = text + MINUTE_LENGTH;
    if (*at != ':' || two_digits(at + 1) < 0) {
        return NULL;
    }
    entry->time_s = clock->minute_s + two_digits(at + 1);
    at += 3;
    entry->has_milliseconds = *at == '.';
    if (*at == '.') {
        double place = 1;
        for (at++; is_digit(*at); at++) {
            place *= 0.1;
            entry->time_s += place * (*at - '0');
        }
    }
    return *at == ' ' ? take_zone(at + 1, entry) : NULL;
}

uint64_t field_transaction(Slice text)
{
    uint64_t number = 0;
    for (size_t i = 0; i < text.length; i++) {
        number = is_digit(text.start[i]) ? number * 10 + (uint64_t)(text.start[i] - '0') : 0;
    }
    return number;
}

Severity field_severity(Slice text)
{
    if (slice_is(text, "LOG")) {
        return SEVERITY_LOG;
    }
    return slice_is(text, "ERROR") ? SEVERITY_ERROR : SEVERITY_OTHER;
}

uint64_t slice_hash(uint64_t key, Slice text)
{
    uint64_t word = 0;
    size_t at = 0;
    for (; at + sizeof word <= text.length; at += sizeof word) {
        memcpy(&word, text.start + at, sizeof word);
        key = hash_mix(key, word);
    }
    for (word = 1; at < text.length; at++) {
        word = word << 8U | (unsigned char)text.start[at];
    }
    return hash_mix(key, word);
}
