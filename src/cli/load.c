#include "cli/load.h"

#include "postgres/mechanisms.h"

ScenarioFile *load_scenario_file(const Arguments *arguments, const char *path, Error *error)
{
    ScenarioFile *file = scenario_file_load(path, postgres_vocabulary(), error);
    int32_t count = 0;
    const Setting *settings = arguments_settings(arguments, &count);
    for (int32_t i = 0; file != NULL && i < count; i++) {
        if (!scenario_file_set(file, settings[i], error)) {
            scenario_file_free(file);
            file = NULL;
        }
    }
    return file;
}
