/* The comments by which goose, dbmate and sql-migrate divide a file into its two directions. */
#ifndef PARTSIM_STUDY_MIGRATION_TOOL_MARKERS_H
#define PARTSIM_STUDY_MIGRATION_TOOL_MARKERS_H

#include <stdbool.h>

typedef struct {
    const char *tool; /* NULL if the text has no markers */
    bool has_transaction;
} ToolMarkers;

/* Blanks the part of the text that undoes the migration, and keeps its lines. */
ToolMarkers tool_markers_apply(char *text);

#endif
