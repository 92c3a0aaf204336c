AM_CPPFLAGS = -I$(srcdir)/src -I$(srcdir)/tests -D_GNU_SOURCE -DHAVE_INLINE $(LIBPQ_CPPFLAGS)
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wvla $(WERROR)

noinst_LIBRARIES = libpartsim.a
libpartsim_a_SOURCES =
bin_PROGRAMS = partsim
partsim_SOURCES = $(partsim_command_sources)
partsim_LDADD = libpartsim.a
partsim_command_sources =
nobase_dist_pkgdata_DATA =
dist_doc_DATA =
EXTRA_DIST = $(command_tests)
CLEANFILES = build_paths.h

# Checked on every run of make, so that `make install prefix=...` installs a program that finds its
# data. It is rewritten only when a path changes.
BUILT_SOURCES = build_paths.h
build_paths.h: always
	@paths=$$(printf '#define PARTSIM_%s_DIR "%s"\n' \
		DATA "$(pkgdatadir)" SOURCE "$(abs_srcdir)" BUILD "$(abs_builddir)"); \
	echo "$$paths" | cmp -s - $@ || echo "$$paths" >$@
src/base/path.$(OBJEXT): build_paths.h
.PHONY: always

# The program writes these from its table of commands.
nodist_man1_MANS = partsim.1
completiondir = $(datadir)/bash-completion/completions
nodist_completion_DATA = completion/partsim
CLEANFILES += partsim.1 completion/partsim
partsim.1: partsim$(EXEEXT)
	$(AM_V_GEN)./partsim help --man >$@.tmp && mv $@.tmp $@
completion/partsim: partsim$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) completion && ./partsim help --completion >$@.tmp && mv $@.tmp $@

# Rewrites the pages under docs/ that are generated. A test fails if one is out of date.
.PHONY: docs commands-page
docs: commands-page
commands-page: partsim$(EXEEXT)
	./partsim help --markdown >commands.tmp && mv commands.tmp $(srcdir)/docs/commands.md

# A unit test is one cmocka group in tests/unit/NAME.c; a command test is a tests/cli/NAME.test.
check_PROGRAMS =
command_tests =
LDADD = libpartsim.a -lcmocka
TESTS = $(check_PROGRAMS) $(command_tests)
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
TEST_LOG_DRIVER = $(LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP srcdir='$(abs_srcdir)' \
	PARTSIM='$(abs_builddir)/partsim' PARTSIM_DATA='$(abs_srcdir)';

include build-aux/model.am
include build-aux/scenario.am
include build-aux/workload.am
include build-aux/structures.am
include build-aux/simulate.am
include build-aux/report.am
include build-aux/live.am
include build-aux/cli.am
