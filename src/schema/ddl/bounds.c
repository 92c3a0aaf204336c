#include "schema/ddl/bounds.h"

#include "base/number.h"
#include "schema/ddl/relations.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A child's range, one value of its list, or its modulus and remainder. */
typedef struct {
    const DdlRelation *child;
    const Datum *lower;
    const Datum *upper;
    int32_t part_count;
    Datum own[2];
} Claim;

typedef struct {
    Claim *items;
    int32_t count;
    int32_t capacity;
} Claims;

static Claim *add_claim(Claims *claims, Claim claim)
{
    RESERVE(claims->items, claims->capacity, claims->count + 1);
    claims->items[claims->count] = claim;
    return &claims->items[claims->count++];
}

static const Datum *lower_of(const Claim *claim)
{
    return claim->lower != NULL ? claim->lower : claim->own;
}

static int compare_claims(const void *left, const void *right)
{
    return datums_compare(lower_of(left), lower_of(right), ((const Claim *)left)->part_count);
}

static void sort_claims(Claims *claims)
{
    if (claims->count > 1) {
        qsort(claims->items, (size_t)claims->count, sizeof *claims->items, compare_claims);
    }
}

/* The server refuses whichever came later. */
static bool refuse_pair(DdlReader *reader, const DdlRelation *one, const DdlRelation *other,
                        const char *verb, const char *hint)
{
    const DdlRelation *later = one->bound_statement > other->bound_statement ? one : other;
    return error_at(reader->error, ERROR_INPUT, later->bound_origin,
                    "partition %s %s partition %s%s", later->name.name, verb,
                    (later == one ? other : one)->name.name, hint);
}

KeyPart bounds_finish_part(const Table *table, const DdlKeyPart *part)
{
    KeyPart finished = part->part;
    finished.column = part->column != NULL ? table_find_column(table, part->column) : NO_COLUMN;
    if (finished.column != NO_COLUMN) {
        finished.type = table->columns[finished.column].type;
    }
    return finished;
}

static int32_t key_position(Arena *arena, Table *table, PartitionKey key)
{
    const int32_t first =
        table->key_count > MAX_OBJECT_PARTS ? table->key_count - MAX_OBJECT_PARTS : 0;
    for (int32_t i = first; i < table->key_count; i++) {
        const PartitionKey *other = &table->keys[i];
        bool same = other->strategy == key.strategy && other->part_count == key.part_count;
        for (int32_t j = 0; same && j < key.part_count; j++) {
            same = other->parts[j].column == key.parts[j].column &&
                   same_text(other->parts[j].expression_sql, key.parts[j].expression_sql);
        }
        if (same) {
            return i;
        }
    }
    key.parts = arena_copy(arena, key.parts, (size_t)key.part_count, sizeof *key.parts);
    *ARENA_PUSH(arena, table->keys, table->key_count) = key;
    return table->key_count - 1;
}

/* The type of an expression that only the server knows shows in the bounds. */
static SqlType type_of_bounds(Arena *arena, const DdlRelation *parent, int32_t part)
{
    static const TypeKind KINDS[] = {TYPE_NUMERIC, TYPE_TIMESTAMPTZ};
    for (int32_t i = 0; i < LENGTH_OF(KINDS); i++) {
        const SqlType type = {.kind = KINDS[i]};
        bool fits = true;
        for (const DdlRelation *child = parent->first_child; child != NULL; child = child->next) {
            const Datum *values = child->bound.values;
            Datum value;
            fits = fits && (values == NULL || values[part].kind != DATUM_TEXT ||
                            datum_parse(arena, type, values[part].text, &value));
        }
        if (fits) {
            return type;
        }
    }
    return (SqlType){.kind = TYPE_TEXT};
}

/* NULL on failure. */
static Datum *parse_values(DdlReader *reader, const PartitionKey *key, const DdlRelation *child,
                           const Datum *literals, int32_t count)
{
    Datum *values = arena_copy(reader->arena, literals, (size_t)count, sizeof *values);
    for (int32_t i = 0; i < count; i++) {
        const SqlType type = key->parts[key->part_count > 1 ? i : 0].type;
        if (literals[i].kind == DATUM_TEXT &&
            (!datum_parse(reader->arena, type, literals[i].text, &values[i]) ||
             values[i].kind == DATUM_UNKNOWN)) {
            (void)error_at(
                reader->error, ERROR_INPUT, child->bound_origin,
                "the bound '%.100s' of partition %s is not a value of its key's type, %s",
                literals[i].text, child->name.name, type_name(type));
            return NULL;
        }
    }
    return values;
}

static const char *order_hint(const PartitionKey *key)
{
    return key->strategy == PARTITION_RANGE && key->parts[0].type.kind >= TYPE_TEXT
               ? "; partsim orders text byte by byte, as the collation \"C\" does"
               : "";
}

