#include "schema/ddl/indexes.h"

#include "schema/ddl/expressions.h"
#include "schema/ddl/key_parts.h"
#include "schema/ddl/relations.h"
#include "schema/partitions.h"

#include <stdlib.h>
#include <string.h>

static void sign(DdlReader *reader, DdlIndex *index)
{
    Text text = {0};
    text_append_char(&text, (char)('a' + index->index.method));
    text_append_char(&text, index->index.unique ? 'u' : ' ');
    text_append_char(&text, index->index.constraint == BACKS_EXCLUSION ? 'x' : ' ');
    for (int32_t i = 0; i < index->index.part_count; i++) {
        const KeyPart *part = &index->parts[i].part;
        text_append(&text, index->parts[i].column != NULL ? index->parts[i].column : "");
        ddl_text_append_normalized(&text, part->expression_sql);
        text_append(&text, part->options_sql != NULL ? part->options_sql : "");
        text_append_char(&text, (char)(1 + part->descending + 2 * part->nulls_first));
    }
    words_join(index->included, ",", &text);
    text_append_char(&text, '\n');
    ddl_text_append_normalized(&text, index->index.predicate_sql);
    index->signature = arena_take_text(&reader->scratch, &text);
}

static const char *choose_name(DdlReader *reader, const DdlRelation *table, const DdlIndex *index)
{
    const int32_t part_count = index->index.part_count;
    const int32_t count =
        index->index.constraint == BACKS_PRIMARY_KEY ? 0 : part_count + index->included.count;
    Words columns = {0};
    for (int32_t i = 0; i < count; i++) {
        const char *first =
            i >= part_count ? index->included.items[i - part_count] : index->parts[i].column;
        first = first != NULL ? first : index->parts[i].name;
        const char *name = first;
        for (int32_t pass = 1; name_position(columns, name) >= 0; pass++) {
            name = arena_printf(&reader->scratch, "%s%d", first, pass);
        }
        words_add(&reader->scratch, &columns, name);
    }
    return name_unused(reader, table->name, columns, index_name_label(&index->index));
}

