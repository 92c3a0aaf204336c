AM_CPPFLAGS = -I$(srcdir)/src -I$(srcdir)/tests -D_GNU_SOURCE -DHAVE_INLINE $(LIBPQ_CPPFLAGS)
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wvla $(WERROR)

# Targets beyond Automake's own:
#   docs            rewrite the generated pages; a test fails if one is out of date
#   plots           redraw the gallery
#   paper           build the sample paper, as paper/paper.pdf; installs TeX if it is missing
#   prior           refit the zen4 profile to the generated set, and set the prior from it
#   profile         refit the reference profile to our measurements
#   accuracy        rewrite the tables of docs/accuracy.md from the checked-in measurements
#   many-core       refit and score the epyc and i5 profiles: MEASUREMENTS=FOLDER
#   bench           measure the speed targets: [BENCH='engine grid']
#   check-servers   test against other servers: PG_BINS='DIR...' [LOCK_SEED=N] [LOCK_SCHEMAS=N]
#   fuzz            fuzz each parser, with clang: [FUZZ_SECONDS=N] [FUZZ_HARNESSES='NAME...']
.PHONY: always docs plots paper prior profile accuracy many-core bench check-servers fuzz

CLEANFILES = build_paths.h
# Without "/.", make dist would run the targets docs and plots, which change the sources.
EXTRA_DIST = .clang-format .clang-tidy CITATION.cff README.md docs/. models plots/. scenarios scripts
EXTRA_DIST += \
	src/import/log/README.md \
	src/postgres/catalog/README.md \
	src/postgres/execute/README.md \
	src/postgres/locks/README.md \
	src/postgres/plan/README.md \
	src/postgres/plan/scan/README.md \
	src/postgres/rewrite/README.md \
	src/postgres/session/README.md \
	src/postgres/storage/README.md \
	src/schema/change/README.md

# The program. Its sources are listed at the end.
noinst_LIBRARIES = libpartsim.a
bin_PROGRAMS = partsim
partsim_LDADD = libpartsim.a

# Checked on every run of make, so that `make install prefix=...` installs a program that finds its
# data. It is rewritten only when a path or the commit changes, and only one file includes it.
BUILT_SOURCES = build_paths.h
source_commit = $(SHELL) '$(srcdir)/scripts/source-commit' '$(srcdir)'
build_paths.h: always
	@paths=$$(printf '#define PARTSIM_%s_DIR "%s"\n' \
		DATA "$(pkgdatadir)" SOURCE "$(abs_srcdir)" BUILD "$(abs_builddir)"; \
		$(source_commit) | sed 's/.*/#define PARTSIM_COMMIT "&"/'); \
	echo "$$paths" | cmp -s - $@ || echo "$$paths" >$@
src/base/build.$(OBJEXT): build_paths.h

dist-hook:
	$(source_commit) >'$(distdir)/.commit'

# The program writes these from its table of commands.
nodist_man1_MANS = partsim.1
completiondir = $(datadir)/bash-completion/completions
nodist_completion_DATA = completion/partsim
CLEANFILES += partsim.1 completion/partsim
partsim.1: partsim$(EXEEXT)
	$(AM_V_GEN)./partsim help --man >$@.tmp && mv $@.tmp $@
completion/partsim: partsim$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) completion && ./partsim help --completion >$@.tmp && mv $@.tmp $@

# Data and docs are installed by the folder, so a new scenario or version needs no line here.
data_files = find models scenarios plots/report.css plots/style.gp -type f ! -name '*~'
doc_files = find README.md CITATION.cff COPYING docs plots/gallery -type f ! -name '*~'
install_into = while IFS= read -r file; do \
	$(MKDIR_P) "$$into/$$(dirname "$$file")" && $(INSTALL_DATA) "$(srcdir)/$$file" "$$into/$$file" || exit; done
remove_from = while IFS= read -r file; do rm -f "$$into/$$file" || exit; done
install-data-local:
	@into='$(DESTDIR)$(pkgdatadir)'; (cd '$(srcdir)' && $(data_files)) | $(install_into)
	@into='$(DESTDIR)$(docdir)'; (cd '$(srcdir)' && $(doc_files)) | $(install_into)
uninstall-local:
	@into='$(DESTDIR)$(pkgdatadir)'; (cd '$(srcdir)' && $(data_files)) | $(remove_from)
	@into='$(DESTDIR)$(docdir)'; (cd '$(srcdir)' && $(doc_files)) | $(remove_from)

# What the program itself writes into the sources.
docs: partsim$(EXEEXT) tests/unit/keys_test$(EXEEXT)
	./partsim help --markdown >commands.tmp && mv commands.tmp $(srcdir)/docs/commands.md
	PARTSIM_DATA='$(abs_srcdir)' PARTSIM_WRITE_KEYS_PAGE=1 tests/unit/keys_test

plots: partsim$(EXEEXT)
	$(srcdir)/plots/rebuild-gallery.sh ./partsim$(EXEEXT) $(srcdir)

paper: partsim$(EXEEXT)
	$(srcdir)/plots/paper/build.sh ./partsim$(EXEEXT) paper

