/* The clients of one database, role and application, and how they behave. */
#ifndef PARTSIM_IMPORT_LOG_GROUPS_H
#define PARTSIM_IMPORT_LOG_GROUPS_H

#include "import/log/durations.h"
#include "import/log/entry.h"

/* Past the first, each database has one more group. Past the second, a database is not read. */
enum { MAX_NAMED_GROUPS = 64, MAX_GROUPS = 512, NO_GROUP = -1, GROUP_NAME_BYTES = 64 };

/* A log of everything has statements that take less, if only a BEGIN. */
#define QUICK_MS 1.0

/* The most transactions in a window of fixed length. */
typedef struct {
    double window;
    double count;
    double most;
} Peak;

typedef struct {
    uint64_t key;
    char database[GROUP_NAME_BYTES];
    char role[GROUP_NAME_BYTES];
    char application[GROUP_NAME_BYTES]; /* without the digits that tell its processes apart */
    double calls;                       /* transactions that name something of the schema */
    double other_calls;
    double first_s;
    double last_s;
    double sessions;
    double connected_s; /* from each session's first transaction to its last */
    double pauses;      /* between a session's transactions */
    double paused_s;
    Peak second;
    Peak minute;
    /* Statements: */
    double queries;
    double reads;
    double timed_queries;  /* logged because of their duration */
    double untold_queries; /* of which only a duration was logged */
    double quick_queries;  /* of those that are timed, with BEGIN and its kin */
    double least_ms;       /* of the others */
    Durations durations;   /* of those too */
    double write_commits;  /* that were timed */
    double unflushed;      /* of those, too quick for a flush */
    double blocks;         /* that ended */
    double unpaired;       /* of those, without a BEGIN */
    double failures;
    double discards;
    double unwritten; /* of VERB_OTHER */
    double cut;       /* transactions with a cut statement, or too large to keep */
} LoggedGroup;

typedef struct {
    LoggedGroup items[MAX_GROUPS];
    int32_t count;
} Groups;

uint64_t logged_group_key(const LogEntry *entry);
/* Adds it if need be. */
int32_t groups_find(Groups *groups, const LogEntry *entry);
/* For the peaks: when a transaction's first statement on the schema was logged. */
void group_count_start(LoggedGroup *group, double logged_s);

#endif
