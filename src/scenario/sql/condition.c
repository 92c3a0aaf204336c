/* From a WHERE or ON clause to predicates on the columns of uses. */
#include "base/words.h"
#include "scenario/sql/functions.h"
#include "scenario/sql/value.h"

#include <math.h>
#include <string.h>

enum { MAX_LOOKUPS = 1000 };

typedef struct {
    Place place;
    Predicate predicate;
} Restriction;

/* Conditions that all hold: a whole clause, or one arm of an OR. */
typedef struct {
    Translator *translator;
    Clause clause;
    Restriction *items;
    int32_t count;
    bool is_arm;
} Conjunction;

/* `left name right`, or with `is_list`, left = any of the nodes in `right`. */
typedef struct {
    const char *name;
    const json_t *left;
    const json_t *right;
    bool is_list;
} Comparison;

static void gather(Conjunction *all, const json_t *node);

static Places places_of(const Conjunction *all, const json_t *node)
{
    return resolve_node(all->translator, all->clause.query, node);
}

static Predicate *add_restriction(Conjunction *all, Place place, PredicateKind kind)
{
    Restriction *added = ARENA_PUSH(&all->translator->scratch, all->items, all->count);
    *added = (Restriction){place, {.kind = kind, .column = place.column, .inclusive = true}};
    return &added->predicate;
}

static void add_operand(const Conjunction *all, Predicate *predicate, Operand operand)
{
    *ARENA_PUSH(&all->translator->scratch, predicate->operands, predicate->operand_count) = operand;
}

/* One filter for each use that the columns belong to, on its key if that is among them. */
static bool visit_filtered(void *state, const char *name, json_t *body)
{
    Conjunction *filters = state;
    Translator *translator = filters->translator;
    const Places places = strcmp(name, "ColumnRef") == 0
                              ? resolve_column(translator, filters->clause.query, body)
                              : (Places){0};
    for (int32_t i = 0; i < places.count; i++) {
        const Place place = places.items[i];
        int32_t at = 0;
        while (at < filters->count && filters->items[at].place.use != place.use) {
            at++;
        }
        if (at == filters->count) {
            (void)add_restriction(filters, place, PREDICATE_OTHER);
        } else if (is_partition_key(table_of_use(translator, place.use), place.column)) {
            filters->items[at].place = place;
        }
    }
    return strcmp(name, "subselect") != 0;
}

static void gather_filter(Conjunction *all, const json_t *node)
{
    Conjunction filters = {.translator = all->translator, .clause = all->clause};
    if (!all->is_arm) {
        tree_walk(node, visit_filtered, &filters);
    }
    const char *operator= node_name(node_field(node, "A_Expr", "name"), 0);
    for (int32_t i = 0; i < filters.count; i++) {
        add_restriction(all, filters.items[i].place, PREDICATE_OTHER)->is_equality =
            strcmp(operator, "=") == 0 && filters.count == 1;
    }
}

/* A join with rows that no table gives, such as those of unnest(): a lookup for each. */
static bool gather_lookups(Conjunction *all, Place place, const json_t *other)
{
    const Places source = places_of(all, other);
    if (node_get(other, "ColumnRef") == NULL || source.rows == 0 || source.rows > MAX_LOOKUPS) {
        return false;
    }
    const int32_t count = (int32_t)ceil(source.rows);
    builder_warn(all->translator->builder,
                 "the join of %s with computed values is assumed to look up %d drawn value%s",
                 name_of_place(all->translator, place), count, count == 1 ? "" : "s");
    Predicate *predicate = add_restriction(all, place, PREDICATE_ANY_OF);
    for (int32_t i = 0; i < count && translator_spend(all->translator, 16); i++) {
        add_operand(all, predicate, operand_drawn(all->translator, place, KNOWN_AT_RUN));
    }
    return true;
}

/* The server converts the column instead of the value, and then neither bounds nor indexes help. */
static bool casts_key(const Table *table, int32_t column, Value value)
{
    return is_partition_key(table, column) && !is_time_key(table, column) &&
           value.type == VALUE_NUMBER && value.has_fraction;
}

