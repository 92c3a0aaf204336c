#ifndef PARTSIM_SCENARIO_PGBENCH_EXPRESSION_PARSER_H
#define PARTSIM_SCENARIO_PGBENCH_EXPRESSION_PARSER_H

#include "scenario/pgbench/builder.h"

/* The whole text must be one expression. Never NULL: the builder tells of a failure. */
const Expression *pgbench_parse(Builder *builder, const char *text);

#endif
