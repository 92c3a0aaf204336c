/* The result columns of a query, for \gset and \aset. No query runs, but some results follow from
 * the scenario: those that read no table, and the count, least and greatest value of a whole one.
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

static SqlOutput describe_output(Translator *translator, Query *query, int32_t position)
{
    const json_t *node = target_value(query, position);
    const json_t *call = node_get(node, "FuncCall");
    const char *function = node_function(node);
    const bool is_extreme = name_is_among(function, "min max");
    const Places places =
        resolve_node(translator, query, is_extreme ? list_item(node_get(call, "args"), 0) : node);
    const Valuation valuation = {.translator = translator, .scope = query};
    Value value = value_of(&valuation, node);
    SqlOutput output = {0};
    if (places.count > 0) {
        output.meeting = meeting_at(translator, places.items[0], CLAIM_STORED);
        output.meeting.claim = CLAIM_STORED;
    }
    if (is_whole_table(translator, query) && node_get(call, "agg_filter") == NULL) {
        const Table *table = table_of_use(translator, query->sources[0].use);
        if (is_extreme && places.count > 0) {
            const Domain domain = table_column_domain(table, places.items[0].column);
            const double steps = strcmp(function, "max") == 0 ? domain.count - 1 : 0;
            value = value_constant(VALUE_NUMBER, domain.first + domain.step * steps);
        } else if (strcmp(function, "count") == 0 && node_get(call, "agg_star") != NULL) {
            value = value_constant(VALUE_NUMBER, table->rows);
        }
    }
    output.is_computed = !value.is_opaque && value.slope == 0 && value.type <= VALUE_BOOLEAN &&
                         value.operand.known_at <= KNOWN_AT_BIND;
    output.operand = value.operand;
    return output;
}

void list_outputs(Translator *translator, Query *query, SqlOutputs *outputs)
{
    Arena *arena = &translator->builder->scratch;
    for (int32_t i = 0; i < list_length(query->targets); i++) {
        const char *name = output_name(list_item(query->targets, i));
        if (*name != '\0') {
            SqlOutput output = describe_output(translator, query, i);
            output.name = arena_string(arena, name);
            *ARENA_PUSH(arena, outputs->items, outputs->count) = output;
        }
    }
}
