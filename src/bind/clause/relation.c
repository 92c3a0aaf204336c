#include "bind/clause/relation.h"

#include "schema/partition_link.h"
#include "schema/partitions.h"
#include "sql/fragments.h"

#include <stdlib.h>
#include <string.h>

static const NamedRelation NO_RELATION = {NO_TABLE, NO_PARTITION, NO_VIEW, NO_SEQUENCE};

const SqlPiece *macro_named(const Binder *binder, const char *name)
{
    if (!starts_with(name, MACRO_PREFIX)) {
        return NULL;
    }
    const long position = strtol(name + strlen(MACRO_PREFIX), NULL, 10);
    return position >= 0 && position < binder->macro_count ? &binder->macros[position] : NULL;
}

static void refuse_relation(Binder *binder, const char *schema, const char *name,
                            const json_t *place)
{
    const Schema *all = binder->schema;
    const char *lack =
        all->is_from_ddl ? "the schema has no table or view" : "no [table] section defines";
    for (int32_t i = 0; i < all->table_count && !all->is_from_ddl; i++) {
        const Table *table = &all->tables[i];
        const size_t length = strlen(table->name.name);
        if (table->partition_count > 1 && starts_with(name, table->name.name) &&
            name[length] == '_' && strpbrk(name + length, "0123456789") != NULL) {
            binder_fail(
                binder, place,
                "%s %s; name a partition as :oldest(%s), :newest(%s) or :partition(%s, NUMBER)",
                lack, name, table->section, table->section, table->section);
        }
    }
    Words names = schema_relation_names(&binder->scratch, all);
    const bool is_qualified = *schema != '\0' && strcmp(schema, "public") != 0;
    for (int32_t i = 0; i < names.count && !is_qualified; i++) {
        const char *dot = strchr(names.items[i], '.');
        names.items[i] = dot != NULL ? dot + 1 : names.items[i];
    }
    const char *written =
        arena_printf(&binder->scratch, "%s%s%s", schema, *schema != '\0' ? "." : "", name);
    binder_fail_among(binder, place, arena_printf(&binder->scratch, "%s %s", lack, written), names,
                      is_qualified ? written : name);
}

static NamedRelation find_named(Binder *binder, const char *schema, const char *name,
                                const json_t *place)
{
    const Schema *all = binder->schema;
    NamedRelation found = NO_RELATION;
    if (binder->has_failed ||
        schema_find_relation(all, (QualifiedName){*schema != '\0' ? schema : NULL, name}, &found)) {
        return found;
    }
    if (found.table != NO_TABLE || found.view != NO_VIEW) {
        binder_fail(binder, place, "%s fits several tables; give its schema", name);
    }
    for (int32_t i = 0; i < all->table_count && strlen(name) == MAX_NAME_BYTES; i++) {
        if (starts_with(all->tables[i].name.name, name)) {
            return (NamedRelation){i, 0, NO_VIEW, NO_SEQUENCE};
        }
    }
    refuse_relation(binder, schema, name, place);
    return NO_RELATION;
}

NamedRelation macro_parent(Binder *binder, const SqlPiece *macro, const json_t *place)
{
    NamedRelation found;
    if (schema_find_macro_parent(binder->schema, macro, &found)) {
        return found;
    }
    const QualifiedName name = name_at_piece(&binder->scratch, token_at(macro->name));
    return find_named(binder, name.schema != NULL ? name.schema : "", name.name, place);
}

