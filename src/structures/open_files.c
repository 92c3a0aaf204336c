#include "structures/open_files.h"

#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>

/* Slot 0 holds no file: it closes the ring, between the newest slot and the oldest. */
typedef struct {
    int32_t older;
    int32_t newer;
    int32_t file;
} Slot;

struct OpenFiles {
    int32_t capacity;
    int32_t count;
    Slot *slots;
    int32_t slot_capacity;
    int32_t *slot_of; /* by file; 0 if it is closed */
    int32_t file_capacity;
};

OpenFiles *open_files_new(int32_t capacity)
{
    assert(capacity >= 1);
    OpenFiles *files = NEW(OpenFiles, 1);
    files->capacity = capacity;
    RESERVE(files->slots, files->slot_capacity, 1);
    return files;
}

void open_files_free(OpenFiles *files)
{
    if (files != NULL) {
        free(files->slots);
        free(files->slot_of);
        free(files);
    }
}

int32_t open_files_count(const OpenFiles *files)
{
    return files->count;
}

static void unlink_slot(Slot *slots, int32_t slot)
{
    slots[slots[slot].older].newer = slots[slot].newer;
    slots[slots[slot].newer].older = slots[slot].older;
}

/* A new slot while there is room, and then that of the file unused for longest. */
static int32_t take_slot(OpenFiles *files)
{
    if (files->count < files->capacity) {
        RESERVE(files->slots, files->slot_capacity, files->count + 2);
        return ++files->count;
    }
    const int32_t oldest = files->slots[0].newer;
    files->slot_of[files->slots[oldest].file] = 0;
    unlink_slot(files->slots, oldest);
    return oldest;
}

bool open_files_touch(OpenFiles *files, int32_t file)
{
    RESERVE(files->slot_of, files->file_capacity, file + 1);
    int32_t slot = files->slot_of[file];
    const bool was_open = slot != 0;
    if (was_open) {
        unlink_slot(files->slots, slot);
    } else {
        slot = take_slot(files);
        files->slot_of[file] = slot;
    }
    const int32_t newest = files->slots[0].older;
    files->slots[slot] = (Slot){.older = newest, .file = file};
    files->slots[newest].newer = slot;
    files->slots[0].older = slot;
    return was_open;
}