/* Comparing a timestamptz with a time that has no zone depends on the session's. */
static Value as_compared_with(Translator *translator, Place place, Value value)
{
    const bool lacks_zone = value.type == VALUE_DATE || value.type == VALUE_TIMESTAMP;
    if (!lacks_zone || value.operand.known_at >= KNOWN_AT_START ||
        !is_time_key(table_of_use(translator, place.use), place.column)) {
        return value;
    }
    builder_warn(translator->builder,
                 "%s is taken to be a timestamptz, so the planner cannot prune by a date, a "
                 "timestamp or a sum; a bare literal or variable has the key's own type",
                 name_of_place(translator, place));
    return value_no_sooner(value, KNOWN_AT_START);
}

static bool restrict_place(Conjunction *all, Place place, Comparison comparison)
{
    const Valuation valuation = valuation_at(all->translator, all->clause.query, place);
    Predicate predicate = {.kind = PREDICATE_ANY_OF,
                           .column = place.column,
                           .inclusive = strchr(comparison.name, '=') != NULL};
    if (*comparison.name != '=') {
        predicate.kind = *comparison.name == '>' ? PREDICATE_ABOVE : PREDICATE_BELOW;
    }
    for (int32_t i = 0; i < (comparison.is_list ? list_length(comparison.right) : 1); i++) {
        const json_t *node = comparison.is_list ? list_item(comparison.right, i) : comparison.right;
        const Value value = value_of(&valuation, node);
        if (value.reads_columns || value.slope != 0 || !translator_spend(all->translator, 4)) {
            return predicate.kind == PREDICATE_ANY_OF && !comparison.is_list &&
                   gather_lookups(all, place, node);
        }
        if (casts_key(table_of_use(all->translator, place.use), place.column, value)) {
            return false;
        }
        add_operand(all, &predicate,
                    operand_at(&valuation, as_compared_with(all->translator, place, value), place,
                               CLAIM_COMPARED));
    }
    *add_restriction(all, place, predicate.kind) = predicate;
    return true;
}

static const char *mirrored(const char *name)
{
    if (*name == '=') {
        return name;
    }
    if (*name == '<') {
        return name[1] == '=' ? ">=" : ">";
    }
    return name[1] == '=' ? "<=" : "<";
}

static bool gather_comparison(Conjunction *all, Comparison comparison);

static json_t *column_of_rows(Translator *translator, const json_t *rows, int32_t position)
{
    json_t *values = json_array();
    for (int32_t row = 0; row < list_length(rows) && translator_spend(translator, 1); row++) {
        (void)json_array_append(values, list_item(node_items(list_item(rows, row)), position));
    }
    return values;
}

/* (a, b) = (1, 2), and (a, b) IN ((1, 2), ...), column by column. */
static bool gather_rows(Conjunction *all, Comparison rows)
{
    const json_t *columns = node_items(rows.left);
    bool is_understood = *rows.name == '=';
    for (int32_t i = 0; is_understood && i < list_length(columns); i++) {
        json_t *values = rows.is_list ? column_of_rows(all->translator, rows.right, i) : NULL;
        const json_t *right = rows.is_list ? values : list_item(node_items(rows.right), i);
        is_understood =
            right != NULL && (!rows.is_list || list_length(values) > 0) &&
            gather_comparison(all, (Comparison){"=", list_item(columns, i), right, rows.is_list});
        json_decref(values);
    }
    return is_understood;
}

static bool gather_comparison(Conjunction *all, Comparison comparison)
{
    if (node_get(comparison.left, "RowExpr") != NULL) {
        return gather_rows(all, comparison);
    }
    Places left = places_of(all, comparison.left);
    const Places right = comparison.is_list ? (Places){0} : places_of(all, comparison.right);
    if (left.count > 0 && right.count > 0) {
        const bool joins =
            *comparison.name == '=' && !all->is_arm && left.items[0].use != right.items[0].use;
        if (joins) {
            add_edges(all->translator, all->clause, left, right);
        }
        return joins;
    }
    if (right.count > 0) {
        left = right;
        comparison =
            (Comparison){mirrored(comparison.name), comparison.right, comparison.left, false};
    }
    bool is_understood = left.count > 0;
    for (int32_t i = 0; i < left.count; i++) {
        is_understood &= restrict_place(all, left.items[i], comparison);
    }
    return is_understood;
}

/* The elements of '{1,2,3}', as constants. */
static json_t *parse_array(Arena *scratch, const char *text)
{
    const size_t length = strlen(text);
    json_t *elements = json_array();
    if (length < 2 || text[0] != '{' || text[length - 1] != '}') {
        return elements;
    }
    const Words words = words_split(scratch, arena_substring(scratch, text + 1, length - 2), ',');
    for (int32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i] + (*words.items[i] == '"');
        (void)json_array_append_new(elements, json_pack("{s{s{ss%}}}", "A_Const", "sval", "sval",
                                                        word, strcspn(word, "\"")));
    }
    return elements;
}

