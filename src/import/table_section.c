#include "import/table_section.h"

#include "base/ini.h"
#include "base/number.h"
#include "import/ini_text.h"
#include "scenario/sql_names.h"
#include "schema/ddl.h"
#include "schema/partition_rows.h"
#include "schema/partitions.h"
#include "schema/type_reader.h"
#include "sql/fragments.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With more distinct values than this share of its rows, a column is as good as unique. */
#define UNIQUE_SHARE 0.95
#define NOTABLE_NULL_FRACTION 0.01
/* A partition gets a section if its rows are this far from its share. */
#define NOTABLE_SHARE 0.2

enum {
    FEW_ROWS = 50, /* autovacuum analyses no smaller table */
    MOST_SECTIONS = 3000,
    MOST_PARTITION_SECTIONS = 500, /* of one table */
    GUESSED_PARTITIONS = 12,
};

typedef struct {
    Inventory *inventory;
    Arena *arena;
    const Table *table;
    const RelationFacts *facts; /* NULL for a dump */
    double rows;
    Words *names;
    Text text;
} SectionWriter;

static const RelationFacts *leaf_facts(const Inventory *inventory, const Table *table, int32_t leaf)
{
    static const RelationFacts NONE = {.oid = NAN};
    const RelationFacts *facts = inventory_facts(inventory, *table_leaf(table, leaf)->name);
    return facts != NULL ? facts : &NONE;
}

double real_table_rows(const Inventory *inventory, const Table *table)
{
    const RelationFacts *facts = inventory_facts(inventory, table->name);
    if (facts == NULL || facts->is_stated) {
        return facts != NULL ? facts->rows : NAN;
    }
    double rows = 0;
    for (int32_t leaf = 0; leaf < table->leaf_count; leaf++) {
        rows += leaf_facts(inventory, table, leaf)->rows;
    }
    return rows;
}

static const char *write_header(SectionWriter *writer, QualifiedName name)
{
    Arena *arena = writer->arena;
    const char *wanted = words_find(*writer->names, name.name) < 0
                             ? name.name
                             : arena_printf(arena, "%s_%s", name.schema, name.name);
    const char *section = section_name(arena, writer->names, wanted);
    ini_write_header(&writer->text, "table", section);
    if (strcmp(name.schema, "public") != 0 || strcmp(name.name, section) != 0 ||
        writer->inventory->schema.search_path.count > 0) {
        ini_write_entry(&writer->text, "relation", full_name(arena, name));
    }
    return section;
}

static void write_guessed_partitions(SectionWriter *writer, const char *section)
{
    const PartitionKey *key = &writer->table->keys[writer->table->partitions[0].key];
    const bool is_time = key->strategy == PARTITION_RANGE && type_is_time(key->parts[0].type.kind);
    inventory_warn(writer->inventory,
                   "table %s is partitioned, but has no partitions yet; set partitions%s under "
                   "[table %s] to what your application makes",
                   full_name(writer->arena, writer->table->name), is_time ? " and interval" : "",
                   section);
    write_comment(&writer->text, "It has no partitions yet, so these are a guess.");
    write_count(&writer->text, "partitions", GUESSED_PARTITIONS);
    if (is_time) {
        ini_write_entry(&writer->text, "interval", "1 month");
    }
}

static void describe_layout(SectionWriter *writer)
{
    const Table *table = writer->table;
    Text key = {0};
    ddl_write_key(&key, table, 0);
    const int32_t children = table->partitions[0].child_count;
    if (key.length > 0) {
        write_comment(&writer->text, "%d partitions%s%s; `partitions` tries another count.",
                      partition_bounded_children(table, 0),
                      partition_default_child(table, 0) != NO_PARTITION ? " and a default one" : "",
                      text_string(&key) + strlen(" partition"));
    } else if (children > 0) {
        write_comment(&writer->text, "%d children by inheritance.", children);
    }
    text_free(&key);
}

/* It sorts them. */
static double median(double *numbers, int32_t count)
{
    gsl_sort(numbers, 1, (size_t)count);
    return count > 0 ? numbers[count / 2] : NAN;
}

