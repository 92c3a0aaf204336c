/* The time that building one leaf's index takes. */
#ifndef PARTSIM_POSTGRES_EXECUTE_INDEX_BUILD_WORK_H
#define PARTSIM_POSTGRES_EXECUTE_INDEX_BUILD_WORK_H

#include "postgres/execute/action_pricer.h"

void price_index_build(ActionPricer *pricer, const CommandAction *action);
/* The second pass of a concurrent build. */
void price_index_validation(ActionPricer *pricer, const CommandAction *action);

#endif
