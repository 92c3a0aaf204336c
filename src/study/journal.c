#include "study/journal.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "results/result_json.h"
#include "study/shard.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define JOURNAL_SUFFIX ".unfinished"

struct Journal {
    Arena arena;
    const ResultSet *set;
    const char *folder;
    const char *name_start; /* up to the fingerprint */
    const char *path;
    FILE *file;
    char *line;
    size_t line_capacity;
    pthread_mutex_t mutex; /* guards what follows */
    off_t sound_bytes;     /* whatever lies beyond them is overwritten */
    int32_t point_count;
};

/* The length of the next line; 0 unless it is whole. */
static size_t read_line(Journal *journal)
{
    const ssize_t length = getline(&journal->line, &journal->line_capacity, journal->file);
    return length > 0 && journal->line[length - 1] == '\n' ? (size_t)length : 0;
}

static bool refuse(const Journal *journal, Error *error)
{
    return error_set(error, ERROR_SYSTEM, "cannot write %s: %s", journal->path, strerror(errno));
}

static bool append(Journal *journal, const Text *line, Error *error)
{
    const int descriptor = fileno(journal->file);
    if (ftruncate(descriptor, journal->sound_bytes) != 0 ||
        !descriptor_write(descriptor, text_string(line), line->length)) {
        return refuse(journal, error);
    }
    journal->sound_bytes += (off_t)line->length;
    return true;
}

static void count_point(Journal *journal)
{
    journal->point_count++;
    interrupt_set_last_steps(
        NULL, "The finished points are saved; the same command goes on from there\n");
}

static bool open_locked(Journal *journal, Error *error)
{
    journal->file = fopen(journal->path, "a+e");
    if (journal->file == NULL) {
        return refuse(journal, error);
    }
    /* Some cluster file systems have no locks, and fail in other ways. */
    if (flock(fileno(journal->file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        (void)fclose(journal->file);
        journal->file = NULL;
        return error_set(error, ERROR_SYSTEM, "another partsim is running the same sweep in %s",
                         journal->folder);
    }
    return true;
}

static bool pass_header(Journal *journal, Error *error)
{
    journal->sound_bytes = (off_t)read_line(journal);
    if (journal->sound_bytes > 0) {
        return true;
    }
    interrupt_set_last_steps(journal->path, NULL);
    Text header = {0};
    result_set_format_header_line(journal->set, &header);
    const bool written = append(journal, &header, error);
    text_free(&header);
    return written;
}

Journal *journal_open(const char *folder, const ResultSet *set, const char *fingerprint,
                      Error *error)
{
    Journal *journal = NEW(Journal, 1);
    Arena *arena = &journal->arena;
    pthread_mutex_init(&journal->mutex, NULL);
    journal->set = set;
    journal->folder = arena_string(arena, folder);
    journal->name_start = arena_printf(arena, "%s.", shard_file_stem(arena, set));
    journal->path =
        path_join(arena, folder,
                  arena_printf(arena, "%s%s" JOURNAL_SUFFIX, journal->name_start, fingerprint));
    if (folder_make(folder, error) && open_locked(journal, error) && pass_header(journal, error)) {
        return journal;
    }
    journal_close(journal, false);
    return NULL;
}

bool journal_read(Journal *journal, ResultPoint *point)
{
    const size_t length = read_line(journal);
    Error damage = {0};
    if (length == 0 || !result_point_parse_line(journal->set, journal->line, length,
                                                (Origin){.file = journal->path}, point, &damage)) {
        return false;
    }
    journal->sound_bytes += (off_t)length;
    count_point(journal);
    return true;
}

bool journal_save(Journal *journal, const ResultPoint *point, Error *error)
{
    Text line = {0};
    result_point_format_line(journal->set, point, &line);
    pthread_mutex_lock(&journal->mutex);
    const bool saved = append(journal, &line, error);
    if (saved) {
        count_point(journal);
    }
    pthread_mutex_unlock(&journal->mutex);
    text_free(&line);
    return saved;
}

int32_t journal_point_count(const Journal *journal)
{
    return journal->point_count;
}

const char *journal_stale_path(Journal *journal)
{
    const char *own = path_base_name(journal->path);
    const Words names = folder_list(&journal->arena, journal->folder, JOURNAL_SUFFIX);
    for (int32_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (starts_with(name, journal->name_start) && strlen(name) == strlen(own) &&
            strcmp(name, own) != 0) {
            return path_join(&journal->arena, journal->folder, name);
        }
    }
    return NULL;
}

void journal_close(Journal *journal, bool results_are_saved)
{
    if (journal == NULL) {
        return;
    }
    interrupt_set_last_steps(NULL, NULL);
    if (journal->file != NULL) {
        if (results_are_saved || journal->point_count == 0) {
            (void)unlink(journal->path);
        }
        (void)fclose(journal->file);
    }
    pthread_mutex_destroy(&journal->mutex);
    free(journal->line);
    arena_free(&journal->arena);
    free(journal);
}
