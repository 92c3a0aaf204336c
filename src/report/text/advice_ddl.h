/* The schema with the advised layout, as a file for psql. */
#ifndef PARTSIM_REPORT_TEXT_ADVICE_DDL_H
#define PARTSIM_REPORT_TEXT_ADVICE_DDL_H

#include "study/advice/advice.h"

void advice_format_ddl(const Advice *advice, Text *text);

#endif
