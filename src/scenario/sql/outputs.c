/* The result columns of a query, for \gset, \aset and scalar subqueries. No query runs, but some
 * results follow from the scenario: those that read no table, and the count, least and greatest
 * value of a whole one.
 */
#include "scenario/sql/functions.h"
#include "scenario/sql/value.h"

#include <string.h>

static bool is_whole_table(const Translator *translator, const Query *query)
{
    if (query->source_count != 1 || query->sources[0].use == NO_USE || query->groups) {
        return false;
    }
    const TableUse *use = &translator->statement.uses[query->sources[0].use];
    return use->partition == WHOLE_TABLE && use->predicate_count == 0 && use->join_count == 0;
}

/* The column that a result is, or is the least or greatest value of. */
static Places column_of_output(Translator *translator, Query *query, const json_t *node)
{
    const bool is_extreme = name_is_among(node_function(node), "min max");
    return resolve_node(translator, query,
                        is_extreme ? list_item(node_field(node, "FuncCall", "args"), 0) : node);
}

Value value_of_output(const Valuation *valuation, Query *query, int32_t position)
{
    Translator *translator = valuation->translator;
    const json_t *node = target_value(query, position);
    const char *function = node_function(node);
    if (is_whole_table(translator, query) && node_field(node, "FuncCall", "agg_filter") == NULL) {
        const Table *table = table_of_use(translator, query->sources[0].use);
        const Places places = column_of_output(translator, query, node);
        if (*function != '\0' && places.count > 0 && places.items[0].query == query) {
            const int32_t column = places.items[0].column;
            const Domain domain = table_column_domain(table, column);
            const double steps = strcmp(function, "max") == 0 ? domain.count - 1 : 0;
            return value_constant(is_time_key(table, column) ? VALUE_TIMESTAMP : VALUE_NUMBER,
                                  domain.first + domain.step * steps);
        }
        if (strcmp(function, "count") == 0 && node_field(node, "FuncCall", "agg_star") != NULL) {
            return value_constant(VALUE_NUMBER, table->rows);
        }
    }
    Valuation inner = *valuation;
    inner.scope = query;
    return value_of(&inner, node);
}

static SqlOutput describe_output(Translator *translator, Query *query, int32_t position)
{
    const Valuation valuation = {.translator = translator};
    const Value value = value_of_output(&valuation, query, position);
    const Places places = column_of_output(translator, query, target_value(query, position));
    SqlOutput output = {.operand = value.operand};
    output.is_computed = !value.is_opaque && value.slope == 0 && value.months == 0 &&
                         value.type != VALUE_TEXT && value.operand.known_at <= KNOWN_AT_BIND;
    if (places.count > 0) {
        output.meeting = meeting_at(translator, places.items[0], CLAIM_STORED);
        output.meeting.claim = CLAIM_STORED;
    }
    return output;
}

void list_outputs(Translator *translator, Query *query, SqlOutputs *outputs)
{
    Arena *arena = &translator->builder->scratch;
    for (int32_t i = 0; i < list_length(query->targets); i++) {
        const char *name = output_name(list_item(query->targets, i));
        if (*name == '\0') {
            outputs->has_unnamed = true;
        } else {
            SqlOutput output = describe_output(translator, query, i);
            output.name = arena_string(arena, name);
            *ARENA_PUSH(arena, outputs->items, outputs->count) = output;
        }
    }
}
