/* A singly linked list of numbers, as PostgreSQL's List was up to version 12.
 * `LinkedList list = {0}` is empty. */
#ifndef PARTSIM_STRUCTURES_LINKED_LIST_H
#define PARTSIM_STRUCTURES_LINKED_LIST_H

#include "base/memory.h"
#include "structures/counters.h"

typedef struct ListCell {
    struct ListCell *next;
    int64_t value;
} ListCell;

/* Setting `length` to 0 empties it, and keeps its cells for reuse. */
typedef struct {
    int32_t length;
    ListCell **cells; /* by position: the short cut past the links */
    int32_t cell_capacity;
    Arena arena;
} LinkedList;

void linked_list_free(LinkedList *list);
void linked_list_append(LinkedList *list, int64_t value, Counters *counters);
/* O(position) with `walk`. */
int64_t linked_list_nth(const LinkedList *list, int32_t position, bool walk, Counters *counters);
/* O(n). */
bool linked_list_contains(const LinkedList *list, int64_t value, Counters *counters);

#endif
