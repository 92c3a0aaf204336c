/* One harness for each parser. A harness takes any text, and aborts if a property does not hold. */
#ifndef PARTSIM_TESTS_FUZZ_HARNESS_H
#define PARTSIM_TESTS_FUZZ_HARNESS_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
    const char *name; /* its seeds are in seeds/NAME.txt, with a line of %% between two */
    bool (*parse)(const char *text, Error *error);
} Harness;

/* NULL past the last. */
const Harness *harness_at(int32_t position);
/* Decodes the bytes as a file's are. True if the parser accepted them. */
bool harness_run(const Harness *harness, const char *bytes, size_t length);

void harness_require(bool holds, const char *property);
#define REQUIRE(property) harness_require(property, #property)

bool fuzz_csv(const char *text, Error *error);
bool fuzz_export(const char *text, Error *error);
bool fuzz_ini(const char *text, Error *error);
bool fuzz_log(const char *text, Error *error);
bool fuzz_migration(const char *text, Error *error);
bool fuzz_numbers(const char *text, Error *error);
bool fuzz_pgbench_output(const char *text, Error *error);
bool fuzz_requirement(const char *text, Error *error);
bool fuzz_results(const char *text, Error *error);
bool fuzz_scenario(const char *text, Error *error);
bool fuzz_schema(const char *text, Error *error);
bool fuzz_script(const char *text, Error *error);

#endif
