/* What clients do between transactions: keep to a schedule, think, queue for a pool, reconnect. */
#ifndef PARTSIM_SIMULATE_CLIENTS_H
#define PARTSIM_SIMULATE_CLIENTS_H

#include "simulate/state.h"

void clients_start(Simulation *simulation);
/* Transactions that are due, but that no client has taken on yet. */
double group_backlog(const Group *group, double now_ns);
double clients_backlog(const Simulation *simulation);
/* Whether no more are due than an open load always has. */
bool group_has_drained(const Group *group, double now_ns);
bool clients_have_drained(const Simulation *simulation);
/* Ends a group's pause, in which it is taken to have served `served_ns` of its schedule. */
void clients_resume(Simulation *simulation, Group *group, double served_ns);

#endif
