#include "report/text/migration_text.h"

#include "report/text/escape.h"
#include "report/text/migration_data.h"
#include "report/text/migration_words.h"
#include "report/text/wrap.h"

#include <string.h>

/* For people. A comment on a pull request has a limit too. */
enum {
    MOST_ROWS = 100,
    MOST_REASONS = 30,
    MOST_PROPOSALS = 15,
    MOST_STEPS = 40,
    MOST_SQL_BYTES = 6000
};
enum { EXCERPT_BYTES = 44, LONG_EXCERPT_BYTES = 72, MOST_LISTED_SCRIPTS = 3 };

typedef struct {
    Arena arena;
    OutputFormat format;
    Text *text;
} Page;

const char *migration_point_words(Arena *arena, const Migration *migration)
{
    const char *words = "";
    for (int32_t i = 0; i < migration->point_count; i++) {
        words = arena_printf(arena, "%s%s%s=%s", words, i > 0 ? ", " : "", migration->point[i].key,
                             migration->point[i].value);
    }
    return words;
}

static void add_paragraph(Page *page, const char *words, bool is_heading)
{
    Text plain = {0};
    switch (page->format) {
    case FORMAT_MARKDOWN:
        text_append(page->text, is_heading ? "### " : "");
        escape_markdown(page->text, words);
        text_append_char(page->text, '\n');
        break;
    case FORMAT_HTML:
        text_append(page->text, is_heading ? "<h3>" : "<p>");
        escape_html(page->text, words);
        text_append(page->text, is_heading ? "</h3>" : "</p>");
        break;
    case FORMAT_LATEX:
        escape_latex(page->text, words);
        text_append_char(page->text, '\n');
        break;
    default:
        escape_plain(&plain, words);
        wrap_words(page->text, 0, text_string(&plain));
    }
    text_append_char(page->text, '\n');
    text_free(&plain);
}

static void add_sentences(Page *page, Words sentences)
{
    Text joined = {0};
    words_join(sentences, " ", &joined);
    if (joined.length > 0) {
        add_paragraph(page, text_string(&joined), false);
    }
    text_free(&joined);
}

static void add_sheet(Page *page, Sheet *sheet)
{
    sheet_format(sheet, page->format, page->text);
    text_append_char(page->text, '\n');
    sheet_free(sheet);
}

/* No run of backquotes in the SQL is as long as the fence around it. */
static void add_fence(Text *text, const char *sql, const char *after)
{
    size_t longest = 2;
    for (const char *at = strchr(sql, '`'); at != NULL; at = strchr(at + strspn(at, "`"), '`')) {
        longest = strspn(at, "`") > longest ? strspn(at, "`") : longest;
    }
    for (size_t i = 0; i <= longest; i++) {
        text_append_char(text, '`');
    }
    text_append(text, after);
}

static void add_code(Page *page, const char *sql)
{
    Text *text = page->text;
    const bool is_html = page->format == FORMAT_HTML;
    const bool is_latex = page->format == FORMAT_LATEX;
    if (page->format == FORMAT_MARKDOWN) {
        add_fence(text, sql, "sql\n");
    }
    text_append(text, is_html ? "<pre>" : "");
    for (const char *line = sql; *line != '\0'; line += strcspn(line, "\n") + 1) {
        text_append(text, page->format == FORMAT_TABLE ? "    " : is_latex ? "\\texttt{" : "");
        (is_html    ? escape_html
         : is_latex ? escape_latex
                    : escape_plain)(text, arena_substring(&page->arena, line, strcspn(line, "\n")));
        text_append(text, is_latex ? "}\\par\n" : "\n");
    }
    if (page->format == FORMAT_MARKDOWN) {
        add_fence(text, sql, "\n");
    }
    text_append(text, is_html ? "</pre>\n" : "\n");
}

static int32_t family_of(Steps transaction)
{
    int32_t family = 0;
    for (int32_t i = 0; i < transaction.count; i++) {
        family = transaction.items[i].family != 0 ? transaction.items[i].family : family;
    }
    return family;
}

