/* Names of tables and partitions, and the uses that they become. */
#include "base/words.h"
#include "scenario/sql/translator.h"

#include <string.h>

/* The parser cuts names to this length. */
enum { MAX_NAME_BYTES = 63 };

static const Relation NO_RELATION = {NO_TABLE, WHOLE_TABLE};

/* How well a name fits a table; 0 is not at all. */
static int32_t fit(const Table *table, const char *schema, const char *name)
{
    const char *own_schema = table->schema != NULL ? table->schema : "public";
    const bool same_schema = strcmp(*schema != '\0' ? schema : "public", own_schema) == 0;
    if (!same_schema && *schema != '\0' && table->schema != NULL) {
        return 0;
    }
    if (strncmp(table->relation, name, MAX_NAME_BYTES) == 0) {
        return same_schema ? 4 : 3;
    }
    if (same_ignoring_case(table->relation, name)) {
        return 2;
    }
    return same_ignoring_case(table->name, name) ? 1 : 0;
}

static void refuse_table(Translator *translator, const char *schema, const char *name)
{
    Builder *builder = translator->builder;
    if (builder->has_failed) {
        return;
    }
    Words names = {0};
    for (int32_t i = 0; i < builder->context->table_count; i++) {
        const Table *table = &builder->context->tables[i];
        const size_t length = strlen(table->relation);
        if (table->top.strategy != PARTITION_NONE && starts_with(name, table->relation) &&
            name[length] == '_' && strpbrk(name + length, "0123456789") != NULL) {
            builder_fail(builder,
                         "no [table] section defines %s; name a partition as :oldest(%s), "
                         ":newest(%s) or :partition(%s, NUMBER)",
                         name, table->name, table->name, table->name);
            return;
        }
        words_add(&translator->scratch, &names,
                  table->schema != NULL && *schema != '\0'
                      ? arena_printf(&translator->scratch, "%s.%s", table->schema, table->relation)
                      : table->relation);
    }
    const char *written =
        arena_printf(&translator->scratch, "%s%s%.200s", schema, *schema != '\0' ? "." : "", name);
    builder_fail(builder, "no [table] section defines %s", written);
    error_suggest(builder->error, names, written);
}

static int32_t find_table(Translator *translator, const char *schema, const char *name)
{
    const ScriptContext *context = translator->builder->context;
    int32_t best = NO_TABLE;
    int32_t best_fit = 0;
    bool is_tie = false;
    for (int32_t i = 0; i < context->table_count; i++) {
        const int32_t its_fit = fit(&context->tables[i], schema, name);
        is_tie = its_fit == best_fit || (is_tie && its_fit < best_fit);
        if (its_fit > best_fit) {
            best = i;
            best_fit = its_fit;
        }
    }
    if (best == NO_TABLE) {
        refuse_table(translator, schema, name);
    } else if (is_tie) {
        builder_fail(translator->builder, "%s fits several tables; give its schema", name);
    }
    return best;
}

/* A macro names a section, or else a relation. */
static int32_t find_macro_table(Translator *translator, const SqlPiece *macro)
{
    const ScriptContext *context = translator->builder->context;
    Arena *scratch = &translator->scratch;
    for (int32_t i = 0; i < context->table_count; i++) {
        if (sql_piece_is(macro, context->tables[i].name)) {
            return i;
        }
    }
    Words parts =
        words_split(scratch, arena_substring(scratch, macro->name, macro->name_length), '.');
    for (int32_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        parts.items[i] = *part == '"' ? arena_substring(scratch, part + 1, strcspn(part + 1, "\""))
                                      : arena_lower(scratch, part);
    }
    return find_table(translator, parts.count > 1 ? parts.items[0] : "",
                      parts.count > 0 ? parts.items[parts.count - 1] : "");
}

