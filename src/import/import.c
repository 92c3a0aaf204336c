#include "import/import.h"

#include "base/date.h"
#include "base/ini.h"
#include "base/interrupt.h"
#include "base/number.h"
#include "import/ini_text.h"
#include "import/script_sections.h"
#include "import/table_choice.h"
#include "import/trial.h"
#include "live/server/version.h"
#include "scenario/shipped.h"
#include "schema/ddl.h"

#include <math.h>
#include <string.h>

/* A dump's plain tables get sections and stand-in scripts only if they are few. */
enum { FEW_PLAIN_TABLES = 20, MOST_LEFT_OUT = 50 };

static const char *modelled_version(Inventory *inventory)
{
    const Words versions = shipped_versions(&inventory->arena);
    const char *own = version_name(&inventory->arena, inventory->version);
    if (versions.count == 0 || words_find(versions, own) >= 0) {
        return own;
    }
    const bool is_older =
        inventory->version > 0 && inventory->version < version_number(versions.items[0]);
    const char *nearest = versions.items[is_older ? 0 : versions.count - 1];
    if (inventory->version == 0) {
        inventory_warn(inventory, "%s does not tell its version; %s is taken", inventory->origin,
                       nearest);
    } else {
        inventory_warn(inventory, "there is no model of PostgreSQL %s; %s is taken", own, nearest);
    }
    return nearest;
}

static const char *server_section(Inventory *inventory, const char *machine)
{
    Text text = {0};
    ini_write_header(&text, "server", NULL);
    ini_write_entry(&text, "version", modelled_version(inventory));
    write_comment(&text, "SQL cannot tell `cores` or `memory`: add them.");
    if (machine != NULL) {
        ini_write_entry(&text, "machine", machine);
    }
    if (inventory->role != NULL) {
        write_comment(&text, "These are the settings of role %s; import --role takes another's.",
                      inventory->role);
    }
    for (int32_t i = 0; i < inventory->setting_count; i++) {
        ini_write_entry(&text, inventory->settings[i].key, inventory->settings[i].value);
    }
    if (inventory->role == NULL) {
        write_comment(&text,
                      "A dump has no settings; add max_connections and max_locks_per_transaction.");
    }
    if (!isnan(inventory->now_s)) {
        text_append(&text, "\n[run]\n");
        ini_write_entry(&text, "date", format_date(inventory->now_s).text);
    } else {
        write_comment(&text, "A dump has no date either. Set date under [run], so that partsim can "
                             "tell which partitions are premade.");
    }
    const char *section = arena_printf(&inventory->arena, "%s\n", text_string(&text));
    text_free(&text);
    return section;
}

static void write_client(const Inventory *inventory, const ImportedScripts *scripts, Text *text)
{
    ini_write_header(text, "client", NULL);
    write_comment(text,
                  "The server does not tell how its clients work: set clients, rate and protocol.");
    if (inventory->connections > 0) {
        write_comment(text, "It had %.0f other connections to this database.",
                      inventory->connections);
    }
    if (inventory->statistics_age_s > 0 && scripts->count > 0) {
        write_comment(text, "rate = %s is the mean since pg_stat_statements was reset.",
                      format_significant(scripts->calls / inventory->statistics_age_s, 3).text);
    }
    const bool prepares =
        inventory->statement_count > 0 && inventory->statements[0].protocol == PROTOCOL_PREPARED;
    if (prepares) {
        write_comment(text,
                      "Statements were planned less often than they ran, so they are prepared.");
    }
    text_printf(text, "clients = 1\nprotocol = %s\n\n", prepares ? "prepared" : "simple");
}

static int32_t count_lines(const char *text)
{
    int32_t count = 0;
    for (; *text != '\0'; text++) {
        count += *text == '\n';
    }
    return count;
}

/* Drops the section that holds the line at which a trial failed. */
static bool leave_table_out(ImportDraft *draft, const char *server, const Error *error)
{
    Inventory *inventory = draft->inventory;
    int32_t line = trial_failed_line(error) - count_lines(server);
    for (int32_t i = 0; line > 0 && i < draft->table_count; i++) {
        TableSection *section = &draft->tables[i];
        line -= count_lines(section->text);
        if (line <= 0) {
            inventory_warn(
                inventory, "table %s is left out: %s",
                full_name(&inventory->arena, inventory->schema.tables[section->table].name),
                trial_cause(&inventory->arena, error));
            memmove(section, section + 1, (size_t)(--draft->table_count - i) * sizeof *section);
            return true;
        }
    }
    return false;
}

