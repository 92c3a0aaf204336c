#include "schema/ddl/views.h"

#include "schema/ddl/expressions.h"
#include "schema/ddl/relations.h"
#include "schema/type_reader.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    DdlReader *reader;
    DdlRelation *view;
    int32_t query_start;
    Words with_names;
    DdlScope scope; /* first the relations of the outermost FROM, and then all */
    int32_t outermost_count;
    bool has_other_sources;
} QueryReading;

static bool note_with_name(void *state, const char *type, json_t *body)
{
    QueryReading *reading = state;
    if (strcmp(type, "CommonTableExpr") == 0) {
        words_add(&reading->reader->scratch, &reading->with_names, node_text(body, "ctename"));
    }
    return true;
}

/* NULL for a WITH query, and for a relation that the files lack, such as a system catalog. */
static DdlRelation *relation_of(const QueryReading *reading, const json_t *range)
{
    const QualifiedName name = name_of_range(range);
    const int32_t position =
        name.schema == NULL && name_position(reading->with_names, name.name) >= 0
            ? -1
            : name_find_anywhere(reading->reader, NAME_OF_RELATION, name);
    DdlRelation *relation = position >= 0 ? reading->reader->relations[position] : NULL;
    return relation != reading->view ? relation : NULL;
}

static void add_to_scope(QueryReading *reading, const DdlRelation *relation, const json_t *range)
{
    Arena *scratch = &reading->reader->scratch;
    int32_t count = reading->scope.aliases.count;
    const json_t *alias = node_get(range, "alias");
    *ARENA_PUSH(scratch, reading->scope.relations, count) = relation;
    words_add(scratch, &reading->scope.aliases,
              alias != NULL ? node_text(alias, "aliasname") : relation->name.name);
}

static void read_from_item(QueryReading *reading, const json_t *item)
{
    const json_t *join = node_get(item, "JoinExpr");
    const json_t *range = node_get(item, "RangeVar");
    const DdlRelation *relation = range != NULL ? relation_of(reading, range) : NULL;
    if (join != NULL) {
        read_from_item(reading, node_get(join, "larg"));
        read_from_item(reading, node_get(join, "rarg"));
    } else if (relation != NULL) {
        add_to_scope(reading, relation, range);
    } else {
        reading->has_other_sources = true;
    }
}

static bool note_reference(void *state, const char *type, json_t *body)
{
    QueryReading *reading = state;
    DdlReader *reader = reading->reader;
    DdlRelation *relation = strcmp(type, "RangeVar") == 0 ? relation_of(reading, body) : NULL;
    const char *start = relation != NULL ? reader_text_at(reader, body) : NULL;
    if (relation == NULL || start < reader->sql + reading->query_start) {
        return strcmp(type, "lockingClause") != 0;
    }
    DdlView *view = &reading->view->view;
    *ARENA_PUSH(&reader->scratch, view->references, view->reference_count) =
        (DdlReference){.relation = relation,
                       .name_then = relation->name,
                       .start = (int32_t)(start - reader->sql) - reading->query_start,
                       .end = (int32_t)(sql_name_end(start) - reader->sql) - reading->query_start,
                       .has_alias = node_get(body, "alias") != NULL,
                       .is_plain = node_get(body, "schemaname") != NULL ||
                                   strcmp(relation->name.schema, "public") == 0};
    relation_add_dependent(reader, relation, reading->view);
    add_to_scope(reading, relation, body);
    return false;
}

static int compare_references(const void *left, const void *right)
{
    return ((const DdlReference *)left)->start - ((const DdlReference *)right)->start;
}

static bool add_output(const QueryReading *reading, const char *name, DdlTypeUse type)
{
    DdlRelation *view = reading->view;
    if (view->column_count < view->view.column_names.count) {
        name = view->view.column_names.items[view->column_count];
    }
    type.type.kind = type.type.kind == TYPE_UNKNOWN ? TYPE_TEXT : type.type.kind;
    return relation_own_column(view, name) != NULL ||
           relation_add_column(
               reading->reader, view,
               (DdlColumn){.column.name = arena_string(reading->reader->arena, name),
                           .type = type});
}

