/* The value of an SQL expression, as far as a key depends on it. */
#ifndef PARTSIM_SCENARIO_SQL_VALUE_H
#define PARTSIM_SCENARIO_SQL_VALUE_H

#include "scenario/sql/translator.h"

typedef enum {
    VALUE_UNTYPED, /* a variable, or what the model cannot tell */
    VALUE_NUMBER,
    VALUE_BOOLEAN,
    VALUE_TEXT,
    VALUE_INTERVAL, /* in seconds, as those below are */
    VALUE_DATE,
    VALUE_TIMESTAMP,
    VALUE_TIMESTAMPTZ,
} ValueType;

typedef struct {
    Operand operand;
    double months;    /* of an interval, besides its seconds */
    const char *text; /* of VALUE_TEXT; it follows the operand if that has a variable */
    ValueType type;
    bool is_opaque; /* only operand.known_at holds */
    bool reads_columns;
    bool has_fraction;  /* its SQL type is no integer */
    bool counts_months; /* an interval whose seconds stand for months of mean length */
    int32_t slope;      /* 1 or -1 if it rises or falls along a generate_series; else 0 */
    int32_t principal;  /* the free variable that it chiefly depends on, or NO_VARIABLE */
    double unit_s;      /* with origin_s: as in Meeting, for the principal */
    double origin_s;
} Value;

typedef struct {
    Translator *translator;
    Query *scope;
    double now_s;
    bool at_series_end; /* a generate_series gives its last value, not its first */
    bool only_type;     /* emit no instructions */
} Valuation;

/* value.c */
Value value_of(const Valuation *valuation, const json_t *node);
Value value_opaque(const Valuation *valuation, const json_t *node);

/* value_call.c */
Value value_of_call(const Valuation *valuation, const json_t *node);
/* How many rows a call of a set-returning function gives, on average. */
double rows_of_call(Translator *translator, Query *scope, const json_t *node);

/* outputs.c */
Value value_of_output(const Valuation *valuation, Query *query, int32_t position);

/* arithmetic.c */
Value value_constant(ValueType type, double number);
Value value_of_variable(const Builder *builder, int32_t variable);
bool value_is_constant(Value value);
Value value_no_sooner(Value value, KnownAt known_at);
Value value_scale(Value value, double factor);
Value value_add(const Valuation *valuation, Value left, Value right);
Value value_multiply(const Valuation *valuation, Value left, Value right);
Value value_floor(const Valuation *valuation, Value value, double unit);
Value value_derive(const Valuation *valuation, Derivation derivation, Value left, Value right);

/* literal.c */
Value value_of_string(const Valuation *valuation, const char *text);
/* Text becomes the type, or opaque; other values stay as they are. */
Value value_read_as(const Valuation *valuation, Value value, ValueType type);
/* The length of a unit such as "hours"; 0 if it is none. Months have their mean length. */
double time_unit_s(const char *unit);

/* operand.c */
Valuation valuation_at(Translator *translator, Query *scope, Place place);
/* In the units of the column's keys. A value that the model cannot compute is drawn. */
Operand operand_at(const Valuation *valuation, Value value, Place place, Claim claim);
Operand operand_drawn(Translator *translator, Place place, KnownAt known_at);
void note_column_type(const Translator *translator, Place place, ValueType type);
/* For a value that is stored in a column, and needs no operand. */
void note_stored(Translator *translator, Query *scope, const json_t *node, Place place);
/* The mean of a number or interval; false if the model cannot tell. */
bool estimate_value(Translator *translator, Value value, double *mean);
bool estimate_node(Translator *translator, Query *scope, const json_t *node, double *mean);

#endif
