/* Tables of scripts, each with what it must give against the schema of workload.h. */
#ifndef PARTSIM_TESTS_WORKLOAD_CASES_H
#define PARTSIM_TESTS_WORKLOAD_CASES_H

#include "support/check.h"
#include "support/workload.h"

#include <string.h>

typedef struct {
    const char *source;
    const char *expected; /* all of workload_describe; ! and a part of the error; or * for any */
} Case;

typedef struct {
    const char *source;
    const char *expected;
    const char *warning; /* a part of one */
} WarnedCase;

static inline bool case_holds(WarnedCase tried)
{
    Workload *workload = workload_new();
    (void)workload_compile(workload, tried.source);
    const char *got = workload_describe(workload);
    bool is_warned = tried.warning == NULL && workload->context.warning_count == 0;
    for (int32_t i = 0; tried.warning != NULL && i < workload->context.warning_count; i++) {
        is_warned |= strstr(workload->context.warnings[i], tried.warning) != NULL;
    }
    const bool holds = is_warned && (*tried.expected == '!'
                                         ? workload->error.kind == ERROR_INPUT &&
                                               strstr(got, tried.expected + 1) != NULL
                                         : strcmp(got, tried.expected) == 0 ||
                                               (*tried.expected == '*' && workload->run != NULL));
    if (!holds) {
        print_error("%.300s\n    gives   %.300s\n    and not %s\n    warning %s\n", tried.source,
                    got, tried.expected,
                    workload->context.warning_count > 0 ? workload->context.warnings[0] : "none");
    }
    workload_free(workload);
    return holds;
}

/* None of these may give a warning. */
static inline void check_cases(const Case *cases, int32_t count)
{
    int32_t failures = 0;
    for (int32_t i = 0; i < count; i++) {
        failures += !case_holds((WarnedCase){cases[i].source, cases[i].expected, NULL});
    }
    assert_int_equal(failures, 0);
}

static inline void check_warned_cases(const WarnedCase *cases, int32_t count)
{
    int32_t failures = 0;
    for (int32_t i = 0; i < count; i++) {
        failures += !case_holds(cases[i]);
    }
    assert_int_equal(failures, 0);
}

/* Fails the test unless the script compiles. */
static inline Workload *compiled(const char *source, Distribution distribution)
{
    Workload *workload = workload_new();
    workload->script.distribution = distribution;
    if (!workload_compile(workload, source)) {
        fail_msg("%s", workload->error.message);
    }
    return workload;
}

#endif
