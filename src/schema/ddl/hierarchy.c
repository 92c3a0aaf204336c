#include "schema/ddl/hierarchy.h"

#include "schema/ddl/checks.h"
#include "schema/ddl/constraints.h"
#include "schema/ddl/expressions.h"
#include "schema/ddl/key_parts.h"
#include "schema/ddl/relations.h"

#include <string.h>

static const char *const STRATEGIES[] = {
    [PARTITION_RANGE] = "range", [PARTITION_LIST] = "list", [PARTITION_HASH] = "hash"};

static void warn_of_collation(DdlReader *reader, DdlRelation *table, const DdlKeyPart *part)
{
    const DdlColumn *column =
        part->column != NULL ? relation_require_column(reader, table, part->column) : NULL;
    const SqlType type = column != NULL ? column->type.type : part->part.type;
    const char *options = part->part.options_sql != NULL ? part->part.options_sql : "";
    if (table->strategy == PARTITION_RANGE && type.kind == TYPE_TEXT &&
        strstr(options, "\"C\"") == NULL && strstr(options, "pattern_ops") == NULL) {
        reader_warn(reader,
                    "the ranges of %s are taken in the order of their bytes; under another "
                    "collation than \"C\", a value may belong to another partition",
                    table->name.name);
    }
}

bool hierarchy_set_key(DdlReader *reader, DdlRelation *table, const json_t *specification)
{
    reader_point_at(reader, specification);
    const char *text = reader_text_at(reader, specification);
    /* The tree spells the strategy differently from one version of the parser to the next. */
    const SqlPiece word = token_at(sql_past(text, "partition by"));
    for (PartitionStrategy strategy = PARTITION_RANGE; strategy <= PARTITION_HASH; strategy++) {
        table->strategy = token_is(word, STRATEGIES[strategy]) ? strategy : table->strategy;
    }
    const json_t *elements = node_get(specification, "partParams");
    if (table->strategy == PARTITION_NONE) {
        return reader_fail(reader, "PARTITION BY takes RANGE, LIST or HASH");
    }
    if (table->strategy == PARTITION_LIST && list_length(elements) > 1) {
        return reader_fail(reader, "the key of PARTITION BY LIST has only one column");
    }
    table->key = key_parts_read(reader, table, elements, text);
    if (table->key == NULL) {
        return false;
    }
    table->key_count = list_length(elements);
    const DdlRelation *self = table;
    const DdlScope scope = {&self, {&table->name.name, 1}};
    for (int32_t i = 0; i < table->key_count; i++) {
        const json_t *expression = node_field(list_item(elements, i), "PartitionElem", "expr");
        table->key[i].part.type = ddl_expression_type(reader, &scope, expression).type;
        warn_of_collation(reader, table, &table->key[i]);
    }
    return true;
}

static bool read_value(DdlReader *reader, const json_t *node, BoundKind kind, Datum *value)
{
    const char *word = node_name(node_field(node, "ColumnRef", "fields"), 0);
    const char *literal = ddl_literal(reader->arena, node);
    if (literal != NULL) {
        *value = datum_text(literal);
    } else if (kind == BOUND_LIST &&
               node_flag(node_get(ddl_without_casts(node), "A_Const"), "isnull")) {
        value->kind = DATUM_NULL;
    } else if (kind == BOUND_RANGE && strcmp(word, "minvalue") == 0) {
        value->kind = DATUM_MINVALUE;
    } else if (kind == BOUND_RANGE && strcmp(word, "maxvalue") == 0) {
        value->kind = DATUM_MAXVALUE;
    } else {
        return reader_fail(reader,
                           "a partition's bound must be a constant or %s here; write the value "
                           "that it has, as pg_dump does",
                           kind == BOUND_LIST ? "NULL" : "MINVALUE or MAXVALUE");
    }
    return true;
}

/* NULL on failure. */
static const Datum *read_values(DdlReader *reader, const DdlRelation *parent, const json_t *nodes,
                                BoundKind kind)
{
    if (kind == BOUND_RANGE && list_length(nodes) != parent->key_count) {
        (void)reader_fail(reader, "FROM and TO each need %d value%s, as the key of %s has",
                          parent->key_count, parent->key_count == 1 ? "" : "s", parent->name.name);
        return NULL;
    }
    Datum *values = ARENA_NEW(&reader->scratch, Datum, list_length(nodes));
    for (int32_t i = 0; i < list_length(nodes); i++) {
        if (!read_value(reader, list_item(nodes, i), kind, &values[i])) {
            return NULL;
        }
    }
    return values;
}

static bool read_bound(DdlReader *reader, const DdlRelation *parent, const json_t *node,
                       PartitionBound *bound)
{
    const char *strategy = STRATEGIES[parent->strategy];
    reader_point_at(reader, node);
    if (node_flag(node, "is_default")) {
        bound->kind = BOUND_DEFAULT;
        return parent->strategy != PARTITION_HASH ||
               reader_fail(reader,
                           "table %s is partitioned by hash, so it can have no default "
                           "partition",
                           parent->name.name);
    }
    if (*node_text(node, "strategy") != *strategy) {
        return reader_fail(reader,
                           "table %s is partitioned by %s, and this bound is of another kind",
                           parent->name.name, strategy);
    }
    if (parent->strategy == PARTITION_HASH) {
        bound->kind = BOUND_HASH;
        bound->modulus = (int32_t)json_integer_value(node_get(node, "modulus"));
        bound->remainder = (int32_t)json_integer_value(node_get(node, "remainder"));
        return (bound->remainder >= 0 && bound->remainder < bound->modulus) ||
               reader_fail(reader, "a hash partition's remainder must be less than its modulus");
    }
    if (parent->strategy == PARTITION_LIST) {
        bound->kind = BOUND_LIST;
        bound->value_count = list_length(node_get(node, "listdatums"));
        bound->values = read_values(reader, parent, node_get(node, "listdatums"), BOUND_LIST);
        return bound->values != NULL;
    }
    bound->kind = BOUND_RANGE;
    bound->values = read_values(reader, parent, node_get(node, "lowerdatums"), BOUND_RANGE);
    bound->upper = read_values(reader, parent, node_get(node, "upperdatums"), BOUND_RANGE);
    return bound->values != NULL && bound->upper != NULL;
}

