/* What the files that put `advise` into words share. */
#ifndef PARTSIM_REPORT_TEXT_ADVICE_WRITER_H
#define PARTSIM_REPORT_TEXT_ADVICE_WRITER_H

#include "study/advice/advice.h"

typedef struct {
    Arena *arena;
    const Advice *advice;
    const Contest *contest;
    const Table *table; /* on the last date */
    Text text;
    Words paragraphs;
} Writer;

static inline Writer writer_for(Arena *arena, const Advice *advice)
{
    return (Writer){arena, advice, &advice->contest, outlook_table(&advice->contest.last),
                    {0},   {0}};
}

static inline void end_paragraph(Writer *writer)
{
    if (writer->text.length > 0) {
        words_add(writer->arena, &writer->paragraphs,
                  arena_trimmed(writer->arena, text_string(&writer->text), writer->text.length));
    }
    text_free(&writer->text);
}

#endif
