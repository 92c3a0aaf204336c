#include "bind/nested/keys.h"

#include "schema/partitions.h"

#include <math.h>

/* Each has a cached plan of its own. */
typedef enum {
    KEY_FIND_REFERENCED,
    KEY_FIND_REPLACEMENT, /* NO ACTION is content if another row now has the key */
    KEY_FIND_REFERENCING,
    KEY_DELETE,
    KEY_UPDATE,
    KEY_SET_NULL,
    KEY_SET_DEFAULT,
} KeyQuery;

typedef struct {
    Nesting *nesting;
    const RowChange *change;
    const Table *referencing;
    const ForeignKey *key;
    /* The key to look for, and then the one that replaces it. */
    const Expr *parameters[2 * MAX_INDEX_COLUMNS];
    bool is_for_repeats;
} KeyFiring;

static const Expr *key_parameter(void *context, int32_t number)
{
    return ((const KeyFiring *)context)->parameters[number - 1];
}

static void write_relation(Arena *arena, Text *sql, const Table *table, int32_t partition)
{
    const QualifiedName name = partition_name(arena, table, partition);
    text_append(sql, partition_is_partitioned(table, partition) ? "" : "ONLY ");
    text_append_quoted(sql, name.schema, '"');
    text_append_char(sql, '.');
    text_append_quoted(sql, name.name, '"');
}

static void write_assignments(Text *sql, const KeyFiring *firing, KeyQuery query)
{
    const ForeignKey *key = firing->key;
    for (int32_t i = 0; i < key->column_count; i++) {
        text_append(sql, i == 0 ? " SET " : ", ");
        text_append_quoted(sql, firing->referencing->columns[key->columns[i]].name, '"');
        if (query == KEY_UPDATE) {
            text_printf(sql, " = $%d", key->column_count + i + 1);
        } else {
            text_append(sql, query == KEY_SET_NULL ? " = NULL" : " = DEFAULT");
        }
    }
}

static int32_t fullest_leaf(const Table *table, int32_t partition)
{
    const Partition *node = &table->partitions[partition];
    int32_t fullest = node->first_leaf;
    for (int32_t leaf = fullest; leaf < node->end_leaf; leaf++) {
        fullest = table_leaf(table, leaf)->rows > table_leaf(table, fullest)->rows ? leaf : fullest;
    }
    return partition_is_partitioned(table, partition) ? table->leaves[fullest] : partition;
}

static const char *write_query(const KeyFiring *firing, KeyQuery query)
{
    const BindContext *context = firing->nesting->context;
    const ForeignKey *key = firing->key;
    const bool reads_referenced = query <= KEY_FIND_REPLACEMENT;
    const Table *table =
        reads_referenced ? &context->schema->tables[key->referenced_table] : firing->referencing;
    const int32_t *columns = reads_referenced ? key->referenced_columns : key->columns;
    const int32_t partition = reads_referenced ? key->referenced_partition : key->partition;
    const char *const changing = query == KEY_DELETE ? "DELETE FROM " : "UPDATE ";
    Text sql = {0};
    text_append(&sql, query < KEY_DELETE ? "SELECT 1 FROM " : changing);
    write_relation(context->arena, &sql, table,
                   query == KEY_FIND_REPLACEMENT ? fullest_leaf(table, partition) : partition);
    if (query > KEY_DELETE) {
        write_assignments(&sql, firing, query);
    }
    for (int32_t i = 0; i < key->column_count; i++) {
        text_append(&sql, i == 0 ? " WHERE " : " AND ");
        text_append_quoted(&sql, table->columns[columns[i]].name, '"');
        text_printf(&sql, " = $%d", i + 1);
    }
    text_append(&sql, query < KEY_DELETE ? " FOR KEY SHARE" : "");
    return arena_take_text(context->arena, &sql);
}

/* A key with a NULL in it is not checked. */
static const Guard *unless_null(const KeyFiring *firing, const int32_t *columns)
{
    Arena *arena = firing->nesting->context->arena;
    const Guard *guard = NULL;
    for (int32_t i = 0; i < firing->key->column_count; i++) {
        if (!firing->change->entry->table->columns[columns[i]].not_null) {
            const Expr *is_null = expr_make(arena, (Expr){.kind = EXPR_IS_NULL,
                                                          .type.kind = TYPE_BOOLEAN,
                                                          .arguments = &firing->parameters[i],
                                                          .argument_count = 1,
                                                          .sequence = NO_SEQUENCE});
            guard =
                guard_new(arena, (Guard){.kind = GUARD_UNLESS, .expr = is_null, .outer = guard});
        }
    }
    return guard;
}

static const Statement *bind_key_query(KeyFiring *firing, KeyQuery query, int32_t plan_count)
{
    Nesting *nesting = firing->nesting;
    const BindHooks hooks = {.origin = nesting->hooks->origin,
                             .depth = nesting->hooks->depth + 1,
                             .context = firing,
                             .parameter = key_parameter,
                             .bypasses_row_security = true};
    const char *sql = write_query(firing, query);
    Error error;
    Statement *statement = nesting->bind(nesting->context, &hooks, sql, &error);
    if (statement == NULL) {
        bind_warn(nesting->context, hooks.origin, "the foreign key %s is not counted: %s",
                  firing->key->name, error.message);
        return NULL;
    }
    statement->id = nesting_plan_id(nesting, firing->key, query, plan_count);
    return statement;
}

