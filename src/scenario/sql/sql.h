/* From the text of one SQL statement to what decides its cost. */
#ifndef PARTSIM_SCENARIO_SQL_SQL_H
#define PARTSIM_SCENARIO_SQL_SQL_H

#include "scenario/pgbench/builder.h"

/* A result column, as \gset sees it. */
typedef struct {
    const char *name;
    bool is_computed;
    Operand operand; /* if it is computed */
    Meeting meeting; /* otherwise: the column that it comes from, if any */
} SqlOutput;

typedef struct {
    SqlOutput *items;
    int32_t count;
    bool has_unnamed; /* such as those of a * */
} SqlOutputs;

/* Appends the statement to the script (maintenance of several tables: one for each), and the
 * instructions that compute its operands to the program. Unless `outputs` is NULL, its result
 * columns are added there. `sql` must outlive the script. */
void sql_translate(Builder *builder, const char *sql, SqlOutputs *outputs);

#endif