/* Steps that repeat for each partition are shown once. */
static void write_abridged(Steps steps, Text *text)
{
    uint32_t shown_families = 0;
    int32_t left_out = 0;
    for (int32_t first = 0, end = 0; first <= steps.count; first = end) {
        end = first < steps.count ? steps_transaction_end(steps, first) : first + 1;
        const Steps transaction = steps_part(steps, first, first < steps.count ? end : first);
        const uint32_t family = 1U << (uint32_t)family_of(transaction);
        if (first < steps.count &&
            ((family > 1 && (shown_families & family) != 0) || text->length > MOST_SQL_BYTES)) {
            left_out++;
            continue;
        }
        if (left_out > 0) {
            text_printf(text, "-- ... and %d more; --write FILE saves them all.\n", left_out);
        }
        left_out = 0;
        shown_families = family > 1 ? shown_families | family : 0;
        steps_write(transaction, text);
    }
}

static void add_duration(Sheet *sheet, double duration_ms)
{
    sheet_number_as(sheet, duration_ms, "%s", duration_words(&sheet->arena, duration_ms));
}

static void add_columns(Sheet *sheet, const char *headings)
{
    const Words words = words_split(&sheet->arena, headings, ',');
    for (int32_t i = 0; i < words.count; i++) {
        sheet_column(sheet, words.items[i]);
    }
}

static void add_harm(Sheet *sheet, const char *label, Harm harm)
{
    sheet_text(sheet, label);
    sheet_text(sheet, verdict_name(harm.verdict));
    sheet_count(sheet, harm.locks);
    add_duration(sheet, harm.duration_ms);
    add_duration(sheet, harm.stall_ms);
    sheet_count(sheet, harm.backlog);
    add_duration(sheet, harm.behind_stall_ms);
}

static void add_proposal(Page *page, const Migration *migration, const Proposal *proposal)
{
    add_paragraph(
        page,
        arena_printf(&page->arena, "Recipe for %s",
                     migration_place(&page->arena, migration, proposal->first, proposal->end)),
        true);
    add_sentences(page, proposal->recipe.explanations);
    Sheet sheet = {0};
    add_columns(&sheet, "way, verdict, locks, time, stall, backlog, stall behind");
    add_harm(&sheet, "as written", proposal->before);
    add_harm(&sheet, "recipe", proposal->after);
    add_sheet(page, &sheet);
    Text sql = {0};
    steps_write(proposal->recipe.steps, &sql);
    if (proposal->recipe.steps.count > MOST_STEPS || sql.length > MOST_SQL_BYTES) {
        text_clear(&sql);
        write_abridged(proposal->recipe.steps, &sql);
    }
    add_code(page, text_string(&sql));
    text_free(&sql);
}

static const char *short_list(Arena *arena, const char *names)
{
    const Words words = words_split(arena, names, ' ');
    return words.count <= MOST_LISTED_SCRIPTS
               ? names
               : arena_printf(arena, "%s and %d more", words.items[0], words.count - 1);
}

static void add_row(Sheet *sheet, const Finding *finding)
{
    const char *mode = finding->lock_mode != NULL ? finding->lock_mode : "Lock";
    sheet_count(sheet, finding->line);
    sheet_text(sheet, statement_excerpt(&sheet->arena, finding->step.sql, EXCERPT_BYTES));
    sheet_text(sheet, finding->verdict_name);
    sheet_text(sheet, arena_substring(&sheet->arena, mode, strlen(mode) - strlen("Lock")));
    sheet_count(sheet, finding->locks);
    add_duration(sheet, finding->alone.duration_ms);
    add_duration(sheet, finding->alone.stall_ms);
    add_duration(sheet, finding->behind.stall_ms);
    sheet_text(sheet, short_list(&sheet->arena, finding->blocks));
}

