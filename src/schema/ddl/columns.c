#include "schema/ddl/columns.h"

#include "schema/ddl/checks.h"
#include "schema/ddl/expressions.h"
#include "schema/ddl/indexes.h"
#include "schema/ddl/key_parts.h"
#include "schema/ddl/relations.h"
#include "schema/ddl/types.h"
#include "schema/partitions.h"

#include <string.h>

/* Sequences are not dropped with their tables, so one that is made again is found here. NULL on
 * failure. */
static DdlRelation *sequence_named(DdlReader *reader, QualifiedName written)
{
    QualifiedName name;
    if (!name_new(reader, written, &name)) {
        return NULL;
    }
    DdlRelation *sequence = relation_find(reader, name);
    return sequence != NULL && sequence->kind == DDL_SEQUENCE
               ? sequence
               : relation_create(reader, DDL_SEQUENCE, name);
}

static bool set_owner(DdlReader *reader, DdlRelation *sequence, const json_t *options)
{
    for (int32_t i = 0; i < list_length(options); i++) {
        const json_t *option = node_get(list_item(options, i), "DefElem");
        const json_t *names = node_items(node_get(option, "arg"));
        const char *schema = node_name(names, 2);
        const QualifiedName table = {*schema != '\0' ? schema : NULL, node_name(names, 1)};
        if (node_says(option, "defname", "owned_by")) {
            const int32_t found = name_find_anywhere(reader, NAME_OF_RELATION, table);
            sequence->owner = found >= 0 ? reader->relations[found] : NULL;
        }
    }
    return true;
}

bool columns_create_sequence(DdlReader *reader, const json_t *body)
{
    DdlRelation *sequence = sequence_named(reader, name_of_range(node_get(body, "sequence")));
    if (sequence != NULL) {
        sequence->owner = NULL;
    }
    return sequence != NULL && set_owner(reader, sequence, node_get(body, "options"));
}

bool columns_alter_sequence(DdlReader *reader, const json_t *body)
{
    DdlRelation *sequence = relation_find(reader, name_of_range(node_get(body, "sequence")));
    return sequence == NULL || set_owner(reader, sequence, node_get(body, "options"));
}

static bool give_own_sequence(DdlReader *reader, const DdlRelation *table, DdlColumn *column,
                              const json_t *options)
{
    const Words columns = {&column->column.name, 1};
    QualifiedName name = {table->name.schema,
                          name_made_up(reader->arena, table->name.name, columns, "seq", 0)};
    const DdlRelation *earlier = relation_find(reader, name);
    if (earlier == NULL || earlier->owner == NULL || !earlier->owner->is_dropped) {
        name.name = name_unused(reader, table->name, columns, "seq");
    }
    for (int32_t i = 0; i < list_length(options); i++) {
        const json_t *option = node_get(list_item(options, i), "DefElem");
        if (node_says(option, "defname", "sequence_name")) {
            name = name_of_list(node_items(node_get(option, "arg")));
        }
    }
    DdlRelation *sequence = sequence_named(reader, name);
    if (sequence != NULL) {
        sequence->owner = table;
    }
    column->sequence = sequence;
    column->column.not_null = true;
    return sequence != NULL;
}

static bool make_identity(DdlReader *reader, const DdlRelation *table, DdlColumn *column,
                          const json_t *constraint)
{
    column->column.identity =
        node_says(constraint, "generated_when", "a") ? IDENTITY_ALWAYS : IDENTITY_BY_DEFAULT;
    return give_own_sequence(reader, table, column, node_get(constraint, "options"));
}

static bool find_next_value(void *found, const char *type, json_t *body)
{
    if (strcmp(type, "FuncCall") == 0 &&
        strcmp(node_name(node_get(body, "funcname"), 0), "nextval") == 0) {
        *(const char **)found =
            node_string(ddl_without_casts(list_item(node_get(body, "args"), 0)));
    }
    return true;
}

