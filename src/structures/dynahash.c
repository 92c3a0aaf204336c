#include "structures/dynahash.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { ELEMENTS_PER_BATCH = 32 };

typedef struct Element {
    struct Element *next; /* in its bucket, or in the free list */
    uint64_t key;
    uint32_t hash;
    int32_t live_position;
    uint64_t value[];
} Element;

struct Dynahash {
    Element **buckets;
    int32_t bucket_count;
    int32_t bucket_capacity;
    int32_t first_bucket_count;
    uint32_t high_mask; /* the low mask is half of it */
    int32_t entry_count;
    size_t value_bytes;
    Element *free_elements;
    Arena elements;
    bool walk;
    Element **live; /* without `walk`: the entries, so that a scan can skip the empty buckets */
    int32_t live_capacity;
};

uint32_t dynahash_hash(uint64_t key)
{
    const uint64_t odd_constant = 0x9E3779B97F4A7C15U;
    uint64_t mixed = key * odd_constant;
    mixed ^= mixed >> 32U;
    return (uint32_t)((mixed * odd_constant) >> 32U);
}

static Element **bucket_of(const Dynahash *hash, uint32_t hash_value)
{
    const uint32_t high = hash_value & hash->high_mask;
    const uint32_t low = hash_value & (hash->high_mask >> 1U);
    return &hash->buckets[high < (uint32_t)hash->bucket_count ? high : low];
}

/* The link that points to the key's element, or the empty one that ends its chain. */
static Element **link_to(const Dynahash *hash, uint64_t key, uint32_t hash_value)
{
    Element **link = bucket_of(hash, hash_value);
    while (*link != NULL && (*link)->key != key) {
        link = &(*link)->next;
    }
    return link;
}

static void split_bucket(Dynahash *hash)
{
    const uint32_t added = (uint32_t)hash->bucket_count;
    RESERVE(hash->buckets, hash->bucket_capacity, hash->bucket_count + 1);
    hash->bucket_count++;
    if (added > hash->high_mask) {
        hash->high_mask = hash->high_mask * 2 + 1;
    }
    Element **source = &hash->buckets[added & (hash->high_mask >> 1U)];
    Element *element = *source;
    *source = NULL;
    while (element != NULL) {
        Element *next = element->next;
        Element **bucket = bucket_of(hash, element->hash);
        element->next = *bucket;
        *bucket = element;
        element = next;
    }
}

static void give_back(Dynahash *hash, Element *element)
{
    element->next = hash->free_elements;
    hash->free_elements = element;
}

static Element *take_element(Dynahash *hash)
{
    const size_t element_bytes = sizeof(Element) + hash->value_bytes;
    if (hash->free_elements == NULL) {
        char *batch = arena_new(&hash->elements, ELEMENTS_PER_BATCH, element_bytes);
        for (size_t i = ELEMENTS_PER_BATCH - 1; i > 0; i--) {
            give_back(hash, (Element *)&batch[i * element_bytes]);
        }
        return (Element *)batch;
    }
    Element *element = hash->free_elements;
    hash->free_elements = element->next;
    memset(element->value, 0, hash->value_bytes);
    return element;
}

Dynahash *dynahash_new(int32_t buckets, size_t value_bytes, bool walk)
{
    Dynahash *hash = NEW(Dynahash, 1);
    hash->first_bucket_count = 1;
    while (hash->first_bucket_count < buckets) {
        hash->first_bucket_count *= 2;
    }
    hash->value_bytes = (value_bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    hash->walk = walk;
    RESERVE(hash->buckets, hash->bucket_capacity, hash->first_bucket_count);
    dynahash_reset(hash);
    return hash;
}

void dynahash_free(Dynahash *hash)
{
    if (hash != NULL) {
        arena_free(&hash->elements);
        free(hash->buckets);
        free(hash->live);
        free(hash);
    }
}

void dynahash_reset(Dynahash *hash)
{
    for (int32_t bucket = 0; bucket < hash->bucket_count; bucket++) {
        while (hash->buckets[bucket] != NULL) {
            Element *element = hash->buckets[bucket];
            hash->buckets[bucket] = element->next;
            give_back(hash, element);
        }
    }
    hash->entry_count = 0;
    hash->bucket_count = hash->first_bucket_count;
    hash->high_mask = (uint32_t)hash->bucket_count - 1;
}

int32_t dynahash_entry_count(const Dynahash *hash)
{
    return hash->entry_count;
}

int32_t dynahash_bucket_count(const Dynahash *hash)
{
    return hash->bucket_count;
}

void dynahash_grow(Dynahash *hash, int32_t buckets)
{
    while (hash->bucket_count < buckets) {
        split_bucket(hash);
    }
}

void *dynahash_find(const Dynahash *hash, uint64_t key, Counters *counters)
{
    counters->of[COUNTER_HASH_LOOKUPS]++;
    Element *element = *link_to(hash, key, dynahash_hash(key));
    return element != NULL ? element->value : NULL;
}

void *dynahash_enter(Dynahash *hash, uint64_t key, bool *is_new, Counters *counters)
{
    if (hash->entry_count >= hash->bucket_count) {
        split_bucket(hash);
    }
    counters->of[COUNTER_HASH_LOOKUPS]++;
    const uint32_t hash_value = dynahash_hash(key);
    Element **link = link_to(hash, key, hash_value);
    *is_new = *link == NULL;
    if (*link != NULL) {
        return (*link)->value;
    }
    counters->of[COUNTER_HASH_CHANGES]++;
    Element *element = take_element(hash);
    element->next = NULL;
    element->key = key;
    element->hash = hash_value;
    element->live_position = hash->entry_count++;
    *link = element;
    if (!hash->walk) {
        RESERVE(hash->live, hash->live_capacity, hash->entry_count);
        hash->live[element->live_position] = element;
    }
    return element->value;
}

bool dynahash_remove(Dynahash *hash, uint64_t key, Counters *counters)
{
    counters->of[COUNTER_HASH_LOOKUPS]++;
    Element **link = link_to(hash, key, dynahash_hash(key));
    Element *element = *link;
    if (element == NULL) {
        return false;
    }
    counters->of[COUNTER_HASH_CHANGES]++;
    *link = element->next;
    hash->entry_count--;
    if (!hash->walk) {
        Element *last = hash->live[hash->entry_count];
        last->live_position = element->live_position;
        hash->live[last->live_position] = last;
    }
    give_back(hash, element);
    return true;
}

static void walk_buckets(Dynahash *hash, DynahashVisitor *visit, void *context, Counters *counters)
{
    Element *const *buckets = hash->buckets;
    const int32_t bucket_count = hash->bucket_count;
    int32_t bucket = 0;
    for (; bucket < bucket_count; bucket++) {
        Element *element = buckets[bucket];
        while (element != NULL) {
            Element *next = element->next;
            counters->of[COUNTER_ENTRIES_VISITED]++;
            visit(context, element->key, element->value);
            element = next;
        }
    }
    counters->of[COUNTER_BUCKETS_SCANNED] += bucket;
}

void dynahash_scan(Dynahash *hash, DynahashVisitor *visit, void *context, Counters *counters)
{
    if (hash->walk) {
        walk_buckets(hash, visit, context, counters);
        return;
    }
    counters->of[COUNTER_BUCKETS_SCANNED] += hash->bucket_count;
    counters->of[COUNTER_ENTRIES_VISITED] += hash->entry_count;
    /* Backwards, because a removal moves the last entry into the gap. */
    for (int32_t i = hash->entry_count - 1; i >= 0; i--) {
        visit(context, hash->live[i]->key, hash->live[i]->value);
    }
}
