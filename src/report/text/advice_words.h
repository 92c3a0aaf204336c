/* The answer of `advise`, in sentences. */
#ifndef PARTSIM_REPORT_TEXT_ADVICE_WORDS_H
#define PARTSIM_REPORT_TEXT_ADVICE_WORDS_H

#include "study/advice/advice.h"

/* A paragraph each; the first is the verdict. */
Words advice_sentences(Arena *arena, const Advice *advice);
/* What the answer rests on, and what it leaves out. */
Words advice_notes(Arena *arena, const Advice *advice);
/* "max_locks_per_transaction = 256", for each mend. */
Words mend_words(Arena *arena, Settings mends);

#endif