static bool add_star(const QueryReading *reading, const char *qualifier)
{
    reading->view->has_guessed_columns |= reading->has_other_sources;
    for (int32_t i = 0; i < reading->outermost_count; i++) {
        const DdlRelation *source = reading->scope.relations[i];
        if (*qualifier != '\0' && strcmp(qualifier, reading->scope.aliases.items[i]) != 0) {
            continue;
        }
        const Words names = relation_column_names(&reading->reader->scratch, source);
        for (int32_t j = 0; j < names.count; j++) {
            if (!add_output(reading, names.items[j],
                            relation_column(source, names.items[j])->type)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_target(const QueryReading *reading, const json_t *target)
{
    const json_t *value = node_get(target, "val");
    const json_t *fields = node_field(value, "ColumnRef", "fields");
    if (node_get(list_item(fields, list_length(fields) - 1), "A_Star") != NULL) {
        return add_star(reading, node_name(fields, 1));
    }
    const char *name =
        node_get(target, "name") != NULL ? node_text(target, "name") : ddl_expression_name(value);
    return add_output(reading, name != NULL ? name : "?column?",
                      ddl_expression_type(reading->reader, &reading->scope, value));
}

/* The query's text follows `start`. */
static bool read_query(DdlReader *reader, DdlRelation *view, const json_t *query, const char *start)
{
    start = token_at(start).start;
    const char *end = start + strlen(start);
    for (SqlPiece with = sql_find(start, "with"); with.kind != PIECE_END;
         with = sql_find(with.end, "with")) {
        const char *rest = sql_past(sql_past(sql_past(with.end, "cascaded"), "local"), "no");
        rest = sql_past(sql_past(rest, "check option"), "data");
        end = token_at(rest).kind == PIECE_END ? with.start : end;
    }
    view->view.query_sql = sql_slice(reader->arena, start, end);
    view->view.references = NULL;
    view->view.reference_count = 0;
    view->columns = NULL;
    view->column_count = 0;

    QueryReading reading = {
        .reader = reader, .view = view, .query_start = (int32_t)(start - reader->sql)};
    tree_walk(query, note_with_name, &reading);
    const json_t *select = node_get(query, "SelectStmt");
    while (node_get(select, "larg") != NULL) {
        select = node_get(select, "larg");
    }
    for (int32_t i = 0; i < list_length(node_get(select, "fromClause")); i++) {
        read_from_item(&reading, list_item(node_get(select, "fromClause"), i));
    }
    reading.outermost_count = reading.scope.aliases.count;
    tree_walk(query, note_reference, &reading);
    if (view->view.reference_count > 1) {
        qsort(view->view.references, (size_t)view->view.reference_count, sizeof(DdlReference),
              compare_references);
    }
    const json_t *targets = node_get(select, "targetList");
    view->has_guessed_columns = targets == NULL;
    for (int32_t i = 0; i < list_length(targets); i++) {
        if (!add_target(&reading, node_get(list_item(targets, i), "ResTarget"))) {
            return false;
        }
    }
    return true;
}

void views_set_options(DdlRelation *view, const json_t *options)
{
    for (int32_t i = 0; i < list_length(options); i++) {
        const json_t *option = node_get(list_item(options, i), "DefElem");
        const json_t *value = node_get(option, "arg");
        const char *word = node_get(value, "String") != NULL
                               ? node_text(node_get(value, "String"), "sval")
                               : node_name(node_field(value, "TypeName", "names"), 0);
        if (node_says(option, "defname", "security_barrier")) {
            view->view.is_security_barrier =
                value == NULL || node_field(value, "Integer", "ival") != NULL ||
                (*word != '\0' && strchr("tTyY1", *word) != NULL) || same_ignoring_case(word, "on");
        }
    }
}

bool views_create(DdlReader *reader, const json_t *body)
{
    const json_t *range = node_get(body, "view");
    QualifiedName name;
    if (!name_new(reader, name_of_range(range), &name)) {
        return false;
    }
    DdlRelation *view = relation_find(reader, name);
    if (view == NULL || view->kind != DDL_VIEW || !node_flag(body, "replace")) {
        view = relation_create(reader, DDL_VIEW, name);
    }
    if (view == NULL) {
        return false;
    }
    view->origin = reader->origin;
    view->view =
        (DdlView){.column_names = reader_words(reader, node_get(body, "aliases")),
                  .is_recursive = token_is(sql_find(reader->sql, "recursive view"), "recursive")};
    views_set_options(view, node_get(body, "options"));
    const json_t *query = node_get(body, "query");
    if (view->view.is_recursive) {
        /* The parser has put a WITH around the query. */
        const json_t *ctes = node_get(node_field(query, "SelectStmt", "withClause"), "ctes");
        query = node_field(list_item(ctes, 0), "CommonTableExpr", "ctequery");
    }
    return read_query(reader, view, query, sql_find(reader_text_at(reader, range), "as").end);
}

bool views_create_table(DdlReader *reader, const json_t *body)
{
    const json_t *into = node_get(body, "into");
    const json_t *range = node_get(into, "rel");
    bool exists = false;
    DdlRelation *table = relation_create_table(reader, body, range, &exists);
    if (table == NULL) {
        return exists;
    }
    table->is_materialized_view = node_says(body, "objtype", "OBJECT_MATVIEW");
    table->view.column_names = reader_words(reader, node_get(into, "colNames"));
    const bool ok = read_query(reader, table, node_get(body, "query"),
                               sql_find(reader_text_at(reader, range), "as").end);
    if (!table->is_materialized_view) {
        table->view = (DdlView){0};
    }
    return ok;
}

bool views_create_rule(DdlReader *reader, const json_t *body)
{
    DdlRelation *relation = relation_require(reader, name_of_range(node_get(body, "relation")));
    if (relation == NULL) {
        return false;
    }
    if (!node_says(body, "event", "CMD_SELECT")) {
        reader_warn(reader,
                    "the rule %s on %s is not modelled; statements run as if it were not there",
                    node_text(body, "rulename"), relation->name.name);
        return true;
    }
    if (relation->parent != NULL || relation->first_child != NULL || relation->index_count > 0 ||
        relation->strategy != PARTITION_NONE || relation->kind == DDL_SEQUENCE) {
        return reader_fail(reader, "%s cannot become a view", relation->name.name);
    }
    relation->kind = DDL_VIEW;
    return read_query(reader, relation, list_item(node_get(body, "actions"), 0),
                      sql_past(sql_find(reader->sql, "do").end, "instead"));
}

bool views_use(const DdlRelation *view, const DdlRelation *relation)
{
    for (int32_t i = 0; i < view->view.reference_count; i++) {
        if (view->view.references[i].relation == relation) {
            return true;
        }
    }
    return false;
}

static const char *old_column_name(const DdlReference *reference, const char *name)
{
    const Words pairs = reference->column_names;
    for (int32_t i = pairs.count - 2; i >= 0; i -= 2) {
        name = strcmp(name, pairs.items[i + 1]) == 0 ? pairs.items[i] : name;
    }
    return name;
}

static bool uses_column(const DdlRelation *view, const DdlReference *reference, const char *column)
{
    const char *sql = view->view.query_sql;
    char alias[MAX_NAME_BYTES + 1];
    char name[MAX_NAME_BYTES + 1];
    token_copy_name(token_at(sql_past(sql + reference->end, "as")), alias);
    SqlPiece before[2] = {token_at(""), token_at("")}; /* the nearer one first */
    for (SqlPiece token = token_at(sql); token.kind != PIECE_END; token = token_at(token.end)) {
        token_copy_name(token, name);
        const bool is_star = token_is(token, "*") && token_is(before[0], "select distinct , .") &&
                             relation_own_column(view, column) != NULL;
        if (is_star ||
            (token_is_name(token) && strcmp(name, column) == 0 &&
             !token_is(before[0], "as from join") && !token_is(token_at(token.end), "( ."))) {
            if (!token_is(before[0], ".")) {
                return true;
            }
            token_copy_name(before[1], name);
            if (strcmp(name, reference->has_alias ? alias : reference->name_then.name) == 0) {
                return true;
            }
        }
        before[1] = before[0];
        before[0] = token;
    }
    return false;
}

bool views_use_column(const DdlRelation *view, const DdlRelation *relation, const char *column)
{
    for (int32_t i = 0; i < view->view.reference_count; i++) {
        const DdlReference *reference = &view->view.references[i];
        if (reference->relation == relation &&
            (size_t)reference->end <= strlen(view->view.query_sql) &&
            uses_column(view, reference, old_column_name(reference, column))) {
            return true;
        }
    }
    return false;
}

static void append_old_column_names(Arena *arena, Text *text, const DdlReference *reference)
{
    const Words names = relation_column_names(arena, reference->relation);
    for (int32_t i = 0; i < names.count; i++) {
        const char *name = old_column_name(reference, names.items[i]);
        text_append(text, i == 0 ? " (" : ", ");
        text_append_quoted(text, name, '"');
    }
    text_append(text, names.count > 0 ? ")" : "");
}

/* An alias keeps the old names valid in the rest of the query. Returns where that rest begins. */
static const char *append_reference(Arena *arena, Text *text, const char *sql,
                                    const DdlReference *reference)
{
    const char *rest = sql + reference->end;
    text_append(text, qualified_name_sql(arena, reference->relation->name));
    if (reference->has_alias) {
        const char *end = token_at(sql_past(rest, "as")).end;
        text_append_bytes(text, rest, (size_t)(end - rest));
        rest = end;
    } else if (reference->column_names.count > 0 ||
               strcmp(reference->name_then.name, reference->relation->name.name) != 0) {
        text_printf(text, " %s", sql_name_in_quotes(arena, reference->name_then.name));
    }
    if (reference->column_names.count > 0 && sql_after(rest, "(") == NULL) {
        append_old_column_names(arena, text, reference);
    }
    return rest;
}

const char *views_finish_query(Arena *arena, const DdlRelation *view)
{
    const char *sql = view->view.query_sql;
    const char *rest = sql;
    Text text = {0};
    if (view->view.is_recursive) {
        text_printf(&text, "with recursive %s", sql_name_in_quotes(arena, view->name.name));
        append_old_column_names(arena, &text, &(DdlReference){.relation = (DdlRelation *)view});
        text_append(&text, " as (");
    }
    for (int32_t i = 0; i < view->view.reference_count; i++) {
        const DdlReference *reference = &view->view.references[i];
        const QualifiedName now = reference->relation->name;
        const bool is_same = reference->is_plain && reference->column_names.count == 0 &&
                             now.name == reference->name_then.name &&
                             now.schema == reference->name_then.schema;
        if (!is_same && sql + reference->start >= rest && (size_t)reference->end <= strlen(sql)) {
            text_append_bytes(&text, rest, (size_t)(sql + reference->start - rest));
            rest = append_reference(arena, &text, sql, reference);
        }
    }
    text_append(&text, rest);
    if (view->view.is_recursive) {
        text_printf(&text, ") select * from %s", sql_name_in_quotes(arena, view->name.name));
    }
    return arena_take_text(arena, &text);
}
