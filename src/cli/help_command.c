#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "cli/help_text.h"
#include "cli/manual.h"

static ExitStatus run(const Arguments *arguments, Error *error)
{
    Text text = {0};
    Commands commands = arguments_commands(arguments);
    const char *name = arguments_operand(arguments, 0);
    if (arguments_flag(arguments, "man")) {
        manual_format_man_page(commands, &text);
    } else if (arguments_flag(arguments, "markdown")) {
        manual_format_markdown(commands, &text);
    } else if (arguments_flag(arguments, "completion")) {
        completion_format_bash(commands, &text);
    } else if (name == NULL) {
        help_text_overview(commands, &text);
    } else {
        const Command *command = command_find(commands, name, error);
        if (command == NULL) {
            return EXIT_FAULT;
        }
        help_text_command(command, &text);
    }
    return console_output_and_free(&text, error) ? EXIT_DONE : EXIT_FAULT;
}

static const Option options[] = {
    {"man", NULL, "print the man page", false},
    {"markdown", NULL, "print the help of all commands as Markdown", false},
    {"completion", NULL, "print the completion script for bash", false},
    {0},
};

const Command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .max_operands = 1,
    .summary = "list the commands, or show how to use one",
    .description = "Lists the commands, or shows how to use one. make install also installs the "
                   "man page and the completion script.",
    .example = "partsim help capacity\n"
               "source <(partsim help --completion)",
    .options = options,
    .run = run,
};
