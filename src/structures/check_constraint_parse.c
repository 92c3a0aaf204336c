/* Only the text is kept, and every statement parses it. */
#include "structures/check_constraint_variant.h"

static Expression *fetch(const char *text, const Expression *cached, Counters *counters)
{
    (void)cached;
    return expression_parse(text, counters);
}

const CheckType check_constraint_parse = {.name = "parse", .caches_tree = false, .fetch = fetch};
