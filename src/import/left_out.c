#include "import/left_out.h"

#include "import/ini_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 40, QUOTED_BYTES = 120 };

static int by_share(const void *left, const void *right)
{
    const LeftOut *one = left;
    const LeftOut *other = right;
    const double gap =
        fmax(other->share.calls, other->share.time) - fmax(one->share.calls, one->share.time);
    return gap != 0 ? (gap > 0) - (gap < 0) : strcmp(one->sql, other->sql);
}

static const char *shares(Arena *arena, WorkloadShare share)
{
    return isnan(share.time)
               ? arena_printf(arena, "%6.2f%%", 100 * share.calls)
               : arena_printf(arena, "%6.2f%% %6.2f%%", 100 * share.calls, 100 * share.time);
}

static const char *beginning(Arena *arena, const LeftOut *statement)
{
    const char *sql = skip_spaces(statement->sql);
    Text line = {0};
    for (const char *at = sql; *at != '\0' && line.length <= QUOTED_BYTES; at++) {
        if (!is_space(*at) || !is_space(at[1])) {
            text_append_bytes(&line, is_space(*at) ? " " : at, 1);
        }
    }
    const char *text = text_string(&line);
    size_t length = line.length < QUOTED_BYTES ? line.length : QUOTED_BYTES;
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80) {
        length--;
    }
    length = statement->is_private ? strcspn(text, " '") : length;
    const char *result =
        arena_printf(arena, "%.*s%s", (int)length, text, length < line.length ? " ..." : "");
    text_free(&line);
    return result;
}

void write_left_out(LeftOut *statements, int32_t count, Text *text)
{
    if (count == 0) {
        return;
    }
    Arena scratch = {0};
    qsort(statements, (size_t)count, sizeof *statements, by_share);
    write_comment(text, "Not modelled, with their share of the calls%s:",
                  isnan(statements[0].share.time) ? "" : " and of the time");
    WorkloadShare rest = {0};
    int32_t listed = 0;
    for (const LeftOut *statement = statements; statement < statements + count; statement++) {
        if (statement->reason == NULL || listed == MOST_LISTED) {
            rest.calls += statement->share.calls;
            rest.time += statement->share.time;
            continue;
        }
        listed++;
        write_comment(text, "%s  %s", shares(&scratch, statement->share),
                      beginning(&scratch, statement));
        write_comment(text, "         %s", statement->reason);
    }
    if (listed < count) {
        write_comment(text, "%s  %d rarer statements", shares(&scratch, rest), count - listed);
    }
    text_append_char(text, '\n');
    arena_free(&scratch);
}
