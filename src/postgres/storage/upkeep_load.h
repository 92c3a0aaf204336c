/* Upkeep as load on the CPUs and the disk that the scripts use. */
#ifndef PARTSIM_POSTGRES_STORAGE_UPKEEP_LOAD_H
#define PARTSIM_POSTGRES_STORAGE_UPKEEP_LOAD_H

#include "postgres/storage/storage.h"

/* Sets the background load, and adds to the scripts' waits for writes. */
void upkeep_load(Storage *storage, const Model *model);

#endif
