/* Scripts compiled against a small fixed schema:
 *
 *   t        range on id, 10 partitions of 100 keys; indexes on id and i1; 5 distinct i3
 *   u        hash on id, 4 partitions, 400 keys; index on id
 *   plain    not partitioned; 50 rows
 *   events   range on created_at by day, from 2026-01-01: 30 filled, 2 premade, and a default
 *            partition; hash on tenant below that. Now is 2026-01-30 12:00
 *   orders   billing."Orders" in SQL; list on region, 3 partitions */
#ifndef PARTSIM_TESTS_WORKLOAD_H
#define PARTSIM_TESTS_WORKLOAD_H

#include "base/text.h"
#include "scenario/script.h"

enum { TABLE_T, TABLE_U, TABLE_PLAIN, TABLE_EVENTS, TABLE_ORDERS, TABLE_COUNT };

typedef struct {
    Arena arena;
    Table tables[TABLE_COUNT];
    ScriptContext context;
    Script script;
    Error error;
    gsl_rng *random;
    ScriptRun *run;
    Text text;
} Workload;

Workload *workload_new(void);
/* As the file test.sql. On success, `run` is ready for script_run_start. */
bool workload_compile(Workload *workload, const char *source);
void workload_free(Workload *workload);
/* The steps of one run with the free variables at one, or the error. Valid until the next call.
 *
 *     update t[id=1 i1>=@start:5 i2? id~u.id] read u[id~t.id]; sleep 0.5s
 *
 * is two uses with their predicates and joins (!~ keeps all rows), and then a \sleep. An operand
 * says when it is known, if that is after binding. */
const char *workload_describe(Workload *workload);

#endif
