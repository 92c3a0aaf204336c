#include "results/json_text.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>

json_t *json_of_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_of_text(const char *text)
{
    json_t *value = text == NULL ? json_null() : json_string(text);
    if (value == NULL) {
        char *ascii = memory_string(text);
        for (char *at = ascii; *at != '\0'; at++) {
            if ((unsigned char)*at > '~') {
                *at = '?';
            }
        }
        value = json_string(ascii);
        free(ascii);
    }
    return value;
}

json_t *json_of_texts(const char *const *texts, int32_t count)
{
    json_t *array = json_array();
    for (int32_t i = 0; i < count; i++) {
        json_array_append_new(array, json_of_text(texts[i]));
    }
    return array;
}

json_t *json_of_words(Words words)
{
    return json_of_texts(words.items, words.count);
}

static int append_dumped(const char *bytes, size_t length, void *text)
{
    text_append_bytes(text, bytes, length);
    return 0;
}

static void append_scalar(Text *text, const json_t *value)
{
    const double number = json_real_value(value);
    /* Written as a whole number, a larger one would overflow the readers' integers. */
    if (json_is_real(value) && fabs(number) < 1e18) {
        text_append(text, format_number(number == 0 ? 0 : number).text);
    } else {
        json_dump_callback(value, append_dumped, text, JSON_ENCODE_ANY);
    }
}

static void start_member(Text *text, size_t position, int32_t depth, bool on_own_line)
{
    if (on_own_line) {
        text_printf(text, "%s\n%*s", position > 0 ? "," : "", 2 * depth, "");
    } else if (position > 0) {
        text_append(text, ", ");
    }
}

// NOLINTNEXTLINE(misc-no-recursion): only as deep as the values that we build
void json_append(Text *text, const json_t *value, int32_t depth, int32_t open_levels)
{
    const bool is_object = json_is_object(value);
    if (!is_object && !json_is_array(value)) {
        append_scalar(text, value);
        return;
    }
    const size_t count = is_object ? json_object_size(value) : json_array_size(value);
    const bool is_open =
        open_levels > 0 && count > 0 && (is_object || !json_is_number(json_array_get(value, 0)));
    void *member = json_object_iter((json_t *)value);
    text_append_char(text, is_object ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        start_member(text, i, depth + 1, is_open);
        const json_t *item = json_array_get(value, i);
        if (is_object) {
            json_t *key = json_of_text(json_object_iter_key(member));
            append_scalar(text, key);
            json_decref(key);
            text_append(text, ": ");
            item = json_object_iter_value(member);
            member = json_object_iter_next((json_t *)value, member);
        }
        json_append(text, item, depth + 1, open_levels - 1);
    }
    start_member(text, 0, depth, is_open);
    text_append_char(text, is_object ? '}' : ']');
}
