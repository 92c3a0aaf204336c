#include "import/log/lasting.h"

enum { MOST_SETTINGS = 4, LONGEST_SETTING = 200 };

struct LastingSetting {
    Shape shape;
    char texts[LONGEST_SETTING]; /* the statement, and after it its parameters */
};

void lasting_change(Lasting *lasting, Shape shape, Slice sql, Slice parameters)
{
    int32_t at = 0;
    while (at < lasting->count && lasting->items[at].shape.id != shape.id) {
        at++;
    }
    if (at < lasting->count) {
        lasting->items[at] = lasting->items[--lasting->count];
    }
    if (shape.lasts && !lexeme_is(lexeme_at(sql.start), "reset") &&
        lasting->count < MOST_SETTINGS && sql.length + parameters.length + 2 <= LONGEST_SETTING) {
        lasting->items =
            lasting->items != NULL ? lasting->items : NEW(LastingSetting, MOST_SETTINGS);
        LastingSetting *setting = &lasting->items[lasting->count++];
        *setting = (LastingSetting){.shape = shape};
        memcpy(setting->texts, sql.start, sql.length);
        if (parameters.length > 0) {
            memcpy(setting->texts + sql.length + 1, parameters.start, parameters.length);
        }
    }
}

void lasting_bequeath(const Lasting *lasting, Transaction *transaction)
{
    for (int32_t i = 0; i < lasting->count; i++) {
        const Slice sql = slice_of(lasting->items[i].texts);
        transaction_add(transaction,
                        (LoggedStep){.shape = lasting->items[i].shape, .is_inherited = true}, sql,
                        slice_of(sql.start + sql.length + 1));
    }
}
