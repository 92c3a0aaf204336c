#include "report/text/migration_words.h"

#include "postgres/cost/mechanisms.h"
#include "report/text/rounding.h"
#include "sql/fragments.h"

#include <math.h>
#include <string.h>

const char *statement_excerpt(Arena *arena, const char *sql, int32_t most_bytes)
{
    Text text = {0};
    for (const char *at = sql; *at != '\0' && text.length <= (size_t)most_bytes; at++) {
        if (!is_space(*at) || !is_space(at[1])) {
            text_append_char(&text, (char)(is_space(*at) ? ' ' : *at));
        }
    }
    const bool is_cut = text.length > (size_t)most_bytes;
    int length = is_cut ? most_bytes - 3 : (int)text.length;
    while (is_cut && ((unsigned char)text_string(&text)[length] & 0xc0U) == 0x80 && length > 0) {
        length--;
    }
    const char *excerpt =
        arena_printf(arena, "%.*s%s", length, text_string(&text), is_cut ? "..." : "");
    text_free(&text);
    return excerpt;
}

const char *migration_place(Arena *arena, const Migration *migration, int32_t first, int32_t end)
{
    const MigrationStep *steps = migration->question.file->steps.items;
    while (first + 1 < end && steps[first].is_implied) {
        first++;
    }
    const Origin from = steps[first].origin;
    const Origin to = steps[end - 1].origin;
    const char *lines = to.line > from.line && from.file == to.file
                            ? arena_printf(arena, "lines %d to %d", from.line, to.line)
                            : arena_printf(arena, "line %d", from.line);
    return strcmp(from.file, migration->question.file->path) == 0
               ? lines
               : arena_printf(arena, "%s of %s", lines, from.file);
}

static int32_t step_count(const Migration *migration)
{
    return migration->question.file->steps.count;
}

/* Of the statements with the migration's verdict, the one with the longest stall. */
static int32_t worst_step(const Migration *migration, int32_t *alike)
{
    int32_t worst = -1;
    double worst_ms = 0;
    const Verdict verdict = migration->harm.verdict;
    for (int32_t i = 0; i < step_count(migration); i++) {
        const Finding *finding = &migration->findings[i];
        const double stall_ms = verdict == VERDICT_STALLS  ? finding_wait_ms(finding)
                                : verdict == VERDICT_RISKY ? finding->behind.stall_ms
                                                           : 0;
        if (finding->verdict == verdict && finding->step.role != ROLE_COMMIT) {
            ++*alike;
            worst = worst < 0 || stall_ms > worst_ms ? i : worst;
            worst_ms = fmax(worst_ms, stall_ms);
        }
    }
    return worst < 0 ? step_count(migration) - 1 : worst;
}

static const char *failure_phrase(const Finding *finding)
{
    if (finding->refusal != NULL) {
        return "would be refused by the server";
    }
    if (finding->breaks_why != NULL) {
        return "breaks the workload";
    }
    return finding->alone.failure == FAILURE_LOCK_TABLE_FULL ? "overflows the lock table"
           : finding->alone.failure != FAILURE_NONE          ? "fails"
                                                             : "makes clients fail";
}

