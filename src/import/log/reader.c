#include "import/log/reader.h"

#include "base/interrupt.h"
#include "import/log/prefix.h"
#include "import/log/records.h"

#include <errno.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 128 << 10, NAME_BYTES = 64 };

typedef enum { PENDING_NOTHING, PENDING_STDERR, PENDING_CSV } Pending;

/* A record is handed on once a line shows that it has ended. */
typedef struct {
    LogReader *reader;
    LogClock clock;
    int32_t known; /* the prefix that matched last */
    Pending pending;
    int64_t pending_lines;
    bool is_damaged;
    LogEntry entry;
    char names[3][NAME_BYTES];
    Text message; /* or a whole record of csvlog */
    Text detail;
    Text statement;
    Text *continued; /* by a line that begins with a tab; NULL for a part that is not wanted */
} Assembler;

static Slice slice_of_text(const Text *text)
{
    return (Slice){text_string(text), text->length};
}

static void hand_on(Assembler *assembler, bool is_whole, int64_t lines)
{
    LogReader *reader = assembler->reader;
    if (is_whole) {
        reader->entries++;
        reader->handle(reader->context, &assembler->entry);
    } else {
        reader->skipped_lines += lines;
    }
}

static void finish_pending(Assembler *assembler)
{
    if (assembler->pending == PENDING_STDERR) {
        assembler->entry.message = slice_of_text(&assembler->message);
        assembler->entry.detail = slice_of_text(&assembler->detail);
        assembler->entry.statement = slice_of_text(&assembler->statement);
    }
    if (assembler->pending != PENDING_NOTHING) {
        hand_on(assembler, assembler->pending == PENDING_STDERR && !assembler->is_damaged,
                assembler->pending_lines);
    }
    assembler->pending = PENDING_NOTHING;
}

static void begin_pending(Assembler *assembler, Pending pending)
{
    assembler->pending = pending;
    assembler->pending_lines = 0;
    assembler->is_damaged = false;
    text_clear(&assembler->message);
    text_clear(&assembler->detail);
    text_clear(&assembler->statement);
    assembler->continued = &assembler->message;
}

static void extend(Assembler *assembler, Slice line)
{
    Text *text = assembler->continued;
    assembler->pending_lines++;
    assembler->is_damaged |= text != NULL && text->length + line.length > MAX_ENTRY_BYTES;
    if (text != NULL && !assembler->is_damaged) {
        if (text->length > 0) {
            text_append_char(text, '\n');
        }
        text_append_bytes(text, line.start, line.length);
    }
}

static bool has_odd_quotes(Slice line)
{
    bool is_odd = false;
    for (const char *at = strchr(line.start, '"'); at != NULL; at = strchr(at + 1, '"')) {
        is_odd = !is_odd;
    }
    return is_odd;
}

static bool begins_csv(Assembler *assembler, const char *line)
{
    LogEntry ignored;
    const char *end = field_time(&assembler->clock, line + (*line == '"'), &ignored);
    end = end != NULL && *line == '"' && *end == '"' ? end + 1 : end;
    return end != NULL && end[0] == ',' && (end[1] == '"' || end[1] == ',' || is_letter(end[1]));
}

static void continue_csv(Assembler *assembler, Slice line)
{
    extend(assembler, line);
    if (has_odd_quotes(line)) {
        assembler->pending = PENDING_NOTHING;
        hand_on(assembler,
                !assembler->is_damaged &&
                    record_from_csv(&assembler->clock, assembler->message.bytes, &assembler->entry),
                assembler->pending_lines);
    }
}

static bool match_prefix(Assembler *assembler, Slice line, LogEntry *entry, Slice *label)
{
    const char *given = assembler->reader->prefix;
    if (prefix_match(given != NULL ? given : known_prefix(assembler->known), &assembler->clock,
                     line, entry, label)) {
        return true;
    }
    if (strstr(line.start, ":  ") == NULL) {
        return false;
    }
    for (int32_t i = 0; given == NULL && known_prefix(i) != NULL; i++) {
        if (prefix_match(known_prefix(i), &assembler->clock, line, entry, label)) {
            assembler->known = i;
            return true;
        }
    }
    assembler->reader->unprefixed_lines += strstr(line.start, "LOG:  ") != NULL;
    return false;
}

static Slice keep_name(char kept[NAME_BYTES], Slice name)
{
    const size_t length = name.length < NAME_BYTES ? name.length : NAME_BYTES;
    if (length > 0) {
        memcpy(kept, name.start, length);
    }
    return (Slice){kept, length};
}

static bool is_part(Slice label)
{
    return slice_is(label, "DETAIL") || slice_is(label, "STATEMENT") || slice_is(label, "HINT") ||
           slice_is(label, "CONTEXT") || slice_is(label, "QUERY") || slice_is(label, "LOCATION");
}

/* log_error_verbosity = verbose puts the SQLSTATE first. */
static void take_stderr(Assembler *assembler, LogEntry entry, Slice label)
{
    if (!is_part(label)) {
        finish_pending(assembler);
        begin_pending(assembler, PENDING_STDERR);
        (void)slice_take(&entry.message, "00000: ");
        entry.severity = field_severity(label);
        entry.role = keep_name(assembler->names[0], entry.role);
        entry.database = keep_name(assembler->names[1], entry.database);
        entry.application = keep_name(assembler->names[2], entry.application);
        assembler->entry = entry;
    } else if (assembler->pending != PENDING_STDERR || entry.session != assembler->entry.session) {
        finish_pending(assembler);
        assembler->reader->skipped_lines++;
        return;
    } else if (slice_is(label, "DETAIL")) {
        assembler->continued = &assembler->detail;
    } else {
        assembler->continued = slice_is(label, "STATEMENT") ? &assembler->statement : NULL;
    }
    extend(assembler, entry.message);
}

