/* The inside of a ScenarioFile, for the files that read, write and resolve it. */
#ifndef PARTSIM_SCENARIO_SCENARIO_FILE_PARTS_H
#define PARTSIM_SCENARIO_SCENARIO_FILE_PARTS_H

#include "scenario/draft.h"
#include "scenario/scenario_file.h"

struct ScenarioFile {
    Arena arena;
    Draft draft;
    const char *default_title;
    SweepAxis *axes;
    Address *axis_addresses;
    int32_t axis_count;
    PlotSpec *plots;
    int32_t plot_count;
};

#endif