static Relation relation_of_macro(Translator *translator, const SqlPiece *macro)
{
    Builder *builder = translator->builder;
    const int32_t position = find_macro_table(translator, macro);
    if (position == NO_TABLE) {
        return NO_RELATION;
    }
    const Table *table = &builder->context->tables[position];
    const int32_t partitions[] = {
        [MACRO_OLDEST] = 0,
        [MACRO_NEWEST] = table->top.partitions - 1,
        [MACRO_NEXT] = NEXT_PARTITION,
        [MACRO_DEFAULT] = DEFAULT_PARTITION,
        [MACRO_NUMBERED] = macro->number,
    };
    const char *lack = NULL;
    if (table->top.strategy == PARTITION_NONE) {
        lack = "has no partitions";
    } else if (macro->macro == MACRO_DEFAULT && !table->default_partition) {
        lack = "has no default partition; set default_partition = on";
    } else if (partitions[macro->macro] >= table->top.partitions) {
        lack =
            arena_printf(&translator->scratch, "has partitions 0 to %d", table->top.partitions - 1);
    }
    if (lack != NULL) {
        builder_fail(builder, "%.*s: the table %s", (int)(macro->end - macro->start), macro->start,
                     lack);
        return NO_RELATION;
    }
    return (Relation){position, partitions[macro->macro]};
}

Relation relation_find(Translator *translator, const char *schema, const char *name)
{
    const SqlPiece *macro = macro_named(translator, name);
    return macro != NULL ? relation_of_macro(translator, macro)
                         : (Relation){find_table(translator, schema, name), WHOLE_TABLE};
}

Relation relation_of_range(Translator *translator, const json_t *range)
{
    Relation relation =
        relation_find(translator, node_text(range, "schemaname"), node_text(range, "relname"));
    if (relation.table != NO_TABLE && relation.partition == WHOLE_TABLE &&
        node_get(range, "inh") == NULL &&
        translator->builder->context->tables[relation.table].top.strategy != PARTITION_NONE) {
        relation.partition = PARENT_ONLY;
    }
    return relation;
}

int32_t use_add(Translator *translator, Relation relation, TableRole role)
{
    Statement *statement = &translator->statement;
    if (statement->use_count == MAX_STATEMENT_USES) {
        builder_fail(translator->builder, "a statement may name at most %d tables",
                     MAX_STATEMENT_USES);
    }
    if (relation.table == NO_TABLE || translator->builder->has_failed) {
        return NO_USE;
    }
    *ARENA_PUSH(translator->builder->context->arena, statement->uses, statement->use_count) =
        (TableUse){.table = relation.table,
                   .partition = relation.partition,
                   .role = role,
                   .order_column = NO_COLUMN};
    *ARENA_PUSH(&translator->scratch, translator->needed, translator->needed_count) =
        (NeededColumns){0};
    return statement->use_count - 1;
}

int32_t use_column(Translator *translator, int32_t use, const char *name)
{
    Table *table = table_of_use(translator, use);
    if (table->column_count >= MAX_TABLE_COLUMNS && table_find_column(table, name) == NO_COLUMN) {
        builder_fail(translator->builder, "a table may have at most %d columns", MAX_TABLE_COLUMNS);
    }
    if (strcmp(name, "ctid") == 0) {
        builder_warn(translator->builder, "ctid is priced as a column without an index");
    }
    return translator_spend(translator, table->column_count / 32)
               ? table_add_column(translator->builder->context->arena, table, name)
               : NO_COLUMN;
}

void use_add_predicate(Translator *translator, int32_t use, Predicate predicate)
{
    TableUse *target = &translator->statement.uses[use];
    *ARENA_PUSH(translator->builder->context->arena, target->predicates, target->predicate_count) =
        predicate;
}

Meeting meeting_at(const Translator *translator, Place place, Claim claim)
{
    const Table *table = table_of_use(translator, place.use);
    if (is_partition_key(table, place.column)) {
        claim = place.column == table->top.column ? CLAIM_KEY : CLAIM_SUBKEY;
    } else if (place.column == table->top.column) {
        claim = CLAIM_PLAIN_KEY;
    }
    return (Meeting){.claim = claim,
                     .table = translator->statement.uses[place.use].table,
                     .column = place.column};
}
