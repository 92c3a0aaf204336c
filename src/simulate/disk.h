/* The disk that holds the tables. It serves some backends at full speed, and shares itself among
 * more. */
#ifndef PARTSIM_SIMULATE_DISK_H
#define PARTSIM_SIMULATE_DISK_H

#include "simulate/state.h"

void disk_init(Simulation *simulation);
/* These are true if the client must wait for its `resume` timer. `alone_ns` is how long it would on
 * an idle disk. */
bool disk_visit(Client *client, Resource resource, double alone_ns);
/* The reads of the statement that the client has just sent. */
bool disk_read_pages(Client *client);
/* The dirty pages that its script writes to make room for others. */
bool disk_write_pages(Client *client);

#endif
