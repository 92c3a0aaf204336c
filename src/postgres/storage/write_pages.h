/* The pages that storing, changing and locking rows touch. */
#ifndef PARTSIM_POSTGRES_STORAGE_WRITE_PAGES_H
#define PARTSIM_POSTGRES_STORAGE_WRITE_PAGES_H

#include "postgres/storage/scan_pages.h"

/* These three follow scan_pages_add, and are about the rows that it found. */
void found_rows_change(Surveyed *surveyed, const Write *write);
void found_rows_lock(Surveyed *surveyed, double rows);
void found_rows_detoast(Surveyed *surveyed, const TableScan *scan, double rows);
/* The rows that a write sends to their leaves: new, moved and conflicting ones. */
void routed_rows_store(Surveyed *surveyed, const Write *write);

#endif
