#include "bind/value/effects.h"

#include "base/number.h"
#include "bind/value/coerce.h"

#include <math.h>
#include <string.h>

enum { ASSUMED_ROWS = 10 };

/* "" unless it is a constant. */
static const char *text_at(const Expr *call, int32_t position)
{
    const Expr *value = position < call->argument_count ? call->arguments[position] : NULL;
    while (value != NULL && value->kind == EXPR_CAST) {
        value = value->arguments[0];
    }
    return value != NULL && value->kind == EXPR_CONSTANT && value->constant.kind == DATUM_TEXT
               ? value->constant.text
               : "";
}

static const char *identifier(Binder *binder, const char *text)
{
    return *text == '"' ? arena_unquoted(&binder->scratch, text)
                        : arena_lower(&binder->scratch, text);
}

static bool find_relation(Binder *binder, const char *text, NamedRelation *found)
{
    const Words parts = words_split(&binder->scratch, text, '.');
    if (parts.count == 0) {
        return false;
    }
    const QualifiedName name = {parts.count > 1 ? identifier(binder, parts.items[parts.count - 2])
                                                : NULL,
                                identifier(binder, parts.items[parts.count - 1])};
    return schema_find_relation(binder->schema, name, found);
}

static int32_t sequence_of(Binder *binder, const Expr *call)
{
    const Expr *inner = call->arguments[0];
    inner = inner->kind == EXPR_CAST ? inner->arguments[0] : inner;
    NamedRelation found = {0};
    if (inner->kind != EXPR_FUNCTION) {
        return find_relation(binder, text_at(call, 0), &found) ? found.sequence : NO_SEQUENCE;
    }
    /* pg_get_serial_sequence names a table and its column. */
    if (!find_relation(binder, text_at(inner, 0), &found) || found.table == NO_TABLE) {
        return NO_SEQUENCE;
    }
    const Table *table = &binder->schema->tables[found.table];
    const int32_t column = table_find_column(table, text_at(inner, 1));
    return column != NO_COLUMN ? table->columns[column].sequence : NO_SEQUENCE;
}

static void note_sleep(Binder *binder, const Scope *scope, const Expr *length)
{
    Statement *statement = binder->statement;
    if (length->kind == EXPR_CONSTANT && length->constant.kind == DATUM_NUMBER) {
        const double seconds =
            length->constant.number + length->constant.months * SECONDS_PER_MONTH;
        statement->sleep_ns += fmin(fmax(seconds, 0), INT32_MAX) * NS_PER_S;
    } else {
        expr_list_add(binder->arena, &statement->varying_sleeps, length);
    }
    if (scope->source_count > 0 && !scope->query->is_aggregated) {
        binder_warn(binder, "pg_sleep is assumed to run once, not for every row");
    }
}

static const Expr *setting_among(const SettingChange *changes, int32_t count, const char *name)
{
    for (int32_t i = count - 1; i >= 0; i--) {
        if (same_ignoring_case(changes[i].name, name)) {
            return changes[i].expr;
        }
    }
    return NULL;
}

static void note_setting(Binder *binder, const Expr *call)
{
    const Expr *value = call->arguments[1];
    if (*text_at(call, 0) != '\0') {
        binder_add_change(
            binder, (SettingChange){.name = text_at(call, 0),
                                    .value = *text_at(call, 1) != '\0' ? text_at(call, 1) : NULL,
                                    .expr = value,
                                    .is_local = !expr_is_never_true(call->arguments[2])});
    }
}

static bool find_drawn(void *context, const Expr *expr)
{
    int32_t *variable = context;
    *variable = expr->is_drawn ? expr->variable : *variable;
    return true;
}

static int32_t drawn_variable(const Expr *expr)
{
    int32_t variable = NO_VARIABLE;
    expr_walk(expr, find_drawn, &variable);
    return variable;
}

/* 0 unless the last argument is a literal of JSON. */
static double json_length(const Expr *call)
{
    json_t *value = json_loads(text_at(call, call->argument_count - 1), 0, NULL);
    const size_t length = json_array_size(value) + json_object_size(value);
    json_decref(value);
    return (double)length;
}

static void count_rows(Binder *binder, Expr *call)
{
    const Expr *last = call->arguments[call->argument_count - 1];
    if (strcmp(call->name, "generate_series") == 0 && call->argument_count > 1) {
        if (drawn_variable(call->arguments[0]) != drawn_variable(call->arguments[1])) {
            call->array_length = ASSUMED_ROWS;
            binder_warn(binder,
                        "generate_series() is assumed to give %d rows; \\set gives its ends",
                        ASSUMED_ROWS);
        }
    } else if (strcmp(call->name, "unnest") != 0) {
        call->array_length = json_length(call);
        if (call->array_length == 0 && !last->has_columns) {
            call->array_length = assumed_array_length(binder);
            binder_warn(binder, "%s() is assumed to give %g rows, the script's `array_length`",
                        call->name, call->array_length);
        }
    }
}

void note_effects(Binder *binder, const Scope *scope, Expr *call)
{
    const char *name = call->name;
    if (call->argument_count == 0) {
        return;
    }
    if (call->returns_set) {
        count_rows(binder, call);
    } else if (name_is_among(name, "nextval currval setval")) {
        call->sequence = sequence_of(binder, call);
    } else if (starts_with(name, "pg_sleep")) {
        note_sleep(binder, scope, call->arguments[0]);
    } else if (strcmp(name, "set_config") == 0 && call->argument_count == 3) {
        note_setting(binder, call);
    } else if (strcmp(name, "current_setting") == 0) {
        call->value = setting_among(binder->context->settings, binder->context->setting_count,
                                    text_at(call, 0));
    } else if (starts_with(name, "pg_advisory") && strstr(name, "unlock") == NULL &&
               strstr(name, "xact") == NULL) {
        binder_warn_once(
            binder,
            "a session's advisory locks are assumed to be free, and never to be waited for");
    }
}
