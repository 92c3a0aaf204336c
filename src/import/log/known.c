#include "import/log/known.h"

#include "import/log/lexer.h"

#include <gsl/gsl_sort_double.h>
#include <stdlib.h>

static void add_name(const Known *known, QualifiedName name, int32_t parent)
{
    json_object_set_new_nocheck(known->relations, name.name, json_integer(parent));
    json_object_set_new_nocheck(known->constants, name.schema, json_true());
}

/* A function's body is a string with constants of its own. */
static void add_constants(const Known *known, const char *sql, bool is_body)
{
    for (Lexeme at = lexeme_at(sql); at.kind > LEXEME_CUT; at = lexeme_at(at.end)) {
        if (at.kind == LEXEME_STRING || at.kind == LEXEME_NUMBER) {
            Arena arena = {0};
            const char *text = lexeme_text(&arena, at);
            if (*at.start == '$' && !is_body) {
                add_constants(known, text, true);
            } else {
                json_object_set_new_nocheck(known->constants, text, json_true());
            }
            arena_free(&arena);
        }
    }
}

static void add_bound(Known *known, const Datum *bound)
{
    if (bound != NULL && bound->kind == DATUM_NUMBER) {
        RESERVE(known->bounds, known->bound_capacity, known->bound_count + 1);
        known->bounds[known->bound_count++] = bound->number;
    }
}

Known known_of(const Schema *schema, const char *ddl)
{
    Known known = {.schema = schema, .relations = json_object(), .constants = json_object()};
    for (int32_t i = 0; i < schema->table_count; i++) {
        const Table *table = &schema->tables[i];
        for (int32_t j = 1; j < table->partition_count; j++) {
            const Partition *partition = &table->partitions[j];
            if (partition->name != NULL) {
                add_name(&known, *partition->name, i);
            }
            if (partition->bound.kind == BOUND_RANGE) {
                add_bound(&known, partition->bound.values);
                add_bound(&known, partition->bound.upper);
            }
        }
        add_name(&known, table->name, NO_TABLE);
    }
    for (int32_t i = 0; i < schema->view_count; i++) {
        add_name(&known, schema->views[i].name, NO_TABLE);
    }
    for (int32_t i = 0; i < schema->sequence_count; i++) {
        add_name(&known, schema->sequences[i].name, NO_TABLE);
    }
    for (int32_t i = 0; i < schema->routine_count; i++) {
        add_name(&known, schema->routines[i].name, NO_TABLE);
    }
    add_constants(&known, ddl, false);
    if (known.bound_count > 0) {
        gsl_sort(known.bounds, 1, (size_t)known.bound_count);
    }
    return known;
}

void known_free(Known *known)
{
    json_decref(known->relations);
    json_decref(known->constants);
    free(known->bounds);
}

bool known_has_name(const Known *known, const char *name)
{
    return json_object_get(known->relations, name) != NULL;
}

int32_t known_parent(const Known *known, const char *name)
{
    const json_t *parent = json_object_get(known->relations, name);
    return parent != NULL ? (int32_t)json_integer_value(parent) : NO_TABLE;
}

bool known_has_constant(const Known *known, const char *text)
{
    return json_object_get(known->constants, text) != NULL;
}

/* The position of the first bound that is no less. */
static int32_t first_bound_from(const Known *known, double least)
{
    int32_t low = 0;
    for (int32_t high = known->bound_count; low < high;) {
        const int32_t middle = (low + high) / 2;
        if (known->bounds[middle] < least) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

double known_bound_near(const Known *known, double number)
{
    const int32_t next = first_bound_from(known, number);
    const bool is_bound = next < known->bound_count && known->bounds[next] == number;
    return known->bounds[is_bound || next == 0 ? next : next - 1];
}

bool known_bounds_agree(const Known *known, double left, double right)
{
    const int32_t low = first_bound_from(known, left < right ? left : right);
    return left == right || low == known->bound_count ||
           known->bounds[low] > (left < right ? right : left);
}