static bool finish_list(DdlReader *reader, const PartitionKey *key, const DdlRelation *child,
                        PartitionBound *bound, Claims *claims)
{
    Datum *values = parse_values(reader, key, child, bound->values, bound->value_count);
    if (values == NULL) {
        return false;
    }
    qsort(values, (size_t)bound->value_count, sizeof *values, datum_order);
    int32_t count = 0;
    for (int32_t i = 0; i < bound->value_count; i++) {
        if (count == 0 || datum_compare(values[count - 1], values[i]) != 0) {
            values[count] = values[i];
            add_claim(claims, (Claim){.child = child, .lower = &values[count++], .part_count = 1});
        }
    }
    bound->values = values;
    bound->value_count = count;
    return true;
}

static bool finish_range(DdlReader *reader, const PartitionKey *key, const DdlRelation *child,
                         PartitionBound *bound, Claims *claims)
{
    bound->values = parse_values(reader, key, child, bound->values, key->part_count);
    bound->upper = parse_values(reader, key, child, bound->upper, key->part_count);
    if (bound->values == NULL || bound->upper == NULL) {
        return false;
    }
    add_claim(claims, (Claim){child, bound->values, bound->upper, key->part_count, {{0}}});
    return datums_compare(bound->values, bound->upper, key->part_count) < 0 ||
           error_at(reader->error, ERROR_INPUT, child->bound_origin,
                    "partition %s is empty: its lower bound must be below its upper one%s",
                    child->name.name, order_hint(key));
}

/* Of claims in order; NULL if there is none. */
static const Claim *find_overlap(const Claims *claims)
{
    for (int32_t i = 1; i < claims->count; i++) {
        const Claim *before = &claims->items[i - 1];
        if (before->upper != NULL
                ? datums_compare(before[1].lower, before->upper, before->part_count) < 0
                : compare_claims(before, before + 1) == 0) {
            return before;
        }
    }
    return NULL;
}

static bool check_moduli(DdlReader *reader, const Claims *claims)
{
    enum { MOST_MODULI = 32 }; /* each is at least twice the one before */
    int32_t moduli[MOST_MODULI];
    int32_t count = 0;
    for (int32_t i = 0; i < claims->count; i++) {
        const DdlRelation *child = claims->items[i].child;
        const int32_t modulus = child->bound.modulus;
        if (count > 0 && modulus % moduli[count - 1] != 0) {
            return refuse_pair(reader, child, claims->items[i - 1].child,
                               "has a modulus that is no multiple or factor of that of", "");
        }
        if (count == 0 || modulus != moduli[count - 1]) {
            moduli[count++] = modulus;
        }
        for (int32_t j = 0; j < count - 1; j++) {
            const Claim wider = {
                .part_count = 2,
                .own = {datum_number(moduli[j]), datum_number(child->bound.remainder % moduli[j])}};
            const Claim *found =
                bsearch(&wider, claims->items, (size_t)claims->count, sizeof wider, compare_claims);
            if (found != NULL) {
                return refuse_pair(reader, child, found->child, "would overlap",
                                   "; detach that one first, and split it");
            }
        }
    }
    return true;
}

/* Without a table, it only checks them. */
static bool finish_children(DdlReader *reader, Table *table, const PartitionKey *key,
                            const DdlRelation *parent, Claims *claims)
{
    const DdlRelation *default_child = NULL;
    bool ok = true;
    for (const DdlRelation *child = parent->first_child; ok && child != NULL; child = child->next) {
        PartitionBound unkept;
        PartitionBound *bound = table != NULL ? &table->partitions[child->node].bound : &unkept;
        *bound = child->bound;
        if (bound->kind == BOUND_LIST) {
            ok = finish_list(reader, key, child, bound, claims);
        } else if (bound->kind == BOUND_RANGE) {
            ok = finish_range(reader, key, child, bound, claims);
        } else if (bound->kind == BOUND_HASH) {
            add_claim(claims, (Claim){.child = child,
                                      .part_count = 2,
                                      .own = {datum_number(bound->modulus),
                                              datum_number(bound->remainder)}});
        } else {
            ok = default_child == NULL ||
                 refuse_pair(reader, child, default_child, "would be a second default, beside", "");
            default_child = child;
        }
    }
    if (!ok) {
        return false;
    }
    sort_claims(claims);
    const Claim *overlap = find_overlap(claims);
    if (overlap != NULL) {
        return refuse_pair(reader, overlap->child, overlap[1].child, "would overlap",
                           order_hint(key));
    }
    return key->strategy != PARTITION_HASH || check_moduli(reader, claims);
}

static Datum next_value(SqlType type, Datum value)
{
    if (type_is_integer(type.kind) || type.kind == TYPE_DATE) {
        value.number += type.kind == TYPE_DATE ? SECONDS_PER_DAY : 1;
    } else {
        value.number += fmax(1e-6, nextafter(value.number, INFINITY) - value.number);
    }
    return value;
}

