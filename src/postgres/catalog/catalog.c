#include "postgres/catalog/catalog.h"

#include "postgres/cost/mechanisms.h"
#include "schema/partitions.h"

#include <stdlib.h>

enum {
    FIRST_USER_OID = 16384,
    OIDS_OF_A_TABLE = 3, /* itself, its row type and that type's array type */
    OIDS_OF_A_VIEW = 4,  /* and its rule */
    OIDS_OF_A_FOREIGN_KEY = 3,
    TOAST_RELATIONS = 2,
    BLOCK_RELATIONS = 8,
};

/* Nodes with neighbouring numbers and the same relations: each has itself, then its indexes, then
 * perhaps a TOAST table and its index. Views and sequences have one stretch each. */
typedef struct {
    RelationKind kind;
    int32_t table;
    int32_t first_node;
    RelationId first;
    RelationId end;
    int32_t width;
    const IndexSet *indexes;
    uint32_t first_oid;
    uint32_t oid_step;
    uint32_t first_index_oid;
    uint32_t index_oid_step;
} NodeStretch;

typedef struct {
    int32_t *stretch_of_node;
    LeafClasses classes;
} CatalogTable;

struct Catalog {
    Arena arena;
    const Schema *schema;
    CatalogTable *tables;
    NodeStretch *stretches;
    int32_t stretch_count;
    int32_t *stretch_of_block; /* of the first of each BLOCK_RELATIONS relations */
    int32_t relation_count;
    RelationId first_view;
    RelationId first_sequence;
};

static const IndexSet NO_INDEXES = {0};

static bool has_toast(const NodeStretch *stretch)
{
    return stretch->width > 1 + stretch->indexes->count;
}

static int32_t add_node(Catalog *catalog, NodeStretch like, bool toasts)
{
    like.width = 1 + like.indexes->count + (toasts ? TOAST_RELATIONS : 0);
    like.first = catalog->relation_count;
    like.end = catalog->relation_count += like.width;
    NodeStretch *last =
        catalog->stretch_count > 0 ? &catalog->stretches[catalog->stretch_count - 1] : NULL;
    if (last != NULL && last->kind == like.kind && last->table == like.table &&
        last->first_node + (last->end - last->first) / last->width == like.first_node &&
        index_sets_equal(last->indexes, like.indexes)) {
        last->end = like.end;
    } else {
        *ARENA_PUSH(&catalog->arena, catalog->stretches, catalog->stretch_count) = like;
    }
    return catalog->stretch_count - 1;
}

/* Parents come first, then the other leaves. */
static void number_relations(Catalog *catalog, int32_t number)
{
    const Table *table = &catalog->schema->tables[number];
    CatalogTable *entry = &catalog->tables[number];
    const bool toasts = table_has_toast(table);
    entry->stretch_of_node = ARENA_NEW(&catalog->arena, int32_t, table->partition_count);
    for (int32_t i = 0; i < table->partition_count + table->leaf_count; i++) {
        const bool for_parents = i < table->partition_count;
        const int32_t node = for_parents ? i : table->leaves[i - table->partition_count];
        if ((table->partitions[node].key != NO_KEY) == for_parents) {
            const bool is_divided = partition_is_partitioned(table, node);
            const NodeStretch like = {.kind =
                                          is_divided ? RELATION_PARTITIONED_TABLE : RELATION_TABLE,
                                      .table = number,
                                      .first_node = node,
                                      .indexes = table->partitions[node].indexes};
            entry->stretch_of_node[node] = add_node(catalog, like, toasts && !is_divided);
        }
    }
}

/* Defaults, constraints and triggers take OIDs too, again in each partition. */
static int32_t definition_oids(const Table *table, bool numbers_not_null)
{
    int32_t oids = table->check_count + OIDS_OF_A_FOREIGN_KEY * table->foreign_key_count;
    for (int32_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        oids += numbers_not_null && column->not_null;
        oids += column->default_sql != NULL || column->generated_sql != NULL ||
                (column->sequence != NO_SEQUENCE && column->identity == IDENTITY_NONE);
    }
    for (int32_t i = 0; i < table->index_count; i++) {
        oids += table->indexes[i].constraint != BACKS_NOTHING;
    }
    for (int32_t i = 0; i < table->trigger_count; i++) {
        oids += table->triggers[i].for_each_row;
    }
    return oids;
}

static int32_t own_oids(const Scenario *scenario, const Table *table)
{
    const int32_t not_null = scenario->mechanisms[MECHANISM_NOT_NULL_OIDS];
    const bool has_check =
        partition_strategy(table, 0) == PARTITION_INHERITANCE || table->check_terms > 0;
    return OIDS_OF_A_TABLE + (has_check ? 1 : 0) + (table_has_toast(table) ? TOAST_RELATIONS : 0) +
           (table->is_from_ddl ? definition_oids(table, not_null != 0) : not_null);
}

/* A partitioned index gives each new partition its indexes at once, so their OIDs lie between the
 * partitions'. Indexes made afterwards lie together, after the last partition. */
