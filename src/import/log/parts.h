/* What the stages after reading share. */
#ifndef PARTSIM_IMPORT_LOG_PARTS_H
#define PARTSIM_IMPORT_LOG_PARTS_H

#include "import/log/log.h"
#include "import/log/reader.h"
#include "import/log/sessions.h"

struct ServerLog {
    Inventory *inventory;
    LogChoice choice;
    Known known;
    json_t *ordinals; /* of the numbers that have stand-ins */
    LogReader reader;
    Sessions *sessions; /* NULL once it is finished */
    Traffic traffic;
    double span_s; /* that its files cover; once it is finished, that the database was used */
    double end_s;
    /* Once it is finished: */
    const char *database;
    LoggedGroup whole; /* the counts of that database's groups */
    bool is_only_slow;
};

static inline bool server_log_has_kind(const ServerLog *log, const Kind *kind)
{
    return kind->totals.calls > 0 &&
           strcmp(log->traffic.groups.items[kind->group].database, log->database) == 0;
}

/* Whether it is DDL, or a rare and long transaction. */
bool kind_is_event(const ServerLog *log, const Kind *kind);

#endif
