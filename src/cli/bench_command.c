#include "base/path.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "report/output/bench_output.h"
#include "results/plot_fields.h"

#include <string.h>

static bool write_folder(const Bench *bench, PlotSize size, const char *folder, Error *error)
{
    const bool done = bench_write_folder(bench, size, folder, error);
    if (done) {
        console_note("Wrote bench.json, bench.csv and the figures bench-* to %s", folder);
    }
    return done;
}

static bool read_size(const Arguments *arguments, PlotSpec *looks, Error *error)
{
    const char *size = arguments_value(arguments, "size");
    const PlotField *field = plot_fields();
    while (strcmp(field->name, "size") != 0) {
        field++;
    }
    return size == NULL || plot_field_write(field, looks, size, error);
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const char *folder = arguments_value(arguments, "out");
    Bench bench;
    PlotSpec looks = {0};
    if (!read_size(arguments, &looks, error) || (folder != NULL && !folder_make(folder, error)) ||
        !bench_run(&bench, error)) {
        return EXIT_FAULT;
    }
    Text text = {0};
    bench_format(&bench, arguments_format(arguments), &text);
    const bool done = console_output_and_free(&text, error) &&
                      (folder == NULL || write_folder(&bench, looks.size, folder, error));
    return done ? EXIT_DONE : EXIT_FAULT;
}

static const Option options[] = {
    {.name = "out",
     .value_name = "DIR",
     .help = "also write bench.json, bench.csv and the figures into DIR"},
    {.name = "size",
     .value_name = "SIZE",
     .help = "the size of the figures: screen, one_column or two_column"},
    {0},
};

const Command bench_command = {
    .name = "bench",
    .operands = "",
    .summary = "time the data structures natively: list against array against hash",
    .description =
        "Times each variant of the structures that a simulated backend uses, with 1 to 100,000 "
        "entries and without short cuts. It also prints the time of each unit of work that the "
        "structures count. It takes a few seconds.\nThe times are this machine's CPU time, so they "
        "differ a little from run to run. plot and report read bench.json.",
    .example = "partsim bench --out out",
    .common_options = TAKES_FORMAT,
    .options = options,
    .run = run,
};