static void narrow_range(SqlType type, ColumnLimit limit, Datum range[2])
{
    if (limit.value_count == 1) {
        limit.lower = limit.upper = limit.values[0];
    }
    if (limit.lower.kind == DATUM_NUMBER && limit.excludes_lower) {
        limit.lower = next_value(type, limit.lower);
    }
    if (limit.upper.kind == DATUM_NUMBER && !limit.excludes_upper) {
        limit.upper = next_value(type, limit.upper);
    }
    range[0] = datum_compare(limit.lower, range[0]) > 0 ? limit.lower : range[0];
    range[1] = datum_compare(limit.upper, range[1]) < 0 ? limit.upper : range[1];
}

/* The range that a child's checks leave the column, without its upper end; false if none. */
static bool range_of(const Table *table, const Partition *node, int32_t column, Datum range[2])
{
    range[0].kind = DATUM_MINVALUE;
    range[1].kind = DATUM_MAXVALUE;
    for (int32_t i = 0; i < node->check_count; i++) {
        for (int32_t j = 0; j < node->checks[i].limit_count; j++) {
            if (node->checks[i].limits[j].column == column) {
                narrow_range(table->columns[column].type, node->checks[i].limits[j], range);
            }
        }
    }
    return (range[0].kind == DATUM_NUMBER || range[1].kind == DATUM_NUMBER) &&
           datum_compare(range[0], range[1]) < 0;
}

static bool are_ordered_by(Arena *arena, const Table *table, const DdlRelation *parent,
                           int32_t column, Claims *claims)
{
    const TypeKind kind = table->columns[column].type.kind;
    if (!type_is_number(kind) && !type_is_time(kind)) {
        return false;
    }
    claims->count = 0;
    for (const DdlRelation *child = parent->first_child; child != NULL; child = child->next) {
        Datum range[2] = {{0}};
        if (!range_of(table, &table->partitions[child->node], column, range)) {
            return false;
        }
        const Datum *kept = arena_copy(arena, range, 2, sizeof *range);
        add_claim(claims, (Claim){child, kept, kept + 1, 1, {{0}}});
    }
    sort_claims(claims);
    return find_overlap(claims) == NULL;
}

static PartitionKey finish_inheritance(Arena *arena, Table *table, const DdlRelation *parent,
                                       KeyPart *part, Claims *claims)
{
    for (int32_t column = 0; column < table->column_count; column++) {
        if (are_ordered_by(arena, table, parent, column, claims)) {
            for (int32_t i = 0; i < claims->count; i++) {
                const Claim *claim = &claims->items[i];
                table->partitions[claim->child->node].bound = (PartitionBound){
                    .kind = BOUND_RANGE, .values = claim->lower, .upper = claim->upper};
            }
            *part = (KeyPart){.column = column, .type = table->columns[column].type};
            return (PartitionKey){PARTITION_INHERITANCE, part, 1};
        }
    }
    return (PartitionKey){PARTITION_INHERITANCE, part, 0};
}

bool bounds_finish(DdlReader *reader, Table *table, const DdlRelation *parent)
{
    KeyPart parts[MAX_INDEX_COLUMNS] = {0};
    PartitionKey key = {parent->strategy, parts, parent->key_count};
    Claims claims = {0};
    if (parent->strategy == PARTITION_NONE) {
        key = finish_inheritance(reader->arena, table, parent, parts, &claims);
    }
    for (int32_t i = 0; i < parent->key_count; i++) {
        parts[i] = bounds_finish_part(table, &parent->key[i]);
        if (parts[i].type.kind == TYPE_UNKNOWN) {
            parts[i].type = type_of_bounds(&reader->scratch, parent, i);
        }
    }
    table->partitions[parent->node].key = key_position(reader->arena, table, key);
    const bool ok =
        parent->strategy == PARTITION_NONE || finish_children(reader, table, &key, parent, &claims);
    free(claims.items);
    return ok;
}

bool bounds_check(DdlReader *reader, const DdlRelation *parent)
{
    Arena scratch = {0};
    KeyPart parts[MAX_INDEX_COLUMNS] = {{0}};
    for (int32_t i = 0; i < parent->key_count; i++) {
        const char *column = parent->key[i].column;
        const SqlType type =
            column != NULL ? relation_column(parent, column)->type.type : parent->key[i].part.type;
        parts[i].type = type.kind != TYPE_UNKNOWN ? type : type_of_bounds(&scratch, parent, i);
    }
    const PartitionKey key = {parent->strategy, parts, parent->key_count};
    DdlReader passing = {.arena = &scratch, .error = reader->error};
    Claims claims = {0};
    const bool ok = finish_children(&passing, NULL, &key, parent, &claims);
    free(claims.items);
    arena_free(&scratch);
    return ok;
}
