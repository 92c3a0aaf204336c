#include "report/text/experiments_report.h"

#include <string.h>

static const char *experiment_of(const Prediction *row)
{
    return measurement_text(row->observation->file, row->observation->row, "experiment");
}

static void add_figures(Sheet *sheet, double before, double after)
{
    sheet_number(sheet, before);
    sheet_number(sheet, after);
    sheet_number_as(sheet, after / before, after / before < 10 ? "%.2fx" : "%.0fx", after / before);
}

void experiments_format(const Validation *published, OutputFormat format, Text *text)
{
    static const char *const HEADINGS[][2] = {
        {"experiment", "experiment"},
        {"partitions", "partitions"},
        {"published before", "published_before"},
        {"after", "published_after"},
        {"gain", "published_gain"},
        {"predicted before", "predicted_before"},
        {"after", "predicted_after"},
        {"gain", "predicted_gain"},
    };
    const int32_t tps = words_find(published->quantities, "tps");
    Sheet sheet = {0};
    for (int32_t i = 0; i < LENGTH_OF(HEADINGS); i++) {
        sheet_column(
            &sheet,
            HEADINGS[i][format == FORMAT_CSV || format == FORMAT_JSON || format == FORMAT_LATEX]);
    }
    for (int32_t i = 1; tps >= 0 && i < published->row_count; i++) {
        const Prediction *before = &published->rows[i - 1];
        const Prediction *after = &published->rows[i];
        if (experiment_of(after)[0] != '\0' &&
            strcmp(experiment_of(before), experiment_of(after)) == 0) {
            sheet_text(&sheet, experiment_of(after));
            sheet_count(&sheet, observed(after->observation, "t.partitions"));
            add_figures(&sheet, before->measured[tps], after->measured[tps]);
            add_figures(&sheet, before->predicted[tps], after->predicted[tps]);
        }
    }
    sheet_note(&sheet, "Figures are tps. Each machine's speed was set to match the published tps "
                       "before the patch.");
    sheet_note(&sheet,
               "Two gains are inputs rather than predictions: the CHECK constraint's size was "
               "chosen to match its gain, and the partition count of table statistics is assumed.");
    sheet_format(&sheet, format, text);
    sheet_free(&sheet);
}
