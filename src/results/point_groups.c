#include "results/point_groups.h"

#include <jansson.h>
#include <string.h>

PointGroups point_groups(Arena *arena, const ResultSet *set, KeyMask keys)
{
    PointGroups groups = {
        .group_of = ARENA_NEW(arena, int32_t, set->point_count),
        .first_point = ARENA_NEW(arena, int32_t, set->point_count),
    };
    json_t *seen = json_object(); /* as a hash table */
    Text values = {0};
    for (int32_t i = 0; i < set->point_count; i++) {
        text_clear(&values);
        for (int32_t key = 0; key < set->key_count; key++) {
            if (keys & key_bit(key)) {
                text_append(&values, set->points[i].values[key]);
                text_append_char(&values, '\x1f');
            }
        }
        const json_t *group = json_object_get(seen, text_string(&values));
        groups.group_of[i] = group == NULL ? groups.count : (int32_t)json_integer_value(group);
        if (group == NULL) {
            json_object_set_new_nocheck(seen, text_string(&values), json_integer(groups.count));
            groups.first_point[groups.count++] = i;
        }
    }
    text_free(&values);
    json_decref(seen);
    return groups;
}

KeyMask varying_keys(const ResultSet *set)
{
    KeyMask keys = 0;
    for (int32_t i = 1; i < set->point_count; i++) {
        for (int32_t key = 0; key < set->key_count; key++) {
            if (strcmp(set->points[i].values[key], set->points[0].values[key]) != 0) {
                keys |= key_bit(key);
            }
        }
    }
    return keys;
}
