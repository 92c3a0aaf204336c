/* Running gnuplot. It draws in a private folder, and only whole files leave it. */
#include "report/figures/figure.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/process.h"
#include "report/figures/gnuplot_script.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FIGURE_BYTES = 256 << 20, GNUPLOT_TIMEOUT_S = 600, ENDING_BYTES = 32 };

typedef struct {
    Arena arena;
    const Figure *figures;
    int32_t count;
    uint32_t formats; /* if not 0, instead of each figure's own */
    const char **stems;
    bool *is_unchanged;  /* by figure: the folder had the very same script, and so the same data */
    const char *scratch; /* NULL until gnuplot runs */
} Batch;

/* A file that a format gives, and how it ends when it is whole: gnuplot does not notice a full
 * disk. */
static const struct {
    FigureFormat format;
    const char *suffix;
    const char *ending;
} outputs[] = {
    {FIGURE_SVG, ".svg", "</svg>"},
    {FIGURE_PDF, ".pdf", "%%EOF"},
    {FIGURE_PNG, ".png", "IEND"},
    {FIGURE_TEX, LATEX_STEM_SUFFIX ".pdf", "%%EOF"},
    {FIGURE_TEX, LATEX_STEM_SUFFIX ".tex", "\\endgroup"},
    {FIGURE_TXT, ".txt", "\n"},
};

static uint32_t formats_of(const Batch *batch, int32_t i)
{
    const uint32_t formats = batch->formats != 0 ? batch->formats : batch->figures[i].formats;
    return formats != 0 ? formats : FIGURE_SVG | FIGURE_PDF | FIGURE_PNG;
}

static Batch batch_start(const Figure *figures, int32_t count, uint32_t formats)
{
    interrupt_hold(); /* for its scratch folder */
    Batch batch = {.figures = figures, .count = count, .formats = formats};
    batch.stems = ARENA_NEW(&batch.arena, const char *, count);
    batch.is_unchanged = ARENA_NEW(&batch.arena, bool, count);
    for (int32_t i = 0; i < count; i++) {
        const char *stem = figure_file_stem(&batch.arena, figures[i].name);
        batch.stems[i] = stem;
        for (int32_t copy = 2; words_find((Words){batch.stems, i}, batch.stems[i]) >= 0; copy++) {
            batch.stems[i] = arena_printf(&batch.arena, "%s-%d", stem, copy);
        }
    }
    return batch;
}

static void batch_end(Batch *batch)
{
    Error unused;
    if (batch->scratch != NULL) {
        folder_remove(batch->scratch, &unused);
    }
    arena_free(&batch->arena);
    interrupt_release();
}

static const char *file_in(Batch *batch, const char *folder, int32_t i, const char *suffix)
{
    return path_join(&batch->arena, folder,
                     arena_printf(&batch->arena, "%s%s", batch->stems[i], suffix));
}

static bool publish(const char *path, const Text *bytes, Text *written, Error *error)
{
    const bool saved = file_write_text(path, bytes, error);
    if (saved && written != NULL) {
        text_printf(written, "%s\n", path);
    }
    return saved;
}

static bool file_holds(const char *path, const Text *text)
{
    Text bytes = {0};
    Error unreadable;
    struct stat file;
    const bool holds = stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
                       file_read_bytes(path, text->length, &bytes, &unreadable) &&
                       strcmp(text_string(&bytes), text_string(text)) == 0;
    text_free(&bytes);
    return holds;
}

static bool write_scripts(Batch *batch, const char *folder, Text *written, Error *error)
{
    Text style = {0};
    Text script = {0};
    bool saved = file_read_text(data_path(&batch->arena, "plots/style.gp"), MAX_TEXT_FILE_BYTES,
                                &style, error);
    for (int32_t i = 0; i < batch->count && saved; i++) {
        text_clear(&script);
        gnuplot_script(&batch->figures[i], batch->stems[i], formats_of(batch, i),
                       text_string(&style), &script);
        const char *path = file_in(batch, folder, i, ".gp");
        batch->is_unchanged[i] |= file_holds(path, &script);
        saved = publish(path, &script, written, error);
    }
    text_free(&script);
    text_free(&style);
    return saved;
}

static bool report_failure(const ProcessResult *result, Error *error)
{
    /* Its last line has the cause; those before it quote the command. */
    Arena arena = {0};
    const char *errors = arena_trimmed(&arena, text_string(&result->errors), result->errors.length);
    const char *last_line = strrchr(errors, '\n');
    error_record(error, ERROR_SYSTEM, (Origin){0}, "gnuplot failed with status %d%s%s",
                 result->status, errors[0] != '\0' ? ": " : "",
                 last_line != NULL ? last_line + 1 : errors);
    arena_free(&arena);
    return false;
}

/* One run draws them all, since loading fonts takes longer than drawing. */
static bool run_gnuplot(Batch *batch, Error *error)
{
    batch->scratch = folder_make_temporary(&batch->arena, "partsim-figures", error);
    if (batch->scratch == NULL || !write_scripts(batch, batch->scratch, NULL, error)) {
        return false;
    }
    const char **arguments = ARENA_NEW(&batch->arena, const char *, batch->count + 3);
    arguments[0] = "gnuplot";
    arguments[1] = "--default-settings"; /* not the user's ~/.gnuplot */
    for (int32_t i = 0; i < batch->count; i++) {
        arguments[i + 2] = arena_printf(&batch->arena, "./%s.gp", batch->stems[i]);
    }
    const ProcessSpec spec = {
        .arguments = arguments,
        .environment = (const char *const[]){"LC_ALL=C.UTF-8", "GNUTERM", NULL},
        .folder = batch->scratch,
        .timeout_s = GNUPLOT_TIMEOUT_S,
    };
    ProcessResult result = {0};
    const bool drawn = process_run(&spec, &result, error) &&
                       (result.status == 0 || report_failure(&result, error));
    process_result_free(&result);
    return drawn;
}

