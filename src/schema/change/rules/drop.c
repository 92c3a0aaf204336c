/* DROP and TRUNCATE. */
#include "schema/change/rules/keys.h"
#include "schema/change/rules/removal.h"
#include "schema/change/rules/statements.h"
#include "schema/change/rules/storage.h"
#include "schema/change/rules/undo.h"
#include "schema/ddl/routines.h"
#include "schema/ddl/triggers.h"
#include "schema/ddl/types.h"

#include <string.h>

static bool cascades(const Change *change)
{
    return node_says(change->body, "behavior", "DROP_CASCADE");
}

static const char *object_kind_of(const DdlRelation *relation)
{
    if (relation->kind != DDL_TABLE) {
        return relation->kind == DDL_VIEW ? "OBJECT_VIEW" : "OBJECT_SEQUENCE";
    }
    return relation->is_materialized_view ? "OBJECT_MATVIEW" : "OBJECT_TABLE";
}

static bool name_relation(Change *change, const char *kind, QualifiedName name)
{
    const bool may_be_absent = node_flag(change->body, "missing_ok");
    const DdlRelation *relation = may_be_absent ? relation_find(change->reader, name)
                                                : relation_require(change->reader, name);
    if (relation == NULL) {
        return may_be_absent;
    }
    if (strcmp(kind, object_kind_of(relation)) != 0 && strcmp(kind, "OBJECT_FOREIGN_TABLE") != 0) {
        return refuse(change, "%s is another kind of relation than this statement drops",
                      name.name);
    }
    undo_keep_family(change, relation);
    hold(change, partition_parent(relation), LOCK_ACCESS_EXCLUSIVE);
    hold(change, relation, LOCK_ACCESS_EXCLUSIVE);
    return true;
}

/* A key to a partitioned table depends on each partition, and goes as a whole with any. */
static bool drop_keys_to_partition(Change *change, const DdlRelation *was)
{
    const KeyUses uses = relation_is_partition(was) ? keys_to(change, was->parent) : (KeyUses){0};
    bool ok = true;
    for (int32_t i = uses.count - 1; ok && i >= 0; i--) {
        const KeyUse use = uses.items[i];
        ok = removal_allows(change, cascades(change), was->name.name, use.key->key.name) &&
             removal_drop_key(change, use.table, use.key);
    }
    return ok;
}

/* What depends on the dropped relations, and the reader leaves in place. */
static bool drop_dependents(Change *change)
{
    const int32_t count = change->kept_count;
    bool ok = true;
    for (int32_t i = 0; ok && i < count; i++) {
        const DdlRelation *was = &change->kept[i]->before;
        if (change->kept[i]->relation->is_dropped && !was->is_dropped &&
            (was->parent == NULL || !was->parent->is_dropped)) {
            ok = drop_keys_to_partition(change, was) &&
                 removal_drop_policies_on(change, was, NULL, cascades(change));
        }
    }
    return ok;
}

static bool name_part(Change *change, const json_t *names, bool is_trigger)
{
    const QualifiedName name = {list_length(names) > 2 ? node_name(names, 2) : NULL,
                                node_name(names, 1)};
    const int32_t found = name_find_anywhere(change->reader, NAME_OF_RELATION, name);
    if (found >= 0) {
        (void)undo_keep(change, change->reader->relations[found]);
        const DdlRelation *table = change->reader->relations[found];
        const char *own = node_name(names, 0);
        if ((is_trigger ? triggers_find(table, own) : policies_find(table, own)) >= 0) {
            hold(change, table, LOCK_ACCESS_SHARE);
        }
    }
    return true;
}

static bool name_object(Change *change, const char *kind, const json_t *object)
{
    DdlReader *reader = change->reader;
    const json_t *names = node_items(object);
    if (name_is_among(kind, "OBJECT_TRIGGER OBJECT_POLICY")) {
        return name_part(change, names, strcmp(kind, "OBJECT_TRIGGER") == 0);
    }
    if (names != NULL) {
        return strcmp(kind, "OBJECT_INDEX") == 0 ? rule_drop_index(change, name_of_list(names))
                                                 : name_relation(change, kind, name_of_list(names));
    }
    undo_keep_all(change);
    hold_objects(change, 1);
    const json_t *type = node_field(object, "TypeName", "names");
    const json_t *routine = node_get(object, "ObjectWithArgs");
    const bool is_absent = type != NULL ? types_find(reader, name_of_list(type)) == NULL
                                        : routine != NULL && routines_find(reader, routine) == NULL;
    return !is_absent || node_flag(change->body, "missing_ok") ||
           refuse(change, "there is no %s %s", type != NULL ? "type" : "function",
                  node_name(type != NULL ? type : node_get(routine, "objname"), 0));
}

