/* Rows of measurement files, each with the scenario that it was measured on. */
#ifndef PARTSIM_STUDY_OBSERVATIONS_H
#define PARTSIM_STUDY_OBSERVATIONS_H

#include "scenario/measurement.h"
#include "scenario/scenario_file.h"

typedef struct {
    const MeasurementFile *file;
    const Measurement *row;
    Scenario *scenario;
    bool steady; /* false where the column `steady` says no: heap trimming made the row erratic */
} Observation;

/* `Observations observations = {0}` is empty. */
typedef struct {
    Observation *rows;
    int32_t count;
    int32_t capacity;
    MeasurementFile **files;
    int32_t file_count;
    int32_t file_capacity;
} Observations;

typedef struct {
    const Setting *settings; /* laid over each row's own */
    int32_t setting_count;
    Words conditions; /* such as "client.clients<=32": rows that fail one are left out */
} ObservationFilter;

/* Takes over the file, whatever it returns. */
bool observations_add(Observations *observations, MeasurementFile *file,
                      const ObservationFilter *filter, Error *error);
void observations_free(Observations *observations);

/* NAN if the row does not give it. */
double observed(const Observation *observation, const char *column);

#endif