/* So that the same results give the same bytes. Spaces keep the PDF's offsets right. */
static void blank_creation_date(Text *pdf)
{
    static const char key[] = "/CreationDate (";
    char *start = memmem(pdf->bytes, pdf->length, key, strlen(key));
    const char *end = start == NULL ? NULL : strchr(start, ')');
    if (end != NULL) {
        memset(start, ' ', (size_t)(end + 1 - start));
    }
}

/* gnuplot pads a drawing in characters with spaces, and starts it with a form feed. */
static void trim_lines(Text *drawing)
{
    size_t length = 0;
    for (size_t i = 0; i < drawing->length; i++) {
        const char character = drawing->bytes[i];
        while (character == '\n' && length > 0 && drawing->bytes[length - 1] == ' ') {
            length--;
        }
        drawing->bytes[length] = character;
        length += character != '\f';
    }
    drawing->bytes[length] = '\0';
    drawing->length = length;
}

static bool read_drawing(Batch *batch, int32_t i, int32_t output, Text *bytes, Error *error)
{
    const char *ending = outputs[output].ending;
    const char *path = file_in(batch, batch->scratch, i, outputs[output].suffix);
    const bool exists = file_read_bytes(path, MAX_FIGURE_BYTES, bytes, error) && bytes->length > 0;
    const size_t tail = bytes->length < ENDING_BYTES ? bytes->length : ENDING_BYTES;
    if (!exists || !memmem(bytes->bytes + bytes->length - tail, tail, ending, strlen(ending))) {
        return error_set(error, ERROR_SYSTEM, "gnuplot left %s unfinished; is the disk full?",
                         path);
    }
    if (ends_with(path, ".pdf")) {
        blank_creation_date(bytes);
    } else if (ends_with(path, ".txt")) {
        trim_lines(bytes);
    }
    return true;
}

static bool publish_drawings(Batch *batch, const char *folder, Text *written, Error *error)
{
    Text bytes = {0};
    bool saved = true;
    for (int32_t i = 0; i < batch->count; i++) {
        for (int32_t output = 0; output < LENGTH_OF(outputs) && saved; output++) {
            text_clear(&bytes);
            saved = !(formats_of(batch, i) & outputs[output].format) ||
                    (read_drawing(batch, i, output, &bytes, error) &&
                     publish(file_in(batch, folder, i, outputs[output].suffix), &bytes, written,
                             error));
        }
    }
    text_free(&bytes);
    return saved;
}

static bool remove_file(const char *path, Error *error)
{
    if (unlink(path) == 0) {
        (void)fprintf(stderr, "removed %s, which showed earlier results\n", path);
        return true;
    }
    return errno == ENOENT ||
           error_set(error, ERROR_SYSTEM, "cannot remove %s: %s", path, strerror(errno));
}

static bool remove_drawings(Batch *batch, const char *folder, int32_t i, Error *error)
{
    bool removed = true;
    for (int32_t output = 0; output < LENGTH_OF(outputs) && removed; output++) {
        removed = remove_file(file_in(batch, folder, i, outputs[output].suffix), error);
    }
    return removed;
}

bool figures_remove_others(const Figure *old, int32_t old_count, const Figure *kept,
                           int32_t kept_count, const char *folder, Error *error)
{
    Batch batch = batch_start(old, old_count, 0);
    Batch spared = batch_start(kept, kept_count, 0);
    bool removed = true;
    for (int32_t i = 0; i < old_count && removed; i++) {
        removed = words_find((Words){spared.stems, kept_count}, batch.stems[i]) >= 0 ||
                  (remove_file(file_in(&batch, folder, i, ".gp"), error) &&
                   remove_drawings(&batch, folder, i, error));
    }
    batch_end(&spared);
    batch_end(&batch);
    return removed;
}

bool gnuplot_is_installed(void)
{
    Arena arena = {0};
    const bool found = program_find(&arena, "gnuplot") != NULL;
    arena_free(&arena);
    return found;
}

bool figures_draw(const Figure *figures, int32_t count, FigureFormat format, Text *drawings,
                  Error *error)
{
    int32_t output = LENGTH_OF(outputs) - 1;
    while (output > 0 && outputs[output].format != format) {
        output--;
    }
    Batch batch = batch_start(figures, count, format);
    bool drawn = count == 0 || run_gnuplot(&batch, error);
    for (int32_t i = 0; i < count && drawn; i++) {
        drawn = read_drawing(&batch, i, output, &drawings[i], error);
    }
    batch_end(&batch);
    return drawn;
}

bool figures_write(const Figure *figures, int32_t count, const char *folder, Text *written,
                   Error *error)
{
    Batch batch = batch_start(figures, count, 0);
    bool done = folder_make(folder, error) && write_scripts(&batch, folder, written, error);
    if (done && count > 0 && !gnuplot_is_installed()) {
        (void)fprintf(stderr,
                      "partsim: gnuplot is not installed (Debian: gnuplot-nox), so the figures in "
                      "%s are only .gp scripts\n",
                      folder);
        for (int32_t i = 0; i < count && done; i++) {
            done = remove_drawings(&batch, folder, i, error);
        }
    } else if (done && count > 0) {
        done = run_gnuplot(&batch, error) && publish_drawings(&batch, folder, written, error);
        for (int32_t i = 0; i < count && !done; i++) {
            Error lesser;
            if (!batch.is_unchanged[i]) {
                (void)remove_drawings(&batch, folder, i, &lesser);
            }
        }
    }
    batch_end(&batch);
    return done;
}
