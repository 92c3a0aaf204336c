#include "bind/nested/variables.h"

#include "sql/tokens.h"

#include <stdlib.h>
#include <string.h>

static const SqlType UNTYPED = {.kind = TYPE_UNKNOWN};

static const Variable *find_variable(const Variables *variables, const char *name)
{
    const Variable *variable = variables->latest;
    while (variable != NULL && strcmp(variable->name, name) != 0) {
        variable = variable->earlier;
    }
    return variable;
}

static const Expr *find(const Variables *variables, const char *name)
{
    const Variable *variable = find_variable(variables, name);
    return variable != NULL ? variable->expr : NULL;
}

static Words fields_of(const Variables *variables, const char *name)
{
    const Variable *variable = find_variable(variables, name);
    return variable != NULL ? variable->fields : (Words){0};
}

static Variable *define(Variables *variables, const char *name, const Expr *expr)
{
    Variable *variable = ARENA_NEW(variables->arena, Variable, 1);
    *variable = (Variable){name, expr, fields_of(variables, name), variables->latest};
    variables->latest = variable;
    return variable;
}

void variables_set(Variables *variables, const char *name, SqlType type, const Expr *value)
{
    const Expr *before = find(variables, name);
    if (type.kind == TYPE_UNKNOWN && before != NULL) {
        type = before->type;
    }
    if (type.kind == TYPE_UNKNOWN && value != NULL) {
        type = value->type;
    }
    Variable *variable =
        define(variables, name, parameter_for(variables->arena, name, type, value, false));
    if (value != NULL && value->kind == EXPR_PARAMETER && variable->fields.count == 0) {
        variable->fields = fields_of(variables, value->name);
    }
}

void variables_set_row(Variables *variables, const char *name, Words fields)
{
    const SqlType row = {.kind = TYPE_OTHER};
    define(variables, name, parameter_for(variables->arena, name, row, NULL, false))->fields =
        fields;
}

static void pass(Variables *variables, const char *name, SqlType type, const Expr *value)
{
    (void)define(variables, name, parameter_for(variables->arena, name, type, value, true));
}

static void define_text(Variables *variables, const char *name, const char *text)
{
    (void)define(variables, name,
                 expr_constant(variables->arena, (SqlType){.kind = TYPE_TEXT}, datum_text(text)));
}

static Variables variables_new(Arena *arena, const Routine *routine)
{
    Variables variables = {.arena = arena, .routine = routine};
    (void)define(&variables, "found", expr_boolean(arena, true));
    return variables;
}

Variables variables_of_call(Arena *arena, const Expr *call)
{
    const Routine *routine = call->routine;
    Variables variables = variables_new(arena, routine);
    const bool lists_outputs = call->argument_count == routine->argument_count;
    int32_t given = 0;
    for (int32_t i = 0; i < routine->argument_count; i++) {
        const RoutineArgument *argument = &routine->arguments[i];
        const char *number = arena_printf(arena, "$%d", variables.numbered.count + 1);
        const bool is_given = (argument->is_input || lists_outputs) && given < call->argument_count;
        const Expr *value = is_given ? call->arguments[given++] : NULL;
        if (argument->is_input || routine->language != LANGUAGE_SQL) {
            pass(&variables, argument->name != NULL ? argument->name : number, argument->type,
                 argument->is_input ? value : NULL);
            expr_list_add(arena, &variables.numbered, variables.latest->expr);
        }
    }
    return variables;
}

static const char *column_name(const RangeEntry *entry, int32_t column)
{
    return entry->kind == ENTRY_TABLE ? entry->table->columns[column].name
                                      : entry->column_names.items[column];
}

static void define_field(Variables *variables, int32_t column)
{
    Arena *arena = variables->arena;
    const RowChange *change = variables->change;
    const QueryCommand command = change->action->command;
    const char *name = column_name(change->entry, column);
    const SqlType type = expr_column(arena, change->entry, column)->type;
    const Expr *null = expr_constant(arena, type, (Datum){.kind = DATUM_NULL});
    pass(variables, arena_printf(arena, "old.%s", name), type,
         command == COMMAND_INSERT ? null : change_old_value(arena, change, column));
    if (command == COMMAND_UPDATE && !change_alters(arena, change, column)) {
        (void)define(variables, arena_printf(arena, "new.%s", name), variables->latest->expr);
    } else {
        pass(variables, arena_printf(arena, "new.%s", name), type,
             command == COMMAND_DELETE ? null : change_new_value(arena, change, column));
    }
}

static void define_row(Variables *variables, const char *name, bool exists)
{
    const SqlType row = {.kind = TYPE_OTHER};
    const RangeEntry *entry = variables->change->entry;
    Words fields = {0};
    for (int32_t i = 0; i < entry_column_count(entry); i++) {
        words_add(variables->arena, &fields, column_name(entry, i));
    }
    variables_set_row(variables, name, fields);
    pass(variables, name, row,
         exists ? expr_column(variables->arena, entry, WHOLE_ROW)
                : expr_constant(variables->arena, row, (Datum){.kind = DATUM_NULL}));
}

