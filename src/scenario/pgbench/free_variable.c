#include "scenario/pgbench/free_variable.h"

#include "base/number.h"
#include "scenario/pgbench/capture.h"
#include "schema/partitions.h"
#include "schema/values.h"

#include <math.h>
#include <string.h>

enum { ASSUMED_COUNT = 100, LARGEST_PROBED = 1000 };

static const double MOST_VALUES = 0x1p62;

static const Column *column_met(const Schema *schema, Meeting meeting)
{
    return meeting.claim != CLAIM_NONE ? &schema->tables[meeting.table].columns[meeting.column]
                                       : NULL;
}

/* How many of the key's last values lie in the last partition with rows. */
static double latest_count(const Table *table, const Column *key)
{
    const Partition *root = &table->partitions[0];
    int32_t child = partition_bounded_children(table, 0) - 1;
    while (child > 0 && table->partitions[root->first_child + child].rows <= 0) {
        child--;
    }
    if (child < 0) {
        return key->domain.count;
    }
    const PartitionBound *bound = &table->partitions[root->first_child + child].bound;
    if (bound->kind == BOUND_RANGE && bound->values[0].kind == DATUM_NUMBER &&
        key->domain.listed == NULL) {
        return key->domain.count -
               domain_position(key->type, &key->domain, bound->values[0].number);
    }
    return key->domain.count / (child + 1);
}

static Domain last_of(Domain domain, double count)
{
    count = fmin(fmax(floor(count), 1), domain.count);
    return (Domain){domain.first + domain.step * (domain.count - count), domain.step, count, NULL};
}

/* Works a value out with every variable at 1, but for one. */
typedef struct {
    Datum *values;
    Bindings bindings;
} Prober;

static Datum probe(const Prober *prober, const Expr *value, int32_t variable, double number)
{
    prober->values[variable] = datum_number(number);
    const Datum result = expr_evaluate(value, &prober->bindings);
    prober->values[variable] = datum_number(1);
    return result;
}

static TimeScale time_scale(const Prober *prober, const ScriptProgram *program, int32_t position)
{
    const ScriptVariable *variable = &program->variables[position];
    const Column *column = column_met(program->schema, variable->meeting);
    const Expr *time = variable->meeting.value;
    if (column == NULL || !type_is_time(column->type.kind) || time == NULL ||
        time->size > LARGEST_PROBED || type_is_time(variable->type.kind) ||
        variable->type.is_array) {
        return (TimeScale){0};
    }
    /* Far enough apart to show through date_trunc, and near enough for months. */
    const double far = variable->type.kind == TYPE_INTERVAL ? 4800 * SECONDS_PER_DAY : 4800;
    const Datum origin = probe(prober, time, position, 0);
    const Datum later = probe(prober, time, position, far);
    if (origin.kind != DATUM_NUMBER || later.kind != DATUM_NUMBER || origin.number == 0 ||
        !isfinite(later.number - origin.number)) {
        return (TimeScale){0};
    }
    return (TimeScale){origin.number, (later.number - origin.number) / far};
}

static Prober prober_for(Builder *builder)
{
    Datum *values = ARENA_NEW(&builder->scratch, Datum, builder->script->variable_count);
    for (int32_t i = 0; i < builder->script->variable_count; i++) {
        values[i] = datum_number(1);
    }
    return (Prober){values,
                    {.variables = values,
                     .now_s = builder->program->schema->now_s,
                     .scratch = &builder->scratch}};
}

/* The whole numbers of units that lead from the origin to one of the times. */
static Domain counts_within(Domain times, TimeScale scale)
{
    const double to_first = (times.first - scale.origin_s) / scale.unit_s;
    const double to_last = to_first + times.step * (times.count - 1) / scale.unit_s;
    const double least = fmin(fmax(ceil(fmin(to_first, to_last)), 0), MOST_VALUES);
    return (Domain){least, 1,
                    fmin(fmax(floor(fmax(to_first, to_last)) - least + 1, 1), MOST_VALUES), NULL};
}

static bool has_range_end(const Script *script, int32_t variable)
{
    for (int32_t i = 0; i < script->variable_count; i++) {
        const ScriptVariable *end = &script->program->variables[i];
        if (end->range_start == variable && end->is_free) {
            return true;
        }
    }
    return false;
}

/* Narrows the values of a range's end to the script's `range_share`, and returns a usual one of
 * them. NAN if the variable is no such end. */
