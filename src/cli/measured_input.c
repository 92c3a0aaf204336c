#include "cli/measured_input.h"

bool measured_input_read(const Arguments *arguments, Words paths, const Setting *settings,
                         int32_t setting_count, Observations *observations, Error *error)
{
    const ObservationFilter filter = {settings, setting_count, arguments_values(arguments, "where")};
    for (int32_t i = 0; i < paths.count; i++) {
        MeasurementFile *file = measurement_file_load(paths.items[i], error);
        if (file == NULL || !observations_add(observations, file, &filter, error)) {
            return false;
        }
    }
    return observations->count > 0 ||
           error_set(error, ERROR_INPUT, "%s", filter.conditions.count > 0 ? "no row meets every --where" : "there are no measured rows");
}
