/* Plays one run of a script: each exchange of its trace, stage by stage. */
#ifndef PARTSIM_SIMULATE_TRANSACTION_H
#define PARTSIM_SIMULATE_TRANSACTION_H

#include "simulate/simulation.h"

void transaction_init(Client *client);
/* Runs client->script on client->backend, and in the end calls client->ended. */
void transaction_begin(Client *client);

void group_commit_init(Simulation *simulation);

#endif