static double narrow_to_range(const Script *script, const FreeVariable *drawn, Domain *domain)
{
    const ScriptVariable *variables = script->program->variables;
    const int32_t start = variables[drawn->variable].range_start;
    const bool ends_range = start != NO_VARIABLE && variables[start].is_free;
    if (script->range_share <= 0 || drawn->is_captured || !(drawn->begins_range || ends_range)) {
        return NAN;
    }
    const double width = script->range_share * domain->count;
    if (!ends_range && !has_range_end(script, drawn->variable)) {
        *domain = last_of(*domain, width);
        domain->count = 1;
        return domain->first;
    }
    /* Two draws lie a third of their domain apart, on average. */
    *domain = last_of(*domain, 3 * width);
    return domain->first + domain->step * floor(domain->count * (ends_range ? 2 : 1) / 3);
}

static void take_column(const Script *script, const ScriptVariable *variable, FreeVariable *drawn)
{
    const Schema *schema = script->program->schema;
    const Column *column = column_met(schema, variable->meeting);
    const bool is_time = type_is_time(column->type.kind) && !column->type.is_array;
    drawn->table = variable->meeting.table;
    drawn->column = variable->meeting.column;
    drawn->element_count = column->type.is_array ? 0 : drawn->element_count;
    drawn->is_position = column->domain.listed != NULL || column->type.is_array ||
                         (!is_time && !type_is_integer(column->type.kind));
    Domain domain =
        drawn->is_position ? (Domain){0, 1, column->domain.count, NULL} : column->domain;
    domain.count = fmin(fmax(floor(domain.count), 1), MOST_VALUES);
    /* Keys that begin elsewhere than at 0 may not include 1. */
    const bool lacks_one = domain.first > 1 || ((domain.first < 0 || drawn->is_position) &&
                                                domain.first + domain.step * domain.count <= 1);
    drawn->at_one = lacks_one ? domain.first : 1;
    if (script->distribution.kind == DISTRIBUTION_LATEST && variable->meeting.claim == CLAIM_KEY) {
        domain = last_of(domain, latest_count(&schema->tables[drawn->table], column));
    }
    const TimeScale scale = variable->scale;
    const double usual = narrow_to_range(script, drawn, &domain);
    if (is_time && !drawn->is_position) {
        drawn->at_one = scale.unit_s == 0 ? schema->now_s : 1;
        domain = scale.unit_s != 0 ? counts_within(domain, scale) : domain;
    }
    if (!isnan(usual)) {
        drawn->at_one =
            scale.unit_s != 0 ? counts_within((Domain){usual, 1, 1, NULL}, scale).first : usual;
    }
    if (script->distribution.kind == DISTRIBUTION_FIXED) {
        domain = (Domain){script->distribution.parameter, 1, 1, NULL};
        drawn->is_position &= !type_is_number(column->type.kind);
    }
    drawn->domain = domain;
}

static bool is_stated_limit(const Script *script, const ScriptVariable *variable)
{
    return script->limit > 0 && variable->counts != NULL && strcmp(variable->counts, "LIMIT") == 0;
}

FreeVariable *free_variable_add(Arena *arena, Script *script, int32_t variable)
{
    const ScriptVariable *definition = &script->program->variables[variable];
    double number = definition->counts != NULL ? ASSUMED_COUNT : 1;
    number = is_stated_limit(script, definition) ? script->limit : number;
    number = type_is_time(definition->type.kind) ? script->program->schema->now_s : number;
    FreeVariable *drawn = ARENA_PUSH(arena, script->free_variables, script->free_variable_count);
    *drawn = (FreeVariable){.name = definition->name,
                            .variable = variable,
                            .table = NO_TABLE,
                            .column = NO_COLUMN,
                            .type = definition->type,
                            .domain = {number, 1, 1, NULL},
                            .at_one = number,
                            .element_count = (int32_t)fmin(definition->array_length, INT32_MAX),
                            .statement = definition->statement,
                            .range_start = -1,
                            .begins_range = definition->begins_range,
                            .is_captured = definition->is_captured,
                            .is_new = definition->is_new};
    if (definition->meeting.claim != CLAIM_NONE) {
        take_column(script, definition, drawn);
    }
    /* A list of parameters is how pg_stat_statements shows one of different values. */
    if (definition->statement >= 0 && definition->list_position > 0 &&
        definition->meeting.claim > CLAIM_STORED) {
        FreeVariable list = *drawn;
        list.element_count = definition->list_length;
        drawn->at_one = element_at_one(&list, definition->list_position);
    }
    return drawn;
}

