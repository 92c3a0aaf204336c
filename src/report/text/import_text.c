#include "report/text/import_text.h"

#include "base/number.h"

#include <math.h>

typedef enum { FIGURE_PLANNING, FIGURE_EXECUTION, FIGURE_BLOCKS, FIGURE_COUNT } CallFigure;

static const char *const HEADINGS[FIGURE_COUNT][2] = {
    [FIGURE_PLANNING] = {"observed_plan_ms", "modelled_plan_ms"},
    [FIGURE_EXECUTION] = {"observed_ms", "modelled_ms"},
    [FIGURE_BLOCKS] = {"observed_blocks", "modelled_blocks"},
};

static double figure_of(const CallFigures *figures, CallFigure figure)
{
    const double values[FIGURE_COUNT] = {figures->planning_ms, figures->execution_ms,
                                         figures->blocks};
    return values[figure];
}

static void add_share(Sheet *sheet, double share)
{
    if (isnan(share)) {
        sheet_number(sheet, NAN);
    } else {
        sheet_number_as(sheet, share, "%.1f%%", 100 * share);
    }
}

static void add_notes(const ImportedScripts *imported, Sheet *sheet)
{
    if (isnan(imported->covered.time)) {
        sheet_note(sheet, "The scripts cover %.1f%% of the calls. The source has no times.",
                   100 * imported->covered.calls);
        return;
    }
    sheet_note(sheet, "The scripts cover %.1f%% of the calls and %.1f%% of the time.",
               100 * imported->covered.calls, 100 * imported->covered.time);
    sheet_note(sheet, "Figures are for one call. The scenario scales the model's figures to match "
                      "the observed ones.");
    if (imported->usual_cause != NULL) {
        sheet_note(sheet, "A typical script took %s times the modelled time. The likely cause: %s.",
                   format_significant(imported->usual_ratio, 2).text, imported->usual_cause);
    }
    for (const ImportedScript *script = imported->scripts;
         script < imported->scripts + imported->count; script++) {
        if (script->agreement.cause != NULL) {
            sheet_note(sheet, "%s differs much. The likely cause: %s.", script->name,
                       script->agreement.cause);
        }
    }
}

void import_text(const ImportedScripts *imported, OutputFormat format, Text *text)
{
    const bool is_for_programs = format == FORMAT_CSV || format == FORMAT_JSON;
    bool is_shown[FIGURE_COUNT] = {false};
    Sheet sheet = {0};
    sheet_column(&sheet, "script");
    sheet_column(&sheet, "calls");
    sheet_column(&sheet, "time");
    for (CallFigure figure = 0; figure < FIGURE_COUNT; figure++) {
        is_shown[figure] = is_for_programs;
        for (int32_t i = 0; i < imported->count; i++) {
            is_shown[figure] |= !isnan(figure_of(&imported->scripts[i].agreement.observed, figure));
        }
        for (int32_t side = 0; is_shown[figure] && side < 2; side++) {
            sheet_column(&sheet, HEADINGS[figure][side]);
        }
    }
    if (is_for_programs) {
        sheet_column(&sheet, "cause");
    }
    for (int32_t i = 0; i < imported->count; i++) {
        const ImportedScript *script = &imported->scripts[i];
        sheet_text(&sheet, script->name);
        add_share(&sheet, script->share.calls);
        add_share(&sheet, script->share.time);
        for (CallFigure figure = 0; figure < FIGURE_COUNT; figure++) {
            if (is_shown[figure]) {
                sheet_number(&sheet, figure_of(&script->agreement.observed, figure));
                sheet_number(&sheet, figure_of(&script->agreement.modelled, figure));
            }
        }
        if (is_for_programs) {
            sheet_text(&sheet, script->agreement.cause);
        }
    }
    if (imported->count > 0) {
        add_notes(imported, &sheet);
    }
    sheet_format(&sheet, format, text);
    sheet_free(&sheet);
}
