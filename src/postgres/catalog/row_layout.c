#include "postgres/catalog/row_layout.h"

#include "postgres/catalog/leaf_class.h"
#include "postgres/cost/footprints.h"

#include <math.h>

double aligned(double bytes, double alignment)
{
    return ceil(bytes / alignment) * alignment;
}

/* 0 for a type of varying length. */
static int32_t fixed_alignment(SqlType type)
{
    static const int8_t ALIGNMENTS[TYPE_OTHER + 1] = {
        [TYPE_BOOLEAN] = 1, [TYPE_SMALLINT] = 2, [TYPE_INTEGER] = 4,     [TYPE_BIGINT] = 8,
        [TYPE_REAL] = 4,    [TYPE_DOUBLE] = 8,   [TYPE_DATE] = 4,        [TYPE_TIMESTAMP] = 8,
        [TYPE_TIME] = 8,    [TYPE_INTERVAL] = 8, [TYPE_TIMESTAMPTZ] = 8, [TYPE_ENUM] = 4,
        [TYPE_UUID] = 1,    [TYPE_UNKNOWN] = 4,
    };
    return type.is_array ? 0 : ALIGNMENTS[type.kind];
}

double after_value(double offset, const Column *column)
{
    const int32_t fixed = fixed_alignment(column->type);
    const int32_t varying = column->width_bytes > MAX_SHORT_VALUE_BYTES ? 4 : 1;
    const double end = aligned(offset, fixed > 0 ? fixed : varying) + column->width_bytes;
    return offset + (end - offset) * (1 - column->null_fraction);
}

double column_stored_bytes(const Column *column)
{
    return column->width_bytes > TOAST_THRESHOLD_BYTES ? TOAST_POINTER_BYTES : column->width_bytes;
}
