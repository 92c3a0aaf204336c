/* Where a value meets a column. */
#include "base/number.h"
#include "scenario/pgbench/draw.h"
#include "scenario/sql/value.h"

#include <math.h>

Valuation valuation_at(Translator *translator, Query *scope, Place place)
{
    const Table *table = table_of_use(translator, place.use);
    return (Valuation){.translator = translator,
                       .scope = scope,
                       .now_s = is_time_key(table, place.column) ? table->calendar.now_s : 0};
}

Operand operand_drawn(Translator *translator, Place place, KnownAt known_at)
{
    const int32_t variable = variable_add(translator->builder, NULL, true);
    variable_meet(translator->builder, variable, meeting_at(translator, place, CLAIM_COMPARED));
    return (Operand){known_at, variable, 1, 0};
}

/* The same text is always the same one of the column's values. */
static double key_of_text(const Table *table, int32_t column, const char *text)
{
    const Domain domain = table_column_domain(table, column);
    int64_t hash = 0;
    for (; *text != '\0'; text++) {
        hash = hash_murmur2((unsigned char)*text, hash);
    }
    return domain.first + domain.step * floor(fmod((double)((uint64_t)hash >> 11), domain.count));
}

void note_column_type(const Translator *translator, Place place, ValueType type)
{
    Table *table = table_of_use(translator, place.use);
    Column *column = &table->columns[place.column];
    if (column->type != COLUMN_INTEGER || place.column == table->top.column ||
        is_partition_key(table, place.column)) {
        return;
    }
    if (type >= VALUE_DATE) {
        column->type = COLUMN_TIME;
    } else if (type == VALUE_BOOLEAN) {
        column->type = COLUMN_BOOLEAN;
    } else if (type == VALUE_TEXT) {
        column->type = COLUMN_TEXT;
    }
}

/* Gives text the column's type, where it can be read so. */
static Value read_for_column(const Valuation *valuation, Value value, Place place)
{
    if (value.type == VALUE_TEXT) {
        const bool is_time =
            is_time_key(table_of_use(valuation->translator, place.use), place.column);
        const Value number = value_read_as(valuation, value, VALUE_NUMBER);
        const Value time = value_read_as(valuation, value, VALUE_TIMESTAMP);
        if (is_time || (number.is_opaque && !time.is_opaque)) {
            value = time;
        } else if (!number.is_opaque) {
            value = number;
        }
    }
    note_column_type(valuation->translator, place, value.type);
    return value;
}

static void meet_column(Translator *translator, Value value, Place place, Claim claim)
{
    if (value.principal != NO_VARIABLE && !value.is_opaque) {
        Meeting meeting = meeting_at(translator, place, claim);
        meeting.unit_s = value.unit_s;
        meeting.origin_s = value.origin_s;
        variable_meet(translator->builder, value.principal, meeting);
    }
}

Operand operand_at(const Valuation *valuation, Value value, Place place, Claim claim)
{
    Translator *translator = valuation->translator;
    const Table *table = table_of_use(translator, place.use);
    const char *column = name_of_place(translator, place);
    const bool is_key = is_partition_key(table, place.column);
    const KnownAt known_at = value.operand.known_at;
    value = read_for_column(valuation, value, place);
    if (value.type == VALUE_TEXT && value_is_constant(value)) {
        if (is_key) {
            builder_warn(translator->builder,
                         "the keys of %s are numbers; '%.40s' is assumed to be one of them",
                         table->name, value.text);
        }
        return (Operand){known_at, NO_VARIABLE, 0, key_of_text(table, place.column, value.text)};
    }
    if (value.type >= VALUE_DATE && !is_time_key(table, place.column)) {
        builder_warn(translator->builder,
                     "%s.%s is not the key of a table with an `interval`; a time is assumed to "
                     "fall anywhere among its values",
                     table->name, column);
        return operand_drawn(translator, place, known_at);
    }
    if (value.is_opaque || value.type == VALUE_TEXT || !isfinite(value.operand.offset) ||
        !isfinite(value.operand.scale)) {
        if (is_key) {
            builder_warn(translator->builder,
                         "a value for %s.%s cannot be computed; assumed to be any of its keys%s",
                         table->name, column,
                         known_at == KNOWN_PER_ROW && claim == CLAIM_COMPARED
                             ? ", and to prune nothing"
                             : "");
        }
        return operand_drawn(translator, place, known_at);
    }
    meet_column(translator, value, place, claim);
    return value.operand;
}

void note_stored(Translator *translator, Query *scope, const json_t *node, Place place)
{
    Valuation valuation = valuation_at(translator, scope, place);
    valuation.only_type = true;
    const Value value = read_for_column(&valuation, value_of(&valuation, node), place);
    if (value.unit_s == 0) {
        meet_column(translator, value, place, CLAIM_STORED);
    }
}

bool estimate_value(Translator *translator, Value value, double *mean)
{
    if (value.is_opaque || value.type == VALUE_TEXT ||
        !variables_estimate(translator->builder, &value.operand, mean)) {
        return false;
    }
    *mean += value.months * SECONDS_PER_MONTH;
    return isfinite(*mean);
}

bool estimate_node(Translator *translator, Query *scope, const json_t *node, double *mean)
{
    const Valuation valuation = {.translator = translator, .scope = scope};
    const Value value = value_read_as(&valuation, value_of(&valuation, node), VALUE_INTERVAL);
    return estimate_value(translator, value, mean);
}
