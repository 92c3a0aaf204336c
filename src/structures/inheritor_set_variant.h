/* What a variant of the inheritor set provides: a way to tell whether an OID has been met. */
#ifndef PARTSIM_STRUCTURES_INHERITOR_SET_VARIANT_H
#define PARTSIM_STRUCTURES_INHERITOR_SET_VARIANT_H

#include "structures/dynahash.h"
#include "structures/linked_list.h"

typedef struct {
    const char *name;
    /* The table that `is_new` needs beside the list, or NULL. It is reset with the set. */
    Dynahash *(*create_index)(bool walk);
    bool (*is_new)(const LinkedList *met, Dynahash *index, uint32_t oid, Counters *counters);
} InheritorsType;

extern const InheritorsType inheritor_set_list;
extern const InheritorsType inheritor_set_hash;

#endif
