/* Child processes and the interrupt flag. */
#include "base/interrupt.h"
#include "base/process.h"
#include "support/messages.h"

#include <signal.h>
#include <unistd.h>

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *output_of(Workspace *workspace, ProcessSpec spec, int32_t status)
{
    ProcessResult result;
    assert_done(process_run(&spec, &result, &workspace->error), &workspace->error);
    assert_int_equal(result.status, status);
    const char *both = arena_printf(&workspace->arena, "%s|%s", text_string(&result.output),
                                    text_string(&result.errors));
    process_result_free(&result);
    return both;
}

static void arguments_stay_text(void **state)
{
    const ProcessSpec spec = {.arguments = ARGUMENTS("printf", "%s", "$(id) `id`; *")};
    assert_string_equal(output_of(*state, spec, 0), "$(id) `id`; *|");
}

static void status_streams_and_environment_are_kept_apart(void **state)
{
    assert_int_equal(setenv("GONE", "here", 1), 0);
    const ProcessSpec spec = {
        .arguments = ARGUMENTS("sh", "-c", "printf %s \"$NEW$GONE$PWD\"; printf oops >&2; exit 4"),
        .environment = ARGUMENTS("NEW=a b", "GONE"),
        .folder = "/",
    };
    assert_string_equal(output_of(*state, spec, 4), "a b/|oops");
    (void)output_of(*state, (ProcessSpec){.arguments = ARGUMENTS("sh", "-c", "kill -9 $$")}, 137);
}

static void input_larger_than_a_pipe_passes_through(void **state)
{
    enum { BYTES = 1 << 20 };
    char *input = memset(arena_new(&((Workspace *)*state)->arena, BYTES + 1, 1), 'x', BYTES);
    const ProcessSpec spec = {.arguments = ARGUMENTS("cat"), .input = input};
    assert_int_equal(strspn(output_of(*state, spec, 0), "x"), BYTES);
}

static void another_user_takes_root(void **state)
{
    const ProcessSpec spec = {
        .arguments = ARGUMENTS("id", "-u"), .switch_user = true, .user = 4321, .group = 4321};
    Error error;
    if (geteuid() == 0) {
        assert_string_equal(output_of(*state, spec, 0), "4321\n|");
    } else {
        assert_null(process_start(&spec, &error));
    }
}

static void failures_name_their_cause(void **state)
{
    Error *error = &((Workspace *)*state)->error;
    ProcessResult result;
    assert_false(
        process_run(&(ProcessSpec){.arguments = ARGUMENTS("no-such-one")}, &result, error));
    assert_mentions(error->message, "cannot run no-such-one");
    const ProcessSpec lost = {.arguments = ARGUMENTS("true"), .folder = "/no/such/folder"};
    assert_false(process_run(&lost, &result, error));
    const ProcessSpec slow = {.arguments = ARGUMENTS("sleep", "600"), .timeout_s = 0.01};
    assert_false(process_run(&slow, &result, error));
    assert_mentions(error->message, "did not end in time");
    process_result_free(&result);
}

/* Last, because the flag stays set. */
static void an_interrupt_ends_the_child(void **state)
{
    Error *error = &((Workspace *)*state)->error;
    interrupt_install();
    interrupt_hold(); /* or this program would be cut off */
    Process *process = process_start(&(ProcessSpec){.arguments = ARGUMENTS("sleep", "600")}, error);
    assert_done(process != NULL, error);
    const pid_t id = process_id(process);
    assert_int_equal(raise(SIGINT), 0);
    ProcessResult result;
    assert_false(process_wait(process, &result, error));
    process_result_free(&result);
    assert_int_equal(error->kind, ERROR_INTERRUPTED);
    assert_int_equal(kill(id, 0), -1);
    (void)output_of(
        *state, (ProcessSpec){.arguments = ARGUMENTS("sleep", "0.1"), .ignore_interrupt = true}, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_stay_text),
        cmocka_unit_test(status_streams_and_environment_are_kept_apart),
        cmocka_unit_test(input_larger_than_a_pipe_passes_through),
        cmocka_unit_test(another_user_takes_root),
        cmocka_unit_test(failures_name_their_cause),
        cmocka_unit_test(an_interrupt_ends_the_child),
    };
    return cmocka_run_group_tests(tests, workspace_open, workspace_close);
}
