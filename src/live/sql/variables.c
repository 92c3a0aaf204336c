#include "live/sql/variables.h"

#include "live/sql/value_sql.h"
#include "schema/values.h"

#include <math.h>
#include <string.h>

enum { GSET_VERSION = 120000 };

/* What a script's statements do with one variable. */
typedef struct {
    const Column *id;      /* that it is looked up in, or refers to */
    const Column *unique;  /* that it is stored in, where no other row may have it */
    bool is_kept;          /* its own value makes a row, or picks a partition */
    bool meets_expression; /* rather than a bare column */
} VariableUse;

/* The parameter that an expression is, under any casts; else NO_VARIABLE. */
static int32_t bare_variable(const Expr *expr)
{
    while (expr != NULL && expr->kind == EXPR_CAST) {
        expr = expr->arguments[0];
    }
    return expr != NULL && expr->kind == EXPR_PARAMETER ? expr->variable : NO_VARIABLE;
}

static bool is_bounded_key(const Table *table, int32_t column)
{
    for (int32_t i = 0; i < table->key_count; i++) {
        const PartitionKey *key = &table->keys[i];
        if (key->strategy != PARTITION_HASH &&
            key_parts_have(key->parts, key->part_count, column)) {
            return true;
        }
    }
    return false;
}

static bool refers_to_another(const Table *table, int32_t column)
{
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        for (int32_t j = 0; j < table->foreign_keys[i].column_count; j++) {
            if (table->foreign_keys[i].columns[j] == column) {
                return true;
            }
        }
    }
    return false;
}

static void note_id(VariableUse *use, const Table *table, int32_t position)
{
    const Column *column = &table->columns[position];
    const bool is_dense = type_is_integer(column->type.kind) && !column->type.is_array &&
                          column->domain.listed == NULL && column->domain.step == 1;
    use->is_kept = use->is_kept || is_bounded_key(table, position);
    if (is_dense && table_rows(table) >= 1 &&
        (use->id == NULL || column->domain.count < use->id->domain.count)) {
        use->id = column;
    }
}

static bool note_expression(void *uses, const Expr *expr)
{
    if (expr->kind == EXPR_PARAMETER && expr->variable != NO_VARIABLE) {
        ((VariableUse *)uses)[expr->variable].meets_expression = true;
    }
    return true;
}

static bool note_lookup(void *uses, const Expr *expr)
{
    const bool is_equality = expr->comparison == COMPARE_EQUAL && expr->argument_count == 2;
    for (int32_t side = 0; is_equality && side < 2; side++) {
        const Expr *column = expr->arguments[side];
        const Expr *other = expr->arguments[1 - side];
        if (column->kind == EXPR_FUNCTION && column->has_columns) {
            expr_walk(other, note_expression, uses);
        }
        if (column->kind != EXPR_COLUMN || column->entry->kind != ENTRY_TABLE ||
            column->column < 0) {
            continue;
        }
        const bool is_list = other->kind == EXPR_ARRAY;
        for (int32_t i = 0; i < (is_list ? other->argument_count : 1); i++) {
            const int32_t variable = bare_variable(is_list ? other->arguments[i] : other);
            if (variable != NO_VARIABLE) {
                note_id((VariableUse *)uses + variable, column->entry->table, column->column);
            }
        }
    }
    return true;
}

static void note_assignment(VariableUse *use, const Query *query, int32_t column)
{
    const Table *table = query->target->table;
    const bool is_new_row = query->command == COMMAND_INSERT && query->on_conflict == CONFLICT_NONE;
    if (refers_to_another(table, column)) {
        note_id(use, table, column);
    } else if (is_new_row && is_in_unique_index(table, column)) {
        use->is_kept = true;
        use->unique = is_bounded_key(table, column) ? use->unique : &table->columns[column];
    }
}

static void note_query(VariableUse *uses, const Query *query)
{
    query_walk(query, note_lookup, uses);
    for (int32_t i = 0; query->target != NULL && i < query->action_count; i++) {
        for (int32_t j = 0; j < query->actions[i].assignment_count; j++) {
            const Assignment *assignment = &query->actions[i].assignments[j];
            const int32_t variable = bare_variable(assignment->value);
            if (variable != NO_VARIABLE) {
                note_assignment(&uses[variable], query, assignment->column);
            }
        }
    }
}

