/* From the bytes that editors and spreadsheets save to UTF-8 with \n line ends. */
#include "base/file.h"

#include "base/memory.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

/* The length of the UTF-8 character at `bytes`; 0 if there is none. */
static size_t character_bytes(const unsigned char *bytes, size_t left)
{
    static const uint32_t LEAST_CODE[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80) {
        return 1;
    }
    size_t length = 0;
    while (length < 5 && (bytes[0] & (0x80U >> length)) != 0) {
        length++;
    }
    if (length < 2 || length > 4 || length > left) {
        return 0;
    }
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0U) != 0x80) {
            return 0;
        }
        code = code << 6U | (bytes[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= LEAST_CODE[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

bool is_utf8(const char *bytes, size_t length)
{
    size_t step = 1;
    for (size_t at = 0; at < length && step > 0; at += step) {
        step = character_bytes((const unsigned char *)bytes + at, length - at);
    }
    return step > 0;
}

/* NULL for UTF-8. Without a mark, UTF-16 shows in the zero half of its first, ASCII, character. */
static const char *foreign_encoding(const char *bytes, size_t length)
{
    if (length >= 4 && memcmp(bytes, "\xFF\xFE\0\0", 4) == 0) {
        return "UTF-32LE";
    }
    if (length >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || (bytes[0] != 0 && bytes[1] == 0))) {
        return "UTF-16LE";
    }
    if (length >= 2 && (memcmp(bytes, "\xFE\xFF", 2) == 0 || (bytes[0] == 0 && bytes[1] != 0))) {
        return "UTF-16BE";
    }
    return is_utf8(bytes, length) ? NULL : "WINDOWS-1252";
}

static bool convert(const char *encoding, const char *bytes, size_t length, Text *converted)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return false;
    }
    char *input = (char *)bytes;
    bool advancing = true;
    while (length > 0 && advancing) {
        char chunk[4096];
        char *output = chunk;
        size_t room = sizeof chunk;
        (void)iconv(converter, &input, &length, &output, &room);
        text_append_bytes(converted, chunk, sizeof chunk - room);
        advancing = room < sizeof chunk;
    }
    (void)iconv_close(converter);
    return length == 0;
}

static void append_lines(const char *bytes, size_t length, Text *text)
{
    const char *end = bytes + length;
    while (end - bytes >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0) {
        bytes += 3;
    }
    end -= end > bytes && end[-1] == '\x1A' ? 1 : 0; /* the end-of-file mark of DOS */
    for (;;) {
        const char *carriage_return = memchr(bytes, '\r', (size_t)(end - bytes));
        if (carriage_return == NULL) {
            break;
        }
        text_append_bytes(text, bytes, (size_t)(carriage_return - bytes));
        bytes = carriage_return + 1;
        if (bytes == end || *bytes != '\n') {
            text_append_char(text, '\n');
        }
    }
    text_append_bytes(text, bytes, (size_t)(end - bytes));
}

bool text_decode(const char *bytes, size_t length, const char *path, Text *text, Error *error)
{
    Text converted = {0};
    const char *encoding = foreign_encoding(bytes, length);
    bool is_text = true;
    if (encoding != NULL) {
        is_text = convert(encoding, bytes, length, &converted);
        bytes = text_string(&converted);
        length = converted.length;
    }
    is_text = is_text && memchr(bytes, '\0', length) == NULL;
    if (is_text) {
        append_lines(bytes, length, text);
    }
    text_free(&converted);
    return is_text ||
           error_set(error, ERROR_INPUT,
                     "%s: this is not a text file, or it is damaged; save it as UTF-8 text", path);
}
