#include "schema/change/rules/undo.h"

#include <assert.h>
#include <string.h>

#define COPY(items, count)                                                                         \
    ((items) = (count) > 0 ? arena_copy(arena, items, (size_t)(count), sizeof *(items)) : NULL)

/* ARENA_PUSH expects room up to the next power of two. */
#define REGROW(items, count)                                                                       \
    ((items) = (count) > 0 ? memcpy(arena_new(arena, 2 * (size_t)(count), sizeof *(items)), items, \
                                    (size_t)(count) * sizeof *(items))                             \
                           : NULL)

#define EACH_ARRAY(DO, relation)                                                                   \
    (DO((relation)->columns, (relation)->column_count),                                            \
     DO((relation)->indexes, (relation)->index_count),                                             \
     DO((relation)->checks, (relation)->check_count),                                              \
     DO((relation)->foreign_keys, (relation)->foreign_key_count),                                  \
     DO((relation)->triggers, (relation)->trigger_count),                                          \
     DO((relation)->policies, (relation)->policy_count),                                           \
     DO((relation)->not_null_columns.items, (relation)->not_null_columns.count),                   \
     DO((relation)->view.references, (relation)->view.reference_count))

void undo_begin(Change *change)
{
    DdlReader *reader = change->reader;
    change->old_relation_count = reader->relation_count;
    change->old_name_count = reader->name_count;
    change->kept_by_number = ARENA_NEW(&change->scratch, Kept *, reader->relation_count + 1);
    change->old_names = reader->old_names = json_object();
}

Kept *undo_keep(Change *change, const DdlRelation *relation)
{
    if (relation == NULL || is_new_relation(change, relation)) {
        return NULL;
    }
    Kept **slot = &change->kept_by_number[relation->number];
    if (*slot == NULL) {
        Arena *arena = &change->scratch;
        /* It keeps the TOAST table that it has now, whatever becomes of its columns. */
        (void)state_toast_number(change->state, relation);
        *slot = ARENA_NEW(arena, Kept, 1);
        **slot = (Kept){.relation = change->reader->relations[relation->number],
                        .before = *relation,
                        .facts = *state_facts(change->state, relation)};
        EACH_ARRAY(COPY, &(*slot)->before);
        *ARENA_PUSH(arena, change->kept, change->kept_count) = *slot;
    }
    return *slot;
}

static void keep_dependents(Change *change, const DdlRelation *relation)
{
    for (int32_t i = 0; i < relation->dependent_count; i++) {
        (void)undo_keep(change, relation->dependents[i]);
    }
}

void undo_keep_family(Change *change, const DdlRelation *top)
{
    assert(top != NULL);
    const int32_t first = change->kept_count;
    for (const DdlRelation *at = top; at != NULL; at = relation_walk(top, at)) {
        (void)undo_keep(change, at);
        keep_dependents(change, at);
    }
    /* Views may be dropped in a chain of any length. */
    for (int32_t i = first; i < change->kept_count; i++) {
        if (change->kept[i]->relation->view.query_sql != NULL) {
            keep_dependents(change, change->kept[i]->relation);
        }
    }
    (void)undo_keep(change, top->parent);
    (void)undo_keep(change, top->previous);
    (void)undo_keep(change, top->next);
}

static void keep_flag(Change *change, bool *is_dropped)
{
    if (!*is_dropped) {
        *ARENA_PUSH(&change->scratch, change->flags, change->flag_count) = is_dropped;
    }
}

void undo_keep_all(Change *change)
{
    const DdlReader *reader = change->reader;
    for (int32_t i = 0; i < reader->relation_count; i++) {
        if (!reader->relations[i]->is_dropped) {
            (void)undo_keep(change, reader->relations[i]);
        }
    }
    for (int32_t i = 0; i < reader->type_count; i++) {
        keep_flag(change, &reader->types[i]->is_dropped);
    }
    for (int32_t i = 0; i < reader->routine_count; i++) {
        keep_flag(change, &reader->routines[i]->is_dropped);
    }
}

void undo_swap(Change *change)
{
    for (int32_t i = 0; i < change->kept_count; i++) {
        Kept *kept = change->kept[i];
        const DdlRelation other = *kept->relation;
        *kept->relation = kept->before;
        kept->before = other;
    }
}

void undo_restore(Change *change)
{
    DdlReader *reader = change->reader;
    Arena *arena = &reader->scratch;
    for (int32_t i = 0; i < change->kept_count; i++) {
        const Kept *kept = change->kept[i];
        *kept->relation = kept->before;
        EACH_ARRAY(REGROW, kept->relation);
        state_facts(change->state, kept->relation)->toast = kept->facts.toast;
        state_facts(change->state, kept->relation)->rows = kept->facts.rows;
    }
    for (int32_t i = change->old_relation_count; i < reader->relation_count; i++) {
        DdlRelation *made = reader->relations[i];
        *made = (DdlRelation){.kind = made->kind,
                              .name = made->name,
                              .number = made->number,
                              .is_dropped = true,
                              .position = -1};
    }
    for (int32_t i = 0; i < change->flag_count; i++) {
        *change->flags[i] = false;
    }
    names_restore(reader, change->old_names);
}