static const char *verdict_sentence(Arena *arena, const Migration *migration)
{
    const Harm harm = migration->harm;
    int32_t alike = 0;
    const int32_t worst = worst_step(migration, &alike);
    const Finding *finding = &migration->findings[worst];
    const char *place = migration_place(arena, migration, worst, worst + 1);
    const char *others =
        alike > 1 ? arena_printf(arena, " (%d statements have this verdict)", alike) : "";
    const double longest_ms = fmax(harm.stall_ms, harm.behind_stall_ms);
    switch (harm.verdict) {
    case VERDICT_FAILS:
        return arena_printf(arena, "Not safe: %s %s%s.", place, failure_phrase(finding), others);
    case VERDICT_STALLS:
        return arena_printf(arena, "Not safe: %s keeps clients waiting for %s%s.", place,
                            duration_words(arena, harm.stall_ms), others);
    case VERDICT_UNKNOWN:
        return arena_printf(arena, "Not known: %s is not modelled%s.", place, others);
    case VERDICT_RISKY:
        return arena_printf(
            arena, "Risky: if it arrives behind %s, %s %s%s.",
            finding->behind_script != NULL ? finding->behind_script : "a long transaction", place,
            harm.behind_stall_ms > migration->question.tolerance_ms
                ? arena_printf(arena, "keeps clients waiting for %s",
                               duration_words(arena, harm.behind_stall_ms))
                : "fails",
            others);
    default:
        return longest_ms > 0 ? arena_printf(arena, "Safe: no client waits longer than %s.",
                                             duration_words(arena, longest_ms))
                              : "Safe: no client waits.";
    }
}

static const char *revised_sentence(Arena *arena, const Migration *migration)
{
    const Harm harm = migration->revised_harm;
    const char *recipes = migration->proposals.count == 1 ? "recipe" : "recipes";
    const char *waits =
        arena_printf(arena, "clients wait at most %s",
                     duration_words(arena, fmax(harm.stall_ms, harm.behind_stall_ms)));
    static const char *const REMAINS[] = {
        [VERDICT_SAFE] = "it is safe",
        [VERDICT_RISKY] = "it is still risky",
        [VERDICT_UNKNOWN] = "it is not known to be safe",
        [VERDICT_STALLS] = "it is still not safe",
        [VERDICT_FAILS] = "it still fails",
    };
    return arena_printf(
        arena, "With the %s below %s%s%s.", recipes, REMAINS[harm.verdict],
        harm.verdict == VERDICT_FAILS || harm.verdict == VERDICT_UNKNOWN ? "" : ": ",
        harm.verdict == VERDICT_FAILS || harm.verdict == VERDICT_UNKNOWN ? "" : waits);
}

Words migration_sentences(Arena *arena, const Migration *migration)
{
    const Harm harm = migration->harm;
    Words sentences = {0};
    words_add(arena, &sentences, verdict_sentence(arena, migration));
    if (harm.unmodelled > 0 && harm.verdict != VERDICT_UNKNOWN) {
        words_add(arena, &sentences,
                  arena_printf(arena, "%d %s not modelled, so it may do more harm.",
                               harm.unmodelled,
                               harm.unmodelled == 1 ? "statement is" : "statements are"));
    }
    words_add(arena, &sentences,
              arena_printf(
                  arena, "It takes %s. At its peak, %s of the lock table's %s entries are in use.",
                  duration_words(arena, harm.duration_ms), rounded_count(harm.lock_table_need).text,
                  rounded_count(migration->findings[0].lock_table_capacity).text));
    if (harm.overflows) {
        sentences.items[sentences.count - 1] =
            arena_printf(arena, "It needs %s entries of the lock table, which has room for %s.",
                         rounded_count(harm.lock_table_need).text,
                         rounded_count(migration->findings[0].lock_table_capacity).text);
    }
    if (migration->least_locks > 0) {
        words_add(arena, &sentences,
                  arena_printf(arena,
                               "It just fits with max_locks_per_transaction = %d (now %d), which "
                               "takes a restart. Change it on the standbys first.",
                               migration->least_locks,
                               migration->scenario->server.max_locks_per_transaction));
    }
    if (migration->proposals.count > 0) {
        words_add(arena, &sentences, revised_sentence(arena, migration));
    } else if (migration->question.wants_recipes &&
               fmax(harm.stall_ms, harm.behind_stall_ms) > migration->question.tolerance_ms) {
        words_add(arena, &sentences, "No recipe did better in the simulation.");
    }
    return sentences;
}

