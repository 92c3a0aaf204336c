/* Each child is looked for among all before it, so n children cost n * n / 2 links. */
#include "structures/inheritor_set_variant.h"
#include "structures/positions.h"

static Dynahash *create_index(bool walk)
{
    return walk ? NULL : positions_new();
}

static bool is_new(const LinkedList *met, Dynahash *index, uint32_t oid, Counters *counters)
{
    if (index == NULL) {
        return !linked_list_contains(met, oid, counters);
    }
    const int32_t position = positions_enter(index, oid);
    const bool missing = position == met->length;
    counters->of[COUNTER_LINKS_FOLLOWED] += missing ? position : position + 1;
    return missing;
}

const InheritorsType inheritor_set_list = {
    .name = "list",
    .create_index = create_index,
    .is_new = is_new,
};
