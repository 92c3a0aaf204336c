#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/help_text.h"

static ExitStatus run(const Arguments *arguments, Error *error)
{
    Text text = {0};
    const char *name = arguments_operand(arguments, 0);
    if (name == NULL) {
        help_text_overview(&text);
    } else {
        const Command *command = command_find(name, error);
        if (command == NULL) {
            return EXIT_FAULT;
        }
        help_text_command(command, &text);
    }
    return console_output_and_free(&text, error) ? EXIT_DONE : EXIT_FAULT;
}

const Command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .max_operands = 1,
    .summary = "list the commands, or show how to use one",
    .description = "Lists the commands, or shows how to use one.",
    .example = "partsim help capacity",
    .run = run,
};