/* The definition ends with them, in parentheses. */
static Words arguments_of(Arena *arena, const Trigger *trigger)
{
    Tokens tokens = tokens_of(arena, trigger->definition_sql);
    Words arguments = {0};
    (void)tokens_take_until(&tokens, "execute");
    (void)tokens_take_until(&tokens, "(");
    while (tokens_accept(&tokens, "( ,") && !tokens_are(&tokens, tokens.at, ")")) {
        const char *text = tokens_take_until(&tokens, ", )");
        if (text != NULL) {
            words_add(arena, &arguments, *text == '\'' ? text : arena_printf(arena, "'%s'", text));
        }
    }
    return arguments;
}

Variables variables_of_trigger(Arena *arena, const Routine *routine, const Trigger *trigger,
                               const RowChange *change)
{
    static const char *const COMMANDS[] = {
        [COMMAND_INSERT] = "INSERT", [COMMAND_UPDATE] = "UPDATE", [COMMAND_DELETE] = "DELETE"};
    static const char *const TIMINGS[] = {
        [FIRES_BEFORE] = "BEFORE", [FIRES_AFTER] = "AFTER", [FIRES_INSTEAD] = "INSTEAD OF"};
    const RangeEntry *entry = change->entry;
    const QualifiedName relation =
        entry->kind == ENTRY_TABLE ? entry->table->name : (QualifiedName){"public", entry->alias};
    Variables variables = variables_new(arena, routine);
    variables.change = change;
    variables.trigger_arguments = arguments_of(arena, trigger);
    define_text(&variables, "tg_op", COMMANDS[change->action->command]);
    define_text(&variables, "tg_when", TIMINGS[trigger->timing]);
    define_text(&variables, "tg_level", trigger->for_each_row ? "ROW" : "STATEMENT");
    define_text(&variables, "tg_name", trigger->name);
    define_text(&variables, "tg_table_name", relation.name);
    define_text(&variables, "tg_relname", relation.name);
    define_text(&variables, "tg_table_schema", relation.schema);
    variables_set(&variables, "tg_relid", (SqlType){.kind = TYPE_INTEGER}, NULL);
    (void)define(&variables, "tg_nargs",
                 expr_constant(arena, (SqlType){.kind = TYPE_INTEGER},
                               datum_number(variables.trigger_arguments.count)));
    variables_set(&variables, "tg_argv", (SqlType){.kind = TYPE_TEXT, .is_array = true}, NULL);
    define_row(&variables, "old", change->action->command != COMMAND_INSERT);
    define_row(&variables, "new", change->action->command != COMMAND_DELETE);
    for (int32_t i = 0; i < entry_column_count(entry); i++) {
        define_field(&variables, i);
    }
    return variables;
}

static const Expr *find_numbered(void *context, int32_t number)
{
    const Variables *variables = context;
    return number >= 1 && number <= variables->numbered.count
               ? variables->numbered.items[number - 1]
               : NULL;
}

static const Expr *find_named(void *context, Words name)
{
    Variables *variables = context;
    if (name.count == 1) {
        return find(variables, name.items[0]);
    }
    const char *field = arena_printf(variables->arena, "%s.%s", name.items[0], name.items[1]);
    const Expr *known = find(variables, field);
    const Expr *record = find(variables, name.items[0]);
    if (known != NULL) {
        return known;
    }
    if (record != NULL) {
        const bool is_alias = record->value != NULL && record->value->kind == EXPR_PARAMETER;
        return is_alias
                   ? find_named(variables,
                                (Words){(const char *[]){record->value->name, name.items[1]}, 2})
                   : parameter_for(variables->arena, field, UNTYPED, NULL, false);
    }
    const bool names_routine =
        variables->routine != NULL && strcmp(name.items[0], variables->routine->name.name) == 0;
    return names_routine ? find(variables, name.items[1]) : NULL;
}

BindHooks variables_hooks(Variables *variables, const BindHooks *outer)
{
    return (BindHooks){.origin = outer->origin,
                       .depth = outer->depth + 1,
                       .context = variables,
                       .parameter = find_numbered,
                       .variable = find_named,
                       .array_length = outer->array_length};
}

Words variables_fields(const Variables *variables, const char *row)
{
    const Words names = fields_of(variables, row);
    Words fields = {0};
    Text text = {0};
    for (int32_t i = 0; i < names.count; i++) {
        text_clear(&text);
        text_printf(&text, "%s.", row);
        text_append_quoted(&text, names.items[i], '"');
        words_add(variables->arena, &fields, arena_string(variables->arena, text_string(&text)));
    }
    text_free(&text);
    return fields;
}