static uint32_t assign_oids(const Scenario *scenario, const Table *table, NodeStretch *first,
                            const NodeStretch *end, uint32_t oid)
{
    const int32_t own = own_oids(scenario, table);
    const bool inherits_indexes = partition_is_partitioned(table, 0) &&
                                  table->partitions[0].indexes->count > 0 &&
                                  scenario->mechanisms[MECHANISM_PARTITIONING] == PARTITIONING_FULL;
    for (NodeStretch *stretch = first; stretch < end; stretch++) {
        const int32_t natural = own + (inherits_indexes ? stretch->indexes->count : 0);
        const int32_t step = table->oid_stride > 0 ? table->oid_stride : natural;
        stretch->first_oid = oid;
        stretch->oid_step = (uint32_t)step;
        if (inherits_indexes && step >= stretch->width) {
            const int32_t before = step >= natural ? own : stretch->width - stretch->indexes->count;
            stretch->first_index_oid = oid + (uint32_t)before;
            stretch->index_oid_step = (uint32_t)step;
        }
        oid += (uint32_t)((stretch->end - stretch->first) / stretch->width) * stretch->oid_step;
    }
    for (NodeStretch *stretch = first; stretch < end; stretch++) {
        if (stretch->index_oid_step == 0) {
            stretch->first_index_oid = oid;
            stretch->index_oid_step =
                (uint32_t)(table->is_from_ddl ? stretch->indexes->count : table->index_count);
            oid += (uint32_t)((stretch->end - stretch->first) / stretch->width) *
                   stretch->index_oid_step;
        }
    }
    return oid;
}

static uint32_t add_plain_relations(Catalog *catalog, RelationKind kind, int32_t count,
                                    uint32_t oid, uint32_t oid_step)
{
    for (int32_t i = 0; i < count; i++) {
        const NodeStretch like = {.kind = kind,
                                  .table = NO_TABLE,
                                  .first_node = i,
                                  .indexes = &NO_INDEXES,
                                  .first_oid = oid,
                                  .oid_step = oid_step};
        add_node(catalog, like, false);
    }
    return oid + (uint32_t)count * oid_step;
}

static void index_blocks(Catalog *catalog)
{
    const int32_t blocks = (catalog->relation_count + BLOCK_RELATIONS - 1) / BLOCK_RELATIONS;
    catalog->stretch_of_block = ARENA_NEW(&catalog->arena, int32_t, blocks);
    for (int32_t block = 0, stretch = 0; block < blocks; block++) {
        while (catalog->stretches[stretch].end <= block * BLOCK_RELATIONS) {
            stretch++;
        }
        catalog->stretch_of_block[block] = stretch;
    }
}

Catalog *catalog_new(const Scenario *scenario)
{
    const Schema *schema = &scenario->schema;
    Catalog *catalog = NEW(Catalog, 1);
    catalog->schema = schema;
    catalog->tables = ARENA_NEW(&catalog->arena, CatalogTable, schema->table_count);
    uint32_t oid = FIRST_USER_OID;
    for (int32_t i = 0; i < schema->table_count; i++) {
        const int32_t first = catalog->stretch_count;
        number_relations(catalog, i);
        oid = assign_oids(scenario, &schema->tables[i], catalog->stretches + first,
                          catalog->stretches + catalog->stretch_count, oid);
        catalog->tables[i].classes =
            leaf_classes_find(&catalog->arena, &schema->tables[i],
                              scenario->mechanisms[MECHANISM_BTREE_DEDUPLICATION] != 0);
    }
    catalog->first_view = catalog->relation_count;
    oid = add_plain_relations(catalog, RELATION_VIEW, schema->view_count, oid, OIDS_OF_A_VIEW);
    catalog->first_sequence = catalog->relation_count;
    add_plain_relations(catalog, RELATION_SEQUENCE, schema->sequence_count, oid, 1);
    index_blocks(catalog);
    return catalog;
}

void catalog_free(Catalog *catalog)
{
    if (catalog != NULL) {
        arena_free(&catalog->arena);
        free(catalog);
    }
}

int32_t catalog_relation_count(const Catalog *catalog)
{
    return catalog->relation_count;
}

static const NodeStretch *stretch_of_node(const Catalog *catalog, int32_t table, int32_t partition)
{
    return &catalog->stretches[catalog->tables[table].stretch_of_node[partition]];
}

static RelationId node_relation(const NodeStretch *stretch, int32_t partition)
{
    return stretch->first + (partition - stretch->first_node) * stretch->width;
}

RelationId catalog_partition(const Catalog *catalog, int32_t table, int32_t partition)
{
    return node_relation(stretch_of_node(catalog, table, partition), partition);
}

const IndexSet *catalog_indexes(const Catalog *catalog, int32_t table, int32_t partition)
{
    return stretch_of_node(catalog, table, partition)->indexes;
}

