#include "results/columns.h"
#include "results/requirement.h"
#include "support/check.h"

#include <string.h>

static bool meets(const Result *result, const char *text)
{
    Arena arena = {0};
    Error error = {0};
    Requirement requirement = {0};
    assert_true(requirement_parse(&arena, text, (Origin){0}, &requirement, &error));
    const bool is_met = requirement_is_met(&requirement, result);
    arena_free(&arena);
    return is_met;
}

static void comparisons_differ_at_the_limit(void **state)
{
    (void)state;
    Result result;
    result_init(&result);
    result.locks = 16;
    assert_true(meets(&result, "locks<=16") && meets(&result, "locks>=16"));
    assert_true(meets(&result, "locks=16") && meets(&result, " LOCKS == 16 "));
    assert_false(meets(&result, "locks<16") || meets(&result, "locks>16"));
    assert_false(meets(&result, "locks!=16") || meets(&result, "locks<>16"));
    assert_true(meets(&result, "locks<17") && meets(&result, "locks>15"));
}

static void limits_may_carry_units(void **state)
{
    (void)state;
    Result result;
    result_init(&result);
    result.p99_ms = 1500;
    result.total_mb = 2048;
    result.tps = 10000;
    result.cpu_utilization = 0.75;
    assert_true(meets(&result, "p99_ms=1.5s") && meets(&result, "p99_ms=1500"));
    assert_true(meets(&result, "total_mb=2GB") && meets(&result, "total_mb=2048"));
    assert_true(meets(&result, "tps=10k") && meets(&result, "cpu_utilization=75%"));
}

static void an_unknown_figure_meets_nothing(void **state)
{
    (void)state;
    Result result;
    result_init(&result);
    assert_false(meets(&result, "p99_ms<=5") || meets(&result, "p99_ms>5"));
    assert_false(meets(&result, "p99_ms!=5") || meets(&result, "absent.tps>0"));
}

static void text_and_scripts_are_columns_too(void **state)
{
    (void)state;
    Result result;
    result_init(&result);
    result.bottleneck = "LWLock:LockManager";
    ScriptResult *script = record_add(&result, RECORD_SCRIPT, "Lookup");
    script->throughput.p99_ms = 2;
    assert_true(meets(&result, "status=OK") && meets(&result, "bottleneck!=plan"));
    assert_false(meets(&result, "bottleneck!=lwlock:lockmanager"));
    assert_true(meets(&result, "lookup.p99_ms<3") && meets(&result, "script.Lookup.p99_ms>1"));
    result_free(&result);
}

static void what_could_be_misread_is_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "",           "p99_ms",      "p99_ms<=",    "<=5",         "p99_ms=<5",
        "1<p99_ms<5", "p99_ms<=5MB", "p99_ms<=nan", "p99<=5",      "tps>1,locks<5",
        "status<ok",  "status=good", "total_mb<5s", "tps>5 or so", "cpu_utilization<80",
    };
    Arena arena = {0};
    for (int32_t i = 0; i < LENGTH_OF(texts); i++) {
        Error error = {0};
        Requirement requirement = {0};
        assert_false(requirement_parse(&arena, texts[i], (Origin){0}, &requirement, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_non_null(strstr(error.message, texts[i]));
    }
    arena_free(&arena);
}

static void a_working_server_is_implied(void **state)
{
    (void)state;
    Arena arena = {0};
    Error error = {0};
    Result result;
    result_init(&result);
    result.status = STATUS_FAILING;
    result.p99_ms = 1;
    result.errors = 3;
    const char *texts[] = {"p99_ms<5", "errors<10"};
    Requirements requirements = {0};
    assert_true(requirements_parse(&arena, (Words){texts, 1}, &requirements, &error));
    assert_string_equal(requirements_first_unmet(requirements, &result)->text, "status=ok");
    assert_true(requirements_parse(&arena, (Words){texts, 2}, &requirements, &error));
    assert_null(requirements_first_unmet(requirements, &result));
    result.status = STATUS_OVERLOADED;
    assert_non_null(requirements_first_unmet(requirements, &result));
    result.status = STATUS_FAILING;
    result.errors = 0;
    assert_non_null(requirements_first_unmet(requirements, &result));
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comparisons_differ_at_the_limit),
        cmocka_unit_test(limits_may_carry_units),
        cmocka_unit_test(an_unknown_figure_meets_nothing),
        cmocka_unit_test(text_and_scripts_are_columns_too),
        cmocka_unit_test(what_could_be_misread_is_refused),
        cmocka_unit_test(a_working_server_is_implied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
