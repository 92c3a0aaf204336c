/* The entry for clang's libFuzzer. $PARTSIM_HARNESS names the harness. */
#include "fuzz/harness.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *name = getenv("PARTSIM_HARNESS");
    for (int32_t i = 0; name != NULL && harness_at(i) != NULL; i++) {
        if (strcmp(harness_at(i)->name, name) == 0) {
            (void)harness_run(harness_at(i), (const char *)bytes, length);
            return 0;
        }
    }
    harness_require(false, "PARTSIM_HARNESS names a harness");
    return 0;
}
