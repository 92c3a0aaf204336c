#include "schema/ddl/constraints.h"

#include "schema/ddl/checks.h"
#include "schema/ddl/indexes.h"
#include "schema/ddl/relations.h"
#include "schema/partitions.h"

#include <string.h>

int32_t constraints_find_key(const DdlRelation *table, const char *name)
{
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        if (strcmp(table->foreign_keys[i].key.name, name) == 0) {
            return i;
        }
    }
    return -1;
}

static ReferentialAction action_of(const json_t *constraint, const char *field)
{
    switch (*node_text(constraint, field)) {
    case 'r':
        return ACTION_RESTRICT;
    case 'c':
        return ACTION_CASCADE;
    case 'n':
        return ACTION_SET_NULL;
    case 'd':
        return ACTION_SET_DEFAULT;
    default:
        return ACTION_NONE;
    }
}

static Words primary_key_of(Arena *arena, const DdlRelation *table)
{
    Words columns = {0};
    for (int32_t i = 0; i < table->index_count; i++) {
        const DdlIndex *index = &table->indexes[i];
        for (int32_t j = 0; j < index->index.part_count; j++) {
            if (index->index.constraint == BACKS_PRIMARY_KEY && index->parts[j].column != NULL) {
                words_add(arena, &columns, index->parts[j].column);
            }
        }
    }
    return columns;
}

int32_t constraints_unique_index(const DdlRelation *table, Words columns)
{
    for (int32_t i = 0; i < table->index_count; i++) {
        const DdlIndex *index = &table->indexes[i];
        bool matches = (index->index.unique || index->index.constraint == BACKS_EXCLUSION) &&
                       index->index.predicate_sql == NULL &&
                       index->index.part_count == columns.count;
        for (int32_t j = 0; matches && j < columns.count; j++) {
            matches = index->parts[j].column != NULL &&
                      name_position(columns, index->parts[j].column) >= 0;
        }
        if (matches) {
            return i;
        }
    }
    return NO_INDEX;
}

static bool check_referenced(DdlReader *reader, const DdlForeignKey *key)
{
    const char *referenced = key->referenced->name.name;
    if (key->referenced_columns.count == 0) {
        return reader_fail(reader, "a foreign key references %s, which has no primary key",
                           referenced);
    }
    if (key->referenced_columns.count != key->columns.count) {
        return reader_fail(reader, "a foreign key has %d columns, but references %d of %s",
                           key->columns.count, key->referenced_columns.count, referenced);
    }
    return relation_require_columns(reader, key->referenced, key->referenced_columns) &&
           (constraints_unique_index(key->referenced, key->referenced_columns) != NO_INDEX ||
            reader_fail(reader,
                        "table %s has no primary key or unique index on the columns that a "
                        "foreign key references",
                        referenced));
}

static bool keep_foreign_key(DdlReader *reader, DdlRelation *table, DdlForeignKey key)
{
    relation_add_dependent(reader, key.referenced, table);
    *ARENA_PUSH(&reader->scratch, table->foreign_keys, table->foreign_key_count) = key;
    return reader_check_room(reader, table, table->foreign_key_count - 1, "foreign keys");
}

static bool add_foreign_key(DdlReader *reader, DdlRelation *table, const json_t *constraint,
                            const char *column, bool is_deferred)
{
    DdlForeignKey key = {
        .key = {.name = reader_word(reader, constraint, "conname"),
                .on_delete = action_of(constraint, "fk_del_action"),
                .on_update = action_of(constraint, "fk_upd_action"),
                .is_deferred = is_deferred || node_flag(constraint, "initdeferred"),
                /* CREATE TABLE validates every constraint, since the table is empty. */
                .is_not_valid = node_flag(constraint, "skip_validation") &&
                                sql_after(reader->sql, "create") == NULL},
        .columns = reader_words(reader, node_get(constraint, "fk_attrs")),
        .referenced_columns = reader_words(reader, node_get(constraint, "pk_attrs"))};
    if (column != NULL) {
        words_add(reader->arena, &key.columns, column);
    }
    if (!relation_require_columns(reader, table, key.columns)) {
        return false;
    }
    key.referenced = relation_require_table(reader, node_get(constraint, "pktable"));
    if (key.referenced == NULL) {
        return false;
    }
    if (key.referenced_columns.count == 0) {
        key.referenced_columns = primary_key_of(reader->arena, key.referenced);
    }
    const char *written = key.key.name;
    if (written != NULL && constraints_find_key(table, written) >= 0) {
        return reader_fail_repeated(reader, "table %s already has a constraint %s",
                                    table->name.name, written);
    }
    for (int32_t pass = 0; key.key.name == NULL || constraints_find_key(table, key.key.name) >= 0;
         pass++) {
        key.key.name = name_made_up(reader->arena, table->name.name, key.columns, "fkey", pass);
    }
    return check_referenced(reader, &key) && keep_foreign_key(reader, table, key);
}

