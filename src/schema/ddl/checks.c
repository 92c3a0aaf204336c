#include "schema/ddl/checks.h"

#include "schema/ddl/expressions.h"
#include "schema/ddl/relations.h"
#include "schema/ddl/types.h"
#include "schema/partitions.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    DdlReader *reader;
    const DdlRelation *table;
    DdlTerm *terms;
    int32_t term_count;
    int32_t comparisons;
    Words columns; /* the first two that it names */
} CheckReading;

/* The column that a node stands for; NULL if none. Only a cast among text types leaves it one. */
static const char *column_of(const CheckReading *reading, const json_t *node)
{
    const char *name = node_name(node_field(ddl_without_casts(node), "ColumnRef", "fields"), 0);
    const DdlColumn *column = *name != '\0' ? relation_column(reading->table, name) : NULL;
    if (column == NULL) {
        return NULL;
    }
    const json_t *cast = node_field(node, "TypeCast", "typeName");
    return cast == NULL || types_read_use(reading->reader, cast).type.kind == column->type.type.kind
               ? column->column.name
               : NULL;
}

static bool add_literal(const CheckReading *reading, const json_t *node, DdlTerm *term)
{
    Arena *scratch = &reading->reader->scratch;
    const char *literal = ddl_literal(scratch, node);
    const json_t *cast = node_field(node, "TypeCast", "typeName");
    if (cast != NULL) {
        term->cast = type_kind_named(node_name(node_get(cast, "names"), 0));
    }
    if (literal != NULL) {
        words_add(scratch, &term->literals, literal);
    }
    return literal != NULL;
}

static bool add_literals(const CheckReading *reading, const json_t *node, DdlTerm *term)
{
    Arena *scratch = &reading->reader->scratch;
    const char *array = node_string(ddl_without_casts(node));
    if (*array == '{' && ends_with(array, "}") && strchr(array, '\\') == NULL) {
        const Words items =
            words_split(scratch, arena_substring(scratch, array + 1, strlen(array) - 2), ',');
        for (int32_t i = 0; i < items.count; i++) {
            words_add(scratch, &term->literals, arena_unquoted(scratch, items.items[i]));
        }
        return items.count > 0;
    }
    const json_t *items = node_items(ddl_without_casts(node));
    for (int32_t i = 0; i < list_length(items); i++) {
        if (!add_literal(reading, list_item(items, i), term)) {
            return false;
        }
    }
    return list_length(items) > 0;
}

static bool read_comparison(const CheckReading *reading, const json_t *body, DdlTerm *term)
{
    static const char *const OPERATORS[] = {[TERM_BELOW] = "<",
                                            [TERM_UP_TO] = "<=",
                                            [TERM_AMONG] = "=",
                                            [TERM_FROM] = ">=",
                                            [TERM_ABOVE] = ">"};
    int32_t kind = TERM_ABOVE;
    while (kind >= 0 && strcmp(node_name(node_get(body, "name"), 0), OPERATORS[kind]) != 0) {
        kind--;
    }
    if (kind < 0) {
        return false;
    }
    const json_t *left = node_get(body, "lexpr");
    const json_t *right = node_get(body, "rexpr");
    const char *column = column_of(reading, left);
    if (node_says(body, "kind", "AEXPR_IN") || node_says(body, "kind", "AEXPR_OP_ANY")) {
        term->column = column;
        term->kind = TERM_AMONG;
        return kind == TERM_AMONG && column != NULL && add_literals(reading, right, term);
    }
    term->column = column != NULL ? column : column_of(reading, right);
    term->kind = (TermKind)(column != NULL ? kind : TERM_ABOVE - kind);
    return node_says(body, "kind", "AEXPR_OP") && term->column != NULL &&
           add_literal(reading, column != NULL ? right : left, term);
}

/* Equalities of one column, joined by OR, are a list. */
static bool read_alternatives(const CheckReading *reading, const json_t *arms, DdlTerm *term)
{
    for (int32_t i = 0; i < list_length(arms); i++) {
        const char *before = term->column;
        if (!read_comparison(reading, node_get(list_item(arms, i), "A_Expr"), term) ||
            term->kind != TERM_AMONG || (before != NULL && before != term->column)) {
            return false;
        }
    }
    return true;
}

static bool read_term(const CheckReading *reading, const json_t *node, DdlTerm *term)
{
    const json_t *logic = node_get(node, "BoolExpr");
    if (node_says(logic, "boolop", "OR_EXPR")) {
        return read_alternatives(reading, node_get(logic, "args"), term);
    }
    term->column = column_of(reading, logic != NULL ? list_item(node_get(logic, "args"), 0) : node);
    if (term->column == NULL) {
        return read_comparison(reading, node_get(node, "A_Expr"), term);
    }
    term->kind = TERM_AMONG;
    words_add(&reading->reader->scratch, &term->literals, logic != NULL ? "false" : "true");
    return true;
}

