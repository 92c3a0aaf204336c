#include "fuzz/harness.h"

#include "base/file.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

static const Harness HARNESSES[] = {
    {"csv", fuzz_csv},
    {"export", fuzz_export},
    {"ini", fuzz_ini},
    {"log", fuzz_log},
    {"migration", fuzz_migration},
    {"numbers", fuzz_numbers},
    {"pgbench_output", fuzz_pgbench_output},
    {"requirement", fuzz_requirement},
    {"results", fuzz_results},
    {"scenario", fuzz_scenario},
    {"schema", fuzz_schema},
    {"script", fuzz_script},
};

const Harness *harness_at(int32_t position)
{
    return position < LENGTH_OF(HARNESSES) ? &HARNESSES[position] : NULL;
}

void harness_require(bool holds, const char *property)
{
    if (!holds) {
        (void)fprintf(stderr, "does not hold: %s\n", property);
        abort();
    }
}

bool harness_run(const Harness *harness, const char *bytes, size_t length)
{
    Error error = {0};
    Text decoded = {0};
    bool is_accepted = text_decode(bytes, length, "fuzzed", &decoded, &error);
    if (is_accepted) {
        /* An exact copy, so that the sanitizer sees a read past its end. */
        char *text = memory_string(text_string(&decoded));
        is_accepted = harness->parse(text, &error);
        free(text);
    }
    text_free(&decoded);
    REQUIRE(is_accepted || (error.kind != ERROR_NONE && error.message[0] != '\0'));
    return is_accepted;
}
