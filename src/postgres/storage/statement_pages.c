#include "postgres/storage/statement_pages.h"

#include "postgres/plan/scan/value_range.h"
#include "postgres/storage/write_pages.h"

#include <math.h>
#include <stdlib.h>

static int32_t index_led_by(const RangeEntry *entry, const LeafClass *class, const Expr *subject)
{
    for (int32_t i = 0; class->rows > 0 && i < class->indexes->count; i++) {
        const int32_t position = class->indexes->indexes[i];
        const Index *index = &entry->table->indexes[position];
        if (index->method == INDEX_BTREE && index->predicate_sql == NULL &&
            subject_is_index_part(subject, entry, position, 0)) {
            return position;
        }
    }
    return NO_INDEX;
}

/* The planner descends to an end of the index, and asks the visibility map about that row. */
static bool probe_end(Surveyed *surveyed, const ScanLeaves *scan, const LeafGroup *group,
                      const Expr *subject, TouchRole role, double probes)
{
    const RangeEntry *entry = scan->scan->entry;
    const int32_t index = index_led_by(entry, group->class, subject);
    if (index == NO_INDEX) {
        return false;
    }
    const Extent end = role == TOUCH_FIRST ? FIRST_ROW : LAST_ROW;
    const bool by_arrival = group->class->index_sizes[index].runs <= 1;
    Touch touch = {.place = {entry, group->class, {index, 1}},
                   .kind = PAGES_INDEX,
                   .index = index,
                   .role = role,
                   .counts = {.buffers = probes, .visits = fmin(probes, group->leaves.size)},
                   .descents = probes};
    touch.place.box = (RowBox){{
        page_survey_leaves(surveyed->survey, entry->table_number, group->leaves.runs[0]),
        by_arrival ? (Extent){0, 1} : end,
        end,
    }};
    page_survey_add(surveyed->survey, &touch);
    touch.kind = PAGES_MAP;
    touch.index = NO_INDEX;
    page_survey_add(surveyed->survey, &touch);
    return true;
}

static void probe_ends(Surveyed *surveyed, const ScanLeaves *scan)
{
    const TableScan *source = scan->scan;
    for (const LeafGroup *group = scan->groups;
         group != NULL && group < scan->groups + scan->group_count; group++) {
        const double probes = scan->index_ends * group->leaves.size / scan->planned.size;
        for (int32_t i = 0; probes > 0 && i < source->restrictions.count; i++) {
            const Term term = term_of(source->restrictions.items[i], source->entry);
            const TouchRole role = comparison_is_upper(term.comparison) ? TOUCH_LAST : TOUCH_FIRST;
            if (term_is_range(&term) &&
                probe_end(surveyed, scan, group, term.subject, role, probes)) {
                break;
            }
        }
        /* Costing a merge join looks for the other side's extremes among a plain table's values. */
        for (int32_t i = 0; !source->has_children && i < source->equated.count; i++) {
            probe_end(surveyed, scan, group, source->equated.items[i], TOUCH_FIRST, 1);
            probe_end(surveyed, scan, group, source->equated.items[i], TOUCH_LAST, 1);
        }
    }
}

static double locked_rows(const Execution *execution)
{
    double rows = 0;
    for (int32_t i = 0; i < execution->plan->node_count; i++) {
        rows += execution->plan->nodes[i]->kind == PLAN_LOCK_ROWS ? execution->runs[i].rows : 0;
    }
    return rows;
}

void statement_pages_add(PageSurvey *survey, const PlanContext *context, const Execution *execution,
                         bool is_planned)
{
    const Plan *plan = execution->plan;
    Surveyed surveyed = {.survey = survey, .context = context, .execution = execution};
    for (int32_t i = 0; i < execution->scan_count; i++) {
        const ScanLeaves *scan = &execution->scans[i];
        if (is_planned) {
            probe_ends(&surveyed, scan);
        }
        scan_pages_add(&surveyed, scan);
        if (scan->scan->entry->role == ROLE_LOCK_ROWS) {
            found_rows_lock(&surveyed, locked_rows(execution));
        }
        if (plan->statement->returns_rows) {
            found_rows_detoast(&surveyed, scan->scan, execution->runs[plan->root->id].rows);
        }
        for (int32_t j = 0; j < execution->write_count; j++) {
            if (execution->writes[j].source == scan) {
                found_rows_change(&surveyed, &execution->writes[j]);
            }
        }
    }
    for (int32_t i = 0; i < execution->write_count; i++) {
        routed_rows_store(&surveyed, &execution->writes[i]);
    }
    leaf_set_free(&surveyed.leaves);
    free(surveyed.found);
}
