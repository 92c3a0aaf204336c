/* One of N parts of a sweep, and the joining of them. */
#ifndef PARTSIM_STUDY_SHARD_H
#define PARTSIM_STUDY_SHARD_H

#include "base/words.h"
#include "results/result_set.h"

/* "I/N", with I from 1 to N, makes the set that shard. */
bool shard_parse(const char *text, ResultSet *set, Error *error);
/* A set that is no shard holds every point. */
bool shard_holds(const ResultSet *set, int32_t point);
/* NAME, or NAME.shard-I-of-N. */
char *shard_file_stem(Arena *arena, const ResultSet *set);

/* `paths` are shard files, or folders of them. The set becomes what a single run would have made.
 */
bool shards_merge(Words paths, ResultSet *set, Error *error);

#endif
