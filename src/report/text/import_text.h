/* The table with which `import` ends: each script as it was observed, beside the model's figures.
 */
#ifndef PARTSIM_REPORT_TEXT_IMPORT_TEXT_H
#define PARTSIM_REPORT_TEXT_IMPORT_TEXT_H

#include "import/coverage.h"
#include "report/text/sheet.h"

void import_text(const ImportedScripts *imported, OutputFormat format, Text *text);

#endif
