/* What the prices of a command's actions are made of: the sizes of relations, and reading, sorting
 * and writing. */
#ifndef PARTSIM_POSTGRES_EXECUTE_ACTION_PRICER_H
#define PARTSIM_POSTGRES_EXECUTE_ACTION_PRICER_H

#include "postgres/execute/action_work.h"

/* What a sort or a hash table adds to a key: its slot, its header and its chunk's. */
enum { SORT_ENTRY_OVERHEAD_BYTES = 48 };

typedef struct {
    const SchemaVersion *version;
    LeafClasses *classes; /* by table, found when first needed */
} VersionSizes;

typedef struct {
    const CommandContext *context;
    const Server *settings;
    Arena arena;
    VersionSizes before;
    VersionSizes after;
    bool *is_loaded;  /* by RelationNumber; NULL on a connection that has run a command */
    ActionTime *time; /* of the action at hand */
    double sharers;   /* the processes among which its work is divided */
} ActionPricer;

/* A table, a partition or an index, with a leaf that is like its own. */
typedef struct {
    RelationInfo place;
    const Table *table; /* NULL if no version has it */
    const LeafClass *class;
} SizedRelation;

void pricer_charge(ActionPricer *pricer, Cost cost, double count);
/* In one version; the two that follow try the other as well. */
SizedRelation pricer_find(ActionPricer *pricer, VersionSizes *sizes, RelationNumber relation);
SizedRelation sized_before(ActionPricer *pricer, RelationNumber relation);
SizedRelation sized_after(ActionPricer *pricer, RelationNumber relation);
double sized_heap_pages(SizedRelation leaf, double rows);
double sized_toast_pages(SizedRelation leaf, double rows);
double sized_index_pages(const ActionPricer *pricer, SizedRelation index, double rows);
void pricer_read_pages(ActionPricer *pricer, double pages, double table_pages);
void pricer_wait_for_writes(ActionPricer *pricer, double pages);
void pricer_write_pages(ActionPricer *pricer, double pages);
/* Of all leaves of its table, which compete for the caches. */
double sized_table_pages(SizedRelation leaf);
/* Reads so many rows of a leaf, with their pages. */
void pricer_scan(ActionPricer *pricer, SizedRelation leaf, double rows);
double sort_comparisons(double count, bool is_sorted);
void pricer_compare_values(ActionPricer *pricer, SqlType type, double comparisons);

#endif