static void write_stride(SectionWriter *writer)
{
    const Table *table = writer->table;
    double *steps = ARENA_NEW(writer->arena, double, table->leaf_count);
    int32_t count = 0;
    for (int32_t leaf = 0; leaf < table->leaf_count; leaf++) {
        const double oid = leaf_facts(writer->inventory, table, leaf)->oid;
        if (table->leaves[leaf] > 0 && table_leaf(table, leaf)->bound.kind != BOUND_DEFAULT &&
            !isnan(oid)) {
            steps[count++] = oid;
        }
    }
    if (count < 2) {
        return;
    }
    (void)median(steps, count--);
    for (int32_t i = 0; i < count; i++) {
        steps[i] = steps[i + 1] - steps[i];
    }
    double stride = fmin(median(steps, count), 1e9 - 1);
    int32_t usual = 0;
    for (int32_t i = 0; i < count; i++) {
        usual += steps[i] == stride;
    }
    if (2 * usual < count) {
        write_comment(
            &writer->text,
            "The OIDs of its partitions are scattered, which an odd oid_stride imitates.");
        stride += fmod(stride, 2) == 0 ? 1 : 0;
    }
    write_count(&writer->text, "oid_stride", stride);
}

static void write_retention(SectionWriter *writer)
{
    const char *retention = writer->facts->retention;
    double retention_ns = 0;
    Error unreadable;
    if (retention != NULL && partition_time_column(writer->table, 0) != NO_COLUMN &&
        parse_duration(retention, 0, &retention_ns, &unreadable)) {
        write_count(&writer->text, "partitions", partition_bounded_children(writer->table, 0));
        ini_write_entry(&writer->text, "retention", retention);
    }
}

/* NAN where the model's own assumption is as good: bounds tell a key's values, and times ascend. */
static double distinct_values(const SectionWriter *writer, int32_t column,
                              const ColumnSample *sample)
{
    const Table *table = writer->table;
    const TypeKind kind = table->columns[column].type.kind;
    const PartitionKey *key =
        table->partitions[0].key != NO_KEY ? &table->keys[table->partitions[0].key] : NULL;
    const bool is_hashed = key != NULL && key->strategy == PARTITION_HASH &&
                           key_parts_have(key->parts, key->part_count, column);
    if (sample->distinct == 0 || sample->distinct <= -UNIQUE_SHARE * (1 - sample->null_fraction) ||
        type_is_time(kind) || kind == TYPE_BOOLEAN ||
        (is_partition_key(table, column) && !is_hashed)) {
        return NAN;
    }
    if (sample->distinct < 0) {
        return fmax(1, -sample->distinct * writer->rows);
    }
    return sample->distinct *
           (is_hashed && writer->facts->is_sampled_in_part ? table->partitions[0].child_count : 1);
}

static void write_span(SectionWriter *writer, const char *name, const ColumnSample *sample)
{
    enum { CENTURY_DAYS = 36500 };
    bool has_time_key = false;
    for (int32_t i = 0; i < writer->table->column_count; i++) {
        has_time_key = has_time_key || (type_is_time(writer->table->columns[i].type.kind) &&
                                        is_partition_key(writer->table, i));
    }
    const double days = ceil((writer->inventory->now_s - sample->earliest_s) / SECONDS_PER_DAY);
    if (!has_time_key && days >= 1 && days <= CENTURY_DAYS) {
        ini_write_entry(&writer->text, arena_printf(writer->arena, "span.%s", name),
                        arena_printf(writer->arena, "%.0fd", days));
    }
}

static bool is_in_foreign_key(const Table *table, int32_t column)
{
    bool found = false;
    for (int32_t i = 0; i < table->foreign_key_count; i++) {
        for (int32_t j = 0; j < table->foreign_keys[i].column_count; j++) {
            found |= table->foreign_keys[i].columns[j] == column;
        }
    }
    return found;
}

/* A column with few values seems to be in order if one of them is frequent. One that the server
 * fills from a clock or a sequence still ascends, wherever its rows have moved since. */
static void write_order(SectionWriter *writer, int32_t position, const char *name,
                        const ColumnSample *sample)
{
    static const double IN_ORDER = 0.9;
    static const double NO_ORDER = 0.1;
    enum { FEW_VALUES = 20 };
    const Column *column = &writer->table->columns[position];
    const TypeKind kind = column->type.kind;
    const bool ascends_anyway =
        type_is_time(kind) ||
        (type_is_number(kind) && isnan(distinct_values(writer, position, sample)));
    const bool is_automatic = column->sequence != NO_SEQUENCE || column->default_sql != NULL;
    const bool is_of_one_range = writer->facts->is_sampled_in_part &&
                                 partition_strategy(writer->table, 0) == PARTITION_RANGE;
    const char *key = arena_printf(writer->arena, "order.%s", name);
    if (is_partition_key(writer->table, position) ||
        (sample->distinct >= 0 && sample->distinct < FEW_VALUES)) {
        return;
    }
    if (sample->correlation >= IN_ORDER && !type_is_time(kind) &&
        (!ascends_anyway || is_in_foreign_key(writer->table, position))) {
        ini_write_entry(&writer->text, key, "ascending");
    } else if (fabs(sample->correlation) <= NO_ORDER && ascends_anyway && !is_automatic &&
               !is_of_one_range) {
        ini_write_entry(&writer->text, key, "scattered");
    }
}

