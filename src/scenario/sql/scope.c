/* Finds what a column's name stands for. Columns need no declaration, so a bare name goes to the
 * table that knows it best. */
#include "scenario/sql/translator.h"

#include <string.h>

typedef enum { CANNOT_HAVE, MAY_HAVE, HAS, HAS_FOR_SURE } Affinity;

typedef struct {
    int32_t source;
    Affinity affinity;
    bool is_tie;
} Choice;

const char *output_name(const json_t *target)
{
    const json_t *body = node_get(target, "ResTarget");
    const json_t *value = node_get(body, "val");
    if (node_get(body, "name") != NULL) {
        return node_text(body, "name");
    }
    while (node_get(value, "TypeCast") != NULL) {
        value = node_field(value, "TypeCast", "arg");
    }
    return node_get(value, "FuncCall") != NULL
               ? node_function(value)
               : node_name(node_field(value, "ColumnRef", "fields"), 0);
}

int32_t output_position(const Query *query, const char *name)
{
    while (query->arms[0] != NULL) {
        query = query->arms[0];
    }
    for (int32_t i = 0; i < list_length(query->targets); i++) {
        if (strcmp(output_name(list_item(query->targets, i)), name) == 0) {
            return i;
        }
    }
    return -1;
}

const json_t *target_value(const Query *query, int32_t position)
{
    return node_field(list_item(query->targets, position), "ResTarget", "val");
}

static int32_t find_alias(const Query *query, const char *alias)
{
    for (int32_t i = 0; i < query->source_count && *alias != '\0'; i++) {
        if (strcmp(query->sources[i].alias, alias) == 0) {
            return i;
        }
    }
    return -1;
}

/* The sources that the query's stars expand; none if it has no star. */
static Clause starred_sources(Query *query)
{
    Clause starred = {query, 0, 0};
    for (int32_t i = 0; i < list_length(query->targets); i++) {
        const json_t *fields = node_field(target_value(query, i), "ColumnRef", "fields");
        if (fields != NULL && *node_name(fields, 0) == '\0') {
            const int32_t source = find_alias(query, node_name(fields, 1));
            starred = source >= 0 && starred.end_source == 0
                          ? (Clause){query, source, source + 1}
                          : (Clause){query, 0, query->source_count};
        }
    }
    return starred;
}

static int32_t renamed_position(const Source *source, const char *name)
{
    const int32_t count = list_length(source->column_names);
    for (int32_t i = 0; i < count; i++) {
        if (strcmp(node_name(source->column_names, count - 1 - i), name) == 0) {
            return i;
        }
    }
    return -1;
}

static Affinity table_affinity(const Table *table, const char *name)
{
    const int32_t column = table_find_column(table, name);
    if (column == NO_COLUMN) {
        return MAY_HAVE;
    }
    bool is_special = column == table->top.column || is_partition_key(table, column);
    for (int32_t i = 0; i < table->index_count; i++) {
        is_special |= !table->indexes[i].unused && table->indexes[i].columns[0] == column;
    }
    return is_special ? HAS_FOR_SURE : HAS;
}

static Choice choose_source(Translator *translator, Clause sources, const char *name);

static Affinity source_affinity(Translator *translator, const Source *source, const char *name)
{
    if (renamed_position(source, name) >= 0) {
        return HAS_FOR_SURE;
    }
    if (source->use != NO_USE) {
        return table_affinity(table_of_use(translator, source->use), name);
    }
    if (source->query != NULL) {
        Query *arm = source->query;
        while (arm->arms[0] != NULL) {
            arm = arm->arms[0];
        }
        (void)translator_spend(translator, list_length(arm->targets));
        return output_position(arm, name) >= 0
                   ? HAS_FOR_SURE
                   : choose_source(translator, starred_sources(arm), name).affinity;
    }
    return source->function != NULL && strcmp(source->alias, name) == 0 ? HAS_FOR_SURE
                                                                        : CANNOT_HAVE;
}

static Choice choose_source(Translator *translator, Clause sources, const char *name)
{
    Choice choice = {.affinity = CANNOT_HAVE};
    for (int32_t i = sources.first_source; i < sources.end_source && translator_descend(translator);
         i++) {
        const Affinity affinity = source_affinity(translator, &sources.query->sources[i], name);
        translator->depth--;
        choice.is_tie |= affinity == choice.affinity && affinity != CANNOT_HAVE;
        if (affinity > choice.affinity) {
            choice = (Choice){i, affinity, false};
        }
    }
    return choice;
}

static Places place_in_table(Translator *translator, int32_t use, const char *name)
{
    const int32_t column = use_column(translator, use, name);
    Places places = {0};
    if (column != NO_COLUMN) {
        *ARENA_PUSH(&translator->scratch, places.items, places.count) =
            (Place){.use = use, .column = column};
    }
    return places;
}

