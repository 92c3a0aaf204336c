/* The PostgreSQL settings that a scenario asks for. */
#ifndef PARTSIM_LIVE_SERVER_SERVER_SETTINGS_H
#define PARTSIM_LIVE_SERVER_SERVER_SETTINGS_H

#include "base/words.h"
#include "scenario/scenario.h"

typedef struct {
    const char *name;
    const char *value; /* of a modelled one: as pg_settings.setting shows it */
    const char *key;   /* in the scenario */
    bool is_stated;    /* rather than a default */
} WantedSetting;

typedef struct {
    WantedSetting *items;
    int32_t count;
} WantedSettings;

/* Those of [server], then parallel query off, and autovacuum unless it is stated; [settings]
 * replaces any of them. Refuses settings that would run a program or move the server's files. */
bool wanted_settings(Arena *arena, const Scenario *scenario, WantedSettings *wanted, Error *error);
/* False for those of ours that are newer than the version. */
bool setting_exists(const char *name, int32_t version);

#endif
