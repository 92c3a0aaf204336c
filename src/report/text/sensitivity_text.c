#include "report/text/sensitivity_text.h"

#include "base/number.h"
#include "postgres/cost/mechanisms.h"

#include <math.h>

enum { SHOWN_COSTS = 12 };

static void add_effect(Sheet *sheet, const Machine *machine, CostEffect effect)
{
    const CostName *name = &postgres_vocabulary()->costs[effect.cost];
    const bool is_time = name->kind == COST_KIND_CPU || name->kind == COST_KIND_WAIT;
    const double value = machine->costs[effect.cost];
    const double doubt = uncertainty_of_cost(&machine->uncertainty, effect.cost);
    sheet_text(sheet, name->name);
    sheet_number_as(sheet, effect.effect, "%+.2f%%", 100 * effect.effect);
    sheet_number_as(sheet, value, "%s%s", format_significant(value, 3).text, is_time ? " ns" : "");
    sheet_text(sheet, machine->fitted[effect.cost] ? "fitted" : "borrowed");
    if (isnan(doubt)) {
        sheet_number(sheet, NAN);
    } else {
        sheet_number_as(sheet, doubt, "±%.0f%%", 100 * doubt);
    }
    sheet_text(sheet, name->help);
}

void sensitivity_format(const Sensitivity *sensitivity, OutputFormat format, Text *text)
{
    const char *const headings[] = {"cost", "effect", "value", "origin", "deviation", "meaning"};
    const bool for_programs = format == FORMAT_CSV || format == FORMAT_JSON;
    const Machine *machine = &sensitivity->scenario->machine;
    Sheet sheet = {0};
    for (int32_t i = 0; i < LENGTH_OF(headings); i++) {
        sheet_column(&sheet, headings[i]);
    }
    for (int32_t i = 0; i < sensitivity->effect_count && (for_programs || i < SHOWN_COSTS); i++) {
        add_effect(&sheet, machine, sensitivity->effects[i]);
    }
    const NumberText figure = format_significant(sensitivity->figure, 3);
    if (sensitivity->baseline != NULL) {
        sheet_note(
            &sheet,
            "Effect: how the gain over %s, about %s×, would change if the cost were 10%% higher.",
            sensitivity->baseline, figure.text);
    } else {
        sheet_note(&sheet,
                   "Effect: how the most that these clients can run, about %s tps, would change if "
                   "the cost were 10%% higher.",
                   figure.text);
    }
    sheet_note(&sheet,
               "The values are those of the profile %s. A borrowed cost was not decided by its "
               "measurements.",
               machine->name);
    sheet_format(&sheet, format, text);
    sheet_free(&sheet);
}
