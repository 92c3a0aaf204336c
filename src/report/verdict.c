#include "report/verdict.h"

#include "base/words.h"

bool requirements_are_met(const Requirement *requirements, int32_t count, const Result *result)
{
    bool may_fail = false;
    for (int32_t i = 0; i < count; i++) {
        if (!requirement_is_met(&requirements[i], result)) {
            return false;
        }
        may_fail |= ends_with(requirements[i].column, "errors") ||
                    same_ignoring_case(requirements[i].column, "status");
    }
    return may_fail || result->status != STATUS_FAILING;
}

const char *requirements_text(Arena *arena, const Requirement *requirements, int32_t count)
{
    const char *text = requirements[0].text;
    for (int32_t i = 1; i < count; i++) {
        text = arena_printf(arena, "%s and %s", text, requirements[i].text);
    }
    return text;
}
