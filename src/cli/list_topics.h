/* What `partsim list` can show. */
#ifndef PARTSIM_CLI_LIST_TOPICS_H
#define PARTSIM_CLI_LIST_TOPICS_H

#include "base/words.h"

/* A description for each name. */
typedef struct {
    Arena arena;
    Words names;
    Words descriptions;
} Listing;

typedef struct {
    const char *name;
    bool is_long; /* shown only when asked for */
    bool (*fill)(Listing *listing, Error *error);
} ListTopic;

/* NULL past the last. */
const ListTopic *list_topic_at(int32_t position);

#endif