bool rule_drop(Change *change)
{
    const char *kind = node_text(change->body, "removeType");
    const bool may_cascade = cascades(change);
    const bool is_searched = name_is_among(
        kind,
        "OBJECT_TYPE OBJECT_DOMAIN OBJECT_FUNCTION OBJECT_PROCEDURE OBJECT_ROUTINE OBJECT_SCHEMA");
    if (!is_searched &&
        !name_is_among(kind, "OBJECT_TABLE OBJECT_VIEW OBJECT_MATVIEW OBJECT_FOREIGN_TABLE "
                             "OBJECT_SEQUENCE OBJECT_INDEX OBJECT_TRIGGER OBJECT_POLICY")) {
        return change_unmodelled(change, "The tables that depend on what it drops are unknown, and "
                                         "it may lock them.");
    }
    const json_t *objects = node_get(change->body, "objects");
    for (int32_t i = 0; i < list_length(objects); i++) {
        if (!name_object(change, kind, list_item(objects, i))) {
            return false;
        }
    }
    /* What a cascade would take shows whether one is needed. */
    if (is_searched) {
        json_object_set_new(change->body, "behavior", json_string("DROP_CASCADE"));
    }
    if (!change_apply(change) ||
        (is_searched && !removal_allows(change, may_cascade, "it", removal_first(change))) ||
        !drop_dependents(change) || !removal_drop_sequences(change, may_cascade)) {
        return false;
    }
    if (!node_flag(change->body, "concurrent")) {
        removal_account(change);
    }
    return true;
}

typedef struct {
    const DdlRelation **tables;
    int32_t count;
    bool *has; /* by DdlRelation.number */
} Truncation;

static void add_tables(Change *change, Truncation *truncation, const DdlRelation *top,
                       bool descends)
{
    for (const DdlRelation *at = top; at != NULL; at = descends ? relation_walk(top, at) : NULL) {
        if (!truncation->has[at->number]) {
            truncation->has[at->number] = true;
            *ARENA_PUSH(&change->scratch, truncation->tables, truncation->count) = at;
            hold(change, at, LOCK_ACCESS_EXCLUSIVE);
        }
    }
}

static bool add_referencing(Change *change, Truncation *truncation)
{
    for (int32_t i = 0; i < truncation->count; i++) {
        const KeyUses uses = keys_to(change, truncation->tables[i]);
        for (int32_t j = 0; j < uses.count; j++) {
            const DdlRelation *other = uses.items[j].table;
            if (truncation->has[other->number]) {
                continue;
            }
            if (!cascades(change)) {
                return refuse(change,
                              "a foreign key of %s references %s, so the two must be "
                              "truncated together",
                              other->name.name, truncation->tables[i]->name.name);
            }
            add_tables(change, truncation, other, is_partitioned(other));
        }
    }
    return true;
}

bool rule_truncate(Change *change)
{
    Truncation truncation = {
        .has = ARENA_NEW(&change->scratch, bool, change->reader->relation_count + 1)};
    const json_t *ranges = node_get(change->body, "relations");
    for (int32_t i = 0; i < list_length(ranges); i++) {
        const json_t *range = node_get(list_item(ranges, i), "RangeVar");
        const DdlRelation *table = relation_require_table(change->reader, range);
        if (table == NULL) {
            return false;
        }
        if (table->is_materialized_view || (is_partitioned(table) && !node_flag(range, "inh"))) {
            return refuse(change, "%s has no rows of its own to truncate", table->name.name);
        }
        add_tables(change, &truncation, table, node_flag(range, "inh"));
    }
    if (!add_referencing(change, &truncation)) {
        return false;
    }
    for (int32_t i = 0; i < truncation.count; i++) {
        const DdlRelation *table = truncation.tables[i];
        for (int32_t j = 0; node_flag(change->body, "restart_seqs") && j < table->column_count;
             j++) {
            const DdlRelation *sequence = table->columns[j].sequence;
            if (sequence != NULL && sequence->owner == table) {
                hold(change, sequence, LOCK_ACCESS_EXCLUSIVE);
                hold(change, sequence, LOCK_ROW_EXCLUSIVE);
            }
        }
        if (change->rules->truncate_locks_parent) {
            hold_ancestors(change, table);
        }
        if (has_storage(table)) {
            change->effect->changes_schema |= state_rows(change->state, table) > 0;
            storage_truncate(change, table);
        }
    }
    return true;
}
