#include "base/number.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "live/server/disk_probe.h"

#include <math.h>

static const double LEAST_BYTES = 8 * BYTES_PER_MB;
static const double MOST_BYTES = 0x1p40;
static const double LONGEST_TEST_NS = 600 * NS_PER_S;

static bool read_options(const Arguments *arguments, double *bytes, double *test_ns, Error *error)
{
    const char *size = arguments_value(arguments, "size");
    const char *time = arguments_value(arguments, "time");
    if (size != NULL &&
        (!parse_bytes(size, 0, bytes, error) || *bytes < LEAST_BYTES || *bytes > MOST_BYTES)) {
        return error_set(error, ERROR_INPUT, "--size %s: give a size from 8MB to 1TB", size);
    }
    if (time != NULL && (!parse_duration(time, NS_PER_S, test_ns, error) || *test_ns <= 0 ||
                         *test_ns > LONGEST_TEST_NS)) {
        return error_set(error, ERROR_INPUT, "--time %s: give a time of up to 10min, such as 3s",
                         time);
    }
    return true;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    double bytes = 1024 * BYTES_PER_MB;
    double test_ns = 3 * NS_PER_S;
    DiskTiming timing;
    if (!read_options(arguments, &bytes, &test_ns, error) ||
        !disk_probe(arguments_operand(arguments, 0), bytes, test_ns, &timing, error)) {
        return EXIT_FAULT;
    }
    Text text = {0};
    text_printf(&text,
                "[server]\ndisk_latency = %.1fus\ndisk_iops = %.0f\ndisk_bandwidth = %.0fMB\n\n"
                "[costs]\ndisk_request = %.1fus\n",
                timing.disk.latency_ns / NS_PER_US, ceil(timing.disk.iops),
                ceil(timing.disk.bytes_per_s / BYTES_PER_MB), timing.request_cpu_ns / NS_PER_US);
    return console_output_and_free(&text, error) ? EXIT_DONE : EXIT_FAULT;
}

static const Option options[] = {
    {.name = "size",
     .value_name = "SIZE",
     .help = "the size of the file (default: 1GB), which should exceed the disk's own cache"},
    {.name = "time",
     .value_name = "TIME",
     .help = "the length of each of the three tests (default: 3s)"},
    {0},
};

const Command disk_command = {
    .name = "disk",
    .operands = "FOLDER",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "time the disk under a folder, and print its keys for a scenario",
    .description =
        "Writes a temporary file in the folder, and reads it with direct I/O in three tests: "
        "single pages by one reader, single pages by 64 readers, and large blocks. It prints the "
        "latency, the IOPS, the bandwidth and the CPU time of a request, as a scenario takes "
        "them.\nIt keeps the disk as busy as it can, so do not run it beside a server that is in "
        "use. The file is gone when it ends, however it ends.",
    .example = "partsim disk /var/lib/postgresql",
    .options = options,
    .run = run,
};
