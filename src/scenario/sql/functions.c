#include "scenario/sql/functions.h"

#include <string.h>

static const char *const NAMES[FUNCTION_UNKNOWN] = {
    [FUNCTION_IMMUTABLE] =
        "abs array_append array_cat array_length array_position ascii btrim cardinality ceil "
        "ceiling char_length chr date date_bin date_part date_trunc decode div encode exp extract "
        "floor hashint4 hashint8 hashtext initcap int4 int8 left length ln log lower lpad ltrim "
        "make_date make_interval make_timestamp md5 mod octet_length overlay pi position pow power "
        "repeat replace reverse right round rpad rtrim sign split_part sqrt string_to_array strpos "
        "substr substring timezone to_hex to_timestamp translate trunc upper width_bucket",
    [FUNCTION_STABLE] =
        "age array_to_string concat concat_ws current_database current_schema current_setting "
        "format json_build_array json_build_object jsonb_build_array jsonb_build_object now "
        "pg_backend_pid row_to_json statement_timestamp to_char to_date to_json to_jsonb to_number "
        "transaction_timestamp version",
    [FUNCTION_VOLATILE] = "clock_timestamp currval gen_random_uuid lastval nextval random "
                          "uuid_generate_v4 uuidv4 uuidv7",
    [FUNCTION_AGGREGATE] =
        "any_value array_agg avg bit_and bit_or bool_and bool_or corr count every json_agg "
        "json_object_agg jsonb_agg jsonb_object_agg max min mode percentile_cont percentile_disc "
        "stddev stddev_pop stddev_samp string_agg sum var_pop var_samp variance",
    [FUNCTION_SET] = "generate_series unnest",
    [FUNCTION_SLEEP] = "pg_sleep pg_sleep_for",
};

bool name_is_among(const char *name, const char *words)
{
    const size_t length = strlen(name);
    while (*words != '\0') {
        const size_t word_length = strcspn(words, " ");
        if (word_length == length && strncmp(words, name, length) == 0) {
            return true;
        }
        words += word_length + (words[word_length] == ' ');
    }
    return false;
}

FunctionKind function_kind(const char *name)
{
    FunctionKind kind = FUNCTION_IMMUTABLE;
    while (kind < FUNCTION_UNKNOWN && !name_is_among(name, NAMES[kind])) {
        kind++;
    }
    return kind;
}
