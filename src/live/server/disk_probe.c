#include "live/server/disk_probe.h"

#include "base/hash.h"
#include "base/interrupt.h"
#include "base/number.h"
#include "postgres/cost/footprints.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LARGE_BYTES = 1 << 20, MANY_READERS = 64, LARGE_READERS = 4 };

typedef struct {
    int file;
    int64_t file_bytes;
    size_t request_bytes;
    double until_ns;
    uint64_t state;
    double requests;
    int failure; /* an errno, or 0 */
} Reader;

static double clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * NS_PER_S + (double)now.tv_nsec;
}

static void *read_at_random(void *context)
{
    Reader *reader = context;
    void *buffer = aligned_alloc(PAGE_BYTES, reader->request_bytes);
    const uint64_t places = (uint64_t)reader->file_bytes / reader->request_bytes;
    reader->failure = buffer == NULL ? ENOMEM : 0;
    while (reader->failure == 0 && !interrupt_requested() &&
           (reader->requests == 0 || clock_ns(CLOCK_MONOTONIC) < reader->until_ns)) {
        reader->state = hash_mix(reader->state, 1);
        const off_t offset = (off_t)(reader->state % places * reader->request_bytes);
        if (pread(reader->file, buffer, reader->request_bytes, offset) < 0 && errno != EINTR) {
            reader->failure = errno;
        }
        reader->requests++;
    }
    free(buffer);
    return NULL;
}

/* Returns an errno, or 0. */
static int read_together(Reader like, int32_t count, double test_ns, double *requests_per_s)
{
    Reader readers[MANY_READERS];
    pthread_t threads[MANY_READERS];
    const double began_ns = clock_ns(CLOCK_MONOTONIC);
    int failure = 0;
    int32_t started = 0;
    while (failure == 0 && started < count) {
        readers[started] = like;
        readers[started].until_ns = began_ns + test_ns;
        readers[started].state = hash_mix((uint64_t)count, (uint64_t)started << 32);
        failure = pthread_create(&threads[started], NULL, read_at_random, &readers[started]);
        started += failure == 0;
    }
    double requests = 0;
    for (int32_t i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
        requests += readers[i].requests;
        failure = failure != 0 ? failure : readers[i].failure;
    }
    *requests_per_s = requests * NS_PER_S / (clock_ns(CLOCK_MONOTONIC) - began_ns);
    return failure;
}

/* The bytes are random, so that nothing below can compress them. Returns an errno, or 0. */
static int fill(int file, int64_t bytes)
{
    uint64_t *words = aligned_alloc(PAGE_BYTES, LARGE_BYTES);
    int failure = words == NULL ? ENOMEM : 0;
    uint64_t state = 0;
    for (int64_t at = 0; failure == 0 && at < bytes && !interrupt_requested(); at += LARGE_BYTES) {
        for (size_t i = 0; i < LARGE_BYTES / sizeof *words; i++) {
            words[i] = state = hash_mix(state, 1);
        }
        const ssize_t written = pwrite(file, words, LARGE_BYTES, at);
        failure = written < 0 ? errno : written < LARGE_BYTES ? ENOSPC : 0;
    }
    free(words);
    return failure == 0 && fdatasync(file) != 0 ? errno : failure;
}

static int time_reads(Reader reader, double test_ns, DiskTiming *timing)
{
    double per_s = 0;
    const double wall_ns = clock_ns(CLOCK_MONOTONIC);
    const double cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    int failure = read_together(reader, 1, test_ns, &per_s);
    const double busy_share =
        (clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_ns) / (clock_ns(CLOCK_MONOTONIC) - wall_ns);
    timing->request_cpu_ns = fmin(1, busy_share) * NS_PER_S / per_s;
    timing->disk.latency_ns =
        fmax(key_at(KEY_DISK_LATENCY)->minimum, NS_PER_S / per_s - timing->request_cpu_ns);
    if (failure == 0) {
        failure = read_together(reader, MANY_READERS, test_ns, &timing->disk.iops);
        timing->disk.iops = fmax(timing->disk.iops, per_s);
    }
    if (failure == 0) {
        reader.request_bytes = LARGE_BYTES;
        failure = read_together(reader, LARGE_READERS, test_ns, &per_s);
        timing->disk.bytes_per_s = fmax(per_s * LARGE_BYTES, timing->disk.iops * PAGE_BYTES);
    }
    return failure;
}

bool disk_probe(const char *folder, double file_bytes, double test_ns, DiskTiming *timing,
                Error *error)
{
    const int file = open(folder, O_TMPFILE | O_RDWR | O_DIRECT | O_CLOEXEC, 0600);
    if (file < 0) {
        return error_set(error, ERROR_INPUT,
                         "%s: %s; name a folder that you can write to, on a file system with "
                         "direct I/O",
                         folder, strerror(errno));
    }
    const int64_t bytes = (int64_t)ceil(file_bytes / LARGE_BYTES) * LARGE_BYTES;
    int failure = fill(file, bytes);
    if (failure == 0) {
        failure =
            time_reads((Reader){.file = file, .file_bytes = bytes, .request_bytes = PAGE_BYTES},
                       test_ns, timing);
    }
    close(file);
    return interrupt_check(error) &&
           (failure == 0 || error_set(error, ERROR_INPUT, "%s: cannot time the disk: %s", folder,
                                      strerror(failure)));
}