static void add_term(CheckReading *reading, DdlTerm term)
{
    const TypeKind kind = relation_column(reading->table, term.column)->type.type.kind;
    /* Comparing a time that has a zone with one that has none depends on a setting. */
    if (type_is_time(kind) && type_is_time(term.cast) &&
        (kind == TYPE_TIMESTAMPTZ) != (term.cast == TYPE_TIMESTAMPTZ)) {
        term.is_stable = true;
    }
    *ARENA_PUSH(&reading->reader->scratch, reading->terms, reading->term_count) = term;
}

static void read_terms(CheckReading *reading, const json_t *node)
{
    const json_t *body = node_get(node, node_type(node));
    if (node_says(body, "boolop", "AND_EXPR")) {
        for (int32_t i = 0; i < list_length(node_get(body, "args")); i++) {
            read_terms(reading, list_item(node_get(body, "args"), i));
        }
    } else if (node_says(body, "kind", "AEXPR_BETWEEN")) {
        for (int32_t i = 0; i < 2; i++) {
            DdlTerm term = {.column = column_of(reading, node_get(body, "lexpr")),
                            .kind = i == 0 ? TERM_FROM : TERM_UP_TO};
            if (term.column != NULL &&
                add_literal(reading, list_item(node_items(node_get(body, "rexpr")), i), &term)) {
                add_term(reading, term);
            }
        }
    } else {
        DdlTerm term = {0};
        if (read_term(reading, node, &term)) {
            add_term(reading, term);
        }
    }
}

static bool survey(void *state, const char *type, json_t *body)
{
    CheckReading *reading = state;
    if (strcmp(type, "A_Expr") == 0 || strcmp(type, "NullTest") == 0) {
        reading->comparisons += 1 + node_says(body, "kind", "AEXPR_BETWEEN");
    } else if (strcmp(type, "ColumnRef") == 0 && reading->columns.count < 2) {
        words_add_once(&reading->reader->scratch, &reading->columns,
                       node_name(node_get(body, "fields"), 0));
    }
    return true;
}

int32_t checks_find(const DdlRelation *table, const char *name)
{
    for (int32_t i = 0; i < table->check_count; i++) {
        if (strcmp(table->checks[i].check.name, name) == 0) {
            return i;
        }
    }
    return -1;
}

const DdlCheck *checks_nearest(const DdlRelation *table, const char *name)
{
    for (const DdlRelation *at = table; at != NULL; at = at->parent) {
        const int32_t found = checks_find(at, name);
        if (found >= 0 && (at == table || at->checks[found].is_inheritable)) {
            return &at->checks[found];
        }
    }
    return NULL;
}

bool checks_is_inherited(const DdlRelation *table, const char *name)
{
    for (const DdlRelation *above = table->parent; above != NULL; above = above->parent) {
        const int32_t found = checks_find(above, name);
        if (found >= 0 && above->checks[found].is_inheritable) {
            return true;
        }
    }
    return false;
}

static const char *choose_name(DdlReader *reader, const DdlRelation *table, Words columns)
{
    columns.count = columns.count == 1;
    const char *name = NULL;
    for (int32_t pass = 0; name == NULL || checks_find(table, name) >= 0; pass++) {
        name = name_made_up(reader->arena, table->name.name, columns, "check", pass);
    }
    return name;
}

static bool add(DdlReader *reader, DdlRelation *table, DdlCheck check)
{
    *ARENA_PUSH(&reader->scratch, table->checks, table->check_count) = check;
    return reader_check_room(reader, table, table->check_count - 1, "CHECK constraints");
}

static void warn_of_stable_terms(const CheckReading *reading)
{
    for (int32_t i = 0; reading->table->parent != NULL && i < reading->term_count; i++) {
        if (reading->terms[i].is_stable) {
            reader_warn(reading->reader,
                        "a CHECK constraint of %s compares %s with a time of another type, so the "
                        "server excludes no partition by it; write constants of the column's type",
                        reading->table->name.name, reading->terms[i].column);
            return;
        }
    }
}

