/* The numbers, OIDs and sizes of relations. */
#include "support/schemas.h"

#include "base/number.h"
#include "postgres/catalog/catalog.h"

static RelationId relation_described(const Catalog *catalog, RelationInfo info)
{
    switch (info.kind) {
    case RELATION_INDEX:
    case RELATION_PARTITIONED_INDEX:
        return catalog_index(catalog, info.table, info.partition, info.index);
    case RELATION_TOAST_TABLE:
        return catalog_toast_table(catalog, info.table, info.partition);
    case RELATION_TOAST_INDEX:
        return catalog_toast_index(catalog, info.table, info.partition);
    case RELATION_VIEW:
        return catalog_view(catalog, 0);
    case RELATION_SEQUENCE:
        return catalog_sequence(catalog, 0);
    default:
        return catalog_partition(catalog, info.table, info.partition);
    }
}

static void every_relation_has_one_number_and_one_oid(void **state)
{
    Arena arena = {0};
    Scenario *scenario =
        scenario_of(scenario_with_ddl(&arena,
                                      SHOP_DDL " create index own on orders_2 (state);\n"
                                               " create sequence s;\n create view v as select 1;\n",
                                      ""),
                    NULL);
    Catalog *catalog = catalog_new(scenario);
    int32_t counts[RELATION_SEQUENCE + 1] = {0};
    (void)state;
    for (RelationId relation = 0; relation < catalog_relation_count(catalog); relation++) {
        const RelationInfo info = catalog_describe(catalog, relation);
        assert_int_equal(relation_described(catalog, info), relation);
        counts[info.kind]++;
        for (RelationId other = 0; other < relation; other++) {
            assert_int_not_equal(catalog_oid(catalog, other), catalog_oid(catalog, relation));
        }
    }
    const int32_t expected[] = {7, 1, 2 + 5 * 3 + 1 + 1, 3, 6, 6, 1, 1};
    assert_memory_equal(counts, expected, sizeof counts);
    assert_string_equal(catalog_relation_name(&arena, catalog, catalog_view(catalog, 0)), "v");
    catalog_free(catalog);
    scenario_free(scenario);
    arena_free(&arena);
}

/* A table takes three OIDs, and its NOT NULL constraint one more in 18. */
static void partitions_oids_are_as_far_apart_as_on_a_server(void **state)
{
    static const struct {
        const char *settings;
        uint32_t step;
    } CASES[] = {{"server.version=17", 4},
                 {"server.version=18", 5},
                 {"server.version=10", 3},
                 {"t.oid_stride=16", 16}};
    (void)state;
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        Scenario *scenario =
            scenario_of("[table t]\npartition_by = range\nkey = id\npartitions = 5\nindexes = id\n"
                        "[script q]\nsql = select * from t where id = 1\n",
                        CASES[i].settings);
        Catalog *catalog = catalog_new(scenario);
        assert_int_equal(catalog_oid(catalog, catalog_partition(catalog, 0, 3)) -
                             catalog_oid(catalog, catalog_partition(catalog, 0, 2)),
                         CASES[i].step);
        catalog_free(catalog);
        scenario_free(scenario);
    }
}

/* As measured on PostgreSQL 18, with random accounts and tokens, and indexes that were there first.
 */
static void sizes_are_near_a_real_servers(void **state)
{
    static const struct {
        const char *settings;
        double heap_mb;
        double index_mb;
    } CASES[] = {
        {NULL, 262.3, 183.8},
        {"events.partition_by=range;events.key=created_at;events.partitions=4", 262.3, 196.9},
        {"events.partition_by=range;events.key=created_at;events.partitions=64", 262.5, 225.9},
        {"events.partition_by=hash;events.key=account_id;events.partitions=16", 262.4, 182.8},
    };
    Arena arena = {0};
    const char *text = scenario_with_ddl(
        &arena,
        " create table events (id bigint, account_id bigint, token uuid, created_at timestamptz, "
        "note char(60));\n"
        " create index on events (id);\n create index on events (account_id);\n"
        " create index on events (token);\n create index on events (created_at);\n",
        "[table events]\nrows = 2048000\nspan.created_at = 64 days\ndistinct.account_id = "
        "100000\n");
    (void)state;
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        Scenario *scenario = scenario_of(text, CASES[i].settings);
        Catalog *catalog = catalog_new(scenario);
        double heap_pages = 0;
        double index_pages = 0;
        for (int32_t number = 0; number < catalog_class_count(catalog, 0); number++) {
            const LeafClass *class = catalog_class(catalog, 0, number);
            heap_pages += class->pages * class->leaf_count;
            for (int32_t index = 0; index < class->indexes->count; index++) {
                index_pages += class->index_sizes[index].pages * class->leaf_count;
            }
        }
        assert_near(heap_pages * PAGE_BYTES / BYTES_PER_MB, CASES[i].heap_mb, 0.01);
        assert_near(index_pages * PAGE_BYTES / BYTES_PER_MB, CASES[i].index_mb, 0.05);
        catalog_free(catalog);
        scenario_free(scenario);
    }
    arena_free(&arena);
}

static void an_inheritance_parent_holds_none_of_its_childrens_rows(void **state)
{
    Scenario *scenario =
        scenario_of("[table t]\npartition_by = inheritance\nkey = id\npartitions = 5\n"
                    "[script q]\nsql = select * from t\n",
                    NULL);
    Catalog *catalog = catalog_new(scenario);
    int32_t end = 0;
    (void)state;
    assert_true(catalog_leaf_class(catalog, 0, 0, NULL)->pages == 0);
    assert_true(catalog_leaf_class(catalog, 0, 1, &end)->pages > 0);
    assert_int_equal(end, 6);
    catalog_free(catalog);
    scenario_free(scenario);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_relation_has_one_number_and_one_oid),
        cmocka_unit_test(partitions_oids_are_as_far_apart_as_on_a_server),
        cmocka_unit_test(sizes_are_near_a_real_servers),
        cmocka_unit_test(an_inheritance_parent_holds_none_of_its_childrens_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
