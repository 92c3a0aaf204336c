/* The schema in time: what commits make of it, and how each session learns of that. */
#ifndef PARTSIM_SIMULATE_EPOCHS_H
#define PARTSIM_SIMULATE_EPOCHS_H

#include "simulate/state.h"

Epochs epochs_make(Cluster *cluster);
void epochs_free(Epochs *epochs);

/* The cluster of the schema as it is now, which is built when first asked for. With `may_lag`, one
 * of a script's many changes may be passed over. On failure it fails the simulation. */
Cluster *epochs_cluster(Simulation *simulation, bool may_lag);
/* Whether so many have been built that the schema should now stay as it is. */
bool epochs_are_spent(const Epochs *epochs);
/* Gives the client's backend that cluster, and the invalidations that it has missed. */
void epochs_update_session(Client *client, Cluster *cluster);
/* Publishes what the transaction has changed; the client stands at its COMMIT step. It fails the
 * transaction if another's commit has made one of its commands impossible. */
void epochs_commit(Client *client);
/* Whether the client reaches that lock's relation through a parent which it has left since the
 * client's trace was made. */
bool epochs_is_out_of_reach(const Client *client, const LockRequest *lock);

#endif
