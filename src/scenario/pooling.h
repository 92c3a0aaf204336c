/* A pool lets a group's clients share fewer backends. */
#ifndef PARTSIM_SCENARIO_POOLING_H
#define PARTSIM_SCENARIO_POOLING_H

#include "scenario/scenario.h"

static inline int32_t client_group_backends(const ClientGroup *group)
{
    return group->pool_size > 0 && group->pool_size < group->clients ? group->pool_size
                                                                     : group->clients;
}

#endif