static void report_guess(Builder *builder, const FreeVariable *drawn)
{
    const ScriptVariable *variable = &builder->program->variables[drawn->variable];
    const bool has_column = drawn->table != NO_TABLE;
    const char *name =
        arena_printf(&builder->scratch, "%s%s", drawn->statement < 0 ? ":" : "", drawn->name);
    builder->line = variable->line;
    if (is_stated_limit(builder->script, variable)) {
        return;
    }
    if ((variable->is_captured || builder->program->captures_unnamed) && variable->steers) {
        builder_warn(builder, "%s comes from a query, which is not run; assumed to be %s", name,
                     has_column ? "any value of its column" : "1");
    } else if (variable->steers && !has_column) {
        builder_fail(builder, "%s is not set; give it a value with \\set %s VALUE above this line",
                     name, drawn->name);
    } else if (variable->sleeps) {
        builder_fail(builder, "pg_sleep needs a number, or a variable that \\set gives a value");
    } else if (variable->counts != NULL && !has_column) {
        builder_warn(builder, "%s is not known; assumed to be %d (write the number in place of %s)",
                     variable->counts, ASSUMED_COUNT, name);
    } else if (variable->matters && !has_column) {
        builder_warn(builder, "%s is not set and meets no column; assumed to be 1", name);
    } else if (variable->scale.unit_s != 0 &&
               !(variable->begins_range && builder->script->range_share > 0)) {
        builder_warn(builder, "%s is not set; assumed to reach any time that the table holds",
                     name);
    } else if (drawn->element_count > 0 && !(builder->script->array_length > 0)) {
        builder_warn(
            builder,
            "the array %s is assumed to hold %d values; the script's `array_length` says how many",
            name, drawn->element_count);
    }
}

static void pair_range(Builder *builder, FreeVariable *end, const int32_t *free_positions)
{
    const ScriptVariable *variable = &builder->program->variables[end->variable];
    const int32_t position =
        variable->range_start != NO_VARIABLE ? free_positions[variable->range_start] : -1;
    FreeVariable *start = position >= 0 ? &builder->script->free_variables[position] : NULL;
    if (start == NULL || end->table == NO_TABLE || start->table != end->table ||
        start->column != end->column || start->is_captured || end->is_captured ||
        start->domain.first != end->domain.first) {
        return;
    }
    /* The more is taken from a time, the earlier it is. */
    if (variable->scale.unit_s < 0) {
        start->range_start = free_positions[end->variable];
    } else {
        end->range_start = position;
    }
    builder->line = variable->line;
    if (builder->script->range_share <= 0) {
        builder_warn(
            builder,
            "neither end of the range on %s is known; assumed to lie between two drawn values "
            "(\\set gives the true ends)",
            column_met(builder->program->schema, variable->meeting)->name);
    }
}

bool free_variables_finish(Builder *builder)
{
    Script *script = builder->script;
    ScriptProgram *program = builder->program;
    const Prober prober = prober_for(builder);
    int32_t *free_positions = ARENA_NEW(&builder->scratch, int32_t, script->variable_count);
    script->variable_names =
        ARENA_NEW(builder->context->arena, const char *, script->variable_count);
    for (int32_t i = 0; i < script->variable_count; i++) {
        script->variable_names[i] = program->variables[i].name;
        free_positions[i] = script->free_variable_count;
        if (program->variables[i].is_free) {
            program->variables[i].scale = time_scale(&prober, program, i);
            (void)free_variable_add(builder->context->arena, script, i);
        }
    }
    for (int32_t i = 0; i < program->instruction_count; i++) {
        Instruction *instruction = &program->instructions[i];
        if (instruction->kind == INSTRUCTION_CAPTURE) {
            program->variables[instruction->target].is_computed =
                captured_value(&instruction->result, &prober.bindings).kind != DATUM_UNKNOWN;
            instruction->target = free_positions[instruction->target];
        }
    }
    for (int32_t i = 0; i < script->free_variable_count; i++) {
        FreeVariable *drawn = &script->free_variables[i];
        if (drawn->name != NULL && !program->variables[drawn->variable].is_computed) {
            report_guess(builder, drawn);
            pair_range(builder, drawn, free_positions);
        }
    }
    return !builder->has_failed;
}