/* A strong lock that blocks nobody may only show that the scenario lacks a script. */
static void add_unused_tables(Arena *arena, const Migration *migration, Words *caveats)
{
    for (int32_t i = 0; i < step_count(migration); i++) {
        const Finding *finding = &migration->findings[i];
        if (finding->keeps_out_writers && *finding->blocks == '\0' &&
            finding->work_ms > migration->question.tolerance_ms) {
            words_add(arena, caveats,
                      arena_printf(arena,
                                   "No script waits for the %s on %s that %s holds for %s, but any "
                                   "writer that the scenario lacks would.",
                                   finding->lock_mode, finding->relation,
                                   migration_place(arena, migration, i, i + 1),
                                   duration_words(arena, finding->work_ms)));
        }
    }
}

static bool has_made_up_names(const Scenario *scenario)
{
    for (int32_t i = 0; i < scenario->schema.table_count; i++) {
        const Table *table = &scenario->schema.tables[i];
        for (int32_t node = 1; node < table->partition_count; node++) {
            if (table->partitions[node].name == NULL) {
                return true;
            }
        }
    }
    return false;
}

static bool names_every_partition(Proposals proposals)
{
    for (int32_t p = 0; p < proposals.count; p++) {
        const Steps steps = proposals.items[p].recipe.steps;
        for (int32_t i = 0; i < steps.count; i++) {
            if (steps.items[i].family != 0) {
                return true;
            }
        }
    }
    return false;
}

/* The words of the commands whose locks tests/servers/compare-commands has found to differ. */
static const char *doubtful_words(const int32_t *mechanisms)
{
    if (mechanisms[MECHANISM_PARTITIONING] == PARTITIONING_INHERITANCE) {
        return "serial bigserial smallserial type cluster";
    }
    if (mechanisms[MECHANISM_PARTITIONING] != PARTITIONING_FULL) {
        return "partition drop reindex type like";
    }
    return mechanisms[MECHANISM_ATTACH_LOCK] == ATTACH_ACCESS_EXCLUSIVE ? "attach trigger" : "";
}

Words migration_warnings(Arena *arena, const Migration *migration)
{
    const char *words = doubtful_words(migration->scenario->mechanisms);
    Words warnings = {0};
    for (int32_t i = 0; *words != '\0' && i < step_count(migration); i++) {
        const Finding *finding = &migration->findings[i];
        if (finding->locks > 0 && sql_has(finding->step.sql, words)) {
            words_add_once(arena, &warnings,
                           arena_printf(arena,
                                        "%s: on PostgreSQL %s, such a command may take a few other "
                                        "locks than those shown; see docs/locks-and-plans.md",
                                        migration_place(arena, migration, i, i + 1),
                                        migration->scenario->server.version));
        }
    }
    return warnings;
}

Words migration_caveats(Arena *arena, const Migration *migration)
{
    Words caveats = {0};
    bool blocks = false;
    double waited_ms = 0;
    for (int32_t i = 0; i < step_count(migration); i++) {
        blocks |= *migration->findings[i].blocks != '\0';
        waited_ms = fmax(waited_ms, migration->findings[i].behind.waited_ms);
    }
    add_unused_tables(arena, migration, &caveats);
    if (blocks && waited_ms <= migration->question.tolerance_ms && !migration->harm.fails_behind &&
        migration->harm.verdict != VERDICT_RISKY) {
        words_add(
            arena, &caveats,
            "The scenario has no long transaction for it to arrive behind. If the server runs "
            "reports or pg_dump, add them as an [event]: clients would wait until they end.");
    }
    if (names_every_partition(migration->proposals)) {
        words_add(arena, &caveats,
                  has_made_up_names(migration->scenario)
                      ? "The recipes name each partition, and the scenario has made up some of "
                        "those names. To get SQL that you can run, give the scenario a fresh dump, "
                        "and do not change its partition counts."
                      : "The recipes name each partition, so make them from a fresh dump.");
    }
    return caveats;
}
