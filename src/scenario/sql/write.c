/* INSERT, UPDATE and DELETE. */
#include "scenario/sql/value.h"

#include <string.h>

typedef struct {
    Translator *translator;
    Query *source;      /* NULL for DEFAULT VALUES */
    const json_t *rows; /* of VALUES, or NULL */
    int32_t *columns;   /* that the values go to, in their order */
    int32_t column_count;
    int32_t use;
} Insert;

static int32_t add_target(Translator *translator, const json_t *body, TableRole role)
{
    return use_add(translator, relation_of_range(translator, node_get(body, "relation")), role);
}

static void translate_returning(Translator *translator, Query *query, const json_t *body)
{
    query->targets = node_get(body, "returningList");
    query->reach = REACH_NOTHING;
    survey(translator, query, query->targets, true);
}

static bool is_indexed(const Table *table, int32_t column)
{
    for (int32_t i = 0; i < table->index_count; i++) {
        const Index *index = &table->indexes[i];
        for (int32_t j = 0; j < index->column_count && !index->unused; j++) {
            if (index->columns[j] == column) {
                return true;
            }
        }
    }
    return false;
}

static void translate_assignments(Translator *translator, Query *query, int32_t use,
                                  const json_t *assignments)
{
    for (int32_t i = 0; i < list_length(assignments); i++) {
        const json_t *assignment = node_get(list_item(assignments, i), "ResTarget");
        const json_t *value = node_get(assignment, "val");
        const json_t *shared = node_get(value, "MultiAssignRef");
        const json_int_t position = json_integer_value(node_get(shared, "colno"));
        if (position <= 1) {
            survey(translator, query, value, true);
        }
        if (shared != NULL) {
            value = list_item(node_items(node_get(shared, "source")), (int32_t)position - 1);
        }
        const int32_t column = use_column(translator, use, node_text(assignment, "name"));
        if (column == NO_COLUMN) {
            return;
        }
        note_stored(translator, query, value, (Place){.use = use, .column = column});
        TableUse *target = &translator->statement.uses[use];
        target->updates_indexed_column |= is_indexed(table_of_use(translator, use), column);
        target->updates_key |= is_partition_key(table_of_use(translator, use), column);
    }
}

void translate_change(Translator *translator, Query *query, const json_t *body, TableRole role)
{
    const int32_t use = add_target(translator, body, role);
    if (use == NO_USE) {
        return;
    }
    translate_with(translator, query, node_get(body, "withClause"));
    add_table_source(translator, query, node_get(body, "relation"), use);
    translate_from(translator, query,
                   node_get(body, role == ROLE_UPDATE ? "fromClause" : "usingClause"));
    translate_where(translator, query, body);
    translate_assignments(translator, query, use, node_get(body, "targetList"));
    translate_returning(translator, query, body);
}

static Place place_of(const Insert *insert, int32_t column)
{
    return (Place){.use = insert->use, .column = column};
}

static const json_t *inserted_node(const Insert *insert, int32_t row, int32_t position)
{
    if (insert->rows != NULL) {
        return list_item(node_items(list_item(insert->rows, row)), position);
    }
    return insert->source != NULL ? target_value(insert->source, position) : NULL;
}

static void list_columns(Insert *insert, const json_t *names)
{
    Translator *translator = insert->translator;
    int32_t count = list_length(names);
    if (names == NULL && insert->source != NULL) {
        const int32_t known = table_of_use(translator, insert->use)->column_count;
        count = insert->rows != NULL ? list_length(node_items(list_item(insert->rows, 0))) : known;
        count = count < known ? count : known;
    }
    insert->columns = ARENA_NEW(&translator->scratch, int32_t, count);
    insert->column_count = count;
    for (int32_t i = 0; i < count; i++) {
        const char *name = node_text(node_get(list_item(names, i), "ResTarget"), "name");
        insert->columns[i] = names != NULL ? use_column(translator, insert->use, name) : i;
    }
    for (int32_t i = 0; names != NULL && i < list_length(insert->rows); i++) {
        const int32_t values = list_length(node_items(list_item(insert->rows, i)));
        if (values != count) {
            builder_fail(translator->builder, "INSERT names %d columns but gives %d values", count,
                         values);
        }
    }
}