typedef enum { PASS_PRIMARY_KEY, PASS_OTHERS, PASS_FOREIGN_KEYS } ConstraintPass;

typedef struct {
    DdlReader *reader;
    DdlRelation *table;
    bool recurses;
    ConstraintPass pass;
} ConstraintReading;

/* At a column, INITIALLY DEFERRED and its kin are nodes of their own, after the constraint. */
static bool is_followed_by(const json_t *list, int32_t position, const char *attribute)
{
    for (int32_t i = position + 1; i < list_length(list); i++) {
        const char *kind = node_text(node_get(list_item(list, i), "Constraint"), "contype");
        if (!starts_with(kind, "CONSTR_ATTR_") || strcmp(kind, attribute) == 0) {
            return starts_with(kind, "CONSTR_ATTR_");
        }
    }
    return false;
}

static bool forbid_nulls(DdlReader *reader, DdlRelation *table, const json_t *constraint)
{
    const Words names = reader_words(reader, node_get(constraint, "keys"));
    if (names.count > 0) {
        relation_set_not_null(reader, table, names.items[0], true);
    }
    return relation_require_columns(reader, table, names);
}

static bool add_one(const ConstraintReading *reading, const json_t *list, int32_t position,
                    const char *column)
{
    DdlReader *reader = reading->reader;
    const json_t *constraint = node_get(list_item(list, position), "Constraint");
    const char *kind = node_text(constraint, "contype");
    const bool is_primary = strcmp(kind, "CONSTR_PRIMARY") == 0;
    const bool is_foreign = strcmp(kind, "CONSTR_FOREIGN") == 0;
    if (is_primary != (reading->pass == PASS_PRIMARY_KEY) ||
        is_foreign != (reading->pass == PASS_FOREIGN_KEYS)) {
        return true;
    }
    reader_point_at(reader, constraint);
    const bool is_enforced = !node_flag(constraint, "is_not_enforced");
    if (is_foreign) {
        return !is_enforced ||
               add_foreign_key(reader, reading->table, constraint, column,
                               is_followed_by(list, position, "CONSTR_ATTR_DEFERRED"));
    }
    if (is_primary || strcmp(kind, "CONSTR_UNIQUE") == 0 || strcmp(kind, "CONSTR_EXCLUSION") == 0) {
        return indexes_add_constraint(reader, reading->table, constraint, column,
                                      reading->recurses);
    }
    if (strcmp(kind, "CONSTR_CHECK") == 0) {
        return !is_enforced || checks_add(reader, reading->table, constraint);
    }
    return strcmp(kind, "CONSTR_NOTNULL") != 0 || forbid_nulls(reader, reading->table, constraint);
}

static bool add_all(const ConstraintReading *reading, const json_t *list, const char *column)
{
    for (int32_t i = 0; i < list_length(list); i++) {
        const json_t *definition = node_get(list_item(list, i), "ColumnDef");
        const json_t *inner = node_get(definition, "constraints");
        if (definition == NULL && !add_one(reading, list, i, column)) {
            return false;
        }
        if (inner != NULL &&
            !add_all(
                reading, inner,
                relation_column(reading->table, node_text(definition, "colname"))->column.name)) {
            return false;
        }
    }
    return true;
}

bool constraints_add(DdlReader *reader, DdlRelation *table, const json_t *elements, bool recurses)
{
    ConstraintReading reading = {reader, table, recurses, PASS_PRIMARY_KEY};
    for (; reading.pass <= PASS_FOREIGN_KEYS; reading.pass++) {
        if (!add_all(&reading, elements, NULL)) {
            return false;
        }
    }
    return true;
}

