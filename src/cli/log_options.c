#include "cli/log_options.h"

#include "base/number.h"
#include "base/path.h"

#include <string.h>

static bool read_choice(const Arguments *arguments, LogChoice *choice, Error *error)
{
    const char *rate = arguments_value(arguments, "log-sample-rate");
    *choice = (LogChoice){arguments_value(arguments, "log-line-prefix"),
                          arguments_value(arguments, "database"), 1};
    if (arguments_values(arguments, "log").count == 0 && (choice->prefix != NULL || rate != NULL)) {
        return error_set(error, ERROR_INPUT,
                         "--log-line-prefix and --log-sample-rate need --log FILE");
    }
    return rate == NULL ||
           (parse_fraction(rate, &choice->sample_rate, error) && choice->sample_rate >= 1e-9 &&
            choice->sample_rate <= 1) ||
           error_set(error, ERROR_INPUT,
                     "--log-sample-rate must be above 0 and at most 1, such as 0.01 or 1%%");
}

bool log_options_check(const Arguments *arguments, Error *error)
{
    const Words paths = arguments_values(arguments, "log");
    const char *dump = arguments_value(arguments, "schema");
    const char *out = arguments_value(arguments, "out");
    if (dump != NULL && strcmp(dump, "-") == 0 && words_find(paths, "-") >= 0) {
        return error_set(error, ERROR_INPUT, "--schema and --log cannot both be standard input");
    }
    for (int32_t i = 0; out != NULL && i < paths.count; i++) {
        if (!path_check_output(out, paths.items[i], error)) {
            return false;
        }
    }
    LogChoice choice;
    return read_choice(arguments, &choice, error);
}

bool log_options_read(const Arguments *arguments, Inventory *inventory, ServerLog **log,
                      Error *error)
{
    const Words paths = arguments_values(arguments, "log");
    LogChoice choice;
    if (paths.count == 0) {
        return true;
    }
    bool read = read_choice(arguments, &choice, error);
    *log = server_log_new(inventory, choice);
    for (int32_t i = 0; read && i < paths.count; i++) {
        read = server_log_read(*log, paths.items[i], error);
    }
    return read && server_log_finish(*log, error);
}
