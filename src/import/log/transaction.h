/* The transaction that one session is in the middle of. */
#ifndef PARTSIM_IMPORT_LOG_TRANSACTION_H
#define PARTSIM_IMPORT_LOG_TRANSACTION_H

#include "import/log/dump.h"

enum { MAX_TRANSACTION_STEPS = 5000, MAX_TRANSACTION_BYTES = 1 << 20 };
/* A pause this long inside a transaction makes it a long one. */
#define LONG_TRANSACTION_S 1.0

/* `{0}` is empty. */
typedef struct {
    LoggedStep *steps;
    int32_t step_count;
    int32_t step_capacity;
    Text texts;
    Totals totals;
    double start_s;
    double end_s;
    double longest_pause_s;
    uint64_t number; /* the virtual transaction's, if the log tells it */
    DumpStage dump;
    bool is_begun;
    bool is_in_block; /* between BEGIN and its end */
    bool has_written;
    bool commits_write; /* its last statement does, and so would wait for a flush */
    bool has_failed;
    bool is_cut;
    bool names_schema;
} Transaction;

/* The step's texts are filled in. Past the limits, the transaction is cut instead. */
void transaction_add(Transaction *transaction, LoggedStep step, Slice sql, Slice parameters);
/* Removes the SET that it inherited, once it makes that setting itself. */
void transaction_disinherit(Transaction *transaction, uint64_t id);
/* Replaces its steps with the one that stands for pg_dump, and ends it. */
void transaction_become_dump(Transaction *transaction);
Instance transaction_instance(const Transaction *transaction);
size_t transaction_bytes(const Transaction *transaction);
/* Keeps small buffers for the next. */
void transaction_clear(Transaction *transaction);
/* Forgets the steps, and leaves it cut. */
void transaction_cut(Transaction *transaction);

#endif