static bool set_default(DdlReader *reader, DdlColumn *column, const json_t *expression,
                        const char *sql)
{
    const char *written = "";
    tree_walk(expression, find_next_value, (void *)&written);
    const json_t *inner = ddl_without_casts(expression);
    const bool is_null = node_flag(node_get(inner, "A_Const"), "isnull");
    const bool only_draws = *written != '\0' && strcmp(node_function(inner), "nextval") == 0;
    column->column.default_sql = is_null || only_draws ? NULL : sql;
    column->sequence = NULL;
    if (*written == '\0') {
        return true;
    }
    const SqlPiece first = token_at(written);
    const char *second = sql_after(first.end, ".");
    const QualifiedName name = {
        second != NULL ? token_name(&reader->scratch, first) : NULL,
        token_name(&reader->scratch, second != NULL ? token_at(second) : first)};
    const int32_t found = name_find_anywhere(reader, NAME_OF_RELATION, name);
    column->sequence = found >= 0 ? reader->relations[found] : sequence_named(reader, name);
    return column->sequence != NULL && (column->sequence->kind == DDL_SEQUENCE ||
                                        reader_fail(reader, "%s is not a sequence", name.name));
}

static bool read_type(DdlReader *reader, const DdlRelation *table, DdlColumn *column,
                      const json_t *type_name)
{
    static const struct {
        const char *name;
        TypeKind kind;
    } SERIALS[] = {{"smallserial", TYPE_SMALLINT}, {"serial2", TYPE_SMALLINT},
                   {"serial", TYPE_INTEGER},       {"serial4", TYPE_INTEGER},
                   {"bigserial", TYPE_BIGINT},     {"serial8", TYPE_BIGINT}};
    const char *name = node_name(node_get(type_name, "names"), 0);
    for (int32_t i = 0; i < LENGTH_OF(SERIALS); i++) {
        if (strcmp(name, SERIALS[i].name) == 0) {
            column->type = (DdlTypeUse){.type.kind = SERIALS[i].kind};
            return give_own_sequence(reader, table, column, NULL);
        }
    }
    column->type = types_read_use(reader, type_name);
    return true;
}

static bool read_properties(DdlReader *reader, const DdlRelation *table, DdlColumn *column,
                            const json_t *definition)
{
    const json_t *constraints = node_get(definition, "constraints");
    bool ok = true;
    for (int32_t i = 0; ok && i < list_length(constraints); i++) {
        const json_t *constraint = node_get(list_item(constraints, i), "Constraint");
        const char *kind = node_text(constraint, "contype");
        if (strcmp(kind, "CONSTR_NOTNULL") == 0) {
            column->column.not_null = true;
        } else if (strcmp(kind, "CONSTR_DEFAULT") == 0) {
            ok = set_default(reader, column, node_get(constraint, "raw_expr"),
                             types_default_text(reader, definition, i));
        } else if (strcmp(kind, "CONSTR_IDENTITY") == 0) {
            ok = make_identity(reader, table, column, constraint);
        } else if (strcmp(kind, "CONSTR_GENERATED") == 0) {
            column->column.generated_sql =
                sql_group(reader->arena, reader_text_at(reader, constraint));
        }
    }
    return ok;
}

bool columns_define(DdlReader *reader, DdlRelation *table, const json_t *definition)
{
    reader_point_at(reader, definition);
    const char *name = node_text(definition, "colname");
    const json_t *type_name = node_get(definition, "typeName");
    DdlColumn *own = relation_own_column(table, name);
    /* Without a type it adds to a column of the parent, or of the type that the table is OF. */
    if (type_name == NULL) {
        return own != NULL ? read_properties(reader, table, own, definition)
                           : relation_require_column(reader, table, name) != NULL;
    }
    if (own != NULL) {
        return reader_fail_repeated(reader, "table %s already has a column %s", table->name.name,
                                    name);
    }
    if (relation_column(table, name) != NULL) {
        return true;
    }
    DdlColumn column = {.column.name = arena_string(reader->arena, name)};
    return read_type(reader, table, &column, type_name) &&
           read_properties(reader, table, &column, definition) &&
           relation_add_column(reader, table, column);
}

bool columns_copy(DdlReader *reader, DdlRelation *table, DdlColumn column, uint32_t options)
{
    if (relation_column(table, column.column.name) != NULL) {
        return true;
    }
    const bool is_identity = column.column.identity != IDENTITY_NONE;
    if (is_identity || (options & LIKE_DEFAULTS) == 0) {
        column.column.default_sql = NULL;
        column.sequence = NULL;
    }
    if ((options & LIKE_GENERATED) == 0) {
        column.column.generated_sql = NULL;
    }
    if ((options & LIKE_IDENTITY) == 0) {
        column.column.identity = IDENTITY_NONE;
    }
    return (column.column.identity == IDENTITY_NONE ||
            give_own_sequence(reader, table, &column, NULL)) &&
           relation_add_column(reader, table, column);
}