static int32_t depth_of(const DdlRelation *relation)
{
    int32_t depth = 0;
    for (; relation->parent != NULL; relation = relation->parent) {
        depth++;
    }
    return depth;
}

static bool check_place(DdlReader *reader, const DdlRelation *parent, const DdlRelation *child,
                        bool is_partition)
{
    const char *name = parent->name.name;
    if (is_partition && parent->strategy == PARTITION_NONE) {
        return reader_fail(reader, "table %s is not partitioned; it needs PARTITION BY", name);
    }
    if (!is_partition && (parent->strategy != PARTITION_NONE || child->strategy != PARTITION_NONE ||
                          relation_is_partition(parent))) {
        return reader_fail(reader, "partitioned tables and partitions take no part in inheritance");
    }
    if (child->parent != NULL) {
        return reader_fail_repeated(reader, "table %s is already a partition of %s",
                                    child->name.name, child->parent->name.name);
    }
    if (is_partition && child->strategy == PARTITION_NONE && child->first_child != NULL) {
        return reader_fail(reader, "table %s has children by inheritance, so it cannot be attached",
                           child->name.name);
    }
    if (relation_is_within(parent, child)) {
        return reader_fail(reader, "table %s cannot be a partition of itself", child->name.name);
    }
    const int32_t above = depth_of(parent) + 1;
    for (const DdlRelation *at = child; at != NULL; at = relation_walk(child, at)) {
        if (above + depth_of(at) > MAX_PARTITION_DEPTH) {
            return reader_fail(reader, "partitions are nested more than %d deep",
                               MAX_PARTITION_DEPTH);
        }
    }
    return true;
}

static int32_t count_columns(const DdlRelation *relation)
{
    return relation == NULL ? 0 : relation->column_count + count_columns(relation->parent);
}

static bool give_up_columns(DdlReader *reader, const DdlRelation *parent, DdlRelation *child,
                            bool is_partition)
{
    const int32_t had = child->column_count;
    child->column_count = 0;
    for (int32_t i = 0; i < had; i++) {
        if (relation_column(parent, child->columns[i].column.name) == NULL) {
            child->columns[child->column_count++] = child->columns[i];
        } else if (child->columns[i].column.not_null &&
                   !relation_is_not_null(parent, child->columns[i].column.name)) {
            words_add(&reader->scratch, &child->not_null_columns, child->columns[i].column.name);
        }
    }
    if (is_partition && child->column_count > 0) {
        return reader_fail(reader, "table %s has the column %s, which its parent %s lacks",
                           child->name.name, child->columns[0].column.name, parent->name.name);
    }
    return had == 0 || had - child->column_count == count_columns(parent) ||
           reader_fail(reader, "table %s lacks some columns of its parent %s", child->name.name,
                       parent->name.name);
}

bool hierarchy_attach(DdlReader *reader, DdlRelation *parent, DdlRelation *child,
                      const json_t *bound)
{
    child->bound = (PartitionBound){0};
    if (!check_place(reader, parent, child, bound != NULL) ||
        !give_up_columns(reader, parent, child, bound != NULL) ||
        (bound != NULL && !read_bound(reader, parent, bound, &child->bound))) {
        return false;
    }
    hierarchy_link(reader, parent, child);
    return true;
}

void hierarchy_link(const DdlReader *reader, DdlRelation *parent, DdlRelation *child)
{
    child->bound_origin = reader->origin;
    child->bound_statement = reader->statement_count;
    child->parent = parent;
    child->previous = parent->last_child;
    *(parent->last_child != NULL ? &parent->last_child->next : &parent->first_child) = child;
    parent->last_child = child;
}

void hierarchy_unlink(DdlRelation *child)
{
    DdlRelation *parent = child->parent;
    if (parent != NULL) {
        *(child->previous != NULL ? &child->previous->next : &parent->first_child) = child->next;
        *(child->next != NULL ? &child->next->previous : &parent->last_child) = child->previous;
        child->parent = NULL;
        child->previous = NULL;
        child->next = NULL;
        child->bound = (PartitionBound){0};
    }
}

bool hierarchy_detach(DdlReader *reader, DdlRelation *child)
{
    const Words names = relation_column_names(&reader->scratch, child);
    DdlColumn *columns = NULL;
    int32_t count = 0;
    for (int32_t i = 0; i < names.count; i++) {
        DdlColumn *column = ARENA_PUSH(&reader->scratch, columns, count);
        *column = *relation_column(child, names.items[i]);
        column->column.not_null = relation_is_not_null(child, names.items[i]);
        if (column->column.identity != IDENTITY_NONE &&
            relation_own_column(child, names.items[i]) == NULL) {
            column->column.identity = IDENTITY_NONE;
            column->sequence = NULL;
        }
    }
    child->columns = columns;
    child->column_count = count;
    child->not_null_columns = (Words){0};
    for (int32_t i = 0; i < child->index_count; i++) {
        child->indexes[i].parent_serial = 0;
    }
    if (!checks_copy(reader, child->parent, child) ||
        !constraints_keep_foreign_keys(reader, child)) {
        return false;
    }
    hierarchy_unlink(child);
    return true;
}