static NamedRelation find_by_macro(Binder *binder, const SqlPiece *macro, const json_t *place)
{
    NamedRelation found = macro_parent(binder, macro, place);
    const Table *table = found.table != NO_TABLE ? &binder->schema->tables[found.table] : NULL;
    const int32_t count = table != NULL ? partition_bounded_children(table, found.partition) : 0;
    int32_t number = macro->macro == MACRO_NUMBERED ? macro->number : 0;
    number = macro->macro == MACRO_NEWEST ? count - 1 : number;
    const char *lack = "has no partitions";
    if (table != NULL && partition_strategy(table, found.partition) != PARTITION_NONE) {
        if (macro->macro == MACRO_DEFAULT) {
            found.partition = partition_default_child(table, found.partition);
            lack = found.partition == NO_PARTITION
                       ? "has no default partition; set default_partition = on"
                       : NULL;
        } else if (macro->macro == MACRO_NEXT) {
            found.partition = count > 0 ? table->partitions[found.partition].first_child + count - 1
                                        : found.partition;
            binder_warn(binder, "a query of :next(%s) is priced as one of :newest(%s)",
                        table->section, table->section);
            lack = NULL;
        } else if (number >= 0 && number < count) {
            found.partition = table->partitions[found.partition].first_child + number;
            lack = NULL;
        } else if (count > 0) {
            lack = arena_printf(&binder->scratch, "has partitions 0 to %d", count - 1);
        }
    }
    if (lack != NULL) {
        binder_fail(binder, place, "%.*s: the table %s", (int)(macro->end - macro->start),
                    macro->start, lack);
        return NO_RELATION;
    }
    return found;
}

NamedRelation binder_find_relation(Binder *binder, const char *schema, const char *name,
                                   const json_t *place)
{
    const SqlPiece *macro = macro_named(binder, name);
    return macro != NULL ? find_by_macro(binder, macro, place)
                         : find_named(binder, schema, name, place);
}

NamedRelation relation_of_range(Binder *binder, const json_t *range)
{
    return binder_find_relation(binder, node_text(range, "schemaname"), node_text(range, "relname"),
                                range);
}

bool range_is_catalog(const Binder *binder, const json_t *range)
{
    const char *schema = node_text(range, "schemaname");
    const char *name = node_text(range, "relname");
    NamedRelation found = NO_RELATION;
    return name_is_among(schema, "pg_catalog information_schema") ||
           (*schema == '\0' && starts_with(name, "pg_") &&
            !schema_find_relation(binder->schema, (QualifiedName){NULL, name}, &found));
}

const char *range_alias(const Binder *binder, const json_t *range)
{
    const json_t *alias = node_get(range, "alias");
    const char *name = alias != NULL ? node_text(alias, "aliasname") : node_text(range, "relname");
    return macro_named(binder, name) != NULL ? "" : name;
}

Scope *table_scope(Binder *binder, const RangeEntry *entry)
{
    return scope_of_source(binder, (Source){.alias = entry->table->name.name, .entry = entry});
}

static const Expr *own_expression(Binder *binder, const RangeEntry *entry, const char *sql)
{
    const Passage passage = {.owner = sql != NULL
                                          ? arena_printf(&binder->scratch, "an index or key of %s",
                                                         entry->table->name.name)
                                          : "",
                             .is_unseen = true};
    return sql != NULL ? binder_stored_value(binder, table_scope(binder, entry), passage, sql)
                       : NULL;
}

static const Expr *const *bind_parts(Binder *binder, const RangeEntry *entry, const KeyPart *parts,
                                     int32_t count)
{
    const Expr **values = ARENA_NEW(binder->arena, const Expr *, count);
    for (int32_t i = 0; i < count; i++) {
        values[i] = own_expression(binder, entry, parts[i].expression_sql);
    }
    return values;
}

static TableExpressions bind_own_expressions(Binder *binder, const RangeEntry *entry)
{
    const Table *table = entry->table;
    const Expr *const **indexes = ARENA_NEW(binder->arena, const Expr *const *, table->index_count);
    const Expr **predicates = ARENA_NEW(binder->arena, const Expr *, table->index_count);
    const Expr *const **keys = ARENA_NEW(binder->arena, const Expr *const *, table->key_count);
    for (int32_t i = 0; i < table->index_count; i++) {
        const Index *index = &table->indexes[i];
        const Expr *predicate = own_expression(binder, entry, index->predicate_sql);
        indexes[i] = bind_parts(binder, entry, index->parts, index->part_count);
        predicates[i] = predicate != NULL ? expr_condition(binder->arena, predicate) : NULL;
    }
    for (int32_t i = 0; i < table->key_count; i++) {
        keys[i] = bind_parts(binder, entry, table->keys[i].parts, table->keys[i].part_count);
    }
    return (TableExpressions){indexes, predicates, keys};
}