Places trace_output(Translator *translator, Query *query, int32_t position, const char *name)
{
    Places places = {0};
    if (!translator_descend(translator)) {
        return places;
    }
    if (query->arms[0] != NULL) {
        for (int32_t arm = 0; arm < 2; arm++) {
            const Places more = trace_through(translator, query->arms[arm], position, name);
            for (int32_t i = 0; i < more.count && translator_spend(translator, 2); i++) {
                *ARENA_PUSH(&translator->scratch, places.items, places.count) = more.items[i];
            }
        }
    } else if (position < 0) {
        places = resolve_among(translator, starred_sources(query), name);
    } else if (node_get(target_value(query, position), "ColumnRef") != NULL) {
        places = resolve_node(translator, query, target_value(query, position));
    } else {
        places = (Places){.expression = target_value(query, position), .scope = query};
    }
    translator->depth--;
    return places;
}

static void narrow_reach(Places *places, Reach reach)
{
    for (int32_t i = 0; i < places->count; i++) {
        places->items[i].reach = reach > places->items[i].reach ? reach : places->items[i].reach;
    }
    places->is_materialized |= reach == REACH_NOTHING;
}

Places trace_through(Translator *translator, Query *query, int32_t position, const char *name)
{
    Places places = trace_output(translator, query, position, name);
    narrow_reach(&places, query->reach);
    return places;
}

static Places resolve_in_source(Translator *translator, Query *query, int32_t position,
                                const char *name)
{
    const Source *source = &query->sources[position];
    Places places = {.expression = source->function, .scope = source->function_scope};
    if (source->use != NO_USE) {
        places = place_in_table(translator, source->use, name);
    } else if (source->query != NULL) {
        const int32_t renamed = renamed_position(source, name);
        places = trace_through(translator, source->query,
                               renamed >= 0 ? renamed : output_position(source->query, name), name);
        narrow_reach(&places, source->reach);
    }
    for (int32_t i = 0; i < places.count; i++) {
        places.items[i].query = query;
        places.items[i].source = position;
        places.items[i].through_cte |= source->is_cte;
    }
    places.rows = source->rows;
    return places;
}

Places resolve_among(Translator *translator, Clause sources, const char *name)
{
    const Choice choice = choose_source(translator, sources, name);
    if (choice.affinity == CANNOT_HAVE) {
        return (Places){0};
    }
    if (choice.is_tie && !(sources.query->merges_columns && choice.affinity > MAY_HAVE)) {
        const char *alias = sources.query->sources[choice.source].alias;
        builder_warn(translator->builder,
                     "the column %s could belong to several tables; assumed to be %s.%s", name,
                     alias, name);
    }
    return resolve_in_source(translator, sources.query, choice.source, name);
}

static void mark_correlated(Query *inner, const Query *outer)
{
    for (; inner != outer; inner = inner->outer) {
        inner->is_correlated = true;
    }
}

Places resolve_column(Translator *translator, Query *scope, const json_t *column_ref)
{
    const char *name = node_name(node_get(column_ref, "fields"), 0);
    const char *alias = node_name(node_get(column_ref, "fields"), 1);
    bool may_be_computed = *name == '\0';
    for (Query *query = scope; query != NULL && *name != '\0'; query = query->outer) {
        const Clause sources = {query, 0, query->source_count};
        const int32_t aliased = find_alias(query, alias);
        const bool is_here = *alias != '\0'
                                 ? aliased >= 0
                                 : choose_source(translator, sources, name).affinity != CANNOT_HAVE;
        if (is_here && translator_spend(translator, 1)) {
            mark_correlated(scope, query);
            return aliased >= 0 ? resolve_in_source(translator, query, aliased, name)
                                : resolve_among(translator, sources, name);
        }
        may_be_computed |= query->source_count > 0;
    }
    if (*name != '\0' && *alias != '\0') {
        builder_fail(translator->builder, "%s.%s: no table in FROM is called %s", alias, name,
                     alias);
    } else if (!may_be_computed) {
        builder_fail(translator->builder, "%s is no column here; if it is a variable, write :%s",
                     name, name);
    }
    return (Places){0};
}

Places resolve_node(Translator *translator, Query *scope, const json_t *node)
{
    const json_t *column_ref = node_get(node, "ColumnRef");
    return column_ref != NULL ? resolve_column(translator, scope, column_ref) : (Places){0};
}

void mark_needed(Translator *translator, Places places)
{
    for (int32_t i = 0; i < places.count; i++) {
        const Place place = places.items[i];
        NeededColumns *needed = &translator->needed[place.use];
        bool is_new = translator->statement.uses[place.use].output_columns >= 0;
        for (int32_t j = 0; j < needed->count; j++) {
            is_new &= needed->columns[j] != place.column;
        }
        if (is_new) {
            *ARENA_PUSH(&translator->scratch, needed->columns, needed->count) = place.column;
            translator->statement.uses[place.use].output_columns = needed->count;
        }
    }
}

void mark_all_needed(Translator *translator, const Query *scope, const char *alias)
{
    for (int32_t i = 0; i < scope->source_count && translator_spend(translator, 1); i++) {
        const Source *source = &scope->sources[i];
        if (source->use != NO_USE && (*alias == '\0' || strcmp(source->alias, alias) == 0)) {
            translator->statement.uses[source->use].output_columns = -1;
        }
    }
}
