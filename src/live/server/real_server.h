/* The server that is measured: a throwaway cluster, or one that the user names. */
#ifndef PARTSIM_LIVE_SERVER_REAL_SERVER_H
#define PARTSIM_LIVE_SERVER_REAL_SERVER_H

#include "live/server/adaptation.h"
#include "live/server/connection.h"
#include "live/server/scratch.h"
#include "live/server/throwaway.h"

typedef struct {
    Arena arena;
    const char *bin_folder; /* NULL for a server that the user names */
    const char *identity;   /* tells it from other servers; holds no secret */
    const char *build;      /* "PostgreSQL 16.4" */
    int32_t version;
    Throwaway *throwaway;
    Dsn home;
    bool is_local;
    double round_trip_s; /* the shortest of a few empty queries */
    bool is_superuser;
    PGresult *settings;
    Scratch scratch;
} RealServer;

/* What one scenario point needs of it. */
typedef struct {
    Words session_settings; /* name=value */
    Words role_settings;    /* those that only a superuser may make */
    StartOptions start;
} ServerSetup;

/* Both only learn its version. Close it whatever they return. */
bool real_server_from_binaries(RealServer *server, const char *bin_folder, Error *error);
bool real_server_from_dsn(RealServer *server, const char *dsn, Error *error);
/* Creates the throwaway cluster, unless there is one or the user named the server. */
bool real_server_start(RealServer *server, Error *error);
/* Removes the scratch space or the cluster, also after Ctrl-C. It may be called again. */
bool real_server_close(RealServer *server, Error *error);

/* For a scenario that says nothing about it. */
bool real_server_stops_autovacuum(const RealServer *server);
/* Plans the scenario's settings, and records in `adaptation` those that the server keeps. */
bool real_server_plan(const RealServer *server, const Scenario *scenario, Adaptation *adaptation,
                      ServerSetup *setup, Error *error);

#endif
