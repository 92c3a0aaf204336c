# shellcheck shell=bash
# What a command test needs. A test is an executable tests/cli/NAME.test:
#
#     #!/usr/bin/env bash
#     # shellcheck source=tests/support/tap.sh
#     . "${srcdir:?}/tests/support/tap.sh"
#
#     run partsim run missing.ini
#     check "a missing file is bad input" fails_with 2 "missing.ini"
#     finish
#
# It runs in a temporary folder that is removed at exit, with the built partsim first in PATH.
# Define a function named cleanup to undo anything else.

set -u
export LC_ALL=C
: "${PARTSIM:?names the program under test}"

tap_count=0
tap_folder=$(mktemp -d "${TMPDIR:-/tmp}/partsim-test.XXXXXX") || exit 99
mkdir "$tap_folder/work"
cd "$tap_folder/work" || exit 99
PATH=$(dirname "$PARTSIM"):$PATH

# What the last `run` left: its exit status, and files with its two outputs.
status=0
stdout=$tap_folder/stdout
stderr=$tap_folder/stderr
touch "$stdout" "$stderr"

tap_exit() {
    if declare -F cleanup >/dev/null; then
        cleanup
    fi
    cd / && chmod -R u+rwx "$tap_folder" && rm -rf "$tap_folder"
}
trap tap_exit EXIT
trap 'exit 130' INT TERM

# run COMMAND...
run() {
    status=0
    "$@" >"$stdout" 2>"$stderr" || status=$?
}

# check NAME COMMAND...: one test, which passes if the command succeeds.
check() {
    local name=$1
    shift
    tap_count=$((tap_count + 1))
    if "$@" >"$tap_folder/check" 2>&1; then
        echo "ok $tap_count - $name"
        return
    fi
    echo "not ok $tap_count - $name"
    echo "# failed: $* (the last run ended with status $status)" | head -n 1
    head -n 30 "$tap_folder/check" "$stdout" "$stderr" | sed 's/^/# /'
}

# skip NAME REASON
skip() {
    tap_count=$((tap_count + 1))
    echo "ok $tap_count - $1 # SKIP $2"
}

# Prints the plan, so that a test which dies early fails.
finish() {
    echo "1..$tap_count"
}

# Conditions on the last run. TEXT is a fixed string.
succeeds() { [ "$status" -eq 0 ]; }
prints() { grep -qF -- "$1" "$stdout"; }
warns() { grep -qF -- "$1" "$stderr"; }
succeeds_with() { succeeds && prints "$1"; }
# fails_with STATUS TEXT: the text is on standard error.
fails_with() { [ "$status" -eq "$1" ] && warns "$2"; }

not() { ! "$@"; }
equal() { [ "$1" = "$2" ]; }

# between NUMBER LOW HIGH: false for anything that is not a number.
between() {
    [[ $1 =~ ^-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?$ ]] &&
        awk -v x="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(x >= low + 0 && x <= high + 0) }'
}

# cell COLUMN [ROW [FILE]]: of the CSV that the last run printed. Rows count from 1.
cell() {
    awk -v name="$1" -v row="${2:-1}" '
        function split_csv(line, cells,    count, quoted, i, c) {
            cells[count = 1] = ""
            for (i = 1; i <= length(line); i++) {
                c = substr(line, i, 1)
                if (c == "\"") quoted = !quoted
                else if (c == "," && !quoted) cells[++count] = ""
                else if (c != "\r") cells[count] = cells[count] c
            }
            return count
        }
        NR == 1 { for (n = split_csv($0, header); n > 0 && header[n] != name; n--) {} }
        NR == row + 1 && n > 0 { split_csv($0, values); print values[n] }
    ' "${3:-$stdout}"
}
