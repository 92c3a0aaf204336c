#include "scenario/pgbench/settings.h"

#include "scenario/keys.h"

#include <math.h>
#include <string.h>

/* The oldest are forgotten beyond this. */
enum { MAX_SETTINGS = 64 };

/* Drops the local settings, or those of that name, or if it is "", all. Statements keep pointing at
 * the old list, so this makes a new one, with room for one more. */
static SettingChange *forget(BindContext *context, const char *name, bool only_local)
{
    SettingChange *kept = ARENA_NEW(context->arena, SettingChange, context->setting_count + 1);
    int32_t count = 0;
    for (int32_t i = context->setting_count == MAX_SETTINGS; i < context->setting_count; i++) {
        const SettingChange *setting = &context->settings[i];
        if ((*name != '\0' && strcmp(setting->name, name) != 0) ||
            (only_local && !setting->is_local)) {
            kept[count++] = *setting;
        }
    }
    context->settings = kept;
    context->setting_count = count;
    return kept;
}

void settings_end_transaction(BindContext *context)
{
    for (int32_t i = 0; i < context->setting_count; i++) {
        if (context->settings[i].is_local) {
            (void)forget(context, "", true);
            return;
        }
    }
}

/* The other keys hold for a whole server or a whole connection. */
static bool is_followed(const char *name)
{
    const bool is_of_statements =
        starts_with(name, "enable_") || starts_with(name, "jit") || ends_with(name, "_cost") ||
        name_is_among(name, "plan_cache_mode work_mem effective_cache_size constraint_exclusion "
                            "lock_timeout statement_timeout maintenance_work_mem "
                            "max_parallel_maintenance_workers default_statistics_target");
    for (KeyId id = 0; is_of_statements && id < KEY_COUNT; id++) {
        if (key_at(id)->is_setting && strcmp(key_at(id)->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void warn_if_ignored(Builder *builder, const SettingChange *change)
{
    static const char harmless[] =
        "application_name search_path timezone client_encoding role session_authorization "
        "client_min_messages datestyle intervalstyle extra_float_digits "
        "standard_conforming_strings";
    const bool has_effect =
        is_followed(change->name) && (change->value != NULL || change->expr == NULL);
    if (*change->name != '\0' && strchr(change->name, '.') == NULL &&
        !name_is_among(change->name, harmless) && !has_effect) {
        builder_warn(builder,
                     "SET %s is assumed to change nothing; settings that the model knows are "
                     "keys of the scenario",
                     change->name);
    }
}

static double timeout_in_force(const Statement *statement, KeyId id)
{
    double timeout_ns = NAN;
    Arena scratch = {0};
    for (int32_t i = 0; i < statement->setting_count; i++) {
        KeyValue value;
        Error ignored;
        if (strcmp(statement->settings[i].name, key_at(id)->name) == 0 &&
            key_parse(&scratch, key_at(id), statement->settings[i].value, &value, &ignored)) {
            timeout_ns = value.number;
        }
    }
    arena_free(&scratch);
    return timeout_ns;
}

void settings_follow(BindContext *context, Statement *statement)
{
    SettingChange *constant = NULL;
    statement->setting_count = 0;
    for (int32_t i = 0; i < context->setting_count; i++) {
        if (context->settings[i].value != NULL) {
            *ARENA_PUSH(context->arena, constant, statement->setting_count) = context->settings[i];
        }
    }
    statement->settings = constant;
    statement->lock_timeout_ns = timeout_in_force(statement, KEY_LOCK_TIMEOUT);
    statement->statement_timeout_ns = timeout_in_force(statement, KEY_STATEMENT_TIMEOUT);
    for (int32_t i = 0; i < statement->change_count; i++) {
        const SettingChange *change = &statement->changes[i];
        SettingChange *kept =
            forget(context, change->name, change->is_local && change->expr != NULL);
        if (change->expr != NULL) {
            kept[context->setting_count++] = *change;
        }
    }
    if (statement->kind == STATEMENT_COMMIT || statement->kind == STATEMENT_ROLLBACK) {
        settings_end_transaction(context);
    }
}

void settings_track(Builder *builder, Statement *statement)
{
    for (int32_t i = 0; i < statement->change_count; i++) {
        warn_if_ignored(builder, &statement->changes[i]);
    }
    settings_follow(builder->context, statement);
}