RelationId catalog_index(const Catalog *catalog, int32_t table, int32_t partition, int32_t index)
{
    const NodeStretch *stretch = stretch_of_node(catalog, table, partition);
    const IndexSet *set = stretch->indexes;
    int32_t slot = index >= 0 && index < set->count && set->indexes[index] == index ? index : 0;
    while (slot < set->count && set->indexes[slot] != index) {
        slot++;
    }
    return slot < set->count ? node_relation(stretch, partition) + 1 + slot : NO_RELATION;
}

RelationId catalog_toast_table(const Catalog *catalog, int32_t table, int32_t partition)
{
    const NodeStretch *stretch = stretch_of_node(catalog, table, partition);
    return has_toast(stretch) ? node_relation(stretch, partition) + 1 + stretch->indexes->count
                              : NO_RELATION;
}

RelationId catalog_toast_index(const Catalog *catalog, int32_t table, int32_t partition)
{
    const RelationId toast = catalog_toast_table(catalog, table, partition);
    return toast == NO_RELATION ? NO_RELATION : toast + 1;
}

RelationId catalog_view(const Catalog *catalog, int32_t view)
{
    return catalog->first_view + view;
}

RelationId catalog_sequence(const Catalog *catalog, int32_t sequence)
{
    return catalog->first_sequence + sequence;
}

static const NodeStretch *stretch_of_relation(const Catalog *catalog, RelationId relation)
{
    const NodeStretch *stretch =
        &catalog->stretches[catalog->stretch_of_block[relation / BLOCK_RELATIONS]];
    while (stretch->end <= relation) {
        stretch++;
    }
    return stretch;
}

uint32_t catalog_oid(const Catalog *catalog, RelationId relation)
{
    if (relation >= catalog->relation_count) {
        return UINT32_MAX - (uint32_t)relation;
    }
    const NodeStretch *stretch = stretch_of_relation(catalog, relation);
    const uint32_t position = (uint32_t)((relation - stretch->first) / stretch->width);
    const uint32_t slot = (uint32_t)((relation - stretch->first) % stretch->width);
    const uint32_t indexes = (uint32_t)stretch->indexes->count;
    if (slot > 0 && slot <= indexes) {
        return stretch->first_index_oid + position * stretch->index_oid_step + slot - 1;
    }
    return stretch->first_oid + position * stretch->oid_step + (slot > 0 ? slot - indexes : 0);
}

RelationInfo catalog_describe(const Catalog *catalog, RelationId relation)
{
    if (relation >= catalog->relation_count) {
        return (RelationInfo){RELATION_TABLE, NO_TABLE, NO_PARTITION, NO_INDEX};
    }
    const NodeStretch *stretch = stretch_of_relation(catalog, relation);
    const int32_t slot = (relation - stretch->first) % stretch->width;
    const int32_t node = stretch->first_node + (relation - stretch->first) / stretch->width;
    RelationInfo info = {stretch->kind, stretch->table,
                         stretch->table == NO_TABLE ? NO_PARTITION : node, NO_INDEX};
    if (stretch->table == NO_TABLE) {
        info.index = node;
    } else if (slot > stretch->indexes->count) {
        info.kind = slot == stretch->width - 1 ? RELATION_TOAST_INDEX : RELATION_TOAST_TABLE;
    } else if (slot > 0) {
        info.kind = stretch->kind == RELATION_TABLE ? RELATION_INDEX : RELATION_PARTITIONED_INDEX;
        info.index = stretch->indexes->indexes[slot - 1];
    }
    return info;
}

const char *catalog_relation_name(Arena *arena, const Catalog *catalog, RelationId relation)
{
    const Schema *schema = catalog->schema;
    const RelationInfo info = catalog_describe(catalog, relation);
    if (relation >= catalog->relation_count) {
        return "a new relation";
    }
    if (info.table == NO_TABLE) {
        return info.kind == RELATION_VIEW ? schema->views[info.index].name.name
                                          : schema->sequences[info.index].name.name;
    }
    const Table *table = &schema->tables[info.table];
    if (info.kind == RELATION_TOAST_TABLE || info.kind == RELATION_TOAST_INDEX) {
        const RelationId owner = catalog_partition(catalog, info.table, info.partition);
        return arena_printf(arena, "pg_toast_%u%s", catalog_oid(catalog, owner),
                            info.kind == RELATION_TOAST_INDEX ? "_index" : "");
    }
    return info.index == NO_INDEX ? partition_name(arena, table, info.partition).name
                                  : partition_index_name(arena, table, info.partition, info.index);
}

int32_t catalog_class_count(const Catalog *catalog, int32_t table)
{
    return catalog->tables[table].classes.class_count;
}

const LeafClass *catalog_class(const Catalog *catalog, int32_t table, int32_t number)
{
    return &catalog->tables[table].classes.classes[number];
}

const LeafClass *catalog_leaf_class(const Catalog *catalog, int32_t table, int32_t leaf,
                                    int32_t *end)
{
    const LeafClasses *classes = &catalog->tables[table].classes;
    const ClassRun run = classes->runs[classes->run_of_leaf[leaf]];
    if (end != NULL) {
        *end = run.end;
    }
    return &classes->classes[run.class];
}
