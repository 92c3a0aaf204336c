/* A finding's figures by name, for CSV, JSON and --require. */
#include "study/migration/finding.h"

#include "base/number.h"
#include "postgres/locks/lock_modes.h"

#include <math.h>
#include <string.h>

// clang-format off
#define NUMBER(name, field) {name, HOLDS_NUMBER, offsetof(Finding, field), NULL}
#define TEXT(name, field) {name, HOLDS_TEXT, offsetof(Finding, field), NULL}
// clang-format on

static const ResultColumn COLUMNS[] = {
    NUMBER("statement", number),
    NUMBER("line", line),
    NUMBER("transaction", transaction),
    TEXT("status", alone.status),
    TEXT("verdict", verdict_name),
    NUMBER("locks", locks),
    TEXT("lock_mode", lock_mode),
    TEXT("relation", relation),
    TEXT("blocks", blocks),
    NUMBER("duration_ms", alone.duration_ms),
    NUMBER("stall_ms", alone.stall_ms),
    NUMBER("blocked_ms", blocked_ms),
    NUMBER("backlog", alone.backlog),
    NUMBER("recovery_ms", alone.recovery_ms),
    NUMBER("errors", alone.errors),
    NUMBER("attempts", alone.attempts),
    NUMBER("lock_table_need", lock_table_need),
    NUMBER("lock_table_capacity", lock_table_capacity),
    TEXT("behind", behind_script),
    TEXT("behind_status", behind.status),
    NUMBER("behind_duration_ms", behind.duration_ms),
    NUMBER("behind_stall_ms", behind.stall_ms),
    NUMBER("behind_backlog", behind.backlog),
    NUMBER("behind_recovery_ms", behind.recovery_ms),
    NUMBER("behind_errors", behind.errors),
    NUMBER("behind_attempts", behind.attempts),
    TEXT("breaks", breaks),
    TEXT("reason", reason),
    TEXT("file", step.origin.file),
    TEXT("sql", step.sql),
    TEXT("recipe", recipe),
    NUMBER("recipe_stall_ms", recipe_stall_ms),
    NUMBER("recipe_behind_stall_ms", recipe_behind_stall_ms),
};
enum { RECIPE_COLUMNS = 3 };

ColumnList finding_columns(bool has_recipes)
{
    return (ColumnList){COLUMNS, LENGTH_OF(COLUMNS) - (has_recipes ? 0 : RECIPE_COLUMNS)};
}

static const ResultColumn *find_column(const char *name, Origin origin, Error *error)
{
    const char *names[LENGTH_OF(COLUMNS)];
    const int32_t count = finding_columns(false).count; /* a recipe is not what the file runs */
    for (int32_t i = 0; i < count; i++) {
        if (strcmp(COLUMNS[i].name, name) == 0) {
            return &COLUMNS[i];
        }
        names[i] = COLUMNS[i].name;
    }
    error_record(error, ERROR_INPUT, origin, "a statement has no column %.100s to test", name);
    error_suggest(error, (Words){names, count}, name);
    return NULL;
}

static bool check_word(const Requirement *requirement, Words known, Error *error)
{
    if (words_find(known, requirement->word) < 0) {
        error_record(error, ERROR_INPUT, (Origin){.file = "--require"},
                     "\"%.200s\": %s is never %.100s", requirement->text, requirement->column,
                     requirement->word);
        error_suggest(error, known, requirement->word);
        return false;
    }
    return true;
}

static Words words_of_column(Arena *arena, const char *column)
{
    Words words = {0};
    if (ends_with(column, "status")) {
        words = words_split(arena, "ok failing overloaded unmodelled", ' ');
    }
    for (int32_t i = 0; strcmp(column, "verdict") == 0 && i < VERDICT_COUNT; i++) {
        words_add(arena, &words, verdict_name((Verdict)i));
    }
    for (int32_t i = 0; strcmp(column, "lock_mode") == 0 && i <= LOCK_MODE_COUNT; i++) {
        words_add(arena, &words,
                  i < LOCK_MODE_COUNT ? lock_mode_pg_locks_name((LockMode)i) : "none");
    }
    return words;
}

bool finding_requirements_parse(Arena *arena, Words texts, Requirements *requirements, Error *error)
{
    *requirements = (Requirements){ARENA_NEW(arena, Requirement, texts.count), texts.count};
    for (int32_t i = 0; i < texts.count; i++) {
        Requirement *requirement = &requirements->items[i];
        if (!requirement_parse_with(arena, texts.items[i], (Origin){.file = "--require"},
                                    find_column, requirement, error)) {
            return false;
        }
        const Words known = words_of_column(arena, requirement->column);
        if (known.count > 0 && !check_word(requirement, known, error)) {
            return false;
        }
    }
    return true;
}

static bool lists_scripts(const Requirement *requirement)
{
    return name_is_among(requirement->column, "blocks breaks behind");
}

bool finding_requirements_apply(Requirements requirements, Words scripts, Error *error)
{
    for (int32_t i = 0; i < requirements.count; i++) {
        const Requirement *requirement = &requirements.items[i];
        if (lists_scripts(requirement) && !same_ignoring_case(requirement->word, "none") &&
            !check_word(requirement, scripts, error)) {
            return false;
        }
    }
    return true;
}

const char *finding_miss(Arena *arena, const Finding *finding, const Requirement *requirement)
{
    if (strcmp(finding->alone.status, status_name(STATUS_OK)) != 0) {
        return arena_printf(arena, "status is %s", finding->alone.status);
    }
    Error unused = {0};
    ColumnValue value =
        column_read(find_column(requirement->column, (Origin){0}, &unused), finding);
    const char *shown = value.text != NULL && *value.text != '\0' ? value.text : "none";
    if (!value.is_text) {
        shown = isnan(value.number)
                    ? "not known"
                    : arena_string(arena, value.number >= 1000
                                              ? format_number(round(value.number)).text
                                              : format_significant(value.number, 4).text);
    } else if (lists_scripts(requirement) &&
               words_find(words_split(arena, shown, ' '), requirement->word) >= 0) {
        value.text = requirement->word;
    } else {
        value.text = shown;
    }
    return requirement_admits(requirement, value)
               ? NULL
               : arena_printf(arena, "%s is %s", requirement->column, shown);
}
