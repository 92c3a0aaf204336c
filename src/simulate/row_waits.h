/* Row locks in time: when a statement takes them, what waiting costs, and who gives up. */
#ifndef PARTSIM_SIMULATE_ROW_WAITS_H
#define PARTSIM_SIMULATE_ROW_WAITS_H

#include "simulate/state.h"

/* NULL if no two transactions can meet on a row. It sets the simulation's `row_locks`. */
RowWaits *row_waits_new(Simulation *simulation, int32_t client_count);
void row_waits_free(RowWaits *waits);

/* A run of a script begins. `claims` may be NULL, and is copied. */
void row_waits_begin(Client *client, const RowClaims *claims);
/* Its next statement or pause is sent. */
void row_waits_next_statement(Client *client);
/* Keeps the part of the WORK step's time that follows the first row lock, and returns the rest. */
double row_waits_put_off(Client *client, double work_ns);
/* Takes the statement's rows, and then does that work. True if the client must wait for its
 * `resume` timer; it is then called again. It may fail the transaction. */
bool row_waits_go_on(Client *client);
void row_waits_end_transaction(Client *client);

#endif
