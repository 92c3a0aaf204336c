#include "study/advice/changes.h"

#include "schema/partitions.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Scenario *before;
    const Scenario *after;
    int32_t position;
    const Table *table;
    Layout layout;
    Words sentences;
} Review;

/* One on the leaves alone may stay there as it is. */
static int32_t gained_columns(const Table *table, Layout layout, int32_t index, int32_t *columns)
{
    return index_set_has(table->partitions[0].indexes, index)
               ? layout_lacking_columns(layout, &table->indexes[index], columns)
               : 0;
}

bool layout_weakens_uniqueness(const Table *table, Layout layout)
{
    int32_t columns[2];
    for (int32_t i = 0; i < table->index_count; i++) {
        if (gained_columns(table, layout, i, columns) > 0) {
            return true;
        }
    }
    return false;
}

static const char *column_names(Arena *arena, const Table *table, const int32_t *columns,
                                int32_t count)
{
    Text text = {0};
    for (int32_t i = 0; i < count; i++) {
        text_printf(&text, "%s%s", i > 0 ? ", " : "", table->columns[columns[i]].name);
    }
    return arena_take_text(arena, &text);
}

static const char *part_names(Arena *arena, const Table *table, const Index *index)
{
    Text text = {0};
    for (const KeyPart *part = index->parts; part < index->parts + index->part_count; part++) {
        text_printf(&text, "%s%s", part > index->parts ? ", " : "",
                    part->column != NO_COLUMN ? table->columns[part->column].name
                                              : part->expression_sql);
    }
    return arena_take_text(arena, &text);
}

static void review_index(Review *review, int32_t position)
{
    Arena *arena = review->arena;
    const Index *index = &review->table->indexes[position];
    const char *name = partition_index_name(arena, review->table, 0, position);
    int32_t columns[2];
    const int32_t count = gained_columns(review->table, review->layout, position, columns);
    if (index->constraint == BACKS_EXCLUSION && review->layout.strategy != PARTITION_NONE) {
        words_add(arena, &review->sentences,
                  arena_printf(arena,
                               "The exclusion constraint %s must move to each partition, unless it "
                               "compares the key for equality and the server is 17 or later.",
                               name));
    } else if (count > 0) {
        const char *own = part_names(arena, review->table, index);
        words_add(arena, &review->sentences,
                  arena_printf(arena,
                               "The %s %s must become (%s, %s), so nothing keeps (%s) unique any "
                               "more.",
                               index->constraint == BACKS_PRIMARY_KEY ? "primary key"
                               : index->constraint == BACKS_UNIQUE    ? "unique constraint"
                                                                      : "unique index",
                               name, own, column_names(arena, review->table, columns, count), own));
    }
}

/* A key that is widened keeps its own columns first. */
static const ForeignKey *key_after(const Table *table, const ForeignKey *key)
{
    for (const ForeignKey *other = table->foreign_keys;
         other < table->foreign_keys + table->foreign_key_count; other++) {
        if (other->referenced_table == key->referenced_table &&
            other->column_count >= key->column_count &&
            memcmp(other->columns, key->columns, (size_t)key->column_count * sizeof(int32_t)) ==
                0) {
            return other;
        }
    }
    return NULL;
}

static void review_reference(Review *review, int32_t position, const ForeignKey *key)
{
    Arena *arena = review->arena;
    const Table *table = &review->before->schema.tables[position];
    const ForeignKey *later = key_after(&review->after->schema.tables[position], key);
    const char *subject = arena_printf(arena, "The foreign key of %s (%s)", table->section,
                                       column_names(arena, table, key->columns, key->column_count));
    if (later == NULL) {
        words_add_once(arena, &review->sentences,
                       arena_printf(arena,
                                    "%s must go, unless %s gets a column for the partition key of "
                                    "%s. The figures leave out its checks.",
                                    subject, table->section, review->table->section));
    } else if (later->column_count > key->column_count) {
        words_add_once(
            arena, &review->sentences,
            arena_printf(arena, "%s must become (%s), and those columns must equal the ones in %s.",
                         subject, column_names(arena, table, later->columns, later->column_count),
                         review->table->section));
    }
}

static bool handles_conflicts(const Statement *statement, int32_t table)
{
    bool names = false;
    for (int32_t i = 0; i < statement->query_count; i++) {
        const Query *query = statement->queries[i];
        names |= query->on_conflict != CONFLICT_NONE && query->target != NULL &&
                 query->target->kind == ENTRY_TABLE && query->target->table_number == table;
    }
    for (int32_t i = 0; i < statement->nested_count; i++) {
        names |= handles_conflicts(statement->nested[i].statement, table);
    }
    return names;
}

static void review_conflicts(Review *review, const Script *script)
{
    for (int32_t i = 0; i < script->statement_count; i++) {
        if (handles_conflicts(&script->statements[i], review->position)) {
            words_add_once(review->arena, &review->sentences,
                           arena_printf(review->arena,
                                        "If ON CONFLICT in %s relies on one of those indexes, its "
                                        "target must gain the same columns. A row that differs in "
                                        "them is then no conflict, and is inserted.",
                                        script->name));
        }
    }
}

static void review_key(Review *review, int32_t position)
{
    const Column *column = position != NO_COLUMN ? &review->table->columns[position] : NULL;
    if (column != NULL && review->table->is_from_ddl && !column->not_null &&
        review->layout.strategy == PARTITION_RANGE && !is_partition_key(review->table, position)) {
        words_add(review->arena, &review->sentences,
                  arena_printf(review->arena, "%s must never be NULL, as no range holds that.",
                               column->name));
    }
}

Words layout_changes(Arena *arena, const Scenario *before, const Scenario *after, int32_t table,
                     Layout layout)
{
    const Schema *schema = &before->schema;
    Review review = {arena, before, after, table, &schema->tables[table], layout, {0}};
    for (int32_t i = 0; i < review.table->index_count; i++) {
        review_index(&review, i);
    }
    for (int32_t i = 0;
         layout_weakens_uniqueness(review.table, layout) && i < before->client_script_count; i++) {
        review_conflicts(&review, &before->scripts[i]);
    }
    for (int32_t i = 0; i < schema->table_count; i++) {
        for (int32_t j = 0; j < schema->tables[i].foreign_key_count; j++) {
            if (schema->tables[i].foreign_keys[j].referenced_table == table) {
                review_reference(&review, i, &schema->tables[i].foreign_keys[j]);
            }
        }
    }
    review_key(&review, layout.column);
    return review.sentences;
}
