/* A digest of all that a result depends on, so that saved points of unlike runs are never mixed. */
#ifndef PARTSIM_STUDY_FINGERPRINT_H
#define PARTSIM_STUDY_FINGERPRINT_H

#include "scenario/scenario.h"

uint64_t fingerprint_bytes(uint64_t so_far, const void *bytes, size_t length);
/* Of the running program's file: a rebuilt model keeps its version number. */
uint64_t fingerprint_program(void);
/* Of what a point takes from other files than its own: profile, version and scripts. */
uint64_t fingerprint_inputs(const Scenario *scenario);

#endif
