/* The files that a process keeps open: beyond its capacity, the least recently used is closed. */
#ifndef PARTSIM_STRUCTURES_OPEN_FILES_H
#define PARTSIM_STRUCTURES_OPEN_FILES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct OpenFiles OpenFiles;

/* `capacity` is at least 1. Files are numbered densely from 0: memory is 4 bytes a number. */
OpenFiles *open_files_new(int32_t capacity);
void open_files_free(OpenFiles *files);

int32_t open_files_count(const OpenFiles *files);
/* Uses the file, in constant time. True if it was open already. */
bool open_files_touch(OpenFiles *files, int32_t file);

#endif