static void write_column(SectionWriter *writer, int32_t position, const ColumnSample *sample)
{
    Arena *arena = writer->arena;
    const Column *column = &writer->table->columns[position];
    const char *name = write_sql_name(arena, column->name);
    const double distinct = distinct_values(writer, position, sample);
    if (!isnan(distinct)) {
        write_count(&writer->text, arena_printf(arena, "distinct.%s", name), distinct);
    }
    if (type_fixed_bytes(column->type) == 0 && sample->width_bytes >= 1) {
        write_count(&writer->text, arena_printf(arena, "width.%s", name), sample->width_bytes);
    }
    if (!column->not_null && sample->null_fraction >= NOTABLE_NULL_FRACTION &&
        !is_partition_key(writer->table, position)) {
        ini_write_entry(&writer->text, arena_printf(arena, "null_fraction.%s", name),
                        format_significant(sample->null_fraction, 3).text);
    }
    write_span(writer, name, sample);
    write_order(writer, position, name, sample);
}

static void write_columns(SectionWriter *writer)
{
    enum { MOST_COLUMNS = MAX_INI_SECTION_KEYS / 5 };
    for (int32_t i = 0; i < writer->table->column_count && i < MOST_COLUMNS; i++) {
        for (int32_t j = 0; j < writer->facts->column_count; j++) {
            if (strcmp(writer->facts->columns[j].name, writer->table->columns[i].name) == 0) {
                write_column(writer, i, &writer->facts->columns[j]);
            }
        }
    }
}

/* How far each leaf's rows are from the share that a scenario would give it, or 0 if not far. The
 * shares are scaled to fit the usual partition, as they will be once the others are stated. */
static double *find_surprises(const SectionWriter *writer)
{
    Table even = *writer->table;
    even.partitions = arena_copy(writer->arena, even.partitions, (size_t)even.partition_count,
                                 sizeof *even.partitions);
    even.calendar.now_s = writer->inventory->now_s;
    partition_spread_rows(&even, 0, writer->rows);
    double *numbers = ARENA_NEW(writer->arena, double, even.leaf_count);
    int32_t count = 0;
    for (int32_t leaf = 0; leaf < even.leaf_count; leaf++) {
        if (table_leaf(&even, leaf)->child_count == 0 && table_leaf(&even, leaf)->rows > 0) {
            numbers[count++] =
                leaf_facts(writer->inventory, &even, leaf)->rows / table_leaf(&even, leaf)->rows;
        }
    }
    const double scale = count > 0 ? median(numbers, count) : 1;
    for (int32_t leaf = 0; leaf < even.leaf_count; leaf++) {
        const double real = leaf_facts(writer->inventory, &even, leaf)->rows;
        const double expected = scale * table_leaf(&even, leaf)->rows;
        const double gap = fabs(real - expected);
        const bool is_notable = gap > NOTABLE_SHARE * fmax(real, expected) && gap > FEW_ROWS;
        numbers[leaf] = is_notable && table_leaf(&even, leaf)->child_count == 0 ? gap : 0;
    }
    return numbers;
}

static void write_partitions(SectionWriter *writer)
{
    const Table *table = writer->table;
    const double *gaps = find_surprises(writer);
    double *sorted = arena_copy(writer->arena, gaps, (size_t)table->leaf_count, sizeof *gaps);
    (void)median(sorted, table->leaf_count);
    const int32_t room =
        (int32_t)fmax(0, fmin(MOST_PARTITION_SECTIONS, MOST_SECTIONS - writer->names->count));
    const double least = room < table->leaf_count ? sorted[table->leaf_count - 1 - room] : 0;
    if (least > 0) {
        write_comment(&writer->text, "Only the partitions that differ most from the rest follow.");
    }
    for (int32_t leaf = 0; leaf < table->leaf_count; leaf++) {
        if (gaps[leaf] > least) {
            text_append_char(&writer->text, '\n');
            (void)write_header(writer, *table_leaf(table, leaf)->name);
            write_count(&writer->text, "rows", leaf_facts(writer->inventory, table, leaf)->rows);
        }
    }
}

