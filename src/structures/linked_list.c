#include "structures/linked_list.h"

#include <stdlib.h>

void linked_list_free(LinkedList *list)
{
    free(list->cells);
    arena_free(&list->arena);
}

void linked_list_append(LinkedList *list, int64_t value, Counters *counters)
{
    counters->of[COUNTER_APPENDS]++;
    RESERVE(list->cells, list->cell_capacity, list->length + 1);
    ListCell **cell = &list->cells[list->length];
    if (*cell == NULL) {
        *cell = ARENA_NEW(&list->arena, ListCell, 1);
    }
    **cell = (ListCell){.value = value};
    if (list->length > 0) {
        cell[-1]->next = *cell;
    }
    list->length++;
}

int64_t linked_list_nth(const LinkedList *list, int32_t position, bool walk, Counters *counters)
{
    if (!walk) {
        counters->of[COUNTER_LINKS_FOLLOWED] += position + 1;
        return list->cells[position]->value;
    }
    const ListCell *cell = list->cells[0];
    int32_t links = 1;
    for (; links <= position; links++) {
        cell = cell->next;
    }
    counters->of[COUNTER_LINKS_FOLLOWED] += links;
    return cell->value;
}

bool linked_list_contains(const LinkedList *list, int64_t value, Counters *counters)
{
    const ListCell *cell = list->length > 0 ? list->cells[0] : NULL;
    int32_t links = 0;
    for (; cell != NULL; cell = cell->next) {
        links++;
        if (cell->value == value) {
            break;
        }
    }
    counters->of[COUNTER_LINKS_FOLLOWED] += links;
    return cell != NULL;
}