static bool has_part(const DdlIndex *index, const char *column)
{
    for (int32_t i = 0; i < index->index.part_count; i++) {
        if (index->parts[i].column != NULL && strcmp(index->parts[i].column, column) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_holds_key(DdlReader *reader, const DdlRelation *table, const DdlIndex *index)
{
    for (int32_t i = 0; index->index.unique && i < table->key_count; i++) {
        const char *column = table->key[i].column;
        if (column == NULL) {
            return reader_fail(reader,
                               "table %s is partitioned by an expression, so it can have no "
                               "primary key or unique index; put that on its partitions",
                               table->name.name);
        }
        if (!has_part(index, column)) {
            return reader_fail(reader,
                               "a primary key or unique index of the partitioned table %s must "
                               "include its partition key; add %s",
                               table->name.name, column);
        }
    }
    return true;
}

static bool has_primary_key(const DdlRelation *table)
{
    for (int32_t i = 0; i < table->index_count; i++) {
        if (table->indexes[i].index.constraint == BACKS_PRIMARY_KEY) {
            return true;
        }
    }
    return false;
}

static int32_t count_equal(const DdlRelation *table, int32_t end, const char *signature)
{
    int32_t count = 0;
    for (int32_t i = 0; i < end; i++) {
        count += strcmp(table->indexes[i].signature, signature) == 0;
    }
    return count;
}

int32_t indexes_rank(const DdlRelation *table, int32_t index)
{
    return count_equal(table, index, table->indexes[index].signature);
}

int32_t indexes_parent(const DdlRelation *table, int32_t index)
{
    const int32_t serial = table->indexes[index].parent_serial;
    for (int32_t i = 0; serial != 0 && table->parent != NULL && i < table->parent->index_count;
         i++) {
        if (table->parent->indexes[i].serial == serial) {
            return i;
        }
    }
    return NO_INDEX;
}

DdlIndex *indexes_attached(const DdlRelation *partition, const DdlIndex *parents)
{
    for (int32_t i = 0; i < partition->index_count; i++) {
        if (partition->indexes[i].parent_serial == parents->serial) {
            return &partition->indexes[i];
        }
    }
    return NULL;
}

bool indexes_match(const DdlIndex *index, const DdlIndex *parents)
{
    return strcmp(index->signature, parents->signature) == 0 &&
           (parents->index.constraint == BACKS_NOTHING || index->index.constraint != BACKS_NOTHING);
}

/* Returns whether the partition had one to attach. */
static bool attach_equal(const DdlRelation *partition, const DdlIndex *parents)
{
    for (int32_t i = 0; i < partition->index_count; i++) {
        DdlIndex *index = &partition->indexes[i];
        if (index->parent_serial == 0 && indexes_match(index, parents)) {
            index->parent_serial = parents->serial;
            return true;
        }
    }
    return false;
}

static void attach_to_equal(const DdlRelation *partition, DdlIndex *index)
{
    for (int32_t i = 0; index->parent_serial == 0 && i < partition->parent->index_count; i++) {
        const DdlIndex *parents = &partition->parent->indexes[i];
        if (indexes_match(index, parents) && indexes_attached(partition, parents) == NULL) {
            index->parent_serial = parents->serial;
        }
    }
}

static bool add(DdlReader *reader, DdlRelation *table, DdlIndex index, bool recurses);

static bool add_to_partition(DdlReader *reader, DdlRelation *partition, int32_t parents_index)
{
    DdlIndex index = partition->parent->indexes[parents_index];
    index.index.name = NULL;
    index.parent_serial = index.serial;
    return partition->is_foreign || attach_equal(partition, &index) ||
           add(reader, partition, index, true);
}

static bool add(DdlReader *reader, DdlRelation *table, DdlIndex index, bool recurses)
{
    if (index.index.constraint == BACKS_PRIMARY_KEY && has_primary_key(table)) {
        return reader_fail_repeated(reader, "table %s already has a primary key", table->name.name);
    }
    index.index.name =
        index.index.name != NULL ? index.index.name : choose_name(reader, table, &index);
    if (!reader_check_room(reader, table, table->index_count, "indexes") ||
        !reader_spend(reader, (int64_t)table->index_count * STEPS_OF_A_VISIT) ||
        !check_holds_key(reader, table, &index) ||
        !name_claim(reader, NAME_OF_INDEX, (QualifiedName){table->name.schema, index.index.name},
                    table->number)) {
        return false;
    }
    index.serial = reader->name_count;
    if (!reader->waits_for_attach && relation_is_partition(table)) {
        attach_to_equal(table, &index);
    }
    *ARENA_PUSH(&reader->scratch, table->indexes, table->index_count) = index;
    DdlRelation *child = table->strategy != PARTITION_NONE ? table->first_child : NULL;
    for (; child != NULL && (recurses || !reader->waits_for_attach); child = child->next) {
        if (!recurses) {
            (void)attach_equal(child, &index);
        } else if (!add_to_partition(reader, child, table->index_count - 1)) {
            return false;
        }
    }
    return true;
}

bool indexes_copy(DdlReader *reader, const DdlRelation *source, DdlRelation *table)
{
    for (int32_t i = 0; i < source->index_count; i++) {
        DdlIndex index = source->indexes[i];
        index.index.name = NULL;
        index.parent_serial = 0;
        if (!(table->parent == source && relation_is_partition(table)
                  ? add_to_partition(reader, table, i)
                  : add(reader, table, index, true))) {
            return false;
        }
    }
    return true;
}

static IndexMethod read_method(DdlReader *reader, const char *name)
{
    static const char *const NAMES[] = {[INDEX_BTREE] = "btree",
                                        [INDEX_HASH] = "hash",
                                        [INDEX_GIN] = "gin",
                                        [INDEX_GIST] = "gist",
                                        [INDEX_BRIN] = "brin"};
    for (int32_t method = 0; method < LENGTH_OF(NAMES); method++) {
        if (*name == '\0' || strcmp(name, NAMES[method]) == 0) {
            return (IndexMethod)method;
        }
    }
    reader_warn(reader, "an index that uses %s is priced as a GiST index", name);
    return INDEX_GIST;
}

int32_t options_fillfactor(const json_t *options)
{
    enum { LEAST = 10, MOST = 100 };
    for (int32_t i = 0; i < list_length(options); i++) {
        const json_t *option = node_get(list_item(options, i), "DefElem");
        const json_t *value = node_get(option, "arg");
        const int64_t percent =
            node_get(value, "String") != NULL
                ? strtoll(node_text(node_get(value, "String"), "sval"), NULL, 10)
                : json_integer_value(node_field(value, "Integer", "ival"));
        if (node_says(option, "defname", "fillfactor") && percent >= LEAST && percent <= MOST) {
            return (int32_t)percent;
        }
    }
    return 0;
}

static bool read_predicate(DdlReader *reader, DdlRelation *table, const json_t *predicate,
                           const char *text, DdlIndex *index)
{
    if (predicate != NULL) {
        const char *start = sql_find(text, "where").end;
        index->index.predicate_sql =
            sql_slice(reader->arena, start, sql_find(start, ", deferrable initially").start);
    }
    return relation_require_columns_of(reader, table, predicate);
}

bool indexes_create(DdlReader *reader, const json_t *body)
{
    const json_t *range = node_get(body, "relation");
    DdlRelation *table = relation_require_table(reader, range);
    if (table == NULL) {
        return false;
    }
    const json_t *elements = node_get(body, "indexParams");
    DdlIndex index = {.index = {.name = reader_word(reader, body, "idxname"),
                                .part_count = list_length(elements),
                                .fillfactor = options_fillfactor(node_get(body, "options")),
                                .unique = node_flag(body, "unique")}};
    if (node_flag(body, "if_not_exists") &&
        name_is_taken(reader, (QualifiedName){table->name.schema, index.index.name})) {
        return true;
    }
    const char *method = node_text(body, "accessMethod");
    index.index.method = read_method(reader, method);
    index.index.other_method = index.index.method == INDEX_GIST && strcmp(method, "gist") != 0
                                   ? arena_string(reader->arena, method)
                                   : NULL;
    const json_t *included = node_get(body, "indexIncludingParams");
    for (int32_t i = 0; i < list_length(included); i++) {
        const char *name = node_text(node_get(list_item(included, i), "IndexElem"), "name");
        words_add(&reader->scratch, &index.included, arena_string(&reader->scratch, name));
    }
    const char *text = reader_text_at(reader, range);
    index.parts = key_parts_read(reader, table, elements, text);
    if (index.parts == NULL ||
        !key_parts_check_count(reader, index.index.part_count + index.included.count) ||
        !relation_require_columns(reader, table, index.included) ||
        !read_predicate(reader, table, node_get(body, "whereClause"), text, &index)) {
        return false;
    }
    sign(reader, &index);
    return add(reader, table, index, node_flag(range, "inh"));
}

static void forbid_nulls(DdlReader *reader, DdlRelation *table, const DdlIndex *index)
{
    for (int32_t i = 0; i < index->index.part_count; i++) {
        if (index->parts[i].column != NULL && index->index.constraint == BACKS_PRIMARY_KEY) {
            relation_set_not_null(reader, table, index->parts[i].column, true);
        }
    }
}

/* ADD CONSTRAINT ... USING INDEX. */
static bool adopt(DdlReader *reader, DdlRelation *table, const char *name, const Index *constraint)
{
    const int32_t found = indexes_find(table, name);
    if (found == NO_INDEX) {
        return reader_fail(reader, "table %s has no index %s", table->name.name, name);
    }
    if (constraint->constraint == BACKS_PRIMARY_KEY && has_primary_key(table)) {
        return reader_fail_repeated(reader, "table %s already has a primary key", table->name.name);
    }
    table->indexes[found].index.constraint = constraint->constraint;
    forbid_nulls(reader, table, &table->indexes[found]);
    if (!reader->waits_for_attach && relation_is_partition(table)) {
        attach_to_equal(table, &table->indexes[found]);
    }
    return constraint->name == NULL || indexes_rename(reader, table, found, constraint->name);
}

static bool read_exclusion(DdlReader *reader, DdlRelation *table, const json_t *constraint,
                           DdlIndex *index)
{
    const char *text = reader_text_at(reader, constraint);
    const json_t *elements = node_get(constraint, "exclusions");
    index->index.constraint = BACKS_EXCLUSION;
    index->index.unique = false;
    index->index.method = read_method(reader, node_text(constraint, "access_method"));
    index->index.part_count = list_length(elements);
    index->parts = key_parts_read(reader, table, elements, text);
    const json_t *predicate = node_get(constraint, "where_clause");
    if (predicate != NULL) {
        index->index.predicate_sql = sql_group(reader->arena, sql_find(text, "where").end);
    }
    return index->parts != NULL && relation_require_columns_of(reader, table, predicate);
}

static bool read_key(DdlReader *reader, DdlRelation *table, const json_t *constraint,
                     const char *column, DdlIndex *index)
{
    Words columns = reader_words(reader, node_get(constraint, "keys"));
    if (column != NULL) {
        words_add(reader->arena, &columns, column);
    }
    DdlKeyPart *parts = ARENA_NEW(&reader->scratch, DdlKeyPart, columns.count);
    for (int32_t i = 0; i < columns.count; i++) {
        parts[i].column = columns.items[i];
    }
    index->parts = parts;
    index->index.part_count = columns.count;
    /* WITHOUT OVERLAPS makes it an exclusion constraint. */
    if (node_flag(constraint, "without_overlaps")) {
        index->index.method = INDEX_GIST;
        index->index.constraint = BACKS_EXCLUSION;
        index->index.unique = false;
    }
    return relation_require_columns(reader, table, columns);
}

bool indexes_add_constraint(DdlReader *reader, DdlRelation *table, const json_t *constraint,
                            const char *column, bool recurses)
{
    const bool is_primary = node_says(constraint, "contype", "CONSTR_PRIMARY");
    DdlIndex index = {.index = {.name = reader_word(reader, constraint, "conname"),
                                .constraint = is_primary ? BACKS_PRIMARY_KEY : BACKS_UNIQUE,
                                .fillfactor = options_fillfactor(node_get(constraint, "options")),
                                .unique = true},
                      .included = reader_words(reader, node_get(constraint, "including"))};
    if (node_get(constraint, "indexname") != NULL) {
        return adopt(reader, table, node_text(constraint, "indexname"), &index.index);
    }
    if (!(node_says(constraint, "contype", "CONSTR_EXCLUSION")
              ? read_exclusion(reader, table, constraint, &index)
              : read_key(reader, table, constraint, column, &index)) ||
        !key_parts_check_count(reader, index.index.part_count + index.included.count) ||
        !relation_require_columns(reader, table, index.included)) {
        return false;
    }
    sign(reader, &index);
    forbid_nulls(reader, table, &index);
    /* CREATE TABLE makes one index for equal constraints. */
    const bool is_repeated = sql_after(reader->sql, "create") != NULL && !is_primary &&
                             count_equal(table, table->index_count, index.signature) > 0;
    return is_repeated || add(reader, table, index, recurses);
}

int32_t indexes_find(const DdlRelation *table, const char *name)
{
    for (int32_t i = 0; i < table->index_count; i++) {
        if (strcmp(table->indexes[i].index.name, name) == 0) {
            return i;
        }
    }
    return NO_INDEX;
}

void indexes_drop(DdlReader *reader, DdlRelation *table, int32_t index)
{
    const DdlIndex *dropped = &table->indexes[index];
    DdlRelation *child = table->strategy != PARTITION_NONE ? table->first_child : NULL;
    for (; child != NULL; child = child->next) {
        for (int32_t i = child->index_count - 1; i >= 0; i--) {
            if (child->indexes[i].parent_serial == dropped->serial) {
                indexes_drop(reader, child, i);
            }
        }
    }
    name_forget(reader, NAME_OF_INDEX, (QualifiedName){table->name.schema, dropped->index.name});
    REMOVE_AT(table->indexes, table->index_count, index);
}

bool indexes_rename(DdlReader *reader, DdlRelation *table, int32_t index, const char *name)
{
    const char **own = &table->indexes[index].index.name;
    name_forget(reader, NAME_OF_INDEX, (QualifiedName){table->name.schema, *own});
    *own = name;
    return name_claim(reader, NAME_OF_INDEX, (QualifiedName){table->name.schema, name},
                      table->number);
}

bool indexes_use_column(const DdlIndex *index, const char *column)
{
    for (int32_t i = 0; i < index->index.part_count; i++) {
        if (ddl_text_names_column(index->parts[i].part.expression_sql, column)) {
            return true;
        }
    }
    return has_part(index, column) || name_position(index->included, column) >= 0 ||
           ddl_text_names_column(index->index.predicate_sql, column);
}

void indexes_rename_column(DdlReader *reader, DdlRelation *table, const char *from, const char *to)
{
    for (int32_t i = 0; i < table->index_count; i++) {
        DdlIndex *index = &table->indexes[i];
        if (!indexes_use_column(index, from)) {
            continue;
        }
        DdlKeyPart *parts = arena_copy(&reader->scratch, index->parts,
                                       (size_t)index->index.part_count, sizeof *parts);
        for (int32_t j = 0; j < index->index.part_count; j++) {
            key_part_rename_column(reader->arena, &parts[j], from, to);
        }
        index->parts = parts;
        index->included = names_renamed(&reader->scratch, index->included, from, to);
        index->index.predicate_sql =
            ddl_text_with_column_renamed(reader->arena, index->index.predicate_sql, from, to);
        sign(reader, index);
    }
}