static void write_scanned_indexes(SectionWriter *writer)
{
    const Table *table = writer->table;
    Text names = {0};
    for (int32_t i = 0; i < table->index_count; i++) {
        const Index *index = &table->indexes[i];
        if (!index->unique && index->name != NULL &&
            words_find(writer->inventory->scanned_indexes,
                       arena_printf(writer->arena, "%s.%s", table->name.schema, index->name)) >=
                0) {
            text_printf(&names, "%s%s", names.length > 0 ? ", " : "",
                        sql_plain_name(writer->arena, index->name));
        }
    }
    if (names.length > 0) {
        ini_write_entry(&writer->text, "scanned_indexes", text_string(&names));
    }
    text_free(&names);
}

static void warn_of_default_partition(const SectionWriter *writer)
{
    const Table *table = writer->table;
    double rows = 0;
    for (int32_t leaf = 0; leaf < table->leaf_count; leaf++) {
        rows += table_leaf(table, leaf)->bound.kind == BOUND_DEFAULT
                    ? leaf_facts(writer->inventory, table, leaf)->rows
                    : 0;
    }
    if (rows > FEW_ROWS) {
        inventory_warn(writer->inventory,
                       "the default partition of %s holds %.0f rows, %s%% of the table; the "
                       "scenario keeps them there, and every new partition must scan them",
                       full_name(writer->arena, table->name), rows,
                       format_significant(100 * rows / writer->rows, 2).text);
    }
}

TableSection table_section(Inventory *inventory, int32_t position, Words *names)
{
    const Table *table = &inventory->schema.tables[position];
    SectionWriter writer = {.inventory = inventory,
                            .arena = &inventory->arena,
                            .table = table,
                            .facts = inventory_facts(inventory, table->name),
                            .rows = real_table_rows(inventory, table),
                            .names = names};
    TableSection section = {.table = position, .name = write_header(&writer, table->name)};
    if (table->leaf_count == 0) {
        write_guessed_partitions(&writer, section.name);
    } else if (writer.facts == NULL) {
        describe_layout(&writer);
        write_comment(&writer.text, "rows = ...: a dump does not tell");
    } else if (writer.facts->is_stated) {
        describe_layout(&writer);
        write_count(&writer.text, "rows", writer.facts->rows);
        write_columns(&writer);
    } else {
        describe_layout(&writer);
        write_count(&writer.text, "rows", writer.rows);
        write_stride(&writer);
        write_retention(&writer);
        write_columns(&writer);
        write_scanned_indexes(&writer);
        warn_of_default_partition(&writer);
        section.lacks_statistics = writer.facts->column_count == 0 && writer.rows > FEW_ROWS;
        if (table->partition_count > 1) {
            write_partitions(&writer);
        }
    }
    section.has_rows = writer.facts != NULL;
    section.text = arena_printf(writer.arena, "%s\n", text_string(&writer.text));
    text_free(&writer.text);
    return section;
}

/* The first column that a part is or names, and that can be compared; else NO_COLUMN. */
static int32_t column_of_part(Arena *arena, const Table *table, const KeyPart *part)
{
    int32_t column = part->column;
    for (SqlPiece token = token_at(part->expression_sql != NULL ? part->expression_sql : "");
         column == NO_COLUMN && token.kind != PIECE_END; token = token_at(token.end)) {
        if (token_is_name(token) && sql_after(token.end, "(") == NULL) {
            column = table_find_column(table, token_name(arena, token));
        }
    }
    return column != NO_COLUMN && table->columns[column].type.kind <= TYPE_UUID &&
                   !table->columns[column].type.is_array
               ? column
               : NO_COLUMN;
}

const char *table_lookup_sql(Arena *arena, const Table *table)
{
    const int32_t key = table->partitions[0].key;
    int32_t column = key != NO_KEY && table->keys[key].part_count > 0
                         ? column_of_part(arena, table, &table->keys[key].parts[0])
                         : NO_COLUMN;
    for (int32_t i = 0; column == NO_COLUMN && i < table->index_count; i++) {
        column = column_of_part(arena, table, &table->indexes[i].parts[0]);
    }
    for (int32_t i = 0; column == NO_COLUMN && i < table->column_count; i++) {
        column = column_of_part(arena, table, &(KeyPart){.column = i});
    }
    const char *name = qualified_name_sql(arena, table->name);
    return column == NO_COLUMN
               ? arena_printf(arena, "select * from %s limit 1", name)
               : arena_printf(arena, "select * from %s where %s = :key", name,
                              sql_name_in_quotes(arena, table->columns[column].name));
}
