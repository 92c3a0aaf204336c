/* Times a real disk, through a nameless file that bypasses the page cache. */
#ifndef PARTSIM_LIVE_SERVER_DISK_PROBE_H
#define PARTSIM_LIVE_SERVER_DISK_PROBE_H

#include "scenario/scenario.h"

typedef struct {
    Disk disk;
    double request_cpu_ns; /* not part of the disk's latency */
} DiskTiming;

/* Each of its three tests takes `test_ns`. */
bool disk_probe(const char *folder, double file_bytes, double test_ns, DiskTiming *timing,
                Error *error);

#endif
