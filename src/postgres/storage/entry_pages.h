/* The pages of indexes that the entries of new rows land on. */
#ifndef PARTSIM_POSTGRES_STORAGE_ENTRY_PAGES_H
#define PARTSIM_POSTGRES_STORAGE_ENTRY_PAGES_H

#include "postgres/storage/scan_pages.h"

/* Rows that are written to some alike leaves. */
typedef struct {
    Surveyed *surveyed;
    const WriteAction *action;
    RowPlace place; /* of their old versions, or the end of the heap */
    double rows;
    PlanContext context;
    Bindings bindings;
    int32_t node; /* one of those leaves */
    bool is_hot;  /* they need entries only if they find no room on their pages */
} Batch;

/* Of the row that the batch's bindings mean. */
RowPlace entry_place(const Batch *batch, int32_t position);
void insert_all_entries(Batch batch);

#endif
