/* The output of `advise`. */
#ifndef PARTSIM_REPORT_TEXT_ADVICE_TEXT_H
#define PARTSIM_REPORT_TEXT_ADVICE_TEXT_H

#include "report/text/sheet.h"
#include "study/advice/advice.h"

void advice_format(const Advice *advice, OutputFormat format, Text *text);

#endif
