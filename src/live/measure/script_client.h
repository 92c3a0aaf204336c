/* A connection that runs a scenario's statements as pgbench would, under each protocol. */
#ifndef PARTSIM_LIVE_MEASURE_SCRIPT_CLIENT_H
#define PARTSIM_LIVE_MEASURE_SCRIPT_CLIENT_H

#include "live/server/connection.h"
#include "live/sql/variables.h"

typedef struct {
    Arena arena;
    const SqlTarget *target;
    PGconn *connection;
    Protocol protocol;
    bool *prepared; /* by statement id */
    gsl_rng *random;
    double fresh_values; /* sent so far */
    /* The run under way: */
    const Script *script;
    ScriptRun *run;
    SentVariables variables;
    Arena run_arena;
    double *numbers;       /* by sent variable: those that are drawn */
    const char **captured; /* by sent variable */
    int32_t repeat;        /* as in maintenance_sql.h */
    bool found_rows;       /* the last statement returned or changed some */
} ScriptClient;

typedef enum { DRAW_AT_ONE, DRAW_AT_RANDOM, DRAW_IN_LAP } DrawKind;

/* That of the first group which runs the script. */
Protocol script_protocol(const Scenario *scenario, int32_t script);

/* Close it whatever is returned. It takes no memory from the target's arena. */
bool script_client_open(ScriptClient *client, const SqlTarget *target, const Dsn *dsn,
                        Protocol protocol, Error *error);
void script_client_close(ScriptClient *client);
/* Begins a run, whose steps script_run_next gives. `lap_share` is how far a lap has come. */
void script_client_start(ScriptClient *client, const Script *script, DrawKind draws,
                         double lap_share);
bool script_client_execute(ScriptClient *client, const Statement *statement, Error *error);

/* Whether a message tells of a failure that scenarios are about: a full lock table, a timeout or a
 * deadlock. Those are results; any other is an error. */
bool is_workload_failure(const char *message);
/* Adds the likely cause and cure to the server's refusal of a script's statement. */
void explain_script_failure(const Schema *schema, Error *error);

#endif
