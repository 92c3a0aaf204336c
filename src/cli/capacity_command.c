#include "cli/console.h"
#include "cli/load.h"
#include "report/text/capacity_text.h"

/* `--require A B` reads as well as `--require A --require B`. */
static Words conditions_of(Arena *arena, const Arguments *arguments)
{
    const Words required = arguments_values(arguments, "require");
    Words conditions = {0};
    for (int32_t i = 0; i < required.count; i++) {
        words_add(arena, &conditions, required.items[i]);
    }
    for (int32_t i = 1; i < arguments_operand_count(arguments); i++) {
        words_add(arena, &conditions, arguments_operand(arguments, i));
    }
    if (conditions.count == 0) {
        words_add(arena, &conditions, "status=ok");
    }
    return conditions;
}

static ExitStatus answer(const Arguments *arguments, const ScenarioFile *file,
                         CapacityQuestion question, Error *error)
{
    Capacity capacity = {0};
    ExitStatus status = EXIT_FAULT;
    if (capacity_find(file, question, arguments_jobs(arguments), &capacity, error)) {
        const Result *result = &capacity.foothold->result;
        Text text = {0};
        load_note_fixed_sweep(file, capacity.scenario, question.key);
        load_warn_of_span(file, question.key);
        console_warnings(result->warnings, result->warning_count);
        const char *blind_spot =
            requirements_blind_spot(&capacity.arena, capacity.requirements, result);
        console_warnings(&blind_spot, blind_spot != NULL);
        capacity_format(&capacity, arguments_format(arguments), &text);
        if (console_output_and_free(&text, error)) {
            status = capacity.foothold->meets ? EXIT_DONE : EXIT_UNMET;
        }
    }
    capacity_free(&capacity);
    return status;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    if (!arguments_flag(arguments, "vary")) {
        error_record(error, ERROR_INPUT, (Origin){0},
                     "capacity needs --vary KEY, such as --vary events.partitions");
        return EXIT_FAULT;
    }
    Arena arena = {0};
    const CapacityQuestion question = {
        .key = arguments_value(arguments, "vary"),
        .from = arguments_value(arguments, "from"),
        .to = arguments_value(arguments, "to"),
        .conditions = conditions_of(&arena, arguments),
    };
    ScenarioFile *file = load_scenario_file(arguments, arguments_operand(arguments, 0), error);
    ExitStatus status = EXIT_FAULT;
    if (file != NULL) {
        status = answer(arguments, file, question, error);
        scenario_file_free(file);
    }
    arena_free(&arena);
    return status;
}

static const Option options[] = {
    {"vary", "KEY", "the key to vary, such as events.partitions or client.rate", false},
    {"require", "CONDITION", "what must hold, as in 'p99_ms<=5'; by default only status=ok", true},
    {"from", "VALUE", "the lowest value to try", false},
    {"to", "VALUE", "the highest value to try", false},
    {0},
};

const Command capacity_command = {
    .name = "capacity",
    .operands = "SCENARIO [CONDITION...]",
    .min_operands = 1,
    .max_operands = INT32_MAX,
    .summary = "find how far one key can go while requirements hold",
    .description =
        "Finds how far one key can go, up and down from today's value, while the conditions hold. "
        "It gives the limit, a range for the model's error, the headroom, and the condition that "
        "breaks first. For the partitions of a table with an interval, it also gives the date on "
        "which the limit is reached, and a retention that avoids it. For a pool's size, or any key "
        "whose results have a peak, it also gives the best value.\nThe exit status is 1 if no "
        "value meets the conditions.",
    .example = "partsim capacity starter --vary events.partitions --require 'p99_ms<=5'\n"
               "partsim capacity starter --vary client.rate --require 'p99_ms<=5' 'total_mb<8GB'",
    .common_options = TAKES_SET | TAKES_FORMAT | TAKES_JOBS | TAKES_SEED | TAKES_EXACT,
    .options = options,
    .run = run,
};
