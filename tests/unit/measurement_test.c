/* CSV as spreadsheets save it, and the measurement files on top of it. */
#include "scenario/measurement.h"
#include "support/messages.h"

static void spreadsheet_forms_give_the_clean_rows(void **state)
{
    static const char *const FORMS[] = {
        "scenario,server.version,tps,p99_ms\na.ini,9.5,1234.5,0.052\na.ini,,7,1.25\n",
        "scenario;server.version;tps;p99_ms\na.ini;9,5;1234,5;0,052\na.ini;;7;1,25",
        "sep=;\nscenario;server.version;tps;p99_ms\na.ini;9.5;1.234,5;0,052\na.ini;;7;1,250",
        "Runs, May\n\n Scenario\tServer.Version\tTPS\tP99 ms\t\na.ini\t9.5\t1 234.5\t.052\n\t\t\n"
        "# note\na.ini\t\t7\t1.25",
        "My runs,,,\n,,,\n\"scenario\",\"server.version\",\"tps\",\"p99_ms\"\n"
        "\"a.ini\", \"9.5\" "
        ",\"1,234.5\",5.2E-02\nscenario,server.version,tps,p99_ms\na.ini,,7,1.25,",
    };
    Error *error = &((Workspace *)*state)->error;
    for (int32_t i = 0; i < LENGTH_OF(FORMS); i++) {
        MeasurementFile *file = measurement_file_parse(FORMS[i], "runs/m.csv", error);
        assert_done(file != NULL, error);
        assert_int_equal(file->row_count, 2);
        const Measurement *rows = file->rows;
        assert_string_equal(rows[0].scenario_path, "runs/a.ini");
        assert_int_equal(rows[0].setting_count, 1);
        assert_string_equal(rows[0].settings[0].key, "server.version");
        assert_string_equal(rows[0].settings[0].value, "9.5");
        assert_int_equal(rows[1].setting_count, 0);
        assert_near(measurement_number(file, &rows[0], "tps"), 1234.5, 0);
        assert_near(measurement_number(file, &rows[0], "p99_ms"), 0.052, 0);
        assert_near(measurement_number(file, &rows[1], "p99_ms"), 1.25, 0);
        assert_true(isnan(measurement_number(file, &rows[0], "locks")));
        measurement_file_free(file);
    }
}

static void bad_files_name_line_and_cause(void **state)
{
    static const char *const CASES[][2] = {
        {"", "m.csv: found no header row with a column named scenario"},
        {"tps,locks\n1,2", "a column named scenario"},
        {"scenario,tps,TPS\n", "m.csv:1: the column TPS is repeated"},
        {"scenario,tps\n\na.ini,fast", "m.csv:3: tps: 'fast' is not a number"},
        {"scenario,tps\na.ini,-1", "m.csv:2: tps: -1 is negative"},
        {"scenario,tps\na.ini,1,5", "m.csv:2: this row has 3 cells"},
        {"scenario,tps\na.ini,\"1,234\"", "m.csv:2: tps: '1,234' is ambiguous"},
        {"scenario,tps\n\"a.ini,1\nb.ini,2", "m.csv:2: a cell starts with a quote"},
        {"scenario,tps\n,1", "m.csv:2: scenario is empty"},
        {"scenario,format_version\na.ini,2", "m.csv:2: format_version 2 is newer"},
    };
    Error *error = &((Workspace *)*state)->error;
    for (int32_t i = 0; i < LENGTH_OF(CASES); i++) {
        assert_null(measurement_file_parse(CASES[i][0], "m.csv", error));
        assert_int_equal(error->kind, ERROR_INPUT);
        assert_mentions(error->message, CASES[i][1]);
    }
}

static void points_need_no_scenario(void **state)
{
    Workspace *workspace = *state;
    MeasurementFile *file = measurement_file_load_points(
        workspace_write(workspace, "p.csv",
                        "Published, 2018\nt.partitions;tps;note;q.tps\n300;5,5;x;4\n"),
        &workspace->error);
    assert_done(file != NULL, &workspace->error);
    assert_null(file->rows[0].scenario);
    assert_int_equal(file->rows[0].setting_count, 1);
    assert_near(measurement_number(file, &file->rows[0], "q.tps"), 4, 0);
    assert_near(measurement_number(file, &file->rows[0], "tps"), 5.5, 0);
    assert_string_equal(measurement_text(file, &file->rows[0], "note"), "x");
    measurement_file_free(file);
}

static void written_text_is_no_formula_and_reads_back(void **state)
{
    static const char *const CELLS[] = {"=1+1", "@SUM(A1)", "-x",     "+x",     "|cmd",
                                        " =1",  "'=1",      "'plain", "a,b",    "a\"b",
                                        "a\nb", "#1",       " lead ", "-1.5e3", "a;b"};
    Workspace *workspace = *state;
    Text text = {0};
    text_append(&text, "name,n\n");
    for (int32_t i = 0; i < LENGTH_OF(CELLS); i++) {
        csv_write_row(&text, (const char *const[]){CELLS[i], "1"}, 2);
    }
    assert_mentions(text_string(&text), "\n'=1+1,1\n'@SUM(A1),1\n'-x,1\n'+x,1\n");
    assert_mentions(text_string(&text), "\n-1.5e3,1\n");
    CsvTable table;
    assert_true(
        csv_parse(&workspace->arena, text_string(&text), "t.csv", NULL, &table, &workspace->error));
    text_free(&text);
    assert_int_equal(table.row_count, LENGTH_OF(CELLS));
    for (int32_t i = 0; i < LENGTH_OF(CELLS); i++) {
        assert_string_equal(table.rows[i].cells[0], CELLS[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spreadsheet_forms_give_the_clean_rows),
        cmocka_unit_test(bad_files_name_line_and_cause),
        cmocka_unit_test(points_need_no_scenario),
        cmocka_unit_test(written_text_is_no_formula_and_reads_back),
    };
    return cmocka_run_group_tests(tests, workspace_open, workspace_close);
}
