#include "results/requirement.h"

#include "base/number.h"
#include "base/words.h"

#include <math.h>
#include <string.h>

#define OPERATOR_CHARACTERS "<>=!"

static bool parse_comparison(const char *sign, Comparison *comparison)
{
    static const struct {
        const char *sign;
        Comparison comparison;
    } signs[] = {
        {"<", COMPARE_LESS},      {"<=", COMPARE_AT_MOST}, {"=", COMPARE_EQUAL},
        {"==", COMPARE_EQUAL},    {"!=", COMPARE_UNEQUAL}, {"<>", COMPARE_UNEQUAL},
        {">=", COMPARE_AT_LEAST}, {">", COMPARE_GREATER},
    };
    for (int32_t i = 0; i < LENGTH_OF(signs); i++) {
        if (strcmp(signs[i].sign, sign) == 0) {
            *comparison = signs[i].comparison;
            return true;
        }
    }
    return false;
}

static bool parse_in_unit(bool (*parse)(const char *, double, double *, Error *), double unit,
                          const char *text, double *limit, Error *error)
{
    if (!parse(text, unit, limit, error)) {
        return false;
    }
    *limit /= unit;
    return true;
}

/* A column's name ends with its unit. */
static bool parse_limit(const char *column, const char *text, double *limit, Error *error)
{
    const bool is_count = strstr(column, "slower_than_") != NULL;
    if ((ends_with(column, "_ms") && !is_count) || column_phase_name(column) != NULL) {
        return parse_in_unit(parse_duration, NS_PER_MS, text, limit, error);
    }
    if (ends_with(column, "_s")) {
        return parse_in_unit(parse_duration, NS_PER_S, text, limit, error);
    }
    if (ends_with(column, "_mb")) {
        return parse_in_unit(parse_bytes, BYTES_PER_MB, text, limit, error);
    }
    if (ends_with(column, "_utilization")) {
        return parse_fraction(text, limit, error) &&
               (*limit <= 1 || error_set(error, ERROR_INPUT, "write 0 to 1, or 0%% to 100%%"));
    }
    return parse_number(text, limit, error);
}

static bool check_word(Arena *arena, const ResultColumn *column, const Requirement *requirement,
                       Error *error)
{
    if (requirement->comparison != COMPARE_EQUAL && requirement->comparison != COMPARE_UNEQUAL) {
        return error_set(error, ERROR_INPUT, "%s is text: compare it with = or !=", column->name);
    }
    Words statuses = {0};
    for (int32_t status = STATUS_OK; status <= STATUS_UNSUPPORTED; status++) {
        words_add(arena, &statuses, status_name((Status)status));
    }
    if (column->type == HOLDS_STATUS && words_find(statuses, requirement->word) < 0) {
        error_record(error, ERROR_INPUT, (Origin){0}, "no status is called %s", requirement->word);
        error_suggest(error, statuses, requirement->word);
        return false;
    }
    return true;
}

static bool parse_parts(Arena *arena, const char *text, ColumnFinder *find,
                        Requirement *requirement, Error *error)
{
    const char *sign = text + strcspn(text, OPERATOR_CHARACTERS);
    const char *after_sign = sign + strspn(sign, OPERATOR_CHARACTERS);
    const char *value = arena_trimmed(arena, after_sign, strlen(after_sign));
    requirement->column = arena_lower(arena, arena_trimmed(arena, text, (size_t)(sign - text)));
    if (!parse_comparison(arena_substring(arena, sign, (size_t)(after_sign - sign)),
                          &requirement->comparison) ||
        requirement->column[0] == '\0' || value[0] == '\0' ||
        strpbrk(value, OPERATOR_CHARACTERS) != NULL) {
        return error_set(error, ERROR_INPUT,
                         "write one column, one of < <= = != >= >, and a value, in quotes so that "
                         "the shell leaves them alone: 'p99_ms<=5'");
    }
    const ResultColumn *column = find(requirement->column, (Origin){0}, error);
    if (column == NULL) {
        return false;
    }
    if (column->type == HOLDS_NUMBER) {
        return parse_limit(requirement->column, value, &requirement->limit, error);
    }
    requirement->word = value;
    return check_word(arena, column, requirement, error);
}

bool requirement_parse_with(Arena *arena, const char *text, Origin origin, ColumnFinder *find,
                            Requirement *requirement, Error *error)
{
    *requirement = (Requirement){.text = arena_trimmed(arena, text, strlen(text)), .limit = NAN};
    Error cause = {0};
    return parse_parts(arena, text, find, requirement, &cause) ||
           error_at(error, ERROR_INPUT, origin, "\"%.200s\": %s", text, cause.message);
}

bool requirement_parse(Arena *arena, const char *text, Origin origin, Requirement *requirement,
                       Error *error)
{
    return requirement_parse_with(arena, text, origin, result_column_require, requirement, error);
}

double requirement_value(const Requirement *requirement, const Result *result)
{
    return result_number(result, requirement->column);
}