/* One table that a scenario cannot hold must not spoil the others. */
static bool open_trial(ImportDraft *draft, const char *server, Error *error)
{
    for (int32_t left_out = 0; left_out <= MOST_LEFT_OUT && interrupt_check(error); left_out++) {
        Text text = {0};
        text_append(&text, server);
        for (int32_t i = 0; i < draft->table_count; i++) {
            text_append(&text, draft->tables[i].text);
        }
        draft->trial = trial_open(text_string(&text), draft->inventory->ddl, error);
        text_free(&text);
        Scenario *scenario =
            draft->trial != NULL ? scenario_resolve(draft->trial, NULL, 0, error) : NULL;
        if (scenario != NULL) {
            scenario_free(scenario);
            return true;
        }
        scenario_file_free(draft->trial);
        draft->trial = NULL;
        if (!leave_table_out(draft, server, error)) {
            break;
        }
    }
    return false;
}

static bool is_divided(const Table *table)
{
    return table->partitions[0].key != NO_KEY;
}

static void write_lookup(ImportDraft *draft, const TableSection *section, Text *text)
{
    Arena *arena = &draft->inventory->arena;
    ini_write_header(
        text, "script",
        section_name(arena, &draft->names, arena_printf(arena, "lookup_%s", section->name)));
    write_comment(text,
                  "This is a stand-in: replace it with a statement that your application runs.");
    ini_write_entry(text, "sql",
                    table_lookup_sql(arena, &draft->inventory->schema.tables[section->table]));
    text_append_char(text, '\n');
}

/* Writes the tables that matter, and a stand-in script for them if there are no others. */
static bool write_tables(ImportDraft *draft, bool needs_scripts, Text *tables, Text *scripts,
                         Error *error)
{
    Inventory *inventory = draft->inventory;
    int32_t divided = 0;
    for (int32_t i = 0; i < draft->table_count; i++) {
        divided += is_divided(&inventory->schema.tables[draft->tables[i].table]);
    }
    const bool keeps_all =
        inventory->role != NULL || draft->table_count - divided <= FEW_PLAIN_TABLES;
    int32_t written = 0;
    for (int32_t i = 0; i < draft->table_count; i++) {
        const TableSection *section = &draft->tables[i];
        const bool leads = draft->has_choice
                               ? section->is_chosen
                               : i < (divided > 0 || !needs_scripts ? divided : FEW_PLAIN_TABLES);
        if (leads || section->is_used || (section->has_rows && inventory->role == NULL) ||
            (keeps_all && !draft->has_choice)) {
            text_append(tables, section->text);
            written++;
        }
        if (leads && needs_scripts) {
            write_lookup(draft, section, scripts);
        }
    }
    if (written < inventory->schema.table_count) {
        write_comment(tables, "%d other tables of the schema have no section; --table adds one.",
                      inventory->schema.table_count - written);
        text_append_char(tables, '\n');
    }
    if (divided == 0 && written > 0 && !draft->has_choice) {
        inventory_warn(inventory,
                       "%s has no partitioned table; `partsim advise` says whether one should be",
                       inventory->origin);
    }
    return written > 0 || error_set(error, ERROR_INPUT, "%s has no tables that a scenario can hold",
                                    inventory->origin);
}

static void warn_of_tables(const ImportDraft *draft)
{
    Inventory *inventory = draft->inventory;
    const Table *unanalysed = NULL;
    int32_t others = 0;
    for (int32_t i = 0; i < draft->table_count; i++) {
        const TableSection *section = &draft->tables[i];
        const Table *table = &inventory->schema.tables[section->table];
        if (section->lacks_statistics && (is_divided(table) || section->is_used)) {
            others += unanalysed != NULL ? 1 : 0;
            unanalysed = unanalysed != NULL ? unanalysed : table;
        }
    }
    if (unanalysed != NULL) {
        inventory_warn(
            inventory,
            "pg_stats shows nothing of table %s%s, so each column is taken to be unique; "
            "it needs ANALYZE, and a role with SELECT on the table and its partitions",
            full_name(&inventory->arena, unanalysed->name),
            others > 0 ? arena_printf(&inventory->arena, " and %d more", others) : "");
    }
}

static void warn_of_coverage(Inventory *inventory, const ImportedScripts *scripts)
{
    if (scripts->count == 0) {
        inventory_warn(inventory,
                       "the scripts are stand-ins: replace them with your own statements");
    } else if (fmin(scripts->covered.calls, scripts->covered.time) < 0.9995) {
        const double time_left = 1 - scripts->covered.time;
        inventory_warn(inventory, "%.1f%% of the calls%s are not modelled; the scenario lists them",
                       fmax(0, 100 * (1 - scripts->covered.calls)),
                       time_left >= 0 ? arena_printf(&inventory->arena, " and %.1f%% of the time",
                                                     100 * time_left)
                                      : "");
    }
}