static void add_query(KeyFiring *firing, KeyQuery query)
{
    Nesting *nesting = firing->nesting;
    const ForeignKey *key = firing->key;
    const bool is_check = query == KEY_FIND_REFERENCED;
    /* A cascade that leads back to its own key is followed twice, and then finds nothing. */
    const int32_t rounds = is_check ? 0 : nesting_depth_of(nesting, key);
    if (rounds > 1 || !nesting_enter(nesting, key, key->name)) {
        return;
    }
    const int32_t plan_count = plans_for_leaves(firing->change->entry->table);
    const Statement *statement = bind_key_query(firing, query, plan_count);
    nesting_leave(nesting);
    const ReferentialAction action =
        firing->change->action->command == COMMAND_DELETE ? key->on_delete : key->on_update;
    const bool is_certain = query < KEY_DELETE || rounds > 0 ||
                            nesting_is_unreferenced(nesting, firing->change, firing->referencing);
    if (statement == NULL) {
        return;
    }
    nesting_add(nesting,
                (NestedStatement){
                    .kind = is_check ? NESTED_KEY_CHECK : NESTED_KEY_ACTION,
                    .owner = key->name,
                    .statement = statement,
                    .target = firing->change->entry,
                    .partition = is_check ? key->partition : key->referenced_partition,
                    .command = firing->change->action->command,
                    .guard = unless_null(firing, is_check ? key->columns : key->referenced_columns),
                    .plan_count = plan_count,
                    .found_rows = is_certain ? (double)is_check : NAN,
                    .for_each_row = true,
                    .is_for_repeats = firing->is_for_repeats,
                    .is_for_moves = firing->change->is_move,
                    .is_deferred = key->is_deferred && (is_check || action == ACTION_NONE),
                    .reads_own_leaf = query == KEY_FIND_REPLACEMENT,
                });
}

/* False if the change leaves the key alone, or makes it NULL. */
static bool set_parameters(KeyFiring *firing, const int32_t *columns, bool wants_old)
{
    Arena *arena = firing->nesting->context->arena;
    const RowChange *change = firing->change;
    const int32_t count = firing->key->column_count;
    /* The check of a row's earlier version may not have run yet, so it is made again. */
    bool fires = change->action->command != COMMAND_UPDATE ||
                 (!wants_old && nesting_wrote_row(firing->nesting, change));
    for (int32_t i = 0; i < count; i++) {
        const SqlType type = change->entry->table->columns[columns[i]].type;
        const Expr *new = change_new_value(arena, change, columns[i]);
        const Expr *sought = wants_old ? change_old_value(arena, change, columns[i]) : new;
        if (sought->kind == EXPR_CONSTANT && sought->constant.kind == DATUM_NULL) {
            return false;
        }
        fires = fires || change_alters(arena, change, columns[i]);
        firing->parameters[i] =
            parameter_for(arena, arena_printf(arena, "$%d", i + 1), type, sought, true);
        firing->parameters[count + i] =
            parameter_for(arena, arena_printf(arena, "$%d", count + i + 1), type, new, true);
    }
    firing->is_for_repeats = !fires && !wants_old && firing->nesting->hooks->depth > 0 &&
                             change_has_fixed_rows(arena, change);
    return fires || firing->is_for_repeats;
}

static void add_action(KeyFiring *firing)
{
    const bool deletes = firing->change->action->command == COMMAND_DELETE;
    const ReferentialAction action = deletes ? firing->key->on_delete : firing->key->on_update;
    if (action == ACTION_CASCADE) {
        add_query(firing, deletes ? KEY_DELETE : KEY_UPDATE);
    } else if (action == ACTION_SET_NULL || action == ACTION_SET_DEFAULT) {
        add_query(firing, action == ACTION_SET_NULL ? KEY_SET_NULL : KEY_SET_DEFAULT);
    }
    /* A default may be the very key that has gone, so SET DEFAULT ends as NO ACTION does. */
    if (action == ACTION_NONE || action == ACTION_SET_DEFAULT) {
        add_query(firing, KEY_FIND_REPLACEMENT);
    }
    if (action != ACTION_CASCADE && action != ACTION_SET_NULL) {
        add_query(firing, KEY_FIND_REFERENCING);
    }
}

static void add_actions(Nesting *nesting, const RowChange *change, const Table *referencing)
{
    for (int32_t i = 0; i < referencing->foreign_key_count; i++) {
        const ForeignKey *key = &referencing->foreign_keys[i];
        KeyFiring firing = {nesting, change, referencing, key, {0}, false};
        if (key->referenced_table == change->entry->table_number &&
            change_reaches(change, key->referenced_partition) &&
            set_parameters(&firing, key->referenced_columns, true)) {
            add_action(&firing);
        }
    }
}

void nest_foreign_keys(Nesting *nesting, const RowChange *change)
{
    const Schema *schema = nesting->context->schema;
    const Table *table = change->entry->table;
    const QueryCommand command = change->action->command;
    for (int32_t i = 0; command != COMMAND_INSERT && i < schema->table_count; i++) {
        add_actions(nesting, change, &schema->tables[i]);
    }
    for (int32_t i = 0; command != COMMAND_DELETE && i < table->foreign_key_count; i++) {
        const ForeignKey *key = &table->foreign_keys[i];
        KeyFiring firing = {nesting, change, table, key, {0}, false};
        if (change_reaches(change, key->partition) &&
            set_parameters(&firing, key->columns, false)) {
            add_query(&firing, KEY_FIND_REFERENCED);
        }
    }
}
