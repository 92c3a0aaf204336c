#include "postgres/storage/row_writes.h"

#include "postgres/storage/new_row.h"

#include <math.h>

static double changed_bytes(const Table *table, const WriteAction *action)
{
    int32_t first = table->column_count;
    int32_t last = NO_COLUMN;
    for (int32_t i = 0; i < action->assignment_count; i++) {
        const int32_t column = action->assignments[i].column;
        first = column < first ? column : first;
        last = column > last ? column : last;
    }
    double bytes = 0;
    for (int32_t i = first; i <= last; i++) {
        bytes += column_stored_bytes(&table->columns[i]) * (1 - table->columns[i].null_fraction);
    }
    /* A number mostly keeps its high bytes. */
    return last != NO_COLUMN && type_is_integer(table->columns[last].type.kind)
               ? bytes - table->columns[last].width_bytes + 2
               : bytes;
}

static bool count_sequence(void *count, const Expr *expr)
{
    *(int32_t *)count += expr->kind == EXPR_FUNCTION && expr->sequence != NO_SEQUENCE;
    return true;
}

static bool has_trigger_before(const Table *table, CommandBit command)
{
    for (int32_t i = 0; i < table->trigger_count; i++) {
        const Trigger *trigger = &table->triggers[i];
        if (trigger->timing == FIRES_BEFORE && trigger->for_each_row &&
            (trigger->commands & command) != 0) {
            return true;
        }
    }
    return false;
}

static void note_action(const Query *query, const WriteAction *action, RowWrites *writes)
{
    const Table *table = query->target->table;
    if (action->command == COMMAND_INSERT) {
        int32_t sequences = 0;
        for (int32_t i = 0; i < action->assignment_count; i++) {
            expr_walk(action->assignments[i].value, count_sequence, &sequences);
        }
        writes->sequences = sequences > writes->sequences ? sequences : writes->sequences;
        writes->may_conflict |= query->on_conflict != CONFLICT_NONE;
    } else if (action->command == COMMAND_UPDATE) {
        writes->changes_index |= changes_indexed_column(query->target, action);
        writes->changed_bytes = fmax(writes->changed_bytes, changed_bytes(table, action));
        writes->locks_first |= has_trigger_before(table, ON_UPDATE);
    } else {
        writes->locks_first |= has_trigger_before(table, ON_DELETE);
    }
}

/* A statement may fire itself, so the depth is limited. */
static void note_statement(const Statement *statement, int32_t table, int32_t depth,
                           RowWrites *writes)
{
    enum { DEEPEST = 6 };
    for (int32_t i = 0; i < statement->query_count; i++) {
        const Query *query = statement->queries[i];
        const bool is_target = query->target != NULL && query->target->kind == ENTRY_TABLE &&
                               query->target->table_number == table;
        for (int32_t j = 0; is_target && j < query->action_count; j++) {
            note_action(query, &query->actions[j], writes);
        }
        writes->is_copy |= is_target && statement->is_copy;
    }
    for (int32_t i = 0; depth < DEEPEST && i < statement->nested_count; i++) {
        note_statement(statement->nested[i].statement, table, depth + 1, writes);
    }
}

static bool only_locks(const PageUse *use)
{
    return use->counts.locked > 0 && use->counts.updated + use->counts.deleted == 0;
}

/* A script that locks and changes rows of one table is taken to change those that it locks. */
static double shared_share(const PageMap *map, const PageUse *use)
{
    double locked = 0;
    double changed = 0;
    for (const PageUse *other = map->uses; other < map->uses + map->use_count; other++) {
        if (other->script == use->script && other->class.leaves == use->class.leaves &&
            other->class.kind == PAGES_HEAP) {
            locked += only_locks(other) ? other->counts.dirtied : 0;
            changed +=
                other->counts.updated + other->counts.deleted > 0 ? other->counts.dirtied : 0;
        }
    }
    return fmin(1, changed / locked);
}

RowWrites row_writes_of(const PageMap *map, const PageUse *use)
{
    RowWrites writes = {.shared_share = only_locks(use) ? shared_share(map, use) : 0};
    note_statement(use->statement, use->class.table, 0, &writes);
    return writes;
}
