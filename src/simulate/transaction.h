/* Plays one run of a script: its trace, step by step. */
#ifndef PARTSIM_SIMULATE_TRANSACTION_H
#define PARTSIM_SIMULATE_TRANSACTION_H

#include "simulate/state.h"

void transaction_init(Client *client);
/* Of a run that has just failed: what a command has committed on its way, so that the server would
 * not take it again. NULL if there is nothing. */
const char *transaction_remains(const Client *client);
/* Runs client->script on client->backend, and in the end calls client->ended. */
void transaction_begin(Client *client);
/* Its two halves, for a caller that chooses the cluster or looks at the trace first. The first is
 * false if it has failed the simulation. */
bool transaction_prepare(Client *client, Cluster *cluster, Transaction *transaction);
void transaction_play(Client *client, const Transaction *transaction);

#endif
