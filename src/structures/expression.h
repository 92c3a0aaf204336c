/* Expression trees over one column, and their stored form: nodes in braces with labelled fields,
 * as wordy as what PostgreSQL keeps in pg_constraint.conbin. */
#ifndef PARTSIM_STRUCTURES_EXPRESSION_H
#define PARTSIM_STRUCTURES_EXPRESSION_H

#include "base/text.h"
#include "structures/counters.h"

typedef enum { NODE_AND, NODE_COMPARISON, NODE_COLUMN, NODE_CONSTANT, NODE_KIND_COUNT } NodeKind;

enum { NODE_MAX_FIELDS = 9 };

typedef struct Expression {
    NodeKind kind;
    struct Expression *first_argument;
    struct Expression *next; /* argument of the same node */
    int64_t fields[NODE_MAX_FIELDS];
} Expression;

/* key >= low AND key < high AND key >= low - 1 AND key < high + 1 ..., to that many comparisons. */
Expression *expression_range(int32_t comparisons, int64_t low, int64_t high);
void expression_free(Expression *expression);
int32_t expression_node_count(const Expression *expression);

void expression_write(const Expression *expression, Text *text);
/* Reads only what expression_write wrote. */
Expression *expression_parse(const char *text, Counters *counters);
Expression *expression_copy(const Expression *expression, Counters *counters);
/* A condition gives 0 or 1. */
int64_t expression_evaluate(const Expression *expression, int64_t key, Counters *counters);

#endif