static void add_key(const Insert *insert, PredicateKind kind, int32_t column,
                    const Operand *operands, int32_t count)
{
    Arena *arena = insert->translator->builder->context->arena;
    use_add_predicate(
        insert->translator, insert->use,
        (Predicate){.kind = kind,
                    .column = column,
                    .inclusive = true,
                    .operands = arena_copy(arena, operands, (size_t)count, sizeof *operands),
                    .operand_count = count});
}

static bool is_default(const json_t *node)
{
    return node == NULL || node_get(node, "SetToDefault") != NULL ||
           strcmp(node_function(node), "nextval") == 0;
}

static Operand default_key(const Insert *insert, int32_t column)
{
    const Table *table = table_of_use(insert->translator, insert->use);
    return is_time_key(table, column)
               ? (Operand){KNOWN_AT_START, NO_VARIABLE, 0, table->calendar.now_s}
               : operand_drawn(insert->translator, place_of(insert, column), KNOWN_PER_ROW);
}

/* Rows that leave the key to its default share one, as the next values of a sequence nearly do. */
static void add_listed_keys(const Insert *insert, int32_t column, int32_t position)
{
    Translator *translator = insert->translator;
    const Place place = place_of(insert, column);
    const Valuation valuation = valuation_at(translator, insert->source, place);
    const int32_t count = insert->rows != NULL ? list_length(insert->rows) : 1;
    Operand *keys = ARENA_NEW(&translator->scratch, Operand, count);
    const Operand *shared = NULL;
    for (int32_t row = 0; row < count; row++) {
        const json_t *node = inserted_node(insert, row, position);
        if (is_default(node)) {
            keys[row] = shared != NULL ? *shared : default_key(insert, column);
            shared = &keys[row];
        } else {
            keys[row] = operand_at(&valuation, value_of(&valuation, node), place, CLAIM_STORED);
        }
    }
    add_key(insert, PREDICATE_ANY_OF, column, keys, count);
}

/* Rows copied from a table have the keys that its predicates admit. */
static bool copy_source_keys(const Insert *insert, int32_t column, int32_t position)
{
    Translator *translator = insert->translator;
    const json_t *first = node_field(inserted_node(insert, 0, 0), "ColumnRef", "fields");
    const bool is_star = first != NULL && *node_name(first, 0) == '\0';
    const Places places = trace_output(translator, insert->source, is_star ? -1 : position,
                                       name_of_place(translator, place_of(insert, column)));
    if (places.count != 1) {
        return false;
    }
    const TableUse source = translator->statement.uses[places.items[0].use];
    Predicate found[PREDICATE_OTHER] = {0};
    for (int32_t i = 0; i < source.predicate_count; i++) {
        const Predicate *predicate = &source.predicates[i];
        if (predicate->column == places.items[0].column && predicate->kind != PREDICATE_OTHER) {
            found[predicate->kind] = *predicate;
        }
    }
    if (found[PREDICATE_ANY_OF].operand_count > 0) {
        add_key(insert, PREDICATE_ANY_OF, column, found[PREDICATE_ANY_OF].operands,
                found[PREDICATE_ANY_OF].operand_count);
        return true;
    }
    if (found[PREDICATE_ABOVE].operand_count == 0 || found[PREDICATE_BELOW].operand_count == 0) {
        return false;
    }
    for (int32_t kind = PREDICATE_ABOVE; kind <= PREDICATE_BELOW; kind++) {
        found[kind].column = column;
        use_add_predicate(translator, insert->use, found[kind]);
    }
    return true;
}

static void spread_keys(const Insert *insert, int32_t column)
{
    const Table *table = table_of_use(insert->translator, insert->use);
    const Domain domain = table_column_domain(table, column);
    const Operand first = {KNOWN_PER_ROW, NO_VARIABLE, 0, domain.first};
    const Operand last = {KNOWN_PER_ROW, NO_VARIABLE, 0,
                          domain.first + domain.step * (domain.count - 1)};
    if (is_partition_key(table, column)) {
        builder_warn(insert->translator->builder,
                     "the inserted values of %s.%s cannot be computed; assumed to spread over all "
                     "its keys",
                     table->name, table->columns[column].name);
    }
    add_key(insert, PREDICATE_ABOVE, column, &first, 1);
    add_key(insert, PREDICATE_BELOW, column, &last, 1);
}

