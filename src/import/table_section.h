/* What DDL cannot say of a table, as a scenario's [table] sections. */
#ifndef PARTSIM_IMPORT_TABLE_SECTION_H
#define PARTSIM_IMPORT_TABLE_SECTION_H

#include "import/inventory.h"

typedef struct {
    int32_t table; /* its position in the schema */
    const char *name;
    const char *text; /* with the sections of its partitions */
    bool has_rows;
    bool lacks_statistics;
    bool is_chosen; /* by --table */
    bool is_used;   /* by an imported statement */
} TableSection;

/* NAN for a dump. */
double real_table_rows(const Inventory *inventory, const Table *table);
/* `names` has those of the sections so far, and gains the new ones. */
TableSection table_section(Inventory *inventory, int32_t position, Words *names);
/* A statement that looks rows up by the table's key. */
const char *table_lookup_sql(Arena *arena, const Table *table);

#endif