static bool compare(double value, Comparison comparison, double limit)
{
    return !isnan(value) && !isnan(limit) &&
           comparison_holds(comparison, (value > limit) - (value < limit));
}

bool requirement_admits(const Requirement *requirement, ColumnValue value)
{
    if (requirement->word == NULL) {
        return compare(value.number, requirement->comparison, requirement->limit);
    }
    const bool is_same = value.text != NULL && same_ignoring_case(value.text, requirement->word);
    return is_same == (requirement->comparison == COMPARE_EQUAL);
}

static bool fails_only_by_errors(const Result *result)
{
    return result->status == STATUS_FAILING && result->errors > 0 &&
           result->failure != FAILURE_CONNECTIONS && !result->is_overloaded;
}

/* Of a run that has not converged, only a status other than ok is certain. */
static bool is_undecided(const Requirement *requirement, const Result *result)
{
    return result->is_unconverged &&
           (result->status == STATUS_OK || strcmp(requirement->column, "status") != 0);
}

/* Unlike status=overloaded or status!=ok, which ask for a point in trouble. */
static bool asks_for_health(const Requirement *requirement)
{
    return strcmp(requirement->column, "status") == 0 &&
           requirement_admits(requirement, (ColumnValue){.text = status_name(STATUS_OK)});
}

bool requirement_is_met(const Requirement *requirement, const Result *result)
{
    ColumnValue value = {0};
    if (is_undecided(requirement, result) ||
        ((result->is_unconverged || result->is_overloaded) && asks_for_health(requirement))) {
        return false;
    }
    if (requirement->admits_errors && fails_only_by_errors(result) && !result->is_unconverged) {
        return true;
    }
    return result_value(result, requirement->column, &value) &&
           requirement_admits(requirement, value);
}

void requirement_describe_value(const Requirement *requirement, const Result *result, Text *text)
{
    ColumnValue value = {0};
    text_printf(text, "%s is ", requirement->column);
    if (!result_value(result, requirement->column, &value) ||
        (value.is_text ? value.text == NULL : isnan(value.number))) {
        text_append(text, "not known");
    } else if (value.is_text) {
        text_append(text, value.text);
        if (strcmp(requirement->column, "status") == 0 && result->reason != NULL) {
            text_printf(text, " (%s)", result->reason);
        }
    } else if (fabs(value.number) >= 1000) {
        text_append(text, format_number(round(value.number)).text);
    } else {
        text_append(text, format_significant(value.number, 4).text);
    }
    if (is_undecided(requirement, result)) {
        text_append(text, ", but " UNCONVERGED_WORDS);
    }
}

bool requirements_parse(Arena *arena, Words texts, Requirements *requirements, Error *error)
{
    Requirement *items = ARENA_NEW(arena, Requirement, texts.count + 1);
    items[0] = (Requirement){
        .text = "status=ok", .column = "status", .comparison = COMPARE_EQUAL, .word = "ok"};
    bool implies_ok = texts.count > 0;
    for (int32_t i = 0; i < texts.count; i++) {
        if (!requirement_parse(arena, texts.items[i], (Origin){.file = "--require"}, &items[i + 1],
                               error)) {
            return false;
        }
        const char *column = items[i + 1].column;
        implies_ok = implies_ok && strcmp(column, "status") != 0;
        items[0].admits_errors |= strcmp(column, "errors") == 0;
    }
    *requirements = implies_ok ? (Requirements){items, texts.count + 1}
                               : (Requirements){items + 1, texts.count};
    return true;
}

bool requirement_applies(const Requirement *requirement, const Result *result, Error *error)
{
    ColumnValue value = {0};
    return result->status != STATUS_OK || result_value(result, requirement->column, &value) ||
           error_set(error, ERROR_INPUT,
                     "\"%s\": no script, client group or event has the column %s",
                     requirement->text, requirement->column);
}

const char *requirements_blind_spot(Arena *arena, Requirements requirements, const Result *result)
{
    for (int32_t i = 0; result->max_locks > result->locks && i < requirements.count; i++) {
        if (strcmp(requirements.items[i].column, "locks") == 0) {
            return arena_printf(arena,
                                "\"%s\" tests only the first script, and another holds %.0f locks; "
                                "use max_locks to test them all",
                                requirements.items[i].text, result->max_locks);
        }
    }
    return NULL;
}

bool requirements_apply(Requirements requirements, const Result *result, Error *error)
{
    bool applies = true;
    for (int32_t i = 0; applies && i < requirements.count; i++) {
        applies = requirement_applies(&requirements.items[i], result, error);
    }
    return applies;
}

const Requirement *requirements_first_unmet(Requirements requirements, const Result *result)
{
    for (int32_t i = 0; i < requirements.count; i++) {
        if (!requirement_is_met(&requirements.items[i], result)) {
            return &requirements.items[i];
        }
    }
    return NULL;
}