bool columns_alter(DdlReader *reader, DdlRelation *table, const json_t *command, const char *text)
{
    const char *name = node_text(command, "name");
    if (relation_require_column(reader, table, name) == NULL) {
        return false;
    }
    const char *kind = node_text(command, "subtype");
    if (ends_with(kind, "NotNull")) {
        relation_set_not_null(reader, table, name, strcmp(kind, "AT_SetNotNull") == 0);
        return true;
    }
    /* All partitions are taken to have their table's defaults. */
    DdlColumn *column = relation_own_column(table, name);
    if (column == NULL) {
        return true;
    }
    const json_t *definition = node_get(command, "def");
    if (strcmp(kind, "AT_ColumnDefault") == 0) {
        const char *start = sql_find(text, "default").end;
        const char *sql = sql_slice(reader->arena, start, sql_find(start, ",").start);
        return set_default(reader, column, definition, definition != NULL ? sql : NULL);
    }
    if (strcmp(kind, "AT_AddIdentity") == 0) {
        return make_identity(reader, table, column, node_get(definition, "Constraint"));
    }
    if (strcmp(kind, "AT_AlterColumnType") == 0) {
        column->type = types_read_use(reader, node_field(definition, "ColumnDef", "typeName"));
    } else if (strcmp(kind, "AT_DropIdentity") == 0 && column->column.identity != IDENTITY_NONE) {
        column->column.identity = IDENTITY_NONE;
        column->sequence = NULL;
    } else if (strcmp(kind, "AT_DropExpression") == 0) {
        column->column.generated_sql = NULL;
    } else if (strcmp(kind, "AT_SetExpression") == 0) {
        column->column.generated_sql = sql_group(reader->arena, text);
    }
    return true;
}

static void drop_uses(DdlReader *reader, DdlRelation *table, const char *name)
{
    for (int32_t i = table->index_count - 1; i >= 0; i--) {
        if (indexes_use_column(&table->indexes[i], name)) {
            indexes_drop(reader, table, i);
        }
    }
    for (int32_t i = table->check_count - 1; i >= 0; i--) {
        if (ddl_text_names_column(table->checks[i].check.sql, name)) {
            REMOVE_AT(table->checks, table->check_count, i);
        }
    }
    for (int32_t i = table->foreign_key_count - 1; i >= 0; i--) {
        if (name_position(table->foreign_keys[i].columns, name) >= 0) {
            REMOVE_AT(table->foreign_keys, table->foreign_key_count, i);
        }
    }
    for (int32_t i = table->trigger_count - 1; i >= 0; i--) {
        if (name_position(table->triggers[i].columns, name) >= 0 ||
            ddl_text_names_column(table->triggers[i].trigger.when_sql, name)) {
            REMOVE_AT(table->triggers, table->trigger_count, i);
        }
    }
    for (int32_t i = table->policy_count - 1; i >= 0; i--) {
        if (ddl_text_names_column(table->policies[i].policy.using_sql, name) ||
            ddl_text_names_column(table->policies[i].policy.check_sql, name)) {
            REMOVE_AT(table->policies, table->policy_count, i);
        }
    }
}

static void drop_references(const DdlRelation *table, const char *name)
{
    for (int32_t i = 0; i < table->dependent_count; i++) {
        DdlRelation *other = table->dependents[i];
        for (int32_t j = other->foreign_key_count - 1; j >= 0; j--) {
            if (other->foreign_keys[j].referenced == table &&
                name_position(other->foreign_keys[j].referenced_columns, name) >= 0) {
                REMOVE_AT(other->foreign_keys, other->foreign_key_count, j);
            }
        }
    }
}

bool ddl_key_reads_column(const DdlRelation *table, const char *name)
{
    for (int32_t i = 0; i < table->key_count; i++) {
        const DdlKeyPart *part = &table->key[i];
        if (part->column != NULL ? strcmp(part->column, name) == 0
                                 : ddl_text_names_column(part->part.expression_sql, name)) {
            return true;
        }
    }
    return false;
}

