#include "postgres/cost/mechanisms.h"

#include "postgres/cost/costs.h"

_Static_assert((int)COST_COUNT <= (int)MAX_COSTS, "raise MAX_COSTS");

/* Each has a space before every name. */
static const char RANGE_TABLE_NAMES[] =
#define RANGE_TABLE_VARIANT(constant, name) " " #name
#include "structures/variant_rows.h"
    ;
static const char TUPLE_ROUTER_NAMES[] =
#define TUPLE_ROUTER_VARIANT(constant, name) " " #name
#include "structures/variant_rows.h"
    ;
static const char STATS_ENTRIES_NAMES[] =
#define STATS_ENTRIES_VARIANT(constant, name) " " #name
#include "structures/variant_rows.h"
    ;
static const char INHERITOR_SET_NAMES[] =
#define INHERITOR_SET_VARIANT(constant, name) " " #name
#include "structures/variant_rows.h"
    ;
static const char CHECK_CONSTRAINT_NAMES[] =
#define CHECK_CONSTRAINT_VARIANT(constant, name) " " #name
#include "structures/variant_rows.h"
    ;
static const char LOCAL_LOCKS_NAMES[] =
#define LOCAL_LOCKS_VARIANT(constant, name) " " #name
#include "structures/variant_rows.h"
    ;

/* The variants' parameters follow the mechanisms. */
static const MechanismName MECHANISM_NAMES[] = {
#define CHOICE(identifier, name, variants, help) {name, variants, 0, 0, 1, help, NULL},
#define NUMBER(identifier, name, minimum, maximum, multiple, help)                                 \
    {name, NULL, minimum, maximum, multiple, help, NULL},
#include "postgres/cost/mechanisms.def"
#undef CHOICE
#undef NUMBER
#define PARAMETER(constant, key, usual, minimum, maximum, help)                                    \
    {key, NULL, minimum, maximum, 1, help, #usual},
#include "structures/variant_rows.h"
};

_Static_assert(LENGTH_OF(MECHANISM_NAMES) <= MAX_MECHANISMS, "raise MAX_MECHANISMS");

static const CostName COST_NAMES[] = {
#define COST(identifier, name, kind, help) [COST_##identifier] = {name, COST_KIND_##kind, help},
#include "postgres/cost/command_costs.def"
#include "postgres/cost/contention_costs.def"
#include "postgres/cost/work_costs.def"
#undef COST
};

const Vocabulary *postgres_vocabulary(void)
{
    static const Vocabulary vocabulary = {MECHANISM_NAMES, LENGTH_OF(MECHANISM_NAMES), COST_NAMES,
                                          COST_COUNT};
    return &vocabulary;
}
