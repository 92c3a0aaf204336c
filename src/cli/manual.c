#include "cli/manual.h"

#include "base/words.h"
#include "cli/commands.h"
#include "cli/help_text.h"
#include "cli/options.h"
#include "config.h"
#include "report/text/wrap.h"

#include <string.h>

typedef struct {
    const char *name;
    const char *meaning;
} Variable;

static const char introduction[] =
    "Results go to standard output; progress and warnings go to standard error. An option's value "
    "follows a space or an equals sign, and one shown with ... may be repeated.\n"
    "Exit status: " EXIT_STATUS_HELP " A simulated server that fails is a result, not an error. "
    "After Ctrl-C or SIGTERM, partsim stops within a second and ends by that signal. It takes "
    "longer only to finish a file that it is writing, or to remove a real server's cluster or "
    "scratch database.";

static const Variable variables[] = {
    {"NO_COLOR", "unless it is empty, messages have no colour"},
    {"PARTSIM_DATA", "the folder that holds models, scenarios and plots, if not the installed one"},
    {"TMPDIR", "where temporary files and throwaway servers go"},
};

/* One line of troff, in which a newline of the text starts a paragraph. */
static void roff_line(Text *text, const char *line, const char *new_paragraph)
{
    text_append(text, "\\&");
    for (; *line != '\0'; line++) {
        switch (*line) {
        case '\n':
            text_printf(text, "\n%s\\&", new_paragraph);
            break;
        case '\\':
            text_append(text, "\\e");
            break;
        case '-':
            text_append(text, "\\-");
            break;
        case '\'':
            text_append(text, "\\(aq");
            break;
        default:
            text_append_char(text, *line);
        }
    }
    text_append_char(text, '\n');
}

static void roff_item(Text *text, const char *term, const char *meaning)
{
    text_append(text, ".TP\n.B ");
    roff_line(text, term, "");
    roff_line(text, meaning, ".IP\n");
}

static void roff_command(Text *text, const Command *command)
{
    Text term = {0};
    help_text_usage(command, &term);
    text_append(text, ".SS ");
    roff_line(text, text_string(&term), "");
    roff_line(text, command->description, ".PP\n");
    for (int32_t i = 0; i < command_option_count(command); i++) {
        text_clear(&term);
        help_text_option(command_option(command, i), &term);
        roff_item(text, text_string(&term), command_option(command, i)->help);
    }
    text_append(text, ".PP\nExample:\n.RS\n.EX\n");
    roff_line(text, command->example, "");
    text_append(text, ".EE\n.RE\n");
    text_free(&term);
}

void manual_format_man_page(Commands commands, Text *text)
{
    text_append(text, ".TH PARTSIM 1 \"\" \"" PACKAGE_STRING "\" \"User Commands\"\n"
                      ".SH NAME\npartsim \\- " PROGRAM_SUMMARY "\n"
                      ".SH SYNOPSIS\n.B partsim\n.I COMMAND\n.RI [ OPERAND ...]\n"
                      ".RI [ OPTION ...]\n.br\n.B partsim \\-\\-version\n.SH DESCRIPTION\n");
    roff_line(text, introduction, ".PP\n");
    text_append(text, ".SH COMMANDS\n");
    for (int32_t i = 0; commands[i] != NULL; i++) {
        roff_command(text, commands[i]);
    }
    text_append(text, ".SH ENVIRONMENT\n");
    for (int32_t i = 0; i < LENGTH_OF(variables); i++) {
        roff_item(text, variables[i].name, variables[i].meaning);
    }
    text_append(text, ".SH SEE ALSO\n.BR pgbench (1),\n.BR gnuplot (1)\n.PP\n"
                      "The tutorial and the reference pages are installed in share/doc/partsim.\n");
}

static void markdown_row(Text *text, const char *term, const char *meaning)
{
    text_printf(text, "| `%s` | ", term);
    for (; *meaning != '\0'; meaning++) {
        text_printf(text, "%s%c", strchr("|<*\\", *meaning) != NULL ? "\\" : "", *meaning);
    }
    text_append(text, " |\n");
}

static void markdown_command(Text *text, const Command *command)
{
    text_printf(text, "\n## %s\n\n`", command->name);
    help_text_usage(command, text);
    text_append(text, "`\n\n");
    wrap_words(text, 0, command->description);
    text_append(text, "\n| Option | Meaning |\n|---|---|\n");
    for (int32_t i = 0; i < command_option_count(command); i++) {
        Text term = {0};
        help_text_option(command_option(command, i), &term);
        markdown_row(text, text_string(&term), command_option(command, i)->help);
        text_free(&term);
    }
    text_printf(text, "\n```text\n%s\n```\n", command->example);
}

void manual_format_markdown(Commands commands, Text *text)
{
    text_append(text,
                "# Commands\n\n<!-- Written by `make docs`, from the table of commands. -->\n\n");
    wrap_words(text, 0, introduction);
    text_append(text, "\n| Command | Its job |\n|---|---|\n");
    for (int32_t i = 0; commands[i] != NULL; i++) {
        const Command *command = commands[i];
        text_printf(text, "| [%s](#%s) | %s |\n", command->name, command->name, command->summary);
    }
    for (int32_t i = 0; commands[i] != NULL; i++) {
        markdown_command(text, commands[i]);
    }
    text_append(text, "\n## Environment\n\n| Variable | Meaning |\n|---|---|\n");
    for (int32_t i = 0; i < LENGTH_OF(variables); i++) {
        markdown_row(text, variables[i].name, variables[i].meaning);
    }
}