/* Tables without DDL have no constraint to break, and their ids are the scenario's own choice. */
static VariableUse *variable_uses(const SqlTarget *target, const Script *script)
{
    VariableUse *uses = ARENA_NEW(target->arena, VariableUse, script->variable_count + 1);
    for (int32_t i = 0; target->scenario->schema.is_from_ddl && i < script->statement_count; i++) {
        for (int32_t j = 0; j < script->statements[i].query_count; j++) {
            note_query(uses, script->statements[i].queries[j]);
        }
    }
    return uses;
}

static bool has_room_beyond(const Column *column)
{
    const TypeKind kind = column->type.kind;
    return column->domain.listed == NULL && !column->type.is_array &&
           (kind == TYPE_INTEGER || kind == TYPE_BIGINT || kind == TYPE_TEXT || kind == TYPE_UUID);
}

static void add_free(Arena *arena, const FreeVariable *free, const VariableUse *use,
                     SentVariables *variables)
{
    SentVariable sent = {.sending = free->is_captured ? SENT_CAPTURED : SENT_DRAWN,
                         .name = free->name,
                         .variable = free->variable,
                         .free = free,
                         .domain = free->domain};
    if (free->statement >= 0) {
        sent.name =
            arena_printf(arena, "statement_%d_parameter_%s", free->statement + 1, free->name + 1);
    }
    if (!free->is_captured && use->unique != NULL && has_room_beyond(use->unique)) {
        const Domain *stored = &use->unique->domain;
        sent.sending = SENT_FRESH;
        sent.domain.first = ceil(stored->first + stored->step * stored->count);
    }
    const char *name = sent.name;
    const bool is_array = free->element_count > 0 && !free->is_captured;
    do {
        sent.name = is_array ? arena_printf(arena, "%s_%d", name, sent.element + 1) : name;
        *ARENA_PUSH(arena, variables->items, variables->count) = sent;
        sent.element++;
    } while (is_array && sent.element < free->element_count && sent.element < MAX_SENT_ELEMENTS);
}

static bool is_searched_for(const Table *table, int32_t column, const VariableUse *use)
{
    for (int32_t i = 0; i < table->index_count; i++) {
        const KeyPart *part = table->indexes[i].parts;
        for (; part < table->indexes[i].parts + table->indexes[i].part_count; part++) {
            const bool mentions = part->column == NO_COLUMN &&
                                  strstr(part->expression_sql, table->columns[column].name) != NULL;
            if (use->meets_expression ? mentions : part->column == column) {
                return true;
            }
        }
    }
    return is_partition_key(table, column);
}

static void add_fetched(const SqlTarget *target, const Script *script, const VariableUse *use,
                        SentVariables *variables)
{
    SentVariable sent = variables->items[variables->count - 1];
    const FreeVariable *free = sent.free;
    const Schema *schema = &target->scenario->schema;
    const bool is_converted =
        !type_is_number(free->type.kind) || free->is_position || free->type.is_array;
    if (schema->is_from_ddl && target->version >= GSET_VERSION && sent.sending == SENT_DRAWN &&
        is_converted && free->table != NO_TABLE &&
        !is_searched_for(&schema->tables[free->table], free->column, use)) {
        sent.sending = SENT_FETCHED;
        sent.name = arena_printf(target->arena, "partsim_value_%td_%d",
                                 script - target->scenario->scripts, free->variable);
        *ARENA_PUSH(target->arena, variables->items, variables->count) = sent;
    }
}

SentVariables sent_variables(const SqlTarget *target, const Script *script, Protocol protocol)
{
    Arena *arena = target->arena;
    const VariableUse *uses = variable_uses(target, script);
    const KeyMatch *matches = key_matches(arena, &target->scenario->schema, script);
    bool *is_free = ARENA_NEW(arena, bool, script->variable_count + 1);
    SentVariables variables = {0};
    for (int32_t i = 0; i < script->free_variable_count; i++) {
        const FreeVariable *free = &script->free_variables[i];
        is_free[free->variable] = true;
        if (free->name != NULL) {
            add_free(arena, free, &uses[free->variable], &variables);
        }
        if (free->name != NULL && protocol == PROTOCOL_PREPARED) {
            add_fetched(target, script, &uses[free->variable], &variables);
        }
    }
    for (int32_t i = 0; i < script->variable_count; i++) {
        SentVariable sent = {
            .sending = SENT_AS_SET, .name = script->variable_names[i], .variable = i};
        if (is_free[i] || sent.name == NULL) {
            continue;
        }
        if (matches[i].table != NULL) {
            sent.sending = SENT_MATCHED;
            sent.name = arena_printf(arena, "%s_matched", sent.name);
            sent.match = matches[i];
        } else if (uses[i].id != NULL && !uses[i].is_kept) {
            sent.sending = SENT_WRAPPED;
            sent.name = arena_printf(arena, "%s_wrapped", sent.name);
            sent.domain = uses[i].id->domain;
        }
        *ARENA_PUSH(arena, variables.items, variables.count) = sent;
    }
    return variables;
}

