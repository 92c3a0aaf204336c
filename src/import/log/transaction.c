#include "import/log/transaction.h"

#include <stdlib.h>

enum { KEPT_BYTES = 8 << 10 };

static uint32_t add_text(Text *texts, Slice text)
{
    const size_t offset = texts->length;
    text_append_bytes(texts, text.start, text.length);
    text_append_char(texts, '\0');
    return (uint32_t)offset;
}

void transaction_add(Transaction *transaction, LoggedStep step, Slice sql, Slice parameters)
{
    if (transaction->step_count == MAX_TRANSACTION_STEPS ||
        transaction->texts.length + sql.length + parameters.length > MAX_TRANSACTION_BYTES) {
        transaction_cut(transaction);
    }
    if (!transaction->is_cut) {
        step.sql = add_text(&transaction->texts, sql);
        step.parameters = add_text(&transaction->texts, parameters);
        RESERVE(transaction->steps, transaction->step_capacity, transaction->step_count + 1);
        transaction->steps[transaction->step_count++] = step;
    }
}

void transaction_disinherit(Transaction *transaction, uint64_t id)
{
    for (int32_t i = 0; i < transaction->step_count && transaction->steps[i].is_inherited; i++) {
        LoggedStep *step = &transaction->steps[i];
        if (step->shape.id == id) {
            memmove(step, step + 1, (size_t)(--transaction->step_count - i) * sizeof *step);
            return;
        }
    }
}

void transaction_become_dump(Transaction *transaction)
{
    transaction_cut(transaction);
    transaction->is_cut = false;
    transaction->is_in_block = false;
    transaction->longest_pause_s = 0;
    transaction_add(transaction,
                    (LoggedStep){.shape = {.id = transaction->dump, .verb = VERB_DUMP}},
                    slice_of(dump_builtin(transaction->dump)), (Slice){0});
}

Instance transaction_instance(const Transaction *transaction)
{
    return (Instance){transaction->steps, transaction->step_count, transaction->texts.bytes,
                      transaction->texts.length, transaction->start_s};
}

size_t transaction_bytes(const Transaction *transaction)
{
    return (size_t)transaction->step_capacity * sizeof(LoggedStep) + transaction->texts.capacity;
}

void transaction_clear(Transaction *transaction)
{
    if (transaction_bytes(transaction) > KEPT_BYTES) {
        transaction_cut(transaction);
    }
    text_clear(&transaction->texts);
    *transaction = (Transaction){.steps = transaction->steps,
                                 .step_capacity = transaction->step_capacity,
                                 .texts = transaction->texts};
}

void transaction_cut(Transaction *transaction)
{
    free(transaction->steps);
    text_free(&transaction->texts);
    transaction->texts = (Text){0};
    transaction->steps = NULL;
    transaction->step_count = 0;
    transaction->step_capacity = 0;
    transaction->is_cut = true;
}
