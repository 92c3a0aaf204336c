#include "structures/inheritor_set.h"

#include "structures/inheritor_set_variant.h"

#include <stdlib.h>

static const InheritorsType *const types[INHERITORS_VARIANT_COUNT] = {
    [INHERITORS_LIST] = &inheritor_set_list,
    [INHERITORS_HASH] = &inheritor_set_hash,
};

struct InheritorSet {
    const InheritorsType *type;
    LinkedList met;
    Dynahash *index;
};

InheritorSet *inheritor_set_new(InheritorsVariant variant, bool walk)
{
    InheritorSet *set = NEW(InheritorSet, 1);
    set->type = types[variant];
    set->index = set->type->create_index(walk);
    return set;
}

void inheritor_set_free(InheritorSet *set)
{
    if (set != NULL) {
        linked_list_free(&set->met);
        dynahash_free(set->index);
        free(set);
    }
}

const char *inheritors_variant_name(InheritorsVariant variant)
{
    return types[variant]->name;
}

void inheritor_set_clear(InheritorSet *set)
{
    set->met.length = 0;
    if (set->index != NULL) {
        dynahash_reset(set->index);
    }
}

int32_t inheritor_set_count(const InheritorSet *set)
{
    return set->met.length;
}

bool inheritor_set_add(InheritorSet *set, uint32_t oid, Counters *counters)
{
    const bool is_new = set->type->is_new(&set->met, set->index, oid, counters);
    if (is_new) {
        linked_list_append(&set->met, oid, counters);
    }
    return is_new;
}

void inheritor_set_preload(InheritorSet *set, uint32_t oid)
{
    Counters uncounted = {0};
    if (set->index != NULL) {
        inheritor_set_add(set, oid, &uncounted);
    } else {
        linked_list_append(&set->met, oid, &uncounted);
    }
}