static const char *value_sql(const SqlTarget *target, const SentVariable *variable)
{
    Arena *arena = target->arena;
    const FreeVariable *free = variable->free;
    const char *number = arena_printf(arena, ":%s", variable->name);
    SqlType type = free->type;
    type.is_array = type.is_array && free->element_count == 0;
    if (!free->is_position || variable->sending == SENT_FRESH) {
        return number_as_sql(arena, type, 0, number);
    }
    const Column *column = &target->scenario->schema.tables[free->table].columns[free->column];
    return position_as_sql(arena, column, &column->domain, type, number);
}

static bool stands_for(const Script *script, const SentVariable *variable, const SqlPiece *piece,
                       int32_t statement)
{
    const bool is_parameter = piece->kind == PIECE_PARAMETER;
    const char *written = is_parameter ? piece->start : piece->name;
    const size_t length = (size_t)(piece->end - written);
    const char *name =
        variable->free != NULL ? variable->free->name : script->variable_names[variable->variable];
    return strlen(name) == length && strncmp(name, written, length) == 0 &&
           (!is_parameter || (variable->free != NULL && variable->free->statement == statement));
}

const char *converted_variable_sql(const SqlTarget *target, SentVariables variables,
                                   const FreeVariable *free)
{
    Text values = {0};
    for (int32_t i = 0; i < variables.count; i++) {
        if (variables.items[i].free == free && variables.items[i].sending != SENT_FETCHED) {
            text_printf(&values, "%s%s", values.length > 0 ? ", " : "",
                        value_sql(target, &variables.items[i]));
        }
    }
    const char *sql = arena_take_text(target->arena, &values);
    if (free->element_count == 0) {
        return sql;
    }
    /* The call hides the elements from a generic plan, as a parameter that is an array does. */
    return arena_printf(target->arena, "array_remove(array[%s]::%s[], null)", sql,
                        element_type_name(target->arena, free->type));
}

const char *sent_variable_sql(const SqlTarget *target, const Script *script,
                              SentVariables variables, const SqlPiece *piece, int32_t statement)
{
    /* A fetched variable comes after the numbers that it is made of. */
    for (int32_t i = variables.count - 1; i >= 0; i--) {
        const SentVariable *sent = &variables.items[i];
        if (stands_for(script, sent, piece, statement)) {
            return sent->free != NULL &&
                           (sent->sending == SENT_DRAWN || sent->sending == SENT_FRESH)
                       ? converted_variable_sql(target, variables, sent->free)
                       : arena_printf(target->arena, ":%s", sent->name);
        }
    }
    return NULL;
}

const SentVariable *sent_range_start(const Script *script, SentVariables variables,
                                     const SentVariable *end)
{
    for (int32_t i = 0;
         end->sending == SENT_DRAWN && end->free->range_start >= 0 && i < variables.count; i++) {
        const SentVariable *start = &variables.items[i];
        if (start->sending == SENT_DRAWN &&
            start->free == &script->free_variables[end->free->range_start]) {
            return start;
        }
    }
    return NULL;
}

double sent_number_at(const SentVariable *variable, double share)
{
    const Domain *domain = &variable->domain;
    const SqlType type = variable->free->is_position ? (SqlType){0} : variable->free->type;
    const double number =
        domain_number(type, domain, fmin(domain->count - 1, floor(share * domain->count)));
    return type_is_integer(type.kind) ? floor(number) : number;
}

double sent_number_at_one(const SentVariable *variable)
{
    const FreeVariable *free = variable->free;
    const Domain *domain = &variable->domain;
    if (variable->element > 0) {
        return element_at_one(free, variable->element);
    }
    /* The model takes a lookup to find its row, so a time is that of the last row before it. */
    if (type_is_time(free->type.kind) && !free->is_position && free->at_one > domain->first &&
        domain->count > 1) {
        return sent_number_at(
            variable, (floor((free->at_one - domain->first) / domain->step) + 0.5) / domain->count);
    }
    return free->at_one;
}
