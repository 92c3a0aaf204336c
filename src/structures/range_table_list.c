/* Fetching by position walks from the head, so fetching every entry is quadratic. */
#include "structures/linked_list.h"
#include "structures/range_table_variant.h"

static void release(void *state)
{
    linked_list_free(state);
}

static void put_last(void *state, int32_t position, int32_t entry, Counters *counters)
{
    LinkedList *list = state;
    list->length = position;
    linked_list_append(list, entry, counters);
}

static int32_t fetch(const void *state, int32_t position, bool walk, Counters *counters)
{
    return (int32_t)linked_list_nth(state, position, walk, counters);
}

const RangeTableType range_table_list = {
    .name = "list",
    .state_bytes = sizeof(LinkedList),
    .release = release,
    .put_last = put_last,
    .fetch = fetch,
    .scan_to = fetch,
};
