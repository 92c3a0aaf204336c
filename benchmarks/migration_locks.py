#!/usr/bin/env python3
"""Holds `locks` and `blocks` of `partsim migration` against a real server.

Usage: migration_locks.py PARTSIM BINARIES [CHANGES.sql]

The server builds models/measured/migrations/clinic, and partsim gets its pg_dump. After each statement
of a change, pg_locks is counted and each script is tried with a short lock_timeout.
"""

import configparser
import csv
import io
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "models/measured/migrations/clinic"
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "tests/servers"))

from comparison.postgres import Cluster, Connection, ServerError  # noqa: E402

LOCKS = """select count(*) from pg_locks
    where pid = pg_backend_pid() and locktype = 'relation' and relation >= 16384"""


def scripts():
    scenario = configparser.ConfigParser(interpolation=None)
    scenario.read(FOLDER / "scenario.ini", encoding="utf-8")
    names = [name for name in scenario if name.startswith("script ")]
    return {name.split()[1]: scenario[name]["sql"] for name in names}


def waits(probe, sql):
    for key in range(1, 21):
        try:
            probe.run(f"begin; set local lock_timeout = 1; {sql.replace(':id', str(key))}")
        except ServerError as error:
            if "lock timeout" not in str(error):
                raise
            return True
        finally:
            probe.run("rollback")
    return False


def observe(cluster, statements):
    """For each statement its locks and the blocked scripts; None, and no more, if it is refused."""
    probes = scripts()
    with Connection(cluster.dsn("clinic")) as change, Connection(cluster.dsn("clinic")) as probe:
        change.run("begin")
        for sql in statements:
            try:
                change.run(sql)
            except ServerError:
                yield None
                break
            blocked = {name for name, script in probes.items() if waits(probe, script)}
            yield int(change.rows(LOCKS)[0][0]), blocked
        change.run("rollback")


def predict(cluster, dump, statements):
    command = [sys.argv[1], "migration", FOLDER / "scenario.ini", "-", "--single-transaction"]
    command += ["--set", f"server.version={cluster.version}", "--set", f"schema.file={dump}"]
    sql = ";\n".join(statements)
    done = subprocess.run([*command, "--format", "csv"], input=sql, capture_output=True, text=True)
    return list(csv.DictReader(io.StringIO(done.stdout))) or sys.exit(done.stderr)


def compare(real, row):
    """Whether the locks and the blocked scripts agree, and what the two sides say."""
    said = f"{row['locks']} {sorted(row['blocks'].split())} {row['verdict']} {row['reason'][:150]}"
    if real is None:
        return (row["verdict"] == "fails",) * 2, f"refused, but {said}"
    locks, blocked = real
    is_near = abs(float(row["locks"] or "nan") - locks) <= max(2, 0.05 * locks)
    return (is_near, blocked == set(row["blocks"].split())), f"{locks} {sorted(blocked)}, but {said}"


def main():
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    changes = Path(sys.argv[3]) if len(sys.argv) == 4 else FOLDER / "changes.sql"
    scores = []
    with Cluster(sys.argv[2]) as cluster:
        cluster.build("clinic", FOLDER / "schema.sql")
        dump = Path(cluster.folder) / "dump.sql"
        subprocess.run([cluster.program("pg_dump"), "-sf", dump, cluster.dsn("clinic")], check=True)
        for line in changes.read_text(encoding="utf-8").splitlines():
            if line.startswith("--"):
                continue
            statements = re.split(r"; (?!end\b)", line)
            for real, row in zip(list(observe(cluster, statements)), predict(cluster, dump, statements)):
                score, difference = compare(real, row)
                scores.append(score)
                if not all(score):
                    print(f"{row['sql'][:110]}\n    {difference}")
    locks, blocks = map(sum, zip(*scores))
    both = sum(map(all, scores))
    print(f"of {len(scores)} statements: locks {locks}, blocks {blocks}, both {both}")


if __name__ == "__main__":
    main()