static void take_line(Assembler *assembler, char *start, size_t length)
{
    while (length > 0 && start[length - 1] == '\r') {
        length--;
    }
    start[length] = '\0';
    const Slice line = slice_of(start);
    const bool is_csv = begins_csv(assembler, start);
    LogEntry entry;
    Slice label;
    if (line.length < length) {
        finish_pending(assembler);
        assembler->reader->skipped_lines++;
    } else if (assembler->pending == PENDING_CSV && !is_csv) {
        continue_csv(assembler, line);
    } else if (assembler->pending == PENDING_STDERR && *start == '\t') {
        extend(assembler, (Slice){start + 1, length - 1});
    } else if ((!is_csv || assembler->reader->prefix != NULL) && *start != '\t' &&
               !starts_with(start, "{\"") && match_prefix(assembler, line, &entry, &label)) {
        take_stderr(assembler, entry, label);
    } else if (is_csv && has_odd_quotes(line)) {
        finish_pending(assembler);
        begin_pending(assembler, PENDING_CSV);
        extend(assembler, line);
    } else if (length > 0) {
        finish_pending(assembler);
        hand_on(assembler,
                is_csv ? record_from_csv(&assembler->clock, start, &assembler->entry)
                       : *start == '{' &&
                             record_from_json(&assembler->clock, start, &assembler->entry),
                1);
    }
}

static bool check_start(Slice start, const char *name, Error *error)
{
    static const char *const FORMS[][3] = {
        {"\x1f\x8b", "compressed", "zcat"},
        {"\x28\xb5\x2f\xfd", "compressed", "zstdcat"},
        {"BZh", "compressed", "bzcat"},
        {"\xfd\x37zXZ", "compressed", "xzcat"},
        {"\x04\x22\x4d\x18", "compressed", "lz4cat"},
        {"PK\x03\x04", "compressed", "unzip -p"},
        {"\xff\xfe", "in UTF-16", "iconv -f UTF-16 -t UTF-8"},
        {"\xfe\xff", "in UTF-16", "iconv -f UTF-16 -t UTF-8"},
    };
    for (int32_t i = 0; i < LENGTH_OF(FORMS); i++) {
        if (slice_take(&start, FORMS[i][0])) {
            return error_set(error, ERROR_INPUT,
                             "%s is %s; pipe it in, as in: %s FILE | partsim import --log - ...",
                             name, FORMS[i][1], FORMS[i][2]);
        }
    }
    if (memchr(start.start, '\n', start.length) == NULL &&
        memchr(start.start, '\r', start.length) != NULL) {
        return error_set(error, ERROR_INPUT,
                         "the lines of %s end in CR alone; pipe it through tr '\\r' '\\n'", name);
    }
    return start.length < 2 || (start.start[0] == '\0') == (start.start[1] == '\0') ||
           error_set(error, ERROR_INPUT, "%s is in UTF-16, or is no text; save it as UTF-8", name);
}

typedef struct {
    char *bytes;
    size_t length;
    bool is_in_long_line;
} Buffer;

/* Leaves the start of the last line, which has not ended, in the buffer. */
static void take_lines(Assembler *assembler, Buffer *buffer)
{
    char *at = buffer->bytes;
    const char *end = at + buffer->length;
    for (char *stop; (stop = memchr(at, '\n', (size_t)(end - at))) != NULL; at = stop + 1) {
        if (!buffer->is_in_long_line) {
            at += stop - at >= 3 && memcmp(at, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
            take_line(assembler, at, (size_t)(stop - at));
        }
        buffer->is_in_long_line = false;
    }
    buffer->length = (size_t)(end - at);
    if (buffer->length > MAX_ENTRY_BYTES && !buffer->is_in_long_line) {
        assembler->is_damaged |= *at == '\t';
        finish_pending(assembler);
        assembler->reader->skipped_lines++;
        buffer->is_in_long_line = true;
    }
    buffer->length = buffer->is_in_long_line ? 0 : buffer->length;
    memmove(buffer->bytes, at, buffer->length);
}

/* A record of csvlog or jsonlog shows whether it is whole. A line of stderr does only by its end.
 */
static void take_last_line(Assembler *assembler, const Buffer *buffer)
{
    if (buffer->length > 0) {
        take_line(assembler, buffer->bytes, buffer->length);
        assembler->is_damaged = true;
    }
    finish_pending(assembler);
}

bool log_reader_read(LogReader *reader, FILE *file, const char *name, Error *error)
{
    Assembler assembler = {.reader = reader};
    Buffer buffer = {.bytes = NEW(char, MAX_ENTRY_BYTES + CHUNK_BYTES + 1)};
    size_t count = fread(buffer.bytes, 1, CHUNK_BYTES, file);
    bool going = check_start((Slice){buffer.bytes, count}, name, error);
    while (going && count > 0) {
        buffer.length += count;
        take_lines(&assembler, &buffer);
        count = fread(buffer.bytes + buffer.length, 1, CHUNK_BYTES, file);
        going = interrupt_check(error);
    }
    if (going && ferror(file)) {
        going = error_set(error, ERROR_INPUT, "cannot read %s: %s", name, strerror(errno));
    }
    take_last_line(&assembler, &buffer);
    free(buffer.bytes);
    text_free(&assembler.message);
    text_free(&assembler.detail);
    text_free(&assembler.statement);
    return going;
}