/* Each of the next two writes what stands for the pieces at a position, and returns how many. */
static int32_t expand_row(const Variables *variables, const Tokens *tokens, int32_t at, Text *text)
{
    const bool is_enclosed = tokens_are(tokens, at, "(") && tokens_are(tokens, at + 2, ")");
    const int32_t dot = at + (is_enclosed ? 3 : 1);
    if (!tokens_are(tokens, dot, ".") || !tokens_are(tokens, dot + 1, "*")) {
        return 0;
    }
    const char *row =
        arena_lower(variables->arena, tokens_text(tokens, at + is_enclosed, at + is_enclosed + 1));
    const Words fields = variables_fields(variables, row);
    /* A list of columns follows VALUES (, SELECT or a comma; elsewhere the row is one value. */
    const bool is_list = tokens_are(tokens, at - 1, "select ,") ||
                         (tokens_are(tokens, at - 1, "(") && tokens_are(tokens, at - 2, "values"));
    if (fields.count == 0) {
        return 0;
    }
    words_join(is_list ? fields : (Words){&row, 1}, ", ", text);
    return dot + 2 - at;
}

static int32_t expand_argument(const Variables *variables, const Tokens *tokens, int32_t at,
                               Text *text)
{
    enum { PIECES = 4 };
    if (!tokens_are(tokens, at, "tg_argv") || !tokens_are(tokens, at + 1, "[") ||
        !tokens_are(tokens, at + 3, "]") || !is_digit(*tokens->pieces[at + 2].start)) {
        return 0;
    }
    const long position = strtol(tokens->pieces[at + 2].start, NULL, 10);
    const Words arguments = variables->trigger_arguments;
    text_printf(text, "(%s::text)",
                position < arguments.count ? arguments.items[position] : "null");
    return PIECES;
}

const char *variables_expand(const Variables *variables, const char *sql)
{
    const Tokens tokens = tokens_of(variables->arena, sql);
    const char *copied = sql;
    Text text = {0};
    for (int32_t at = 0; at < tokens.count;) {
        text_append_bytes(&text, copied, (size_t)(tokens.pieces[at].start - copied));
        const int32_t replaced = expand_row(variables, &tokens, at, &text) +
                                 expand_argument(variables, &tokens, at, &text);
        copied = replaced > 0 ? tokens.pieces[at + replaced - 1].end : tokens.pieces[at].start;
        at += replaced > 0 ? replaced : 1;
    }
    return arena_take_text(variables->arena, &text);
}

static bool is_part_of(const Expr *expr, const char *row)
{
    return expr->kind == EXPR_PARAMETER && starts_with(expr->name, row) &&
           (expr->name[strlen(row)] == '.' || expr->name[strlen(row)] == '\0');
}

static bool are_new_and_old(const Expr *new, const Expr *old)
{
    return is_part_of(new, "new") && is_part_of(old, "old") &&
           strcmp(new->name + strlen("new"), old->name + strlen("old")) == 0;
}

static const Expr *without_casts(const Expr *expr)
{
    return expr->kind == EXPR_CAST ? without_casts(expr->arguments[0]) : expr;
}

static const Expr *judge_node(void *context, const Expr *expr)
{
    const Variables *variables = context;
    if (expr->kind == EXPR_IS_NULL || expr->kind == EXPR_IS_NOT_NULL) {
        return is_beyond_model(expr->arguments[0]) && !expr->has_sublinks
                   ? expr_boolean(variables->arena, expr->kind == EXPR_IS_NOT_NULL)
                   : NULL;
    }
    const bool is_distinct = expr->name != NULL && strstr(expr->name, "is distinct") != NULL;
    const bool wants_change = is_distinct || expr->comparison == COMPARE_UNEQUAL;
    if (expr->argument_count != 2 || (!wants_change && expr->comparison != COMPARE_EQUAL)) {
        return NULL;
    }
    const Expr *left = without_casts(expr->arguments[0]);
    const Expr *right = without_casts(expr->arguments[1]);
    if (are_new_and_old(left, right) || are_new_and_old(right, left)) {
        return expr_boolean(variables->arena, wants_change);
    }
    return left->kind == EXPR_PARAMETER && expr_equal(left, right)
               ? expr_boolean(variables->arena, !wants_change)
               : NULL;
}

const Expr *variables_judge(const Variables *variables, const Expr *condition)
{
    Variables context = *variables;
    return expr_condition(variables->arena,
                          expr_replace(variables->arena, condition, judge_node, &context));
}

static bool find_unknown(void *context, const Expr *expr)
{
    bool *found = context;
    if (expr->kind == EXPR_PARAMETER) {
        *found |=
            expr->value != NULL ? is_beyond_model(expr->value) : expr->variable == NO_VARIABLE;
    }
    *found |= expr->kind == EXPR_SUBLINK ||
              ((expr->kind == EXPR_FUNCTION || expr->kind == EXPR_OPERATOR) &&
               expr->compute == NULL && expr->comparison == COMPARE_NONE);
    return !*found;
}

bool is_beyond_model(const Expr *expr)
{
    bool found = false;
    expr_walk(expr, find_unknown, &found);
    return found;
}