static bool require_own(DdlReader *reader, DdlRelation *table, const char *name)
{
    return relation_require_column(reader, table, name) != NULL &&
           (relation_own_column(table, name) != NULL ||
            reader_fail(reader, "table %s inherits its column %s; change that in its parent",
                        table->name.name, name));
}

bool columns_drop(DdlReader *reader, DdlRelation *table, const char *name)
{
    if (!require_own(reader, table, name)) {
        return false;
    }
    const int32_t position = (int32_t)(relation_own_column(table, name) - table->columns);
    for (DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        if (ddl_key_reads_column(at, name)) {
            return reader_fail(reader,
                               "column %s is in the partition key of %s, so it cannot be "
                               "dropped",
                               name, at->name.name);
        }
        drop_uses(reader, at, name);
        drop_references(at, name);
    }
    relation_set_not_null(reader, table, name, false);
    REMOVE_AT(table->columns, table->column_count, position);
    return true;
}

static void rename_text(Arena *arena, const char **sql, const char *from, const char *to)
{
    *sql = ddl_text_with_column_renamed(arena, *sql, from, to);
}

static void rename_uses(DdlReader *reader, DdlRelation *table, const char *from, const char *to)
{
    Arena *arena = reader->arena;
    indexes_rename_column(reader, table, from, to);
    checks_rename_column(reader, table, from, to);
    table->not_null_columns = names_renamed(&reader->scratch, table->not_null_columns, from, to);
    for (int32_t i = 0; i < table->column_count; i++) {
        rename_text(arena, &table->columns[i].column.generated_sql, from, to);
    }
    for (int32_t i = 0; i < table->key_count; i++) {
        key_part_rename_column(arena, &table->key[i], from, to);
    }
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        DdlForeignKey *key = &table->foreign_keys[i];
        key->columns = names_renamed(&reader->scratch, key->columns, from, to);
    }
    for (int32_t i = 0; i < table->trigger_count; i++) {
        DdlTrigger *trigger = &table->triggers[i];
        trigger->columns = names_renamed(&reader->scratch, trigger->columns, from, to);
        rename_text(arena, &trigger->events_sql, from, to);
        rename_text(arena, &trigger->trigger.when_sql, from, to);
    }
    for (int32_t i = 0; i < table->policy_count; i++) {
        rename_text(arena, &table->policies[i].policy.using_sql, from, to);
        rename_text(arena, &table->policies[i].policy.check_sql, from, to);
    }
}

static void rename_references(DdlReader *reader, const DdlRelation *table, DdlRelation *other,
                              const char *from, const char *to)
{
    for (int32_t i = 0; i < other->foreign_key_count; i++) {
        DdlForeignKey *key = &other->foreign_keys[i];
        if (key->referenced == table) {
            key->referenced_columns =
                names_renamed(&reader->scratch, key->referenced_columns, from, to);
        }
    }
    for (int32_t i = 0; i < other->view.reference_count; i++) {
        DdlReference *reference = &other->view.references[i];
        Words *names = &reference->column_names;
        const bool is_noted = names->count > 0 && names->items[names->count - 1] == to;
        if (reference->relation == table && !is_noted) {
            words_add(&reader->scratch, names, from);
            words_add(&reader->scratch, names, to);
        }
    }
}

bool columns_rename(DdlReader *reader, DdlRelation *table, const char *from, const char *to)
{
    if (!require_own(reader, table, from)) {
        return false;
    }
    if (relation_column(table, to) != NULL) {
        return reader_fail_repeated(reader, "table %s already has a column %s", table->name.name,
                                    to);
    }
    DdlColumn *column = relation_own_column(table, from);
    from = column->column.name;
    column->column.name = to;
    if (table->kind == DDL_VIEW) {
        table->view.column_names = relation_column_names(reader->arena, table);
    }
    for (DdlRelation *at = table; at != NULL; at = relation_walk(table, at)) {
        rename_uses(reader, at, from, to);
        for (int32_t i = 0; i < at->dependent_count; i++) {
            rename_references(reader, at, at->dependents[i], from, to);
        }
    }
    return true;
}
