#include "results/result.h"

#include "base/text.h"
#include "results/columns.h"

#include <string.h>

void result_init(Result *result)
{
    *result = (Result){.status = STATUS_OK};
    record_clear_numbers(RECORD_RESULT, result);
}

void result_free(Result *result)
{
    arena_free(&result->arena);
    result_init(result);
}

void result_warn(Result *result, const char *format, ...)
{
    Text warning = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&warning, format, arguments);
    va_end(arguments);
    bool is_new = true;
    for (int32_t i = 0; i < result->warning_count && is_new; i++) {
        is_new = strcmp(result->warnings[i], text_string(&warning)) != 0;
    }
    if (is_new) {
        *ARENA_PUSH(&result->arena, result->warnings, result->warning_count) =
            arena_string(&result->arena, text_string(&warning));
    }
    text_free(&warning);
}

const char *status_name(Status status)
{
    static const char *const names[] = {
        [STATUS_OK] = "ok",
        [STATUS_OVERLOADED] = "overloaded",
        [STATUS_FAILING] = "failing",
        [STATUS_UNSUPPORTED] = "unsupported",
    };
    return names[status];
}
