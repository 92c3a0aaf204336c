/* A chained linear-hashing table that behaves as PostgreSQL's dynahash does: an insert splits at
 * most one bucket, buckets are never given back, and a scan visits every bucket. */
#ifndef PARTSIM_STRUCTURES_DYNAHASH_H
#define PARTSIM_STRUCTURES_DYNAHASH_H

#include "structures/counters.h"

#include <stddef.h>

typedef struct Dynahash Dynahash;

/* `buckets` is rounded up to a power of two. Values are aligned to 8 bytes, and never move. */
Dynahash *dynahash_new(int32_t buckets, size_t value_bytes, bool walk);
void dynahash_free(Dynahash *hash);
/* Makes it as it was when new, which stands for dropping it and creating another. */
void dynahash_reset(Dynahash *hash);

/* Well mixed, so that chains are as long as with PostgreSQL's hash functions. */
uint32_t dynahash_hash(uint64_t key);

int32_t dynahash_entry_count(const Dynahash *hash);
int32_t dynahash_bucket_count(const Dynahash *hash);
/* Splits buckets until there are that many, as a past peak of entries would have. */
void dynahash_grow(Dynahash *hash, int32_t buckets);

/* The key's value, or NULL. */
void *dynahash_find(const Dynahash *hash, uint64_t key, Counters *counters);
/* The key's value, zeroed if it is new. First splits a bucket if entries >= buckets. */
void *dynahash_enter(Dynahash *hash, uint64_t key, bool *is_new, Counters *counters);
/* Whether the key was there. */
bool dynahash_remove(Dynahash *hash, uint64_t key, Counters *counters);

/* May remove the entry that it is given, and change nothing else. */
typedef void DynahashVisitor(void *context, uint64_t key, void *value);
/* Visits every entry, in no promised order. O(buckets) with `walk`, else O(entries). */
void dynahash_scan(Dynahash *hash, DynahashVisitor *visit, void *context, Counters *counters);

#endif
