# shellcheck shell=bash
# A cluster of a test's own, for tests that need a server to name with --dsn. Source it after tap.sh.
#
# PARTSIM_PG_BIN names the binaries; the default is Debian's newest. The superuser is `admin`, and
# every other role needs its password.

pg_bin=${PARTSIM_PG_BIN:-$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)}
cluster=

need_binaries() {
    if [ -n "${PARTSIM_SKIP_SERVERS:-}" ]; then
        echo "1..0 # SKIP PARTSIM_SKIP_SERVERS is set"
        exit 0
    fi
    if [ ! -x "$pg_bin/initdb" ]; then
        echo "Bail out! no PostgreSQL in $pg_bin: install Debian's postgresql, or set PARTSIM_PG_BIN"
        exit 1
    fi
    unset "${!PG@}"
    pg_version=$("$pg_bin/postgres" --version | sed -E 's/^[^0-9]*(9\.[0-9]|[0-9]+).*/\1/')
    # shellcheck disable=SC2034 # for the tests
    pg_major=${pg_version%.*}
}

as_owner() {
    if [ "$(id -u)" -eq 0 ]; then
        (cd / && setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@")
    else
        "$@"
    fi
}

# start_cluster [SETTING=VALUE...]
start_cluster() {
    cluster=$(mktemp -d /tmp/partsim-cluster.XXXXXX)
    [ "$(id -u)" -ne 0 ] || chown nobody "$cluster"
    as_owner "$pg_bin/initdb" -N -A trust -U admin -E UTF8 --locale=C -D "$cluster/data" >initdb.log 2>&1
    printf 'local all admin trust\nlocal all all md5\n' >"$cluster/data/pg_hba.conf"
    printf '%s\n' "listen_addresses = ''" "unix_socket_directories = '$cluster'" "port = 5432" \
        "fsync = off" "autovacuum = off" "$@" >>"$cluster/data/postgresql.conf"
    if ! as_owner "$pg_bin/pg_ctl" -D "$cluster/data" -l "$cluster/log" -w start >start.log 2>&1; then
        echo "Bail out! the test's cluster did not start: $(cat initdb.log start.log "$cluster/log")"
        exit 1
    fi
}

stop_cluster() {
    if [ -n "$cluster" ]; then
        as_owner "$pg_bin/pg_ctl" -D "$cluster/data" -m immediate -w stop >/dev/null 2>&1
        rm -rf "$cluster"
    fi
}

# dsn DATABASE [ROLE]
dsn() { echo "host=$cluster port=5432 dbname=$1 user=${2:-admin}"; }

# sql DATABASE [STATEMENT]: without one, it runs standard input.
sql() {
    PGCLIENTENCODING=UTF8 "$pg_bin/psql" -XAtq -v ON_ERROR_STOP=1 -d "$(dsn "$1")" ${2:+-c "$2"}
}

# eventually COMMAND...: true once it succeeds, within a minute.
eventually() {
    local tries
    for ((tries = 0; tries < 1200; tries++)); do
        "$@" && return
        sleep 0.05
    done
    return 1
}