bool checks_add(DdlReader *reader, DdlRelation *table, const json_t *constraint)
{
    const json_t *expression = node_get(constraint, "raw_expr");
    if (!relation_require_columns_of(reader, table, expression)) {
        return false;
    }
    const char *name = reader_word(reader, constraint, "conname");
    if (name != NULL && checks_find(table, name) >= 0) {
        return checks_is_inherited(table, name) ||
               reader_fail_repeated(reader, "table %s already has a constraint %s",
                                    table->name.name, name);
    }
    CheckReading reading = {.reader = reader, .table = table};
    tree_walk(expression, survey, &reading);
    read_terms(&reading, expression);
    warn_of_stable_terms(&reading);
    /* CREATE TABLE validates every constraint, since the table is empty. */
    const bool is_valid =
        !node_flag(constraint, "skip_validation") || sql_after(reader->sql, "create") != NULL;
    return add(
        reader, table,
        (DdlCheck){
            .check = {.name = name != NULL ? name : choose_name(reader, table, reading.columns),
                      .sql = sql_group(reader->arena, reader_text_at(reader, constraint)),
                      .comparisons = reading.comparisons > 0 ? reading.comparisons : 1},
            .terms = reading.terms,
            .term_count = reading.term_count,
            .is_inheritable = !node_flag(constraint, "is_no_inherit"),
            .is_valid = is_valid});
}

bool checks_copy(DdlReader *reader, const DdlRelation *source, DdlRelation *table)
{
    for (const DdlRelation *above = source; above != NULL; above = above->parent) {
        for (int32_t i = 0; i < above->check_count; i++) {
            const DdlCheck *check = &above->checks[i];
            if (check->is_inheritable && checks_find(table, check->check.name) < 0 &&
                !add(reader, table, *check)) {
                return false;
            }
        }
    }
    return true;
}

void checks_rename_column(DdlReader *reader, DdlRelation *table, const char *from, const char *to)
{
    for (int32_t i = 0; i < table->check_count; i++) {
        DdlCheck *check = &table->checks[i];
        if (!ddl_text_names_column(check->check.sql, from)) {
            continue;
        }
        check->check.sql = ddl_text_with_column_renamed(reader->arena, check->check.sql, from, to);
        DdlTerm *terms =
            arena_copy(&reader->scratch, check->terms, (size_t)check->term_count, sizeof *terms);
        for (int32_t j = 0; j < check->term_count; j++) {
            terms[j].column = strcmp(terms[j].column, from) == 0 ? to : terms[j].column;
        }
        check->terms = terms;
    }
}

static void narrow(ColumnLimit *limit, TermKind kind, Datum value)
{
    const bool is_upper = kind < TERM_AMONG;
    const bool excludes = kind == TERM_BELOW || kind == TERM_ABOVE;
    Datum *end = is_upper ? &limit->upper : &limit->lower;
    const int32_t order = is_upper ? datum_compare(*end, value) : datum_compare(value, *end);
    if (order > 0 || (order == 0 && excludes)) {
        *end = value;
        *(is_upper ? &limit->excludes_upper : &limit->excludes_lower) = excludes;
    }
}

/* NULL unless all are values of the type. */
static Datum *parse_literals(Arena *arena, SqlType type, Words literals)
{
    Datum *values = ARENA_NEW(arena, Datum, literals.count);
    for (int32_t i = 0; i < literals.count; i++) {
        if (!datum_parse(arena, type, arena_string(arena, literals.items[i]), &values[i]) ||
            values[i].kind == DATUM_UNKNOWN) {
            return NULL;
        }
    }
    qsort(values, (size_t)literals.count, sizeof *values, datum_order);
    return values;
}

/* The range of that column among the last few limits, or else a new limit. */
static ColumnLimit *limit_for(ColumnLimit *limits, int32_t *count, int32_t column, bool is_list)
{
    const int32_t first = *count > MAX_INDEX_COLUMNS ? *count - MAX_INDEX_COLUMNS : 0;
    for (int32_t i = first; !is_list && i < *count; i++) {
        if (limits[i].column == column && limits[i].value_count == 0) {
            return &limits[i];
        }
    }
    limits[*count] =
        (ColumnLimit){.column = column, .lower.kind = DATUM_MINVALUE, .upper.kind = DATUM_MAXVALUE};
    return &limits[(*count)++];
}

CheckDefinition checks_finish(DdlReader *reader, const Table *table, const DdlCheck *check)
{
    CheckDefinition finished = check->check;
    finished.is_not_valid = !check->is_valid;
    ColumnLimit *limits = ARENA_NEW(reader->arena, ColumnLimit, check->term_count);
    for (int32_t i = 0; check->is_valid && i < check->term_count; i++) {
        const DdlTerm *term = &check->terms[i];
        const int32_t column = table_find_column(table, term->column);
        const Datum *values =
            column == NO_COLUMN || term->is_stable || table->columns[column].type.is_array
                ? NULL
                : parse_literals(reader->arena, table->columns[column].type, term->literals);
        if (values == NULL) {
            continue;
        }
        ColumnLimit *limit =
            limit_for(limits, &finished.limit_count, column, term->kind == TERM_AMONG);
        if (term->kind == TERM_AMONG) {
            limit->values = values;
            limit->value_count = term->literals.count;
        } else {
            narrow(limit, term->kind, values[0]);
        }
    }
    finished.limits = limits;
    return finished;
}
