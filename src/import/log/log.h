/* A workload from a server's log. README.md has the stages. */
#ifndef PARTSIM_IMPORT_LOG_LOG_H
#define PARTSIM_IMPORT_LOG_LOG_H

#include "import/inventory.h"
#include "scenario/scenario_file.h"

#include <stdio.h>

typedef struct {
    const char *prefix;   /* log_line_prefix; NULL: one of those that are known */
    const char *database; /* NULL: the one that uses the inventory's schema most */
    double sample_rate;   /* the share of the transactions that was logged */
} LogChoice;

typedef struct ServerLog ServerLog;

/* The inventory has its schema, and outlives the log. */
ServerLog *server_log_new(Inventory *inventory, LogChoice choice);
void server_log_free(ServerLog *log);
/* A file, or "-"; in the order of time. */
bool server_log_read(ServerLog *log, const char *path, Error *error);
bool server_log_read_stream(ServerLog *log, FILE *file, const char *name, Error *error);
/* After the last: chooses the database, warns, and gives an inventory without a date the log's. */
bool server_log_finish(ServerLog *log, Error *error);

/* Replaces the inventory's statements with the `most` commonest transactions, and the slowest. */
bool server_log_make_scripts(ServerLog *log, const ScenarioFile *trial, int32_t most, Error *error);
/* Once those have their sections. It writes nothing, and is false, if none has. */
bool server_log_write_clients(const ServerLog *log, Words *names, Text *text);
void server_log_write_events(const ServerLog *log, const ScenarioFile *trial, Words *names,
                             Text *text);

#endif
