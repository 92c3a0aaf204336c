#include "assess/coverage.h"

#include "postgres/catalog/model.h"

#include <string.h>

typedef enum {
    FEATURE_SELECT = STATEMENT_SELECT,
    FEATURE_INSERT = STATEMENT_INSERT,
    FEATURE_UPDATE = STATEMENT_UPDATE,
    FEATURE_DELETE = STATEMENT_DELETE,
    FEATURE_JOIN,
    FEATURE_SUBQUERY,
    FEATURE_AGGREGATE,
    FEATURE_SORT,
    FEATURE_RANGE,
    FEATURE_VALUE_LIST,
    FEATURE_ON_CONFLICT,
    FEATURE_TWO_LEVELS,
    FEATURE_FSYNC,
    FEATURE_RECONNECT,
    FEATURE_COUNT,
} Feature;

static const struct {
    const char *word;
    const char *phrase;
} FEATURES[FEATURE_COUNT] = {
    [FEATURE_SELECT] = {"select", "SELECT"},
    [FEATURE_INSERT] = {"insert", "INSERT"},
    [FEATURE_UPDATE] = {"update", "UPDATE"},
    [FEATURE_DELETE] = {"delete", "DELETE"},
    [FEATURE_JOIN] = {"join", "joins"},
    [FEATURE_SUBQUERY] = {"subquery", "subqueries"},
    [FEATURE_AGGREGATE] = {"aggregate", "aggregates"},
    [FEATURE_SORT] = {"sort", "ORDER BY or GROUP BY"},
    [FEATURE_RANGE] = {"range", "range predicates"},
    [FEATURE_VALUE_LIST] = {"value_list", "lists of values"},
    [FEATURE_ON_CONFLICT] = {"on_conflict", "ON CONFLICT"},
    [FEATURE_TWO_LEVELS] = {"two_levels", "subpartitions"},
    [FEATURE_FSYNC] = {"fsync", "commits that wait for the disk"},
    [FEATURE_RECONNECT] = {"reconnect", "reconnecting"},
};

static uint64_t bit_if(bool present, Feature feature)
{
    return present ? UINT64_C(1) << feature : 0;
}

static bool note_condition(void *context, const Expr *expr)
{
    uint64_t *features = context;
    const bool compares_column = expr->kind == EXPR_OPERATOR && expr->has_columns;
    *features |= bit_if(compares_column && expr->comparison >= COMPARE_LESS, FEATURE_RANGE) |
                 bit_if(expr->kind == EXPR_ANY, FEATURE_VALUE_LIST);
    return true;
}

static uint64_t query_features(const Scenario *scenario, const Query *query)
{
    const Server *server = &scenario->server;
    uint64_t features =
        bit_if(query->from != NULL && query->from->entry == NULL &&
                   query->set_operation == SET_NONE,
               FEATURE_JOIN) |
        bit_if(query->on_conflict != CONFLICT_NONE, FEATURE_ON_CONFLICT) |
        bit_if(query->is_aggregated, FEATURE_AGGREGATE) |
        bit_if(query->order.count + query->groups.count + query->distinct.count > 0, FEATURE_SORT) |
        bit_if(query->target != NULL && server->fsync && server->synchronous_commit, FEATURE_FSYNC);
    query_walk(query, note_condition, &features);
    return features;
}

static uint64_t statement_features(const Scenario *scenario, const Statement *statement)
{
    const StatementKind kind =
        statement->kind == STATEMENT_MERGE ? STATEMENT_UPDATE : statement->kind;
    uint64_t features =
        bit_if(true, (Feature)kind) | bit_if(statement->query_count > 1, FEATURE_SUBQUERY);
    for (int32_t i = 0; i < statement->query_count; i++) {
        features |= query_features(scenario, statement->queries[i]);
    }
    for (int32_t i = 0; i < statement->entry_count; i++) {
        const RangeEntry *entry = statement->entries[i];
        features |= bit_if(entry->kind == ENTRY_TABLE && table_has_subpartitions(entry->table),
                           FEATURE_TWO_LEVELS);
    }
    return features;
}

static uint64_t script_features(const Scenario *scenario, const Script *script)
{
    uint64_t features = 0;
    for (int32_t i = 0; script->weight > 0 && i < script->statement_count; i++) {
        const Statement *statement = &script->statements[i];
        features |= statement_is_query(statement) ? statement_features(scenario, statement) : 0;
    }
    return features;
}

void coverage_add(Coverage *coverage, const Scenario *scenario)
{
    int32_t clients = 0;
    for (int32_t i = 0; i < scenario->group_count; i++) {
        const ClientGroup *group = &scenario->groups[i];
        clients += client_group_backends(group);
        coverage->features |= bit_if(
            group->connect_per_transaction || group->connection_lifetime_ns > 0, FEATURE_RECONNECT);
    }
    coverage->clients = clients > coverage->clients ? clients : coverage->clients;
    for (int32_t i = 0; i < scenario->schema.table_count; i++) {
        const Table *table = &scenario->schema.tables[i];
        const int32_t leaves =
            table->leaf_count - (partition_strategy(table, 0) == PARTITION_INHERITANCE);
        if (scenario->table_facts[i].is_used && leaves > coverage->partitions) {
            coverage->partitions = leaves;
        }
    }
    for (int32_t i = 0; i < scenario->client_script_count; i++) {
        coverage->features |= script_features(scenario, &scenario->scripts[i]);
    }
}

void coverage_store(const Coverage *coverage, Arena *arena, Machine *machine)
{
    Text words = {0};
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if ((coverage->features & bit_if(true, feature)) != 0) {
            text_printf(&words, "%s%s", words.length > 0 ? " " : "", FEATURES[feature].word);
        }
    }
    machine->validated_partitions = coverage->partitions;
    machine->validated_clients = coverage->clients;
    machine->validated_features = arena_take_text(arena, &words);
}

static bool has_word(const char *words, const char *word)
{
    while (words != NULL && *words != '\0') {
        const size_t length = strcspn(words, " ,");
        if (length == strlen(word) && strncmp(words, word, length) == 0) {
            return true;
        }
        words += length + strspn(words + length, " ,");
    }
    return false;
}

static const char *separator(const Text *text)
{
    return text->length > 0 ? "; " : "";
}

void coverage_describe_excess(const Scenario *scenario, Text *text)
{
    const Machine *machine = &scenario->machine;
    Coverage needed = {0};
    coverage_add(&needed, scenario);
    if (machine->validated_clients == 0) {
        text_append(text, "the profile was never checked against measurements");
        return;
    }
    if (needed.partitions > machine->validated_partitions) {
        text_printf(text, "%d partitions (measured up to %d)", needed.partitions,
                    machine->validated_partitions);
    }
    if (needed.clients > machine->validated_clients) {
        text_printf(text, "%s%d backends (measured up to %d)", separator(text), needed.clients,
                    machine->validated_clients);
    }
    if (scenario->server.hardware.cores > machine->hardware.cores &&
        needed.clients > machine->hardware.cores) {
        text_printf(text, "%s%d CPUs (measured on %d)", separator(text),
                    scenario->server.hardware.cores, machine->hardware.cores);
    }
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if ((needed.features & bit_if(true, feature)) != 0 &&
            !has_word(machine->validated_features, FEATURES[feature].word)) {
            text_printf(text, "%s%s (not measured)", separator(text), FEATURES[feature].phrase);
        }
    }
}