bool constraints_drop(DdlReader *reader, DdlRelation *table, const char *name)
{
    const int32_t index = indexes_find(table, name);
    if (index != NO_INDEX && table->indexes[index].index.constraint != BACKS_NOTHING) {
        indexes_drop(reader, table, index);
        return true;
    }
    const int32_t own = constraints_find_key(table, name);
    const DdlForeignKey dropped = own >= 0 ? table->foreign_keys[own] : (DdlForeignKey){0};
    bool is_found = false;
    for (DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        const int32_t check = checks_find(at, name);
        if (check >= 0) {
            REMOVE_AT(at->checks, at->check_count, check);
        }
        int32_t key = at == table ? own : -1;
        for (int32_t i = 0;
             key < 0 && own >= 0 && relation_is_partition(at) && i < at->foreign_key_count; i++) {
            key = constraints_keys_match(&at->foreign_keys[i], &dropped) ? i : -1;
        }
        if (key >= 0) {
            REMOVE_AT(at->foreign_keys, at->foreign_key_count, key);
        }
        is_found = is_found || check >= 0 || key >= 0;
    }
    return is_found;
}

bool constraints_rename(DdlReader *reader, DdlRelation *table, const char *from, const char *to)
{
    const int32_t index = indexes_find(table, from);
    if (index != NO_INDEX) {
        return indexes_rename(reader, table, index, to);
    }
    const int32_t key = constraints_find_key(table, from);
    if (key >= 0) {
        table->foreign_keys[key].key.name = to;
    }
    for (DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        const int32_t check = checks_find(at, from);
        if (check >= 0) {
            at->checks[check].check.name = to;
        }
    }
    return true;
}

void constraints_alter(DdlRelation *table, const char *name, const json_t *attributes)
{
    const int32_t key = constraints_find_key(table, name);
    if (key >= 0) {
        table->foreign_keys[key].key.is_deferred = node_flag(attributes, "initdeferred");
    }
}

void constraints_validate(DdlRelation *table, const char *name)
{
    const int32_t key = constraints_find_key(table, name);
    if (key >= 0) {
        table->foreign_keys[key].key.is_not_valid = false;
    }
    for (DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        const int32_t check = checks_find(at, name);
        if (check >= 0) {
            at->checks[check].is_valid = true;
        }
    }
}

static bool have_same_columns(const DdlForeignKey *left, const DdlForeignKey *right)
{
    bool same = left->columns.count == right->columns.count;
    for (int32_t i = 0; same && i < left->columns.count; i++) {
        same = strcmp(left->columns.items[i], right->columns.items[i]) == 0 &&
               strcmp(left->referenced_columns.items[i], right->referenced_columns.items[i]) == 0;
    }
    return same;
}

bool constraints_keys_match(const DdlForeignKey *left, const DdlForeignKey *right)
{
    return left->referenced == right->referenced && have_same_columns(left, right) &&
           left->key.on_delete == right->key.on_delete &&
           left->key.on_update == right->key.on_update &&
           left->key.is_deferred == right->key.is_deferred;
}

bool constraints_is_copy(const DdlRelation *table, const DdlForeignKey *key)
{
    for (const DdlRelation *at = table; at != NULL;
         at = relation_is_partition(at) ? at->parent : NULL) {
        for (int32_t i = 0; i < at->foreign_key_count; i++) {
            const DdlForeignKey *other = &at->foreign_keys[i];
            const bool covers = other->referenced == key->referenced
                                    ? at != table
                                    : relation_is_partition(key->referenced) &&
                                          relation_is_within(key->referenced, other->referenced);
            if (covers && have_same_columns(key, other)) {
                return true;
            }
        }
    }
    return false;
}

bool constraints_keep_foreign_keys(DdlReader *reader, DdlRelation *partition)
{
    for (const DdlRelation *at = partition; relation_is_partition(at); at = at->parent) {
        for (int32_t i = 0; i < at->parent->foreign_key_count; i++) {
            bool has_own = false;
            for (int32_t j = 0; j < partition->foreign_key_count; j++) {
                has_own = has_own || constraints_keys_match(&partition->foreign_keys[j],
                                                            &at->parent->foreign_keys[i]);
            }
            if (!has_own && !keep_foreign_key(reader, partition, at->parent->foreign_keys[i])) {
                return false;
            }
        }
    }
    return true;
}
