#include "base/interrupt.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/help_text.h"
#include "config.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#define COMMAND(name) extern const Command name##_command;
#include "cli/commands.def"
#undef COMMAND

static const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
    NULL,
};

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

/* A closed pipe or a limit on file size then makes the write fail, and we clean up. A handler,
 * unlike SIG_IGN, is not passed on to child processes. */
static void survive_failed_writes(void)
{
    const struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
}

static ExitStatus start_command(const Command *command, Words words, Error *error)
{
    Arguments *arguments = arguments_parse(commands, command, words, error);
    if (arguments == NULL) {
        return EXIT_BAD_INPUT;
    }
    ExitStatus status = EXIT_DONE;
    if (arguments_flag(arguments, "help")) {
        Text text = {0};
        help_text_command(command, &text);
        status = console_output_and_free(&text, error) ? EXIT_DONE : EXIT_FAULT;
    } else {
        status = command->run(arguments, error);
    }
    arguments_free(arguments);
    return status;
}

static ExitStatus dispatch(int argc, char **argv, Error *error)
{
    Text text = {0};
    if (argc < 2) {
        help_text_overview(commands, &text);
        (void)fputs(text_string(&text), stderr);
        text_free(&text);
        return EXIT_BAD_INPUT;
    }
    const char *name = argv[1];
    if (strcmp(name, "--version") == 0 || strcmp(name, "-V") == 0) {
        text_append(&text, PACKAGE_STRING "\n");
        return console_output_and_free(&text, error) ? EXIT_DONE : EXIT_FAULT;
    }
    const bool wants_help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    const Command *command = command_find(commands, wants_help ? "help" : name, error);
    const Words words = {.items = (const char **)argv + 2, .count = argc - 2};
    return command != NULL ? start_command(command, words, error) : EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    gsl_set_error_handler_off();
    interrupt_install();
    survive_failed_writes();

    Error error = {0};
    ExitStatus status = dispatch(argc, argv, &error);
    const bool has_failed = status != EXIT_DONE && status != EXIT_UNMET;
    if (has_failed && error.kind != ERROR_NONE) {
        if (strstr(error.message, strerror(EINTR)) != NULL) {
            (void)interrupt_check(&error); /* A wait for input has ended, through no fault of it. */
        }
        console_error("%s", error.message);
        const bool is_input = error.kind == ERROR_INPUT || error.kind == ERROR_UNSUPPORTED;
        status = is_input ? EXIT_BAD_INPUT : EXIT_FAULT;
    }
    if (has_failed && interrupt_requested()) {
        interrupt_end_process();
    }
    return (int)status;
}
