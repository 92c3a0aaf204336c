/* The settings of a session that decide plans. They are repeated in each of its transactions, since
 * a script knows only its own. */
#ifndef PARTSIM_IMPORT_LOG_LASTING_H
#define PARTSIM_IMPORT_LOG_LASTING_H

#include "import/log/transaction.h"

typedef struct LastingSetting LastingSetting;

/* `{0}` has none; release `items` with free(). */
typedef struct {
    LastingSetting *items;
    int32_t count;
} Lasting;

/* Takes a SET or a RESET. */
void lasting_change(Lasting *lasting, Shape shape, Slice sql, Slice parameters);
void lasting_bequeath(const Lasting *lasting, Transaction *transaction);

#endif
