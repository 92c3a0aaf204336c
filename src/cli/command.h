/* A subcommand: one row of data that drives parsing, --help, the man page and completion. */
#ifndef PARTSIM_CLI_COMMAND_H
#define PARTSIM_CLI_COMMAND_H

#include "base/error.h"

typedef enum { EXIT_DONE, EXIT_UNMET, EXIT_BAD_INPUT, EXIT_FAULT } ExitStatus;

typedef struct {
    const char *name;       /* without the dashes */
    const char *value_name; /* NULL for a flag */
    const char *help;
    bool repeatable;
} Option;

/* Options that many commands share. */
typedef enum {
    TAKES_SET = 1 << 0,
    TAKES_FORMAT = 1 << 1,
    TAKES_JOBS = 1 << 2,
    TAKES_SEED = 1 << 3,
    TAKES_EXACT = 1 << 4,
} CommonOptions;

typedef struct Arguments Arguments;

typedef struct {
    const char *name;
    const char *operands; /* "SCENARIO" */
    int32_t min_operands;
    int32_t max_operands;
    const char *summary;
    const char *description; /* main wraps it; a newline starts a paragraph */
    const char *example;     /* whole command lines, separated by newlines */
    uint32_t common_options;
    const Option *options; /* NULL, or ends with a row whose name is NULL */
    /* On failure it sets the error and returns EXIT_FAULT; main prints the error, and takes the
     * exit status from its kind. */
    ExitStatus (*run)(const Arguments *arguments, Error *error);
} Command;

#endif
