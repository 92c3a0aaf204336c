/* Collects what sampled runs of the scripts touch, and makes the uses of a PageMap from that. */
#ifndef PARTSIM_POSTGRES_STORAGE_PAGE_SURVEY_H
#define PARTSIM_POSTGRES_STORAGE_PAGE_SURVEY_H

#include "postgres/catalog/leaf_set.h"
#include "postgres/plan/context.h"
#include "postgres/storage/placement.h"

typedef enum {
    READ_RANDOM,
    READ_IN_ORDER, /* page by page, which the kernel notices */
    READ_BITMAP,
    READ_SEQUENTIAL,
} ReadPattern;

/* Touches of different roles are drawn in different ways, and so are kept apart. */
typedef enum {
    TOUCH_ROWS,
    TOUCH_FIRST,
    TOUCH_LAST,
    TOUCH_CHANGE,
    TOUCH_NEW,
    TOUCH_MOVED
} TouchRole;

/* Where some rows of a class's leaves are. */
typedef struct {
    const RangeEntry *entry;
    const LeafClass *leaves;
    RowOrder order;
    RowBox box;
} RowPlace;

typedef struct {
    RowPlace place;
    PageKind kind;
    int32_t index;
    TouchRole role;
    ReadPattern pattern;
    bool has_ring;     /* if its table is large */
    PageCounts counts; /* of an index: at level 0 */
    double descents;   /* through the levels above */
} Touch;

typedef struct PageSurvey PageSurvey;

PageSurvey *page_survey_new(const Scenario *scenario, const Catalog *catalog, PageMap *map);
void page_survey_free(PageSurvey *survey);
void page_survey_begin_run(PageSurvey *survey);
/* What follows is done `times` times, for that statement of a client. */
void page_survey_begin_call(PageSurvey *survey, const Statement *statement, double times);
void page_survey_add(PageSurvey *survey, const Touch *touch);
/* Adds the uses of the runs since the last such call to the map. */
void page_survey_end_script(PageSurvey *survey, int32_t script);

/* Where neighbouring leaves of one class are among all of that class. */
Extent page_survey_leaves(PageSurvey *survey, int32_t table, LeafRun run);
/* The share of the rows that an index has. The context is only needed when it is first asked. */
double page_survey_held(PageSurvey *survey, const PlanContext *context, const RangeEntry *entry,
                        int32_t index);

#endif
