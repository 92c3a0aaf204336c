#include "schema/ddl/tables.h"

#include "schema/ddl/checks.h"
#include "schema/ddl/columns.h"
#include "schema/ddl/constraints.h"
#include "schema/ddl/hierarchy.h"
#include "schema/ddl/indexes.h"
#include "schema/ddl/relations.h"
#include "schema/ddl/types.h"

#include <string.h>

static uint32_t options_of(const json_t *like)
{
    return (uint32_t)json_integer_value(node_get(like, "options"));
}

static bool copy_columns(DdlReader *reader, DdlRelation *table, const DdlRelation *source,
                         uint32_t options)
{
    const Words names = relation_column_names(&reader->scratch, source);
    for (int32_t i = 0; i < names.count; i++) {
        DdlColumn column = *relation_column(source, names.items[i]);
        column.column.not_null = relation_is_not_null(source, names.items[i]);
        if (!columns_copy(reader, table, column, options)) {
            return false;
        }
    }
    return true;
}

static bool inherit(DdlReader *reader, DdlRelation *table, const json_t *body)
{
    const json_t *parents = node_get(body, "inhRelations");
    for (int32_t i = 0; i < list_length(parents); i++) {
        DdlRelation *parent =
            relation_require_table(reader, node_get(list_item(parents, i), "RangeVar"));
        if (parent == NULL) {
            return false;
        }
        if (i > 0) {
            reader_warn(reader, "table %s has several parents, and is taken as a child of %s alone",
                        table->name.name, table->parent->name.name);
        }
        if (!(i == 0 ? hierarchy_attach(reader, parent, table, node_get(body, "partbound"))
                     : copy_columns(reader, table, parent, LIKE_DEFAULTS | LIKE_GENERATED))) {
            return false;
        }
    }
    return true;
}

static bool take_columns_of_type(DdlReader *reader, DdlRelation *table, const json_t *type_name)
{
    const QualifiedName name = name_of_list(node_get(type_name, "names"));
    const DdlType *type = types_find(reader, name);
    if (type == NULL) {
        return reader_fail(reader, "no type %s has been created at this point", name.name);
    }
    for (int32_t i = 0; i < type->attribute_count; i++) {
        if (!columns_copy(reader, table, type->attributes[i], 0)) {
            return false;
        }
    }
    return true;
}

static bool define_columns(DdlReader *reader, DdlRelation *table, const json_t *elements)
{
    for (int32_t i = 0; i < list_length(elements); i++) {
        const json_t *column = node_get(list_item(elements, i), "ColumnDef");
        const json_t *like = node_get(list_item(elements, i), "TableLikeClause");
        if (column != NULL && !columns_define(reader, table, column)) {
            return false;
        }
        if (like != NULL) {
            const DdlRelation *source =
                relation_require(reader, name_of_range(node_get(like, "relation")));
            if (source == NULL || !copy_columns(reader, table, source, options_of(like))) {
                return false;
            }
        }
    }
    return true;
}

static bool copy_constraints(DdlReader *reader, DdlRelation *table, const json_t *elements)
{
    for (int32_t i = 0; i < list_length(elements); i++) {
        const json_t *like = node_get(list_item(elements, i), "TableLikeClause");
        const DdlRelation *source =
            like != NULL ? relation_require(reader, name_of_range(node_get(like, "relation")))
                         : table;
        if (source == table) {
            continue;
        }
        if (source == NULL ||
            ((options_of(like) & LIKE_CONSTRAINTS) != 0 && !checks_copy(reader, source, table)) ||
            ((options_of(like) & LIKE_INDEXES) != 0 && !indexes_copy(reader, source, table))) {
            return false;
        }
    }
    return true;
}

void tables_set_options(DdlReader *reader, DdlRelation *table, const json_t *options, bool resets)
{
    /* Told once, since every partition of a table may have them. */
    static const char WARNING[] =
        "a table's own autovacuum settings are not modelled: the server's are taken to hold";
    bool matters = false;
    for (int32_t i = 0; i < list_length(options); i++) {
        const char *name = node_text(node_get(list_item(options, i), "DefElem"), "defname");
        matters |= !resets && starts_with(name, "autovacuum_");
        if (strcmp(name, "fillfactor") == 0) {
            table->fillfactor = options_fillfactor(options);
        }
    }
    for (int32_t i = 0; matters && i < reader->warnings->count; i++) {
        matters = !ends_with(reader->warnings->items[i], WARNING);
    }
    if (matters) {
        reader_warn(reader, "%s", WARNING);
    }
}

bool tables_create(DdlReader *reader, const json_t *body)
{
    const bool is_foreign = node_get(body, "base") != NULL;
    body = is_foreign ? node_get(body, "base") : body;
    const json_t *range = node_get(body, "relation");
    bool exists = false;
    DdlRelation *table = relation_create_table(reader, body, range, &exists);
    if (table == NULL) {
        return exists;
    }
    table->is_foreign = is_foreign;
    if (is_foreign) {
        reader_warn(reader, "the foreign table %s is priced as a local one",
                    node_text(range, "relname"));
    }
    tables_set_options(reader, table, node_get(body, "options"), false);
    const json_t *elements = node_get(body, "tableElts");
    const json_t *type = node_get(body, "ofTypename");
    const json_t *key = node_get(body, "partspec");
    if (key != NULL && node_get(body, "inhRelations") != NULL &&
        node_get(body, "partbound") == NULL) {
        return reader_fail(reader, "a partitioned table cannot inherit from another table");
    }
    return inherit(reader, table, body) &&
           (type == NULL || take_columns_of_type(reader, table, type)) &&
           define_columns(reader, table, elements) &&
           (key == NULL || hierarchy_set_key(reader, table, key)) &&
           (!relation_is_partition(table) || indexes_copy(reader, table->parent, table)) &&
           constraints_add(reader, table, elements, true) &&
           copy_constraints(reader, table, elements);
}