RangeEntry *table_entry(Binder *binder, NamedRelation relation, const json_t *range)
{
    const Table *table = &binder->schema->tables[relation.table];
    if (++binder->table_count > MAX_STATEMENT_TABLES) {
        binder_fail(binder, NULL, "a statement may name at most %d tables", MAX_STATEMENT_TABLES);
    }
    const char *alias = range_alias(binder, range);
    RangeEntry *entry = binder_add_entry(
        binder, ENTRY_TABLE,
        *alias != '\0' ? alias : partition_name(&binder->scratch, table, relation.partition).name);
    entry->table = table;
    entry->table_number = relation.table;
    entry->partition = relation.partition;
    entry->is_only = node_get(range, "inh") == NULL &&
                     partition_strategy(table, relation.partition) != PARTITION_NONE;
    entry->expressions = bind_own_expressions(binder, entry);
    return entry;
}

Source subquery_source(Binder *binder, RangeEntry *entry, const Scope *inner)
{
    const ExprList outputs = inner->query->outputs;
    SqlType *types = ARENA_NEW(binder->arena, SqlType, outputs.count);
    for (int32_t i = 0; i < outputs.count; i++) {
        types[i] = outputs.items[i]->type;
    }
    (void)binder_spend(binder, outputs.count / 4);
    entry->query = entry->kind == ENTRY_SUBQUERY ? inner->query : NULL;
    entry->column_types = types;
    entry->column_names = inner->query->output_names;
    Source source = source_of_entry(binder, entry);
    further_columns_add(binder, &source.further, inner->further);
    return source;
}

const json_t *view_enter(Binder *binder, int32_t view, Passage *passage)
{
    const View *definition = &binder->schema->views[view];
    *passage =
        (Passage){.owner = arena_printf(&binder->scratch, "the view %s", definition->name.name)};
    binder_enter(binder, passage);
    const json_t *node =
        node_get(list_item(binder_parse_stored(binder, definition->query_sql), 0), "stmt");
    if (node_get(node, "SelectStmt") == NULL) {
        binder_fail(binder, NULL, "its query cannot be read");
    }
    return node;
}

Source view_source(Binder *binder, int32_t view, const char *alias)
{
    RangeEntry *entry = binder_add_entry(binder, ENTRY_SUBQUERY, alias);
    entry->view = view;
    entry->is_security_barrier = binder->schema->views[view].is_security_barrier;
    Passage passage = {0};
    const Scope *inner = binder->bind_query(binder, NULL, view_enter(binder, view, &passage));
    binder_leave(binder);
    Source source = subquery_source(binder, entry, inner);
    source_rename(binder, &source, binder->schema->views[view].column_names);
    return source;
}

void source_rename(Binder *binder, Source *source, Words names)
{
    const bool is_table = source->entry != NULL && source->entry->kind == ENTRY_TABLE;
    const int32_t width = source_width(source);
    if (names.count > width && !source->further.are_any && source->further.table_count == 0) {
        binder_object(binder, NULL, "%s has %d columns, but %d are named", source->alias, width,
                      names.count);
    }
    Words renamed = {0};
    for (int32_t i = 0; i < width && names.count > 0 && (i < names.count || !is_table); i++) {
        words_add(binder->arena, &renamed,
                  i < names.count ? names.items[i] : source->names.items[i]);
    }
    source->names = names.count > 0 ? renamed : source->names;
    if (source->entry != NULL && !is_table) {
        binder->entries[source->entry->number]->column_names = source->names;
    }
}

Words names_of(Binder *binder, const json_t *strings)
{
    Words names = {0};
    for (int32_t i = list_length(strings) - 1; i >= 0; i--) {
        words_add(binder->arena, &names, arena_string(binder->arena, node_name(strings, i)));
    }
    return names;
}
