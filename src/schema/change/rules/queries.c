#include "schema/change/rules/queries.h"

#include <string.h>

typedef enum { READS_NAMED, READS_VIEWS, READS_TREES, READS_ROWS } Reading;

typedef struct {
    Change *change;
    Reading reading;
    LockMode mode;
    bool *is_read; /* by DdlRelation.number */
} Visit;

static void read_relation(const Visit *visit, const DdlRelation *relation, LockMode mode)
{
    Change *change = visit->change;
    hold(change, relation, mode);
    if (relation == NULL || visit->reading == READS_NAMED || visit->is_read[relation->number]) {
        return;
    }
    visit->is_read[relation->number] = true;
    for (int32_t i = 0; relation->kind == DDL_VIEW && i < relation->view.reference_count; i++) {
        read_relation(visit, relation->view.references[i].relation, mode);
    }
    for (const DdlRelation *at = relation; visit->reading >= READS_TREES && at != NULL;
         at = relation_walk(relation, at)) {
        hold(change, at, mode);
        if (visit->reading == READS_ROWS &&
            (has_storage(at) || at->first_child == NULL || change->rules->locks_parent_indexes)) {
            hold_indexes(change, at, mode);
        }
        if (visit->reading == READS_ROWS && has_storage(at)) {
            act_on(change, ACT_SCAN, at);
        }
    }
}

static bool read_node(void *state, const char *type, json_t *body)
{
    const Visit *visit = state;
    const DdlReader *reader = visit->change->reader;
    const bool writes = name_is_among(type, "InsertStmt UpdateStmt DeleteStmt MergeStmt");
    if (writes || strcmp(type, "RangeVar") == 0) {
        const json_t *range = writes ? node_get(body, "relation") : body;
        const int32_t found = name_find_anywhere(reader, NAME_OF_RELATION, name_of_range(range));
        read_relation(visit, found >= 0 ? reader->relations[found] : NULL,
                      writes ? LOCK_ROW_EXCLUSIVE : LOCK_ACCESS_SHARE);
    }
    return true;
}

static Visit visit_for(Change *change, Reading reading)
{
    return (Visit){.change = change,
                   .reading = reading,
                   .is_read =
                       reading == READS_NAMED
                           ? NULL
                           : ARENA_NEW(&change->scratch, bool, change->reader->relation_count + 1)};
}

static void read_tree(Change *change, const json_t *tree, Reading reading)
{
    Visit visit = visit_for(change, reading);
    tree_walk(tree, read_node, &visit);
}

void hold_named_in(Change *change, const json_t *tree)
{
    read_tree(change, tree, READS_NAMED);
}

void hold_rewritten(Change *change, const json_t *tree)
{
    read_tree(change, tree, READS_VIEWS);
}

void hold_through_views(Change *change, const DdlRelation *relation, LockMode mode)
{
    const Visit visit = visit_for(change, READS_TREES);
    read_relation(&visit, relation, mode);
}

static void say_guessed(Change *change)
{
    change_unmodelled(change,
                      "Its query is not planned: it is taken to read every partition of its "
                      "tables once, and the rows that it stores are not counted.");
}

void query_rule_run(Change *change, const json_t *tree)
{
    read_tree(change, tree, READS_ROWS);
    say_guessed(change);
}

void query_rule_run_view(Change *change, const DdlRelation *view)
{
    const Visit visit = visit_for(change, READS_ROWS);
    for (int32_t i = 0; i < view->view.reference_count; i++) {
        read_relation(&visit, view->view.references[i].relation, LOCK_ACCESS_SHARE);
    }
    say_guessed(change);
}