# The prior is the first guess, with the costs that the generated set gave. Refit the others after it.
machines = $(abs_srcdir)/models/machines
first_guess = $(srcdir)/models/calibration/first-guess.ini
prior: partsim$(EXEEXT)
	./partsim calibrate --description 'a two-core AMD EPYC (Zen 4) virtual machine' --freedom 1.6 \
		--set server.machine=$(first_guess) --set server.l2_cache=1MB --out '$(machines)/zen4.ini' \
		$(srcdir)/models/calibration/generated/*/measured*.csv
	$(AWK) -f $(srcdir)/benchmarks/prior.awk '$(machines)/zen4.ini' $(first_guess) >prior.tmp
	mv prior.tmp '$(machines)/prior.ini'

profile: partsim$(EXEEXT)
	./partsim calibrate --description 'a two-core AMD EPYC virtual machine' \
		--from $(srcdir)/models/measured/measured.csv \
		--out $(srcdir)/models/machines/reference.ini

PYTHON3 = /usr/bin/python3
accuracy: partsim$(EXEEXT)
	PARTSIM_DATA='$(abs_srcdir)' $(PYTHON3) $(srcdir)/benchmarks/accuracy.py ./partsim '$(abs_srcdir)' $(TABLES)

many-core: partsim$(EXEEXT)
	PARTSIM_DATA='$(abs_srcdir)' $(PYTHON3) $(srcdir)/benchmarks/many_core.py ./partsim \
		'$(MEASUREMENTS)' '$(srcdir)/models/machines'

# Benchmarks.
benchmark_programs = benchmarks/queue_engine benchmarks/queue_lindley benchmarks/queue_simgrid \
	benchmarks/schema_load
EXTRA_PROGRAMS = $(benchmark_programs)
benchmarks_queue_engine_SOURCES = benchmarks/queue_engine.c benchmarks/queue.h
benchmarks_queue_engine_LDADD = libpartsim.a
benchmarks_queue_lindley_LDADD =
benchmarks_schema_load_LDADD = libpartsim.a
tests_servers_rewrite_ddl_LDADD = libpartsim.a
tests_servers_run_commands_LDADD = libpartsim.a
benchmarks_queue_simgrid_LDADD = -lsimgrid
CLEANFILES += $(EXTRA_PROGRAMS)
EXTRA_DIST += src/postgres/locks/README.md src/postgres/session/README.md
EXTRA_DIST += src/postgres/storage/README.md
EXTRA_DIST += src/postgres/execute/README.md
EXTRA_DIST += src/import/log/README.md
EXTRA_DIST += benchmarks/command-times.sql benchmarks/migration_locks.py benchmarks/migrations.py
EXTRA_DIST += benchmarks/rare-script.ini benchmarks/command-times.sql benchmarks/migrations.py
EXTRA_DIST += benchmarks/accuracy.py benchmarks/calibration_set benchmarks/prior.awk benchmarks/install-packages benchmarks/many_core.py benchmarks/phases \
	benchmarks/migration.sql benchmarks/phases.awk benchmarks/queue_simpy.py benchmarks/simgrid-platform.xml benchmarks/speed.py
EXTRA_DIST += \
	benchmarks/accuracy.py \
	benchmarks/calibration_set \
	benchmarks/command-times.sql \
	benchmarks/install-packages \
	benchmarks/many_core.py \
	benchmarks/migration.sql \
	benchmarks/migration_locks.py \
	benchmarks/migrations.py \
	benchmarks/phases \
	benchmarks/phases.awk \
	benchmarks/prior.awk \
	benchmarks/queue_simpy.py \
	benchmarks/simgrid-platform.xml \
	benchmarks/speed.py

bench: all
	$(srcdir)/benchmarks/install-packages
	$(MAKE) $(AM_MAKEFLAGS) $(benchmark_programs)
	PARTSIM_DATA='$(abs_srcdir)' $(PYTHON3) $(srcdir)/benchmarks/speed.py . $(BENCH)

# Tests. A unit test is one cmocka group; a command test is a bash script. The slowest go first.
TESTS = $(server_tests) $(command_tests) $(check_PROGRAMS)
LDADD = libpartsim.a -lcmocka
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
TEST_LOG_DRIVER = $(LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP srcdir='$(abs_srcdir)' \
	PARTSIM='$(abs_builddir)/partsim' PARTSIM_DATA='$(abs_srcdir)';
EXTRA_DIST += $(server_tests) $(command_tests) tests/cli/data tests/data tests/locks tests/samples \
	tests/servers/migration \
	tests/cli/logs tests/fuzz/run tests/fuzz/seeds tests/servers/cluster.sh tests/servers/compare \
	tests/servers/compare-commands \
	tests/servers/comparison tests/servers/logged_apps.py tests/servers/clinic.py tests/servers/cases tests/servers/shop.sh tests/servers/shop.sql \
	tests/support/check.h tests/support/first_scan.h \
	tests/support/messages.h tests/support/one_backend.h \
	tests/support/real_server.h tests/support/sample_results.h \
	tests/support/scenario_text.h tests/support/schemas.h \
	tests/support/seeded.h tests/support/simulation.h \
	tests/support/tap.sh tests/support/workload_cases.h

server_tests = \
	tests/servers/advise.test \
	tests/servers/commands.test \
	tests/servers/import-export.test \
	tests/servers/import-log.test \
	tests/servers/import.test \
	tests/servers/lock-counts.test \
	tests/servers/measure-schema.test \
	tests/servers/measure-storage.test \
	tests/servers/measure.test \
	tests/servers/migration.test \
	tests/servers/plan-trees.test \
	tests/servers/schema.test

command_tests = \
	tests/cli/advise.test \
	tests/cli/bench.test \
	tests/cli/calibrate.test \
	tests/cli/capacity.test \
	tests/cli/disk.test \
	tests/cli/docs.test \
	tests/cli/explain.test \
	tests/cli/faults.test \
	tests/cli/import-log.test \
	tests/cli/import-schema.test \
	tests/cli/interrupt.test \
	tests/cli/known-plans.test \
	tests/cli/measure.test \
	tests/cli/migration.test \
	tests/cli/new-variant.test \
	tests/cli/overflow.test \
	tests/cli/plans-per-child.test \
	tests/cli/plans.test \
	tests/cli/plot.test \
	tests/cli/repeat.test \
	tests/cli/report.test \
	tests/cli/run.test \
	tests/cli/samples.test \
	tests/cli/saved_input.test \
	tests/cli/schemas.test \
	tests/cli/shards.test \
	tests/cli/shared-plans.test \
	tests/cli/trace.test \
	tests/cli/usage.test

check_PROGRAMS = \
	tests/fuzz/mutation_test \
	tests/unit/accounting_test \
	tests/unit/action_work_test \
	tests/unit/cache_model_test \
	tests/unit/capacity_test \
	tests/unit/catalog_test \
	tests/unit/commands_test \
	tests/unit/contention_test \
	tests/unit/datum_test \
	tests/unit/ddl_tables_test \
	tests/unit/ddl_test \
	tests/unit/engine_test \
	tests/unit/epochs_test \
	tests/unit/error_band_test \
	tests/unit/experiments_test \
	tests/unit/field_cases_test \
	tests/unit/file_test \
	tests/unit/import_test \
	tests/unit/ini_test \
	tests/unit/invariants_test \
	tests/unit/keys_test \
	tests/unit/least_squares_test \
	tests/unit/lock_counts_test \
	tests/unit/lock_manager_test \
	tests/unit/machine_test \
	tests/unit/maintenance_events_test \
	tests/unit/maintenance_test \
	tests/unit/measurement_test \
	tests/unit/metamorphic_test \
	tests/unit/nested_test \
	tests/unit/newer_sql_test \
	tests/unit/number_test \
	tests/unit/open_load_test \
	tests/unit/parallel_test \
	tests/unit/pgbench_output_test \
	tests/unit/plots_test \
	tests/unit/process_test \
	tests/unit/pruning_test \
	tests/unit/ratio_test \
	tests/unit/reference_test \
	tests/unit/remedy_test \
	tests/unit/requirement_test \
	tests/unit/result_files_test \
	tests/unit/retirement_test \
	tests/unit/rollout_test \
	tests/unit/row_locks_test \
	tests/unit/scan_paths_test \
	tests/unit/scenario_errors_test \
	tests/unit/scenario_test \
	tests/unit/schema_state_test \
	tests/unit/script_commands_test \
	tests/unit/script_draws_test \
	tests/unit/script_real_server_test \
	tests/unit/sheet_test \
	tests/unit/skipping_test \
	tests/unit/sql_edges_test \
	tests/unit/sql_pruning_test \
	tests/unit/sql_query_test \
	tests/unit/sql_real_server_test \
	tests/unit/sql_schema_test \
	tests/unit/storage_test \
	tests/unit/stored_rows_real_server_test \
	tests/unit/structures_hash_test \
	tests/unit/structures_slots_test \
	tests/unit/structures_variants_test \
	tests/unit/sweep_values_test \
	tests/unit/table_rows_test \
	tests/unit/table_test \
	tests/unit/turns_test \
	tests/unit/upkeep_test \
	tests/unit/variant_pricing_test \
	tests/unit/work_model_test

workload_support = tests/support/workload.c tests/support/workload.h
tests_unit_script_commands_test_SOURCES = tests/unit/script_commands_test.c $(workload_support)
tests_unit_script_draws_test_SOURCES = tests/unit/script_draws_test.c $(workload_support)
tests_unit_script_real_server_test_SOURCES = tests/unit/script_real_server_test.c $(workload_support)
tests_unit_sql_edges_test_SOURCES = tests/unit/sql_edges_test.c $(workload_support)
tests_unit_sql_real_server_test_SOURCES = tests/unit/sql_real_server_test.c $(workload_support)
tests_unit_sql_schema_test_SOURCES = tests/unit/sql_schema_test.c $(workload_support)
tests_unit_sql_query_test_SOURCES = tests/unit/sql_query_test.c $(workload_support)

check-servers: partsim$(EXEEXT)
	@test -n '$(PG_BINS)' || { echo "name the binaries: PG_BINS='DIR...'" >&2; exit 2; }
	@status=0; for binaries in $(PG_BINS); do \
		echo "== $$binaries"; \
		PARTSIM_PG_BIN=$$(cd "$$binaries" && pwd) \
			$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(server_tests)' check_PROGRAMS= VERBOSE=1 || status=1; \
	done; exit $$status

# Programs that tests/servers/schema.test and commands.test run, and that are no tests themselves.
EXTRA_PROGRAMS += tests/servers/rewrite_ddl tests/servers/run_commands
check_DATA = tests/servers/rewrite_ddl$(EXEEXT) tests/servers/run_commands$(EXEEXT)

check_LIBRARIES = tests/fuzz/libharness.a
tests_fuzz_libharness_a_SOURCES = $(workload_support) \
	tests/fuzz/export.c \
	tests/fuzz/formats.c \
	tests/fuzz/harness.c \
	tests/fuzz/harness.h \
	tests/fuzz/libfuzzer.c \
	tests/fuzz/log.c \
	tests/fuzz/migration.c \
	tests/fuzz/pgbench_output.c \
	tests/fuzz/results.c \
	tests/fuzz/scenario.c \
	tests/fuzz/schema.c \
	tests/fuzz/script.c
tests_fuzz_mutation_test_LDADD = tests/fuzz/libharness.a $(LDADD)

# `make fuzz` makes a build tree of its own, and only there does this link.
tests/fuzz/fuzzer: tests/fuzz/libharness.a libpartsim.a
	$(AM_V_CCLD)$(LINK) -fsanitize=fuzzer tests/fuzz/libharness.a libpartsim.a $(LIBS)
FUZZ_SECONDS = 600
fuzz:
	$(srcdir)/tests/fuzz/run fuzz $(FUZZ_SECONDS) $(FUZZ_HARNESSES)

partsim_SOURCES = \
	src/cli/advise_command.c \
	src/cli/arguments.c src/cli/arguments.h \
	src/cli/bench_command.c \
	src/cli/calibrate_command.c \
	src/cli/capacity_command.c \
	src/cli/command.h \
	src/cli/commands.c src/cli/commands.def src/cli/commands.h \
	src/cli/compare_command.c \
	src/cli/completion.c src/cli/completion.h \
	src/cli/console.c src/cli/console.h \
	src/cli/disk_command.c \
	src/cli/experiments_command.c \
	src/cli/explain_command.c \
	src/cli/help_command.c \
	src/cli/help_text.c src/cli/help_text.h \
	src/cli/import_command.c \
	src/cli/init_command.c \
	src/cli/list_command.c \
	src/cli/list_topics.c src/cli/list_topics.h \
	src/cli/load.c src/cli/load.h \
	src/cli/log_options.c src/cli/log_options.h \
	src/cli/main.c \
	src/cli/manual.c src/cli/manual.h \
	src/cli/measure_command.c \
	src/cli/measured_input.c src/cli/measured_input.h \
	src/cli/merge_command.c \
	src/cli/migration_command.c \
	src/cli/options.c src/cli/options.h \
	src/cli/plot_command.c \
	src/cli/publish.c src/cli/publish.h \
	src/cli/report_command.c \
	src/cli/run_command.c \
	src/cli/server_options.c src/cli/server_options.h \
	src/cli/validate_command.c

libpartsim_a_SOURCES = \
	src/assess/caveats.c src/assess/caveats.h \
	src/assess/coverage.c src/assess/coverage.h \
	src/assess/describe.c src/assess/describe.h \
	src/assess/error_band.c src/assess/error_band.h \
	src/assess/evidence.c src/assess/evidence.h \
	src/assess/exposure.c src/assess/exposure.h \
	src/assess/plan_report.c src/assess/plan_report.h \
	src/assess/storage_facts.c src/assess/storage_facts.h \
	src/assess/time_split.c src/assess/time_split.h \
	src/assess/upkeep_facts.c src/assess/upkeep_facts.h \
	src/assess/work_trace.c src/assess/work_trace.h \
	src/base/build.c src/base/build.h \
	src/base/csv.c src/base/csv.h \
	src/base/csv_numbers.c src/base/csv_numbers.h \
	src/base/date.c src/base/date.h \
	src/base/encoding.c \
	src/base/error.c src/base/error.h \
	src/base/file.c src/base/file.h \
	src/base/hash.h \
	src/base/ini.c src/base/ini.h \
	src/base/ini_value.c src/base/ini_value.h \
	src/base/ini_write.c \
	src/base/interrupt.c src/base/interrupt.h \
	src/base/memory.c src/base/memory.h \
	src/base/number.c src/base/number.h \
	src/base/path.c src/base/path.h \
	src/base/process.c src/base/process.h \
	src/base/progress.c src/base/progress.h \
	src/base/text.c src/base/text.h \
	src/base/words.c src/base/words.h \
	src/bind/bind.c src/bind/bind.h \
	src/bind/binder.c src/bind/binder.h \
	src/bind/clause/from.c src/bind/clause/from.h \
	src/bind/clause/from_function.c src/bind/clause/from_function.h \
	src/bind/clause/insert.c src/bind/clause/insert.h \
	src/bind/clause/modify.c src/bind/clause/modify.h \
	src/bind/clause/outputs.c src/bind/clause/outputs.h \
	src/bind/clause/policy.c src/bind/clause/policy.h \
	src/bind/clause/relation.c src/bind/clause/relation.h \
	src/bind/clause/select.c src/bind/clause/select.h \
	src/bind/clause/target.c src/bind/clause/target.h \
	src/bind/clause/with.c src/bind/clause/with.h \
	src/bind/command/maintenance.c src/bind/command/maintenance.h \
	src/bind/command/parse.c src/bind/command/parse.h \
	src/bind/command/utility.c src/bind/command/utility.h \
	src/bind/compute/compute.c src/bind/compute/compute.h \
	src/bind/compute/texts.c src/bind/compute/texts.h \
	src/bind/compute/times.c src/bind/compute/times.h \
	src/bind/drawn.c \
	src/bind/evaluate.c src/bind/evaluate.h \
	src/bind/evaluate_parts.h \
	src/bind/expr.c src/bind/expr.h \
	src/bind/expr_write.c \
	src/bind/fold.c \
	src/bind/names.c \
	src/bind/nested.h \
	src/bind/nested/body.c src/bind/nested/body.h \
	src/bind/nested/body_sql.c src/bind/nested/body_sql.h \
	src/bind/nested/dynamic.c src/bind/nested/dynamic.h \
	src/bind/nested/keys.c src/bind/nested/keys.h \
	src/bind/nested/nested.c \
	src/bind/nested/nesting.c src/bind/nested/nesting.h \
	src/bind/nested/row_change.c src/bind/nested/row_change.h \
	src/bind/nested/triggers.c src/bind/nested/triggers.h \
	src/bind/nested/variables.c src/bind/nested/variables.h \
	src/bind/query.c src/bind/query.h \
	src/bind/scope.c src/bind/scope.h \
	src/bind/statement.h \
	src/bind/stored_value.h \
	src/bind/value/builtins.c src/bind/value/builtins.def src/bind/value/builtins.h \
	src/bind/value/call.c src/bind/value/call.h \
	src/bind/value/coerce.c src/bind/value/coerce.h \
	src/bind/value/condition.c src/bind/value/condition.h \
	src/bind/value/effects.c src/bind/value/effects.h \
	src/bind/value/operator.c src/bind/value/operator.h \
	src/bind/value/predicate.c src/bind/value/predicate.h \
	src/bind/value/routine.c src/bind/value/routine.h \
	src/bind/value/value.c src/bind/value/value.h \
	src/engine/clock.h \
	src/engine/estimate.c src/engine/estimate.h \
	src/engine/histogram.c src/engine/histogram.h \
	src/engine/latch.c src/engine/latch.h \
	src/engine/processor.c src/engine/processor.h \
	src/engine/random.c src/engine/random.h \
	src/engine/timer.c src/engine/timer.h \
	src/engine/wait_queue.h \
	src/import/anchor.c src/import/anchor.h \
	src/import/catalog_ddl.c src/import/catalog_ddl.h \
	src/import/catalog_reader.c src/import/catalog_reader.h \
	src/import/causes.c src/import/causes.h \
	src/import/coverage.h \
	src/import/hidden_values.c src/import/hidden_values.h \
	src/import/import.c src/import/import.h \
	src/import/ini_text.c src/import/ini_text.h \
	src/import/inventory.c src/import/inventory.h \
	src/import/left_out.c src/import/left_out.h \
	src/import/log/choices.c src/import/log/choices.h \
	src/import/log/client_sections.c \
	src/import/log/constants.c src/import/log/constants.h \
	src/import/log/disguise.c src/import/log/disguise.h \
	src/import/log/draws.c src/import/log/draws.h \
	src/import/log/dump.c src/import/log/dump.h \
	src/import/log/durations.c src/import/log/durations.h \
	src/import/log/entry.h \
	src/import/log/event_check.c src/import/log/event_check.h \
	src/import/log/event_sections.c \
	src/import/log/fields.c src/import/log/fields.h \
	src/import/log/fit.c src/import/log/fit.h \
	src/import/log/group_counts.c src/import/log/group_counts.h \
	src/import/log/groups.c src/import/log/groups.h \
	src/import/log/kinds.c src/import/log/kinds.h \
	src/import/log/known.c src/import/log/known.h \
	src/import/log/lasting.c src/import/log/lasting.h \
	src/import/log/lexer.c src/import/log/lexer.h \
	src/import/log/log.c src/import/log/log.h \
	src/import/log/meetings.c src/import/log/meetings.h \
	src/import/log/messages.c src/import/log/messages.h \
	src/import/log/numbered.c src/import/log/numbered.h \
	src/import/log/outline.c src/import/log/outline.h \
	src/import/log/parts.h \
	src/import/log/plain.c src/import/log/plain.h \
	src/import/log/prefix.c src/import/log/prefix.h \
	src/import/log/reader.c src/import/log/reader.h \
	src/import/log/recorded.c \
	src/import/log/records.c src/import/log/records.h \
	src/import/log/script.c src/import/log/script.h \
	src/import/log/sessions.c src/import/log/sessions.h \
	src/import/log/shapes.c src/import/log/shapes.h \
	src/import/log/slots.c src/import/log/slots.h \
	src/import/log/transaction.c src/import/log/transaction.h \
	src/import/log/values.c src/import/log/values.h \
	src/import/psql_table.c src/import/psql_table.h \
	src/import/script_sections.c src/import/script_sections.h \
	src/import/script_trial.c src/import/script_trial.h \
	src/import/settings_reader.c src/import/settings_reader.h \
	src/import/stat_statements.c src/import/stat_statements.h \
	src/import/statement_kind.c src/import/statement_kind.h \
	src/import/statement_text.c src/import/statement_text.h \
	src/import/statistics_reader.c src/import/statistics_reader.h \
	src/import/table_choice.c src/import/table_choice.h \
	src/import/table_section.c src/import/table_section.h \
	src/import/trial.c src/import/trial.h \
	src/import/workload.h \
	src/live/measure/build.c src/live/measure/build.h \
	src/live/measure/calibration_set.c src/live/measure/calibration_set.h \
	src/live/measure/control.c src/live/measure/control.h \
	src/live/measure/counts.c src/live/measure/counts.h \
	src/live/measure/emit.c src/live/measure/emit.h \
	src/live/measure/event_runs.c src/live/measure/event_runs.h \
	src/live/measure/measure.c src/live/measure/measure.h \
	src/live/measure/measure_plan.c src/live/measure/measure_plan.h \
	src/live/measure/measure_point.c src/live/measure/measure_point.h \
	src/live/measure/page_counts.c src/live/measure/page_counts.h \
	src/live/measure/point_list.c src/live/measure/point_list.h \
	src/live/measure/script_client.c src/live/measure/script_client.h \
	src/live/measure/storage_statistics.c src/live/measure/storage_statistics.h \
	src/live/measure/timing.c src/live/measure/timing.h \
	src/live/measure/turns.c src/live/measure/turns.h \
	src/live/pgbench/figures.c src/live/pgbench/figures.h \
	src/live/pgbench/job.c src/live/pgbench/job.h \
	src/live/pgbench/log.c src/live/pgbench/log.h \
	src/live/pgbench/measured_rows.c src/live/pgbench/measured_rows.h \
	src/live/pgbench/rows.c src/live/pgbench/rows.h \
	src/live/pgbench/run.c src/live/pgbench/run.h \
	src/live/pgbench/summary.c src/live/pgbench/summary.h \
	src/live/server/adaptation.c src/live/server/adaptation.h \
	src/live/server/connection.c src/live/server/connection.h \
	src/live/server/cpus.c src/live/server/cpus.h \
	src/live/server/disk_probe.c src/live/server/disk_probe.h \
	src/live/server/dsn.c src/live/server/dsn.h \
	src/live/server/real_server.c src/live/server/real_server.h \
	src/live/server/role.c src/live/server/role.h \
	src/live/server/scratch.c src/live/server/scratch.h \
	src/live/server/server_settings.c src/live/server/server_settings.h \
	src/live/server/throwaway.c src/live/server/throwaway.h \
	src/live/server/version.c src/live/server/version.h \
	src/live/sql/clock.c src/live/sql/clock.h \
	src/live/sql/key_match.c src/live/sql/key_match.h \
	src/live/sql/lap.c src/live/sql/lap.h \
	src/live/sql/maintenance_sql.c src/live/sql/maintenance_sql.h \
	src/live/sql/names.c src/live/sql/names.h \
	src/live/sql/plain_tables.c src/live/sql/plain_tables.h \
	src/live/sql/row_select.c src/live/sql/row_select.h \
	src/live/sql/row_sql.c src/live/sql/row_sql.h \
	src/live/sql/script_file.c src/live/sql/script_file.h \
	src/live/sql/statement_sql.c src/live/sql/statement_sql.h \
	src/live/sql/table_sql.c src/live/sql/table_sql.h \
	src/live/sql/value_sql.c src/live/sql/value_sql.h \
	src/live/sql/variables.c src/live/sql/variables.h \
	src/postgres/catalog/catalog.c src/postgres/catalog/catalog.h \
	src/postgres/catalog/index_size.c src/postgres/catalog/index_size.h \
	src/postgres/catalog/leaf_class.c src/postgres/catalog/leaf_class.h \
	src/postgres/catalog/leaf_set.c src/postgres/catalog/leaf_set.h \
	src/postgres/catalog/model.c src/postgres/catalog/model.h \
	src/postgres/catalog/numbering.c src/postgres/catalog/numbering.h \
	src/postgres/catalog/row_layout.c src/postgres/catalog/row_layout.h \
	src/postgres/cost/command_costs.def \
	src/postgres/cost/command_rules.c src/postgres/cost/command_rules.h \
	src/postgres/cost/contention_costs.def \
	src/postgres/cost/costs.c src/postgres/cost/costs.h \
	src/postgres/cost/counter_costs.c src/postgres/cost/counter_costs.h \
	src/postgres/cost/footprints.h \
	src/postgres/cost/ledger.h \
	src/postgres/cost/mechanisms.c src/postgres/cost/mechanisms.def src/postgres/cost/mechanisms.h \
	src/postgres/cost/service.c src/postgres/cost/service.h \
	src/postgres/cost/work.c src/postgres/cost/work.h \
	src/postgres/cost/work_costs.def \
	src/postgres/execute/action_pricer.c src/postgres/execute/action_pricer.h \
	src/postgres/execute/action_work.c src/postgres/execute/action_work.h \
	src/postgres/execute/backend.c src/postgres/execute/backend.h \
	src/postgres/execute/call.c src/postgres/execute/call.h \
	src/postgres/execute/command.c src/postgres/execute/command.h \
	src/postgres/execute/command_text.c src/postgres/execute/command_text.h \
	src/postgres/execute/executor.c src/postgres/execute/executor.h \
	src/postgres/execute/expressions.c src/postgres/execute/expressions.h \
	src/postgres/execute/firing.c src/postgres/execute/firing.h \
	src/postgres/execute/heap.c src/postgres/execute/heap.h \
	src/postgres/execute/history.c src/postgres/execute/history.h \
	src/postgres/execute/index_build_work.c src/postgres/execute/index_build_work.h \
	src/postgres/execute/jit.c src/postgres/execute/jit.h \
	src/postgres/execute/late_query.c src/postgres/execute/late_query.h \
	src/postgres/execute/locks.c src/postgres/execute/locks.h \
	src/postgres/execute/maintenance.c src/postgres/execute/maintenance.h \
	src/postgres/execute/modify.c src/postgres/execute/modify.h \
	src/postgres/execute/node_details.c src/postgres/execute/node_details.h \
	src/postgres/execute/nodes.c src/postgres/execute/nodes.h \
	src/postgres/execute/operators.c src/postgres/execute/operators.h \
	src/postgres/execute/plan_cache.c src/postgres/execute/plan_cache.h \
	src/postgres/execute/plan_choice.c src/postgres/execute/plan_choice.h \
	src/postgres/execute/plan_details.c src/postgres/execute/plan_details.h \
	src/postgres/execute/planner.c src/postgres/execute/planner.h \
	src/postgres/execute/query.c src/postgres/execute/query.h \
	src/postgres/execute/row_keys.c src/postgres/execute/row_keys.h \
	src/postgres/execute/row_locking.c src/postgres/execute/row_locking.h \
	src/postgres/execute/table_locks.c src/postgres/execute/table_locks.h \
	src/postgres/execute/targets.c src/postgres/execute/targets.h \
	src/postgres/execute/toast.c src/postgres/execute/toast.h \
	src/postgres/execute/trace.c src/postgres/execute/trace.h \
	src/postgres/execute/transaction.c src/postgres/execute/transaction.h \
	src/postgres/locks/lock_deadlock.c \
	src/postgres/locks/lock_invariants.c \
	src/postgres/locks/lock_manager.c src/postgres/locks/lock_manager.h \
	src/postgres/locks/lock_manager_internal.h \
	src/postgres/locks/lock_modes.c src/postgres/locks/lock_modes.h \
	src/postgres/locks/lock_table.c src/postgres/locks/lock_table.h \
	src/postgres/locks/row_claim.c src/postgres/locks/row_claim.h \
	src/postgres/locks/row_locks.c src/postgres/locks/row_locks.h \
	src/postgres/plan/context.h \
	src/postgres/plan/explain.c src/postgres/plan/explain.h \
	src/postgres/plan/finish.c src/postgres/plan/finish.h \
	src/postgres/plan/node.h \
	src/postgres/plan/plan.c src/postgres/plan/plan.h \
	src/postgres/plan/run.c src/postgres/plan/run.h \
	src/postgres/plan/scan/append.c \
	src/postgres/plan/scan/bitmap.c src/postgres/plan/scan/bitmap.h \
	src/postgres/plan/scan/costs.c src/postgres/plan/scan/costs.h \
	src/postgres/plan/scan/found_value.c \
	src/postgres/plan/scan/index_match.c src/postgres/plan/scan/index_match.h \
	src/postgres/plan/scan/index_search.c src/postgres/plan/scan/index_search.h \
	src/postgres/plan/scan/leaf_path.c src/postgres/plan/scan/leaf_path.h \
	src/postgres/plan/scan/leaf_paths.c src/postgres/plan/scan/leaf_paths.h \
	src/postgres/plan/scan/leaf_run.c src/postgres/plan/scan/leaf_run.h \
	src/postgres/plan/scan/level.c src/postgres/plan/scan/level.h \
	src/postgres/plan/scan/proof.c src/postgres/plan/scan/proof.h \
	src/postgres/plan/scan/pruning.c src/postgres/plan/scan/pruning.h \
	src/postgres/plan/scan/reading.c src/postgres/plan/scan/reading.h \
	src/postgres/plan/scan/real_rows.c src/postgres/plan/scan/real_rows.h \
	src/postgres/plan/scan/relation_view.c src/postgres/plan/scan/relation_view.h \
	src/postgres/plan/scan/restriction.c src/postgres/plan/scan/restriction.h \
	src/postgres/plan/scan/routing.c \
	src/postgres/plan/scan/run.c \
	src/postgres/plan/scan/scan.h \
	src/postgres/plan/scan/scan_leaves.h \
	src/postgres/plan/scan/scanner.c src/postgres/plan/scan/scanner.h \
	src/postgres/plan/scan/selectivity.c src/postgres/plan/scan/selectivity.h \
	src/postgres/plan/scan/survey.c \
	src/postgres/plan/scan/term.c src/postgres/plan/scan/term.h \
	src/postgres/plan/scan/value_range.c src/postgres/plan/scan/value_range.h \
	src/postgres/plan/tree/base_rels.c src/postgres/plan/tree/base_rels.h \
	src/postgres/plan/tree/block_plan.c src/postgres/plan/tree/block_plan.h \
	src/postgres/plan/tree/groups.c src/postgres/plan/tree/groups.h \
	src/postgres/plan/tree/join.c src/postgres/plan/tree/join.h \
	src/postgres/plan/tree/join_costs.c src/postgres/plan/tree/join_costs.h \
	src/postgres/plan/tree/join_paths.c src/postgres/plan/tree/join_paths.h \
	src/postgres/plan/tree/join_search.c src/postgres/plan/tree/join_search.h \
	src/postgres/plan/tree/nodes.c src/postgres/plan/tree/nodes.h \
	src/postgres/plan/tree/planning.h \
	src/postgres/plan/tree/upper.c src/postgres/plan/tree/upper.h \
	src/postgres/plan/writes.c src/postgres/plan/writes.h \
	src/postgres/rewrite/block.c src/postgres/rewrite/block.h \
	src/postgres/rewrite/columns.c src/postgres/rewrite/columns.h \
	src/postgres/rewrite/distribute.c src/postgres/rewrite/distribute.h \
	src/postgres/rewrite/outer_joins.c src/postgres/rewrite/outer_joins.h \
	src/postgres/rewrite/pull_up.c src/postgres/rewrite/pull_up.h \
	src/postgres/rewrite/rel_set.h \
	src/postgres/rewrite/rewrite.c src/postgres/rewrite/rewrite.h \
	src/postgres/rewrite/rewriter.c src/postgres/rewrite/rewriter.h \
	src/postgres/rewrite/scans.c src/postgres/rewrite/scans.h \
	src/postgres/rewrite/table_scan.h \
	src/postgres/rewrite/unique.c src/postgres/rewrite/unique.h \
	src/postgres/session/cluster.c src/postgres/session/cluster.h \
	src/postgres/session/cluster_state.c src/postgres/session/cluster_state.h \
	src/postgres/session/demand.c src/postgres/session/demand.h \
	src/postgres/session/epoch.c src/postgres/session/epoch.h \
	src/postgres/session/footprint.c src/postgres/session/footprint.h \
	src/postgres/session/inspection.c src/postgres/session/inspection.h \
	src/postgres/session/lock_history.c src/postgres/session/lock_history.h \
	src/postgres/session/page_sample.c src/postgres/session/page_sample.h \
	src/postgres/session/reach.c src/postgres/session/reach.h \
	src/postgres/session/relation_cache.c src/postgres/session/relation_cache.h \
	src/postgres/session/row_demand.c src/postgres/session/row_demand.h \
	src/postgres/session/script_facts.c src/postgres/session/script_facts.h \
	src/postgres/session/script_mix.c src/postgres/session/script_mix.h \
	src/postgres/session/session.c src/postgres/session/session.h \
	src/postgres/session/statistics.c src/postgres/session/statistics.h \
	src/postgres/session/support.c \
	src/postgres/session/table_use.c src/postgres/session/table_use.h \
	src/postgres/session/trace_memo.c src/postgres/session/trace_memo.h \
	src/postgres/session/warm_up.c src/postgres/session/warm_up.h \
	src/postgres/storage/activity.c src/postgres/storage/activity.h \
	src/postgres/storage/autovacuum.c src/postgres/storage/autovacuum.h \
	src/postgres/storage/background.c src/postgres/storage/background.h \
	src/postgres/storage/cache_model.c src/postgres/storage/cache_model.h \
	src/postgres/storage/density.c src/postgres/storage/density.h \
	src/postgres/storage/entry_pages.c src/postgres/storage/entry_pages.h \
	src/postgres/storage/expiry.c src/postgres/storage/expiry.h \
	src/postgres/storage/key_place.c src/postgres/storage/key_place.h \
	src/postgres/storage/new_row.c src/postgres/storage/new_row.h \
	src/postgres/storage/page_groups.c src/postgres/storage/page_groups.h \
	src/postgres/storage/page_survey.c src/postgres/storage/page_survey.h \
	src/postgres/storage/pages.h \
	src/postgres/storage/placement.c src/postgres/storage/placement.h \
	src/postgres/storage/row_writes.c src/postgres/storage/row_writes.h \
	src/postgres/storage/scan_pages.c src/postgres/storage/scan_pages.h \
	src/postgres/storage/statement_pages.c src/postgres/storage/statement_pages.h \
	src/postgres/storage/storage.c src/postgres/storage/storage.h \
	src/postgres/storage/upkeep.c src/postgres/storage/upkeep.h \
	src/postgres/storage/upkeep_load.c src/postgres/storage/upkeep_load.h \
	src/postgres/storage/vacuum.c src/postgres/storage/vacuum.h \
	src/postgres/storage/wal.c src/postgres/storage/wal.h \
	src/postgres/storage/wal_records.c src/postgres/storage/wal_records.h \
	src/postgres/storage/write_pages.c src/postgres/storage/write_pages.h \
	src/report/figures/advice_figure.c src/report/figures/advice_figure.h \
	src/report/figures/axis_range.c src/report/figures/axis_range.h \
	src/report/figures/figure.c src/report/figures/figure.h \
	src/report/figures/figure_layout.c src/report/figures/figure_layout.h \
	src/report/figures/figure_overlap.c src/report/figures/figure_overlap.h \
	src/report/figures/figure_render.c \
	src/report/figures/figure_text.c src/report/figures/figure_text.h \
	src/report/figures/gnuplot_pens.c src/report/figures/gnuplot_pens.h \
	src/report/figures/gnuplot_script.c src/report/figures/gnuplot_script.h \
	src/report/figures/gnuplot_series.c src/report/figures/gnuplot_series.h \
	src/report/figures/measured_points.c src/report/figures/measured_points.h \
	src/report/figures/plot_curves.c \
	src/report/figures/plot_heatmap.c \
	src/report/figures/plot_kinds.h \
	src/report/figures/plot_latency.c \
	src/report/figures/plot_looks.c src/report/figures/plot_looks.h \
	src/report/figures/plot_parts.c \
	src/report/figures/plot_phases.c \
	src/report/figures/plot_plan.c src/report/figures/plot_plan.h \
	src/report/figures/plot_timeline.c \
	src/report/figures/plots.c src/report/figures/plots.h \
	src/report/figures/validation_figures.c \
	src/report/html/html_report.c src/report/html/html_report.h \
	src/report/output/answer.c src/report/output/answer.h \
	src/report/output/bench_output.c src/report/output/bench_output.h \
	src/report/output/results_output.c src/report/output/results_output.h \
	src/report/text/advice_ddl.c src/report/text/advice_ddl.h \
	src/report/text/advice_notes.c \
	src/report/text/advice_text.c src/report/text/advice_text.h \
	src/report/text/advice_words.c src/report/text/advice_words.h \
	src/report/text/advice_writer.h \
	src/report/text/answer_json.c src/report/text/answer_json.h \
	src/report/text/bench_text.c src/report/text/bench_text.h \
	src/report/text/capacity_text.c src/report/text/capacity_text.h \
	src/report/text/capacity_words.c src/report/text/capacity_words.h \
	src/report/text/comparison_text.c src/report/text/comparison_text.h \
	src/report/text/escape.c src/report/text/escape.h \
	src/report/text/experiments_report.c src/report/text/experiments_report.h \
	src/report/text/explanation_text.c src/report/text/explanation_text.h \
	src/report/text/import_text.c src/report/text/import_text.h \
	src/report/text/key_labels.c src/report/text/key_labels.h \
	src/report/text/migration_data.c src/report/text/migration_data.h \
	src/report/text/migration_text.c src/report/text/migration_text.h \
	src/report/text/migration_words.c src/report/text/migration_words.h \
	src/report/text/plan_text.c src/report/text/plan_text.h \
	src/report/text/profile_text.c src/report/text/profile_text.h \
	src/report/text/results_table.c src/report/text/results_table.h \
	src/report/text/rounding.c src/report/text/rounding.h \
	src/report/text/script_comparison.c src/report/text/script_comparison.h \
	src/report/text/sensitivity_text.c src/report/text/sensitivity_text.h \
	src/report/text/sheet.c src/report/text/sheet.h \
	src/report/text/sheet_format.c \
	src/report/text/sheet_latex.c src/report/text/sheet_latex.h \
	src/report/text/storage_text.c src/report/text/storage_text.h \
	src/report/text/trace_text.c src/report/text/trace_text.h \
	src/report/text/upkeep_text.c src/report/text/upkeep_text.h \
	src/report/text/validation_report.c src/report/text/validation_report.h \
	src/report/text/wrap.c src/report/text/wrap.h \
	src/results/columns.c src/results/columns.h \
	src/results/differences.c src/results/differences.h \
	src/results/json_text.c src/results/json_text.h \
	src/results/plot_fields.c src/results/plot_fields.h \
	src/results/point_groups.c src/results/point_groups.h \
	src/results/ratio.c src/results/ratio.h \
	src/results/requirement.c src/results/requirement.h \
	src/results/resource.c src/results/resource.h \
	src/results/resources.def \
	src/results/result.c src/results/result.h \
	src/results/result_csv.c src/results/result_csv.h \
	src/results/result_file.c src/results/result_file.h \
	src/results/result_json.h \
	src/results/result_json_read.c \
	src/results/result_json_write.c \
	src/results/result_set.c src/results/result_set.h \
	src/results/side_by_side.c src/results/side_by_side.h \
	src/results/status.c src/results/status.h \
	src/results/time_share.c src/results/time_share.h \
	src/scenario/draft.c src/scenario/draft.h \
	src/scenario/draft_address.c \
	src/scenario/draft_values.c \
	src/scenario/faults.c src/scenario/faults.h \
	src/scenario/key_value.c \
	src/scenario/keys.c src/scenario/keys.def src/scenario/keys.h \
	src/scenario/machine.c src/scenario/machine.h \
	src/scenario/machine_format.c \
	src/scenario/measurement.c src/scenario/measurement.h \
	src/scenario/model_files.c src/scenario/model_files.h \
	src/scenario/model_text.c src/scenario/model_text.h \
	src/scenario/pgbench/builder.c src/scenario/pgbench/builder.h \
	src/scenario/pgbench/builtin.c \
	src/scenario/pgbench/capture.c src/scenario/pgbench/capture.h \
	src/scenario/pgbench/compiler.c src/scenario/pgbench/compiler.h \
	src/scenario/pgbench/draw.c src/scenario/pgbench/draw.h \
	src/scenario/pgbench/expression.c src/scenario/pgbench/expression.h \
	src/scenario/pgbench/expression_parser.c src/scenario/pgbench/expression_parser.h \
	src/scenario/pgbench/free_variable.c src/scenario/pgbench/free_variable.h \
	src/scenario/pgbench/key_predicates.c \
	src/scenario/pgbench/meetings.c src/scenario/pgbench/meetings.h \
	src/scenario/pgbench/meta_commands.c \
	src/scenario/pgbench/program.h \
	src/scenario/pgbench/rehearsal.c src/scenario/pgbench/rehearsal.h \
	src/scenario/pgbench/run.c \
	src/scenario/pgbench/settings.c src/scenario/pgbench/settings.h \
	src/scenario/pgbench/sql_command.c src/scenario/pgbench/sql_command.h \
	src/scenario/pgbench/variables.c \
	src/scenario/pgbench_tables.c src/scenario/pgbench_tables.h \
	src/scenario/plot_spec.h \
	src/scenario/pooling.h \
	src/scenario/rebind.c src/scenario/rebind.h \
	src/scenario/resolve.c \
	src/scenario/resolve_workload.c src/scenario/resolve_workload.h \
	src/scenario/resolver.c src/scenario/resolver.h \
	src/scenario/scenario.c src/scenario/scenario.h \
	src/scenario/scenario_file.c src/scenario/scenario_file.h \
	src/scenario/scenario_file_parts.h \
	src/scenario/scenario_format.c \
	src/scenario/schema_files.c src/scenario/schema_files.h \
	src/scenario/script.h \
	src/scenario/server_settings.c \
	src/scenario/shipped.c src/scenario/shipped.h \
	src/scenario/sql_names.c src/scenario/sql_names.h \
	src/scenario/sweep_values.c src/scenario/sweep_values.h \
	src/scenario/tables/calendar_keys.c src/scenario/tables/calendar_keys.h \
	src/scenario/tables/columns.c src/scenario/tables/columns.h \
	src/scenario/tables/constraints.c src/scenario/tables/constraints.h \
	src/scenario/tables/ddl_rows.c src/scenario/tables/ddl_rows.h \
	src/scenario/tables/ddl_tables.c src/scenario/tables/ddl_tables.h \
	src/scenario/tables/declared_table.c src/scenario/tables/declared_table.h \
	src/scenario/tables/indexes.c src/scenario/tables/indexes.h \
	src/scenario/tables/layout.c src/scenario/tables/layout.h \
	src/scenario/tables/levels.c src/scenario/tables/levels.h \
	src/scenario/tables/null_tests.c src/scenario/tables/null_tests.h \
	src/scenario/tables/sharing.c src/scenario/tables/sharing.h \
	src/scenario/tables/tables.c src/scenario/tables/tables.h \
	src/scenario/uncertainty.c src/scenario/uncertainty.h \
	src/scenario/vocabulary.h \
	src/schema/calendar.c src/schema/calendar.h \
	src/schema/change/effect.h \
	src/schema/change/freeze.c \
	src/schema/change/rules/alter_table.c \
	src/schema/change/rules/change.c src/schema/change/rules/change.h \
	src/schema/change/rules/columns.c src/schema/change/rules/columns.h \
	src/schema/change/rules/constraints.c src/schema/change/rules/constraints.h \
	src/schema/change/rules/create.c \
	src/schema/change/rules/drop.c \
	src/schema/change/rules/indexes.c \
	src/schema/change/rules/keys.c src/schema/change/rules/keys.h \
	src/schema/change/rules/maintenance.c \
	src/schema/change/rules/others.c \
	src/schema/change/rules/partitions.c src/schema/change/rules/partitions.h \
	src/schema/change/rules/proof.c src/schema/change/rules/proof.h \
	src/schema/change/rules/queries.c src/schema/change/rules/queries.h \
	src/schema/change/rules/remake.c src/schema/change/rules/remake.h \
	src/schema/change/rules/removal.c src/schema/change/rules/removal.h \
	src/schema/change/rules/rules.h \
	src/schema/change/rules/run.c \
	src/schema/change/rules/statements.h \
	src/schema/change/rules/storage.c src/schema/change/rules/storage.h \
	src/schema/change/rules/undo.c src/schema/change/rules/undo.h \
	src/schema/change/rules/values.c src/schema/change/rules/values.h \
	src/schema/change/run.h \
	src/schema/change/state.c src/schema/change/state.h \
	src/schema/change/state_objects.c src/schema/change/state_objects.h \
	src/schema/change/thaw.c src/schema/change/thaw.h \
	src/schema/change/version.c src/schema/change/version.h \
	src/schema/data/bounded_columns.c \
	src/schema/data/describe.c src/schema/data/describe.h \
	src/schema/data/free_columns.c \
	src/schema/data/key_columns.c src/schema/data/key_columns.h \
	src/schema/data/leaf_rows.c \
	src/schema/data/listed_columns.c src/schema/data/listed_columns.h \
	src/schema/data/references.c \
	src/schema/data/rules.c \
	src/schema/data/statistics.c \
	src/schema/datum.c src/schema/datum.h \
	src/schema/datum_hash.c \
	src/schema/datum_parse.c \
	src/schema/ddl.h \
	src/schema/ddl/alter.c src/schema/ddl/alter.h \
	src/schema/ddl/bounds.c src/schema/ddl/bounds.h \
	src/schema/ddl/checks.c src/schema/ddl/checks.h \
	src/schema/ddl/columns.c src/schema/ddl/columns.h \
	src/schema/ddl/constraints.c src/schema/ddl/constraints.h \
	src/schema/ddl/details.c src/schema/ddl/details.h \
	src/schema/ddl/drop.c src/schema/ddl/drop.h \
	src/schema/ddl/expressions.c src/schema/ddl/expressions.h \
	src/schema/ddl/files.c \
	src/schema/ddl/finish.c src/schema/ddl/finish.h \
	src/schema/ddl/finish_table.c src/schema/ddl/finish_table.h \
	src/schema/ddl/hierarchy.c src/schema/ddl/hierarchy.h \
	src/schema/ddl/indexes.c src/schema/ddl/indexes.h \
	src/schema/ddl/key_parts.c src/schema/ddl/key_parts.h \
	src/schema/ddl/names.c src/schema/ddl/names.h \
	src/schema/ddl/objects.h \
	src/schema/ddl/read.c src/schema/ddl/read.h \
	src/schema/ddl/reader.c src/schema/ddl/reader.h \
	src/schema/ddl/relations.c src/schema/ddl/relations.h \
	src/schema/ddl/relevance.c src/schema/ddl/relevance.h \
	src/schema/ddl/repeats.c src/schema/ddl/repeats.h \
	src/schema/ddl/routines.c src/schema/ddl/routines.h \
	src/schema/ddl/session.c src/schema/ddl/session.h \
	src/schema/ddl/tables.c src/schema/ddl/tables.h \
	src/schema/ddl/triggers.c src/schema/ddl/triggers.h \
	src/schema/ddl/types.c src/schema/ddl/types.h \
	src/schema/ddl/views.c src/schema/ddl/views.h \
	src/schema/ddl/write.c \
	src/schema/ddl/write_bounds.c src/schema/ddl/write_bounds.h \
	src/schema/ddl/write_table.c src/schema/ddl/write_table.h \
	src/schema/lock_mode.h \
	src/schema/partition_link.c src/schema/partition_link.h \
	src/schema/partition_names.c \
	src/schema/partition_rows.c src/schema/partition_rows.h \
	src/schema/partitions.c src/schema/partitions.h \
	src/schema/relation.h \
	src/schema/rescale.c src/schema/rescale.h \
	src/schema/reshape.c src/schema/reshape.h \
	src/schema/schema.c src/schema/schema.h \
	src/schema/table.c src/schema/table.h \
	src/schema/type_reader.c src/schema/type_reader.h \
	src/schema/values.c src/schema/values.h \
	src/simulate/accounting.c src/simulate/accounting.h \
	src/simulate/analytic.c src/simulate/analytic.h \
	src/simulate/clients.c src/simulate/clients.h \
	src/simulate/contention.c src/simulate/contention.h \
	src/simulate/decision.c src/simulate/decision.h \
	src/simulate/disk.c src/simulate/disk.h \
	src/simulate/epochs.c src/simulate/epochs.h \
	src/simulate/events.c src/simulate/events.h \
	src/simulate/lock_space.c src/simulate/lock_space.h \
	src/simulate/lock_station.c src/simulate/lock_station.h \
	src/simulate/lock_walk.c src/simulate/lock_walk.h \
	src/simulate/meetings.c src/simulate/meetings.h \
	src/simulate/occupancy.c src/simulate/occupancy.h \
	src/simulate/overflow.c src/simulate/overflow.h \
	src/simulate/overload.c src/simulate/overload.h \
	src/simulate/pool.c src/simulate/pool.h \
	src/simulate/rare_marks.c src/simulate/rare_marks.h \
	src/simulate/relation_locks.c src/simulate/relation_locks.h \
	src/simulate/replication.c src/simulate/replication.h \
	src/simulate/rollout.c src/simulate/rollout.h \
	src/simulate/rollout/batch.c src/simulate/rollout/batch.h \
	src/simulate/rollout/blocker.c src/simulate/rollout/blocker.h \
	src/simulate/rollout/breaks.c src/simulate/rollout/breaks.h \
	src/simulate/rollout/encounter.c src/simulate/rollout/encounter.h \
	src/simulate/rollout/holdings.c src/simulate/rollout/holdings.h \
	src/simulate/rollout/pauses.c src/simulate/rollout/pauses.h \
	src/simulate/rollout/script_locks.c src/simulate/rollout/script_locks.h \
	src/simulate/row_order.c src/simulate/row_order.h \
	src/simulate/row_waits.c src/simulate/row_waits.h \
	src/simulate/script_deck.c src/simulate/script_deck.h \
	src/simulate/simulate.c src/simulate/simulate.h \
	src/simulate/simulation.c src/simulate/simulation.h \
	src/simulate/skipping.c src/simulate/skipping.h \
	src/simulate/state.h \
	src/simulate/stations.c src/simulate/stations.h \
	src/simulate/steadiness.c src/simulate/steadiness.h \
	src/simulate/stepping.c src/simulate/stepping.h \
	src/simulate/summary.c src/simulate/summary.h \
	src/simulate/tally.c src/simulate/tally.h \
	src/simulate/timeline.c src/simulate/timeline.h \
	src/simulate/transaction.c src/simulate/transaction.h \
	src/simulate/verdict.c \
	src/simulate/waiting.h \
	src/sql/fingerprint.h \
	src/sql/fragments.c src/sql/fragments.h \
	src/sql/newer.c src/sql/newer.h \
	src/sql/outline.c src/sql/outline.h \
	src/sql/parse.c \
	src/sql/repair.c src/sql/repair.h \
	src/sql/scan.c src/sql/scan.h \
	src/sql/statements.c src/sql/statements.h \
	src/sql/tokens.c src/sql/tokens.h \
	src/sql/tree.c src/sql/tree.h \
	src/structures/chained_locks.c src/structures/chained_locks.h \
	src/structures/check_constraint.c src/structures/check_constraint.h \
	src/structures/check_constraint_cached.c \
	src/structures/check_constraint_parse.c \
	src/structures/check_constraint_variant.h \
	src/structures/check_expression.c src/structures/check_expression.h \
	src/structures/clock_sweep.c src/structures/clock_sweep.h \
	src/structures/counters.c src/structures/counters.h \
	src/structures/dynahash.c src/structures/dynahash.h \
	src/structures/fast_path.c src/structures/fast_path.h \
	src/structures/inheritor_set.c src/structures/inheritor_set.h \
	src/structures/inheritor_set_array.c \
	src/structures/inheritor_set_hash.c \
	src/structures/inheritor_set_list.c \
	src/structures/inheritor_set_variant.h \
	src/structures/linked_list.c src/structures/linked_list.h \
	src/structures/local_locks.c src/structures/local_locks.h \
	src/structures/local_locks_hash_scan.c \
	src/structures/local_locks_list.c \
	src/structures/local_locks_open_addressing.c \
	src/structures/local_locks_shrink.c \
	src/structures/local_locks_variant.h \
	src/structures/lock_tape.c src/structures/lock_tape.h \
	src/structures/oid_array.c src/structures/oid_array.h \
	src/structures/open_files.c src/structures/open_files.h \
	src/structures/partition_bounds.c src/structures/partition_bounds.h \
	src/structures/positions.h \
	src/structures/range_table.c src/structures/range_table.h \
	src/structures/range_table_array.c \
	src/structures/range_table_hash.c \
	src/structures/range_table_list.c \
	src/structures/range_table_variant.h \
	src/structures/stats_blocks.c src/structures/stats_blocks.h \
	src/structures/stats_entries.c src/structures/stats_entries.h \
	src/structures/stats_entries_array.c \
	src/structures/stats_entries_hash.c \
	src/structures/stats_entries_scan.c \
	src/structures/stats_entries_shared.c \
	src/structures/stats_entries_variant.h \
	src/structures/tuple_router.c src/structures/tuple_router.h \
	src/structures/variant_rows.h \
	src/structures/variant_setup.h \
	src/structures/variants.def \
	src/study/accuracy.c src/study/accuracy.h \
	src/study/advice/advice.c src/study/advice/advice.h \
	src/study/advice/candidate.c src/study/advice/candidate.h \
	src/study/advice/changes.c src/study/advice/changes.h \
	src/study/advice/contest.c src/study/advice/contest.h \
	src/study/advice/families.c src/study/advice/families.h \
	src/study/advice/holdings.c src/study/advice/holdings.h \
	src/study/advice/layout.c src/study/advice/layout.h \
	src/study/advice/likeness.c src/study/advice/likeness.h \
	src/study/advice/load.c src/study/advice/load.h \
	src/study/advice/trial.c src/study/advice/trial.h \
	src/study/advice/trial_capacity.c \
	src/study/audition.c src/study/audition.h \
	src/study/bench.c src/study/bench.h \
	src/study/bench_operations.c src/study/bench_operations.h \
	src/study/calibration.c src/study/calibration.h \
	src/study/capacity.c src/study/capacity.h \
	src/study/diagnosis.c src/study/diagnosis.h \
	src/study/dial.c src/study/dial.h \
	src/study/explain.c src/study/explain.h \
	src/study/fingerprint.c src/study/fingerprint.h \
	src/study/fit.c src/study/fit.h \
	src/study/fit_band.c src/study/fit_band.h \
	src/study/fit_bounds.c src/study/fit_bounds.h \
	src/study/fit_covariance.c src/study/fit_covariance.h \
	src/study/fit_folds.c src/study/fit_folds.h \
	src/study/fit_row.c src/study/fit_row.h \
	src/study/forecast.c src/study/forecast.h \
	src/study/index_use.c src/study/index_use.h \
	src/study/journal.c src/study/journal.h \
	src/study/least_squares.c src/study/least_squares.h \
	src/study/migration/division.c src/study/migration/division.h \
	src/study/migration/finding.c src/study/migration/finding.h \
	src/study/migration/finding_columns.c \
	src/study/migration/migration.c src/study/migration/migration.h \
	src/study/migration/parts.c src/study/migration/parts.h \
	src/study/migration/psql_file.c src/study/migration/psql_file.h \
	src/study/migration/psql_variables.c src/study/migration/psql_variables.h \
	src/study/migration/recipe.c src/study/migration/recipe.h \
	src/study/migration/recipe_batches.c \
	src/study/migration/recipe_constraints.c \
	src/study/migration/recipe_indexes.c \
	src/study/migration/recipe_partitions.c \
	src/study/migration/recipe_parts.c src/study/migration/recipe_parts.h \
	src/study/migration/retries.c src/study/migration/retries.h \
	src/study/migration/revision.c src/study/migration/revision.h \
	src/study/migration/stage.c src/study/migration/stage.h \
	src/study/migration/steps.c src/study/migration/steps.h \
	src/study/migration/tool_markers.c src/study/migration/tool_markers.h \
	src/study/observations.c src/study/observations.h \
	src/study/outline.c src/study/outline.h \
	src/study/parallel.c src/study/parallel.h \
	src/study/preview.c src/study/preview.h \
	src/study/probe.c src/study/probe.h \
	src/study/remedy.c src/study/remedy.h \
	src/study/remedy_client.c \
	src/study/remedy_patches.c \
	src/study/remedy_proposals.c \
	src/study/remedy_rows.c \
	src/study/remedy_schema.c \
	src/study/remedy_server.c \
	src/study/remedy_storage.c \
	src/study/repeat.c src/study/repeat.h \
	src/study/search.c src/study/search.h \
	src/study/sensitivity.c src/study/sensitivity.h \
	src/study/shard.c src/study/shard.h \
	src/study/sweep.c src/study/sweep.h \
	src/study/validation.c src/study/validation.h