/* As it was written, if that fits in one value; or else without what partitions repeat. */
static const char *short_ddl(Inventory *inventory)
{
    Arena *arena = &inventory->arena;
    const Schema *schema = &inventory->schema;
    if (strlen(inventory->ddl) < MAX_INI_VALUE_BYTES) {
        return inventory->ddl;
    }
    Text text = {0};
    for (int32_t i = 0; i < schema->search_path.count; i++) {
        text_append(&text, i == 0 ? "set search_path = " : ", ");
        text_append_quoted(&text, schema->search_path.items[i], '"');
    }
    text_append(&text, text.length > 0 ? ";\n" : "");
    for (DdlPart part = DDL_BEFORE_ROWS; part <= DDL_AFTER_ROWS; part++) {
        const Words statements = ddl_write(arena, schema, part, (DdlDialect){true, true, true});
        for (int32_t i = 0; i < statements.count; i++) {
            text_printf(&text, "%s;\n", statements.items[i]);
        }
    }
    return arena_take_text(arena, &text);
}

static bool write_schema(Inventory *inventory, const char *file, Text *text, Error *error)
{
    ini_write_header(text, "schema", NULL);
    if (file != NULL) {
        ini_write_entry(text, "file", file);
        return true;
    }
    const char *ddl = short_ddl(inventory);
    if (strlen(ddl) >= MAX_INI_VALUE_BYTES) {
        return error_set(error, ERROR_INPUT,
                         "the schema of %s is over %d MB, which a scenario cannot hold in itself; "
                         "give --out FILE, and it is written beside that",
                         inventory->origin, MAX_INI_VALUE_BYTES >> 20);
    }
    ini_write_entry(text, "sql", ddl);
    return true;
}

static void check_whole(Inventory *inventory, const char *sections)
{
    Error error;
    ScenarioFile *file = trial_open(sections, inventory->ddl, &error);
    Scenario *scenario = file != NULL ? trial_resolve(file, NULL, 0, &error) : NULL;
    if (scenario == NULL) {
        inventory_warn(inventory, "the scenario needs editing before it runs: %s",
                       trial_cause(&inventory->arena, &error));
    }
    scenario_free(scenario);
    scenario_file_free(file);
}

/* The log may tell more of the tables than was known, so their sections are then written again. */
static bool take_log(ImportDraft *draft, const ImportChoice *choice, const char *server,
                     Error *error)
{
    Inventory *inventory = draft->inventory;
    if (!server_log_make_scripts(choice->log, draft->trial, choice->statements, error)) {
        return false;
    }
    bool has_learnt = false;
    for (int32_t i = 0; i < inventory->fact_count; i++) {
        has_learnt |= inventory->facts[i].is_stated && inventory->facts[i].column_count > 0;
    }
    if (!has_learnt) {
        return true;
    }
    scenario_file_free(draft->trial);
    *draft = (ImportDraft){.inventory = inventory, .has_choice = draft->has_choice};
    return choose_tables(draft, choice->tables, error) && open_trial(draft, server, error);
}

bool import_scenario(Inventory *inventory, const ImportChoice *choice, Text *text,
                     ImportedScripts *imported, Error *error)
{
    ImportDraft draft = {.inventory = inventory, .has_choice = choice->tables.count > 0};
    const char *server = server_section(inventory, choice->machine);
    Text tables = {0};
    Text scripts = {0};

    bool done = choose_tables(&draft, choice->tables, error) && open_trial(&draft, server, error) &&
                (choice->log == NULL || take_log(&draft, choice, server, error)) &&
                write_scripts(&draft, choice->statements, &scripts, imported, error) &&
                write_tables(&draft, imported->count == 0, &tables, &scripts, error);
    if (done && choice->log != NULL) {
        server_log_write_events(choice->log, draft.trial, &draft.names, &scripts);
    }
    if (done) {
        warn_of_tables(&draft);
        warn_of_coverage(inventory, imported);
        write_comment(
            text, "Imported from %s. `partsim run` predicts it, and `partsim measure` checks that.",
            inventory->origin);
        for (int32_t i = 0; i < inventory->warnings.count; i++) {
            write_comment(text, "Note: %s.", inventory->warnings.items[i]);
        }
        text_printf(text, "\n%s", server);
        if (choice->log == NULL || !server_log_write_clients(choice->log, &draft.names, text)) {
            write_client(inventory, imported, text);
        }
        text_printf(text, "%s%s", text_string(&tables), text_string(&scripts));
        check_whole(inventory, text_string(text));
        done = write_schema(inventory, choice->schema_file, text, error);
    }
    scenario_file_free(draft.trial);
    text_free(&tables);
    text_free(&scripts);
    return done;
}