static void add_statements(Page *page, const Migration *migration)
{
    const int32_t count = migration->question.file->steps.count;
    Sheet sheet = {0};
    int32_t rows = 0;
    int32_t left_out = 0;
    add_columns(&sheet, "line, statement, verdict, mode, locks, time, stall, stall behind, blocks");
    for (const Finding *finding = migration->findings; finding < migration->findings + count;
         finding++) {
        const bool fits = rows < (finding->verdict == VERDICT_SAFE ? MOST_ROWS : 2 * MOST_ROWS);
        if (!finding->step.is_implied && fits) {
            add_row(&sheet, finding);
            rows++;
        }
        left_out += !finding->step.is_implied && !fits;
    }
    if (left_out > 0) {
        sheet_note(&sheet, "%d more statements are left out; --format csv has them all.", left_out);
    }
    add_sheet(page, &sheet);
}

/* A statement that only holds the locks of those before it has nothing to add. */
static bool has_own_reason(const Migration *migration, const Finding *finding)
{
    return finding->reason != NULL && !finding->step.is_implied &&
           (finding->step.role == ROLE_WORK || finding->verdict == VERDICT_UNKNOWN ||
            finding->refusal != NULL || finding == migration->findings ||
            finding->verdict > finding[-1].verdict);
}

static void add_reasons(Page *page, const Migration *migration)
{
    Arena *arena = &page->arena;
    int32_t count = 0;
    for (int32_t i = 0; i < migration->question.file->steps.count; i++) {
        const Finding *finding = &migration->findings[i];
        const bool is_vital = finding->unmodelled != NULL || finding->verdict == VERDICT_FAILS;
        if (!has_own_reason(migration, finding) ||
            count++ >= (is_vital ? MOST_ROWS : MOST_REASONS)) {
            continue;
        }
        const char *lock =
            finding->relation != NULL && *finding->blocks != '\0'
                ? arena_printf(arena, "It takes %s on %s. ", finding->lock_mode, finding->relation)
                : "";
        add_paragraph(page,
                      arena_printf(arena, "L%s (%s): %s%s",
                                   migration_place(arena, migration, i, i + 1) + 1,
                                   statement_excerpt(arena, finding->step.sql, LONG_EXCERPT_BYTES),
                                   lock, finding->reason),
                      false);
    }
    if (count > MOST_REASONS) {
        add_paragraph(page, "--format csv has the reason for every verdict.", false);
    }
}

static void add_migration(Page *page, const Migration *migration)
{
    const Words sentences = migration_sentences(&page->arena, migration);
    const char *point = migration_point_words(&page->arena, migration);
    add_paragraph(page,
                  *point != '\0'
                      ? arena_printf(&page->arena, "At %s. %s", point, sentences.items[0])
                      : sentences.items[0],
                  true);
    add_sentences(page, (Words){sentences.items + 1, sentences.count - 1});
    add_statements(page, migration);
    add_reasons(page, migration);
    add_sentences(page, migration_caveats(&page->arena, migration));
    for (int32_t i = 0; i < migration->proposals.count && i < MOST_PROPOSALS; i++) {
        add_proposal(page, migration, &migration->proposals.items[i]);
    }
    if (migration->proposals.count > MOST_PROPOSALS) {
        add_paragraph(page,
                      arena_printf(&page->arena,
                                   "%d more recipes are left out; --write FILE saves all.",
                                   migration->proposals.count - MOST_PROPOSALS),
                      false);
    }
}

void migrations_format(const Migration *migrations, int32_t count, OutputFormat format, Text *text)
{
    Page page = {.format = format, .text = text};
    if (format == FORMAT_JSON) {
        migrations_format_json(&page.arena, migrations, count, text);
    } else if (format == FORMAT_CSV) {
        migrations_format_csv(migrations, count, text);
    } else {
        for (int32_t i = 0; i < count; i++) {
            add_migration(&page, &migrations[i]);
        }
        while (ends_with(text_string(text), "\n\n")) {
            text->bytes[--text->length] = '\0';
        }
    }
    arena_free(&page.arena);
}
