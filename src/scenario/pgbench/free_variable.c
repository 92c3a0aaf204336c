/* The values that a free variable takes. */
#include "scenario/pgbench/builder.h"

#include <math.h>

/* The end of the domain that lies in the last partition with rows. */
static Domain latest_keys(const Table *table, Domain domain)
{
    const double last = domain.first + domain.step * (domain.count - 1);
    double count = table->keys_per_partition;
    if (table->top.strategy == PARTITION_RANGE || table->top.strategy == PARTITION_INHERITANCE) {
        const int32_t partition = table_partition_of(table, &table->top, last);
        count = floor((last - table_lower_bound(table, &table->top, partition)) / domain.step) + 1;
    }
    count = fmin(fmax(floor(count), 1), domain.count);
    return (Domain){last - domain.step * (count - 1), domain.step, count};
}

/* The whole numbers of units that lead from the origin to one of the times. */
static Domain counts_within(Domain times, Meeting meeting)
{
    const double to_first = (times.first - meeting.origin_s) / meeting.unit_s;
    const double to_last = to_first + times.step * (times.count - 1) / meeting.unit_s;
    const double least = fmin(fmax(ceil(fmin(to_first, to_last)), 0), 0x1p62);
    return (Domain){least, 1, fmin(fmax(floor(fmax(to_first, to_last)) - least + 1, 1), 0x1p62)};
}

FreeVariable free_variable_at(const Table *tables, Distribution distribution, Meeting meeting)
{
    FreeVariable variable = {
        .table = -1, .column = NO_COLUMN, .domain = {1, 1, 1}, .at_one = 1, .statement = -1};
    if (meeting.claim == CLAIM_NONE) {
        return variable;
    }
    const Table *table = &tables[meeting.table];
    const bool is_key = meeting.column == table->top.column;
    const bool is_time = is_time_key(table, meeting.column);
    Domain domain = table_column_domain(table, meeting.column);
    domain.count = fmin(fmax(floor(domain.count), 1), 0x1p62);
    /* Keys that begin elsewhere than at 0 may not include 1. */
    const bool lacks_one =
        domain.first > 1 || (domain.first < 0 && domain.first + domain.step * domain.count <= 1);
    variable.at_one = lacks_one && !is_time ? domain.first : 1;
    if (distribution.kind == DISTRIBUTION_LATEST && is_key) {
        domain = latest_keys(table, domain);
    }
    if (distribution.kind == DISTRIBUTION_FIXED) {
        domain = (Domain){distribution.parameter, 1, 1};
    } else if (is_time && meeting.unit_s != 0) {
        domain = counts_within(domain, meeting);
    }
    variable.table = meeting.table;
    variable.column = meeting.column;
    variable.domain = domain;
    variable.is_time = is_time && meeting.unit_s == 0;
    variable.at_one = variable.is_time ? table->calendar.now_s : variable.at_one;
    return variable;
}