static void add_selected_keys(const Insert *insert, int32_t column, int32_t position)
{
    const Place place = place_of(insert, column);
    const json_t *node = inserted_node(insert, 0, position);
    Valuation valuation = valuation_at(insert->translator, insert->source, place);
    const Value first = value_of(&valuation, node);
    if (first.slope != 0 && !first.is_opaque) {
        Operand ends[2] = {operand_at(&valuation, first, place, CLAIM_STORED)};
        valuation.at_series_end = true;
        ends[1] = operand_at(&valuation, value_of(&valuation, node), place, CLAIM_STORED);
        add_key(insert, PREDICATE_ABOVE, column, &ends[first.slope < 0], 1);
        add_key(insert, PREDICATE_BELOW, column, &ends[first.slope > 0], 1);
    } else if (node != NULL && (!first.is_opaque || insert->source->rows == 1)) {
        const Operand key = operand_at(&valuation, first, place, CLAIM_STORED);
        add_key(insert, PREDICATE_ANY_OF, column, &key, 1);
    } else if (!copy_source_keys(insert, column, position)) {
        spread_keys(insert, column);
    }
}

static void translate_key(const Insert *insert, int32_t column, bool names_columns)
{
    const Table *table = table_of_use(insert->translator, insert->use);
    int32_t position = -1;
    for (int32_t i = 0; i < insert->column_count; i++) {
        position = insert->columns[i] == column ? i : position;
    }
    if (position < 0 && !names_columns && insert->source != NULL) {
        builder_warn(insert->translator->builder,
                     "INSERT has no column list, and its values end before %s.%s; the key is "
                     "assumed to be left to its default",
                     table->name, table->columns[column].name);
    }
    const json_t *node = inserted_node(insert, 0, position);
    if (insert->rows != NULL || insert->source == NULL || position < 0 ||
        (node != NULL && is_default(node))) {
        add_listed_keys(insert, column, position);
    } else {
        add_selected_keys(insert, column, position);
    }
}

static void translate_values(const Insert *insert, bool names_columns)
{
    Translator *translator = insert->translator;
    const Table *table = table_of_use(translator, insert->use);
    const int32_t row_count = insert->rows != NULL ? list_length(insert->rows) : 1;
    if (table->top.strategy != PARTITION_NONE) {
        translate_key(insert, table->top.column, names_columns);
    }
    if (table->sub.strategy != PARTITION_NONE && table->sub.column != table->top.column) {
        translate_key(insert, table->sub.column, names_columns);
    }
    for (int32_t row = 0; row < row_count; row++) {
        for (int32_t i = 0; i < insert->column_count && translator_spend(translator, 1); i++) {
            note_stored(translator, insert->source, inserted_node(insert, row, i),
                        place_of(insert, insert->columns[i]));
        }
    }
}

static void translate_conflict(Translator *translator, Query *query, int32_t use,
                               const json_t *conflict)
{
    translator->statement.uses[use].on_conflict = conflict != NULL;
    translator->statement.uses[use].updates_on_conflict = node_get(conflict, "targetList") != NULL;
    *ARENA_PUSH(&translator->scratch, query->sources, query->source_count) =
        (Source){.alias = "excluded", .use = NO_USE};
    translate_assignments(translator, query, use, node_get(conflict, "targetList"));
    survey(translator, query, node_get(conflict, "whereClause"), false);
}

void translate_insert(Translator *translator, Query *query, const json_t *body)
{
    const json_t *select = node_get(body, "selectStmt");
    Insert insert = {.translator = translator,
                     .use = add_target(translator, body, ROLE_INSERT),
                     .rows = node_field(select, "SelectStmt", "valuesLists")};
    if (insert.use == NO_USE) {
        return;
    }
    translate_with(translator, query, node_get(body, "withClause"));
    if (select != NULL) {
        insert.source = translate_query(translator, query, select);
        translator->statement.query_count -= insert.rows != NULL;
    }
    const double rows = insert.source != NULL ? insert.source->rows : 1;
    translator->statement.uses[insert.use].inserted_rows = rows;
    list_columns(&insert, node_get(body, "cols"));
    if (!translator->builder->has_failed) {
        translate_values(&insert, node_get(body, "cols") != NULL);
    }
    add_table_source(translator, query, node_get(body, "relation"), insert.use);
    translate_conflict(translator, query, insert.use, node_get(body, "onConflictClause"));
    translate_returning(translator, query, body);
    query->rows = rows;
}