static bool gather_array(Conjunction *all, const json_t *left, const json_t *array)
{
    while (node_get(array, "TypeCast") != NULL) {
        array = node_field(array, "TypeCast", "arg");
    }
    json_t *parsed = parse_array(&all->translator->scratch, node_string(array));
    const json_t *elements = node_items(array) != NULL ? node_items(array) : parsed;
    bool is_understood = false;
    if (list_length(elements) > 0) {
        is_understood = gather_comparison(all, (Comparison){"=", left, elements, true});
    } else if (node_get(array, "ParamRef") != NULL) {
        builder_warn(all->translator->builder, "the array in = ANY is assumed to hold one value");
        is_understood = gather_comparison(all, (Comparison){"=", left, array, false});
    }
    json_decref(parsed);
    return is_understood;
}

static bool gather_operator(Conjunction *all, const json_t *body)
{
    const char *name = node_name(node_get(body, "name"), 0);
    const json_t *left = node_get(body, "lexpr");
    const json_t *right = node_get(body, "rexpr");
    const json_t *items = node_items(right);
    if (node_says(body, "kind", "AEXPR_OP") && left != NULL && name_is_among(name, "= < <= > >=")) {
        return gather_comparison(all, (Comparison){name, left, right, false});
    }
    if (node_says(body, "kind", "AEXPR_BETWEEN")) {
        const bool has_low =
            gather_comparison(all, (Comparison){">=", left, list_item(items, 0), false});
        return gather_comparison(all, (Comparison){"<=", left, list_item(items, 1), false}) &&
               has_low;
    }
    if (strcmp(name, "=") != 0) {
        return false;
    }
    if (node_says(body, "kind", "AEXPR_IN")) {
        return gather_comparison(all, (Comparison){name, left, items, true});
    }
    return node_says(body, "kind", "AEXPR_OP_ANY") && gather_array(all, left, right);
}

static const Predicate *find_equality(const Conjunction *arm, Place place)
{
    for (int32_t i = 0; i < arm->count && translator_spend(arm->translator, 1); i++) {
        const Restriction *item = &arm->items[i];
        if (item->predicate.kind == PREDICATE_ANY_OF && item->place.use == place.use &&
            item->place.column == place.column) {
            return &item->predicate;
        }
    }
    return NULL;
}

static const Restriction *first_equality(const Conjunction *arm)
{
    for (int32_t i = 0; i < arm->count; i++) {
        if (arm->items[i].predicate.kind == PREDICATE_ANY_OF) {
            return &arm->items[i];
        }
    }
    return NULL;
}

/* a = 1 OR b = 2 on one table prunes nothing, but passes few rows and can use an index for each. */
static bool gather_mixed_equalities(Conjunction *all, const Conjunction *arms, int32_t count)
{
    const Restriction *first = first_equality(&arms[0]);
    Predicate mixed = {.kind = PREDICATE_OTHER};
    for (int32_t i = 0; first != NULL && i < count; i++) {
        const Restriction *own = first_equality(&arms[i]);
        if (own == NULL || own->place.use != first->place.use ||
            !translator_spend(all->translator, own->predicate.operand_count)) {
            return false;
        }
        for (int32_t j = 0; j < own->predicate.operand_count; j++) {
            *ARENA_PUSH(all->translator->builder->context->arena, mixed.alternatives,
                        mixed.alternative_count) = own->place.column;
        }
    }
    if (first != NULL) {
        mixed.column = first->place.column;
        *add_restriction(all, first->place, PREDICATE_OTHER) = mixed;
    }
    return first != NULL;
}

/* A column that every arm sets equal to something is equal to one of those values. */
static bool gather_alternatives(Conjunction *all, const json_t *nodes)
{
    const int32_t count = list_length(nodes);
    Conjunction *arms = ARENA_NEW(&all->translator->scratch, Conjunction, count);
    for (int32_t i = 0; i < count; i++) {
        arms[i] =
            (Conjunction){.translator = all->translator, .clause = all->clause, .is_arm = true};
        gather(&arms[i], list_item(nodes, i));
    }
    bool is_understood = false;
    for (int32_t i = 0; i < arms[0].count; i++) {
        const Place place = arms[0].items[i].place;
        Predicate merged = {.kind = PREDICATE_ANY_OF, .column = place.column, .inclusive = true};
        int32_t arm = 0;
        for (; arm < count; arm++) {
            const Predicate *found = find_equality(&arms[arm], place);
            if (found == NULL || !translator_spend(all->translator, found->operand_count)) {
                break;
            }
            for (int32_t j = 0; j < found->operand_count; j++) {
                add_operand(all, &merged, found->operands[j]);
            }
        }
        if (arm == count) {
            *add_restriction(all, place, PREDICATE_ANY_OF) = merged;
            is_understood = true;
        }
    }
    return is_understood || gather_mixed_equalities(all, arms, count);
}

