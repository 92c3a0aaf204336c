/* On which pages of a heap or an index some rows lie. */
#ifndef PARTSIM_POSTGRES_STORAGE_PLACEMENT_H
#define PARTSIM_POSTGRES_STORAGE_PLACEMENT_H

#include "postgres/storage/density.h"

/* The rows that boxes stand for. */
typedef struct {
    int32_t key_index; /* whose order AXIS_KEY follows, or NO_INDEX */
    double held;       /* the share of a box's rows that are meant: those of a partial index */
} RowOrder;

/* The files of one class of pages. */
typedef struct {
    const Table *table;
    PageClass class;
    double pages; /* of each */
} PageFile;

/* Pages in each leaf of a box. */
typedef struct {
    Extent place;
    double pages;
    bool is_scattered; /* they lie anywhere, and more rows would meet more of them */
} Region;

/* `held` is the share of the rows that an index has. */
PageFile page_file(const Table *table, PageClass class, double held);
/* In each of its leaves. */
double box_rows(const LeafClass *leaves, RowOrder order, const RowBox *box);
Region page_region(const PageFile *file, RowOrder order, const RowBox *box);

/* The different pages among so many that `touches` random ones meet. */
double pages_met(double pages, double touches);

#endif
