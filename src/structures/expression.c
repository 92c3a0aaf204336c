#include "structures/expression.h"

#include "base/memory.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A node's first field is the one that evaluation reads. */
enum { OPERATOR_BELOW = 412, OPERATOR_AT_LEAST = 415 };

typedef struct {
    const char *name;
    const char *labels[NODE_MAX_FIELDS + 1];
} NodeFormat;

static const NodeFormat formats[NODE_KIND_COUNT] = {
    [NODE_AND] = {"AND", {":connective", ":location"}},
    [NODE_COMPARISON] = {"COMPARISON",
                         {":operator", ":function", ":result_type", ":returns_set", ":collation",
                          ":input_collation", ":location"}},
    [NODE_COLUMN] = {"COLUMN",
                     {":column", ":table", ":type", ":type_modifier", ":collation", ":levels_up",
                      ":first_table", ":first_column", ":location"}},
    [NODE_CONSTANT] = {"CONSTANT",
                       {":value", ":type", ":type_modifier", ":collation", ":length", ":by_value",
                        ":is_null", ":location", ":value_bytes"}},
};

static Expression *node_new(NodeKind kind, int64_t first_field)
{
    Expression *node = NEW(Expression, 1);
    node->kind = kind;
    node->fields[0] = first_field;
    return node;
}

static Expression *comparison_new(int64_t comparison, int64_t bound)
{
    Expression *node = node_new(NODE_COMPARISON, comparison);
    node->first_argument = node_new(NODE_COLUMN, 1);
    node->first_argument->next = node_new(NODE_CONSTANT, bound);
    return node;
}

Expression *expression_range(int32_t comparisons, int64_t low, int64_t high)
{
    if (comparisons <= 1) {
        return comparison_new(OPERATOR_AT_LEAST, low);
    }
    Expression *all = node_new(NODE_AND, 0);
    Expression **link = &all->first_argument;
    for (int32_t i = 0; i < comparisons; i++) {
        *link = i % 2 == 0 ? comparison_new(OPERATOR_AT_LEAST, low - i / 2)
                           : comparison_new(OPERATOR_BELOW, high + i / 2);
        link = &(*link)->next;
    }
    return all;
}

void expression_free(Expression *expression)
{
    while (expression != NULL) {
        Expression *next = expression->next;
        expression_free(expression->first_argument);
        free(expression);
        expression = next;
    }
}

int32_t expression_node_count(const Expression *expression)
{
    int32_t count = 1;
    for (const Expression *part = expression->first_argument; part != NULL; part = part->next) {
        count += expression_node_count(part);
    }
    return count;
}

void expression_write(const Expression *expression, Text *text)
{
    const NodeFormat *format = &formats[expression->kind];
    text_printf(text, "{%s", format->name);
    for (int32_t i = 0; format->labels[i] != NULL; i++) {
        text_printf(text, " %s %" PRId64, format->labels[i], expression->fields[i]);
    }
    for (const Expression *part = expression->first_argument; part != NULL; part = part->next) {
        text_append_char(text, ' ');
        expression_write(part, text);
    }
    text_append_char(text, '}');
}

typedef struct {
    const char *start;
    size_t length;
} Token;

static bool is_brace(char character)
{
    return character == '{' || character == '}';
}

/* A brace, or a run of other characters up to a space. */
static Token next_token(const char **cursor)
{
    const char *start = *cursor;
    while (*start == ' ') {
        start++;
    }
    assert(*start != '\0');
    const char *end = start + 1;
    while (!is_brace(*start) && !is_brace(*end) && *end != ' ') {
        end++;
    }
    *cursor = end;
    return (Token){.start = start, .length = (size_t)(end - start)};
}

static NodeKind kind_named(Token token)
{
    NodeKind kind = NODE_AND;
    while (kind + 1 < NODE_KIND_COUNT &&
           strncmp(formats[kind].name, token.start, token.length) != 0) {
        kind++;
    }
    return kind;
}

/* The cursor is just past the node's opening brace. */
static Expression *parse_node(const char **cursor)
{
    enum { DECIMAL = 10 };
    Expression *node = node_new(kind_named(next_token(cursor)), 0);
    for (int32_t i = 0; formats[node->kind].labels[i] != NULL; i++) {
        next_token(cursor);
        node->fields[i] = strtoll(next_token(cursor).start, NULL, DECIMAL);
    }
    Expression **link = &node->first_argument;
    while (*next_token(cursor).start == '{') {
        *link = parse_node(cursor);
        link = &(*link)->next;
    }
    return node;
}

Expression *expression_parse(const char *text, Counters *counters)
{
    const char *cursor = text + 1;
    Expression *expression = parse_node(&cursor);
    counters->of[COUNTER_BYTES_PARSED] += cursor - text;
    return expression;
}

Expression *expression_copy(const Expression *expression, Counters *counters)
{
    counters->of[COUNTER_NODES_COPIED]++;
    Expression *copy = node_new(expression->kind, 0);
    memcpy(copy->fields, expression->fields, sizeof copy->fields);
    Expression **link = &copy->first_argument;
    for (const Expression *part = expression->first_argument; part != NULL; part = part->next) {
        *link = expression_copy(part, counters);
        link = &(*link)->next;
    }
    return copy;
}

int64_t expression_evaluate(const Expression *expression, int64_t key, Counters *counters)
{
    counters->of[COUNTER_NODES_EVALUATED]++;
    const Expression *part = expression->first_argument;
    if (expression->kind == NODE_AND) {
        while (part != NULL && expression_evaluate(part, key, counters) != 0) {
            part = part->next;
        }
        return part == NULL;
    }
    if (expression->kind == NODE_COMPARISON) {
        const int64_t left = expression_evaluate(part, key, counters);
        const int64_t right = expression_evaluate(part->next, key, counters);
        return expression->fields[0] == OPERATOR_BELOW ? left < right : left >= right;
    }
    return expression->kind == NODE_COLUMN ? key : expression->fields[0];
}