static bool gather_membership(Conjunction *all, const json_t *tested, Query *inner)
{
    const json_t *row = node_field(tested, "RowExpr", "args");
    bool is_understood = true;
    for (int32_t i = 0; i < (row != NULL ? list_length(row) : 1); i++) {
        const Places outside = places_of(all, row != NULL ? list_item(row, i) : tested);
        const Places inside = trace_through(all->translator, inner, i, "");
        for (int32_t j = 0; j < inside.count; j++) {
            inside.items[j].query = all->clause.query;
            inside.items[j].source = all->clause.first_source;
        }
        add_edges(all->translator, all->clause, outside, inside);
        is_understood &= outside.count > 0 && inside.count > 0;
    }
    return is_understood;
}

static bool gather_sublink(Conjunction *all, const json_t *sublink, bool is_negated)
{
    Query *inner = sublink_query(all->translator, sublink);
    const char *name = node_name(node_get(sublink, "operName"), 0);
    if (inner == NULL || all->is_arm) {
        return false;
    }
    if (node_says(sublink, "subLinkType", "EXISTS_SUBLINK")) {
        pull_up_subquery(all->translator, all->clause, inner, is_negated);
        return true;
    }
    return node_says(sublink, "subLinkType", "ANY_SUBLINK") && !is_negated &&
           (*name == '\0' || strcmp(name, "=") == 0) &&
           gather_membership(all, node_get(sublink, "testexpr"), inner);
}

static void gather(Conjunction *all, const json_t *node)
{
    const json_t *logic = node_get(node, "BoolExpr");
    const json_t *arguments = node_get(logic, "args");
    bool is_understood = true;
    if (!translator_spend(all->translator, 1)) {
        return;
    }
    if (node_says(logic, "boolop", "AND_EXPR")) {
        for (int32_t i = 0; i < list_length(arguments); i++) {
            gather(all, list_item(arguments, i));
        }
    } else if (node_says(logic, "boolop", "OR_EXPR")) {
        is_understood = gather_alternatives(all, arguments);
    } else if (node_get(node, "A_Expr") != NULL) {
        is_understood = gather_operator(all, node_get(node, "A_Expr"));
    } else {
        const json_t *inner = logic != NULL ? list_item(arguments, 0) : node;
        const Places flag = places_of(all, inner);
        if (flag.count > 0) {
            note_column_type(all->translator, flag.items[0], VALUE_BOOLEAN);
        }
        is_understood = gather_sublink(all, node_get(inner, "SubLink"), logic != NULL);
    }
    if (!is_understood) {
        gather_filter(all, node);
    }
}

static void apply(Translator *translator, Restriction restriction)
{
    const Table *table = table_of_use(translator, restriction.place.use);
    Predicate predicate = restriction.predicate;
    if (predicate.kind == PREDICATE_OTHER && predicate.alternative_count == 0 &&
        is_partition_key(table, predicate.column)) {
        builder_warn(translator->builder,
                     "a condition on the key %s.%s is assumed to prune nothing", table->name,
                     table->columns[predicate.column].name);
    } else if (predicate.kind != PREDICATE_OTHER && restriction.place.through_cte) {
        builder_warn(translator->builder,
                     "a CTE is assumed to be inlined, as it is from version 12");
    }
    predicate.operands = arena_copy(translator->builder->context->arena, predicate.operands,
                                    (size_t)predicate.operand_count, sizeof *predicate.operands);
    use_add_predicate(translator, restriction.place.use, predicate);
}

void translate_condition(Translator *translator, Clause clause, const json_t *node)
{
    Conjunction all = {.translator = translator, .clause = clause};
    gather(&all, node);
    for (int32_t i = 0; i < all.count; i++) {
        if (clause_restricts(clause, all.items[i].place)) {
            apply(translator, all.items[i]);
        }
    }
}
