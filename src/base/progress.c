#include "base/progress.h"

#include "base/number.h"
#include "base/words.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define QUIET_START_S 0.3
#define REDRAW_S 0.1

enum { BAR_COLUMNS = 24, USUAL_COLUMNS = 80 };

struct Progress {
    pthread_mutex_t mutex;
    char *label;
    int64_t total;
    int64_t done;
    double started_s;
    double next_draw_s;
    bool visible;
};

double wall_clock_s(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NS_PER_S;
}

Progress *progress_start(const char *label, int64_t total)
{
    const char *terminal = getenv("TERM");
    if (total <= 0 || isatty(STDERR_FILENO) == 0 ||
        (terminal != NULL && same_ignoring_case(terminal, "dumb"))) {
        return NULL;
    }
    Progress *progress = NEW(Progress, 1);
    (void)pthread_mutex_init(&progress->mutex, NULL);
    progress->label = memory_string(label);
    progress->total = total;
    progress->started_s = wall_clock_s();
    progress->next_draw_s = progress->started_s + QUIET_START_S;
    return progress;
}

static void append_time_left(Text *line, double seconds)
{
    if (seconds < 90) {
        text_printf(line, ", %.0f s left", ceil(seconds));
    } else if (seconds < 90 * 60) {
        text_printf(line, ", %.0f min left", seconds / 60);
    } else {
        text_printf(line, ", %.1f h left", seconds / 3600);
    }
}

static void draw(Progress *progress, double now_s)
{
    const double share = fmin(1, (double)progress->done / (double)progress->total);
    Text line = {0};
    text_printf(&line, "%s [", progress->label);
    for (int32_t i = 0; i < BAR_COLUMNS; i++) {
        text_append_char(&line, i + 1 <= share * BAR_COLUMNS ? '#' : '.');
    }
    text_printf(&line, "] %lld/%lld", (long long)progress->done, (long long)progress->total);
    if (share > 0) {
        append_time_left(&line, (now_s - progress->started_s) * (1 - share) / share);
    }
    /* A line that wrapped could not be erased. */
    struct winsize size = {0};
    const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    (void)fprintf(stderr, "\r%.*s\033[K", (known ? size.ws_col : USUAL_COLUMNS) - 1,
                  text_string(&line));
    text_free(&line);
    progress->visible = true;
    progress->next_draw_s = now_s + REDRAW_S;
}

void progress_advance(Progress *progress, int64_t steps)
{
    if (progress == NULL) {
        return;
    }
    (void)pthread_mutex_lock(&progress->mutex);
    progress->done += steps;
    const double now_s = wall_clock_s();
    if (now_s >= progress->next_draw_s) {
        draw(progress, now_s);
    }
    (void)pthread_mutex_unlock(&progress->mutex);
}

static void progress_clear(Progress *progress)
{
    if (progress == NULL) {
        return;
    }
    (void)pthread_mutex_lock(&progress->mutex);
    if (progress->visible) {
        (void)fputs("\r\033[K", stderr);
        progress->visible = false;
        progress->next_draw_s = 0;
    }
    (void)pthread_mutex_unlock(&progress->mutex);
}

void progress_finish(Progress *progress)
{
    if (progress == NULL) {
        return;
    }
    progress_clear(progress);
    (void)pthread_mutex_destroy(&progress->mutex);
    free(progress->label);
    free(progress);
}
