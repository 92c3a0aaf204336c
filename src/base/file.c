#include "base/file.h"

#include "base/interrupt.h"
#include "base/number.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 16384, MOST_TEMPORARY_NAMES = 1000 };

bool descriptor_read(int descriptor, size_t limit_bytes, Text *bytes)
{
    const size_t before = bytes->length;
    while (bytes->length - before <= limit_bytes) {
        char chunk[CHUNK_BYTES];
        const ssize_t length = read(descriptor, chunk, sizeof chunk);
        if (length <= 0) {
            return length == 0;
        }
        text_append_bytes(bytes, chunk, (size_t)length);
    }
    errno = EFBIG;
    return false;
}

bool file_read_bytes(const char *path, size_t limit_bytes, Text *bytes, Error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int failure = descriptor < 0 ? errno : 0;
    if (descriptor >= 0) {
        struct stat status;
        if (fstat(descriptor, &status) == 0 && (uint64_t)status.st_size > limit_bytes) {
            failure = EFBIG;
        } else if (!descriptor_read(descriptor, limit_bytes, bytes)) {
            failure = errno;
        }
        (void)close(descriptor);
    }
    if (failure == EFBIG) {
        return error_set(error, ERROR_INPUT, "%s: the file is larger than the limit of %s", path,
                         format_bytes((double)limit_bytes).text);
    }
    if (failure == EINTR) {
        return error_set(error, ERROR_INTERRUPTED, "interrupted");
    }
    return failure == 0 || error_set(error, failure == EIO ? ERROR_SYSTEM : ERROR_INPUT,
                                     "cannot read %s: %s", path, strerror(failure));
}

bool file_read_text(const char *path, size_t limit_bytes, Text *text, Error *error)
{
    Text bytes = {0};
    const bool done = file_read_bytes(path, limit_bytes, &bytes, error) &&
                      text_decode(text_string(&bytes), bytes.length, path, text, error);
    text_free(&bytes);
    return done;
}

bool descriptor_write(int descriptor, const char *bytes, size_t length)
{
    while (length > 0) {
        const ssize_t written = write(descriptor, bytes, length);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        bytes += written > 0 ? written : 0;
        length -= written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* This and the next two return 0 or an errno. */
static int write_and_close(int descriptor, const char *bytes, size_t length, bool durably)
{
    if (descriptor < 0) {
        return errno;
    }
    const bool written = descriptor_write(descriptor, bytes, length) &&
                         (!durably || fdatasync(descriptor) == 0 || errno == EINVAL);
    const int failure = written ? 0 : errno;
    return close(descriptor) != 0 && failure == 0 ? errno : failure;
}

static int replace_file(Arena *arena, const char *path, const struct stat *old, const char *bytes,
                        size_t length)
{
    const char *temporary = NULL;
    int descriptor = -1;
    int32_t attempt = 0;
    do {
        temporary = path_beside(
            arena, path, arena_printf(arena, ".partsim-%ld-%d.tmp", (long)gettid(), attempt));
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor < 0 && errno == EEXIST && ++attempt < MOST_TEMPORARY_NAMES);
    if (descriptor < 0) {
        return errno;
    }
    if (old != NULL) {
        (void)fchmod(descriptor, old->st_mode & 0777U);
    }
    int failure = write_and_close(descriptor, bytes, length, true);
    if (failure == 0 && rename(temporary, path) != 0) {
        failure = errno;
    }
    if (failure != 0) {
        (void)unlink(temporary);
    }
    return failure;
}

static int replace_whole(Arena *arena, const char *path, const struct stat *old, const char *bytes,
                         size_t length)
{
    interrupt_hold();
    const int failure = replace_file(arena, path, old, bytes, length);
    interrupt_release();
    return failure;
}

static int write_path(Arena *arena, const char *path, const char *bytes, size_t length)
{
    struct stat old;
    if (stat(path, &old) != 0) {
        return replace_whole(arena, path, NULL, bytes, length);
    }
    if (!S_ISREG(old.st_mode) || starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/")) {
        return write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), bytes, length, false);
    }
    if (access(path, W_OK) != 0) {
        return errno;
    }
    /* Through the real path, so that a symbolic link stays one. */
    return replace_whole(arena, path_absolute(arena, path), &old, bytes, length);
}

bool file_write(const char *path, const char *bytes, size_t length, Error *error)
{
    Arena arena = {0};
    const int failure = write_path(&arena, path, bytes, length);
    arena_free(&arena);
    return failure == 0 ||
           error_set(error, ERROR_SYSTEM, "cannot write %s: %s", path, strerror(failure));
}

bool file_write_text(const char *path, const Text *text, Error *error)
{
    return file_write(path, text_string(text), text->length, error);
}
