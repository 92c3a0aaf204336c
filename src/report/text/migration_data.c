#include "report/text/migration_data.h"

#include "report/text/answer_json.h"
#include "report/text/migration_words.h"

#include <math.h>

static void fill_rows(const Migration *migrations, int32_t count, Sheet *sheet)
{
    const ColumnList columns = finding_columns(migrations->question.wants_recipes);
    for (int32_t i = 0; i < migrations->point_count; i++) {
        sheet_column(sheet, migrations->point[i].key);
    }
    for (int32_t i = 0; i < columns.count; i++) {
        sheet_column(sheet, columns.columns[i].name);
    }
    for (const Migration *migration = migrations; migration < migrations + count; migration++) {
        for (int32_t step = 0; step < migration->question.file->steps.count; step++) {
            const Finding *finding = &migration->findings[step];
            for (int32_t i = 0; !finding->step.is_implied && i < migration->point_count; i++) {
                sheet_text(sheet, migration->point[i].value);
            }
            for (int32_t i = 0; !finding->step.is_implied && i < columns.count; i++) {
                const ColumnValue value = column_read(&columns.columns[i], finding);
                if (value.is_text) {
                    sheet_text(sheet, value.text);
                } else {
                    sheet_number(sheet, round(value.number * 1e3) / 1e3);
                }
            }
        }
    }
}

static json_t *json_of_harm(Harm harm)
{
    return json_pack("{ss so so so so so so}", "verdict", verdict_name(harm.verdict), "locks",
                     json_of_number(harm.locks), "lock_table_need",
                     json_of_number(harm.lock_table_need), "duration_ms",
                     json_of_number(harm.duration_ms), "stall_ms", json_of_number(harm.stall_ms),
                     "backlog", json_of_number(harm.backlog), "behind_stall_ms",
                     json_of_number(harm.behind_stall_ms));
}

static json_t *json_of_proposal(const Migration *migration, const Proposal *proposal)
{
    Text sql = {0};
    steps_write(proposal->recipe.steps, &sql);
    json_t *json = json_pack("{so so so so so so}", "transaction",
                             json_of_number(migration->findings[proposal->first].transaction),
                             "names", json_of_words(proposal->recipe.names), "explanations",
                             json_of_words(proposal->recipe.explanations), "before",
                             json_of_harm(proposal->before), "after", json_of_harm(proposal->after),
                             "sql", json_of_text(text_string(&sql)));
    text_free(&sql);
    return json;
}

static json_t *json_of_migration(Arena *arena, const Migration *migration)
{
    Text words = {0};
    Sheet rows = {0};
    words_join(migration_sentences(arena, migration), " ", &words);
    fill_rows(migration, 1, &rows);
    json_t *answer = answer_json_new("migration", text_string(&words));
    json_t *recipes = json_array();
    for (int32_t i = 0; i < migration->proposals.count; i++) {
        json_array_append_new(recipes, json_of_proposal(migration, &migration->proposals.items[i]));
    }
    json_object_update_new(answer, json_of_harm(migration->harm));
    json_object_set_new(answer, "tolerated_stall_ms",
                        json_of_number(migration->question.tolerance_ms));
    json_object_set_new(
        answer, "least_max_locks_per_transaction",
        json_of_number(migration->least_locks > 0 ? (double)migration->least_locks : NAN));
    json_object_set_new(answer, "caveats", json_of_words(migration_caveats(arena, migration)));
    json_object_set_new(answer, "statements", answer_json_rows(&rows));
    json_object_set_new(answer, "recipes", recipes);
    json_object_set_new(answer, "with_recipes", json_of_harm(migration->revised_harm));
    sheet_free(&rows);
    text_free(&words);
    return answer;
}

void migrations_format_json(Arena *arena, const Migration *migrations, int32_t count, Text *text)
{
    if (migrations->point_count == 0) {
        answer_json_finish(json_of_migration(arena, migrations), text);
        return;
    }
    json_t *points = json_array();
    for (int32_t i = 0; i < count; i++) {
        json_array_append_new(points, json_of_migration(arena, &migrations[i]));
    }
    answer_json_finish(points, text);
}

void migrations_format_csv(const Migration *migrations, int32_t count, Text *text)
{
    Sheet rows = {0};
    fill_rows(migrations, count, &rows);
    sheet_format(&rows, FORMAT_CSV, text);
    sheet_free(&rows);
}
