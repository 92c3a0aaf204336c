"""Measures each of partsim's speed targets, and prints a Markdown table. `make bench` runs it.

Exits with 1 if a target is missed. docs/performance.md explains the method.
"""

import argparse
import csv
import io
import os
import resource
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOP = HERE.parent
REFERENCE = TOP / "models/measured/scenarios"
COUNT = TOP / "scenarios/many-core/count.ini"
SHOP = TOP / "scenarios/shop/shop.ini"
MANY_CORES = ["server.machine=epyc", "client.protocol=prepared"]
VERSIONS = sorted((path.stem for path in (TOP / "models/postgres").glob("*.ini")), key=float)
RELEASED_COMMIT = "3d4d27d"
LARGE_LOCK_TABLE = "server.max_locks_per_transaction=1000000"


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    output: str

    def rows(self) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.output)))

    def number(self, column: str) -> float:
        return float(self.rows()[0][column])


@dataclass(frozen=True)
class Finding:
    work: str
    measured: str
    value: float
    unit: str
    at_least: float = 0
    at_most: float = float("inf")

    def is_met(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def line(self) -> str:
        target = f"at least {self.at_least:g}" if self.at_least else f"at most {self.at_most:g}"
        value = f"{float(f'{self.value:.3g}'):,g}"
        verdict = "met" if self.is_met() else "**missed**"
        cells = [self.work, self.measured, value + self.unit, target + self.unit, verdict]
        return f"| {' | '.join(cells)} |"


def execute(command: Sequence[object]) -> Run:
    words = [str(word) for word in command]
    # Through GNU time, because a child of ours would count Python's memory as its own.
    start_s = time.perf_counter()
    child = subprocess.run(["time", "-f", "%M", *words], capture_output=True, text=True)
    seconds = time.perf_counter() - start_s
    if child.returncode != 0:
        raise RuntimeError(f"{' '.join(words)} failed:\n{child.stderr}")
    return Run(seconds, int(child.stderr.split()[-1]) * 1024 / 1e6, child.stdout)


def cpu_seconds(command: Sequence[object], environment: dict[str, str]) -> float:
    """Of all its threads: the least of three runs, or of fewer once they have taken 5 s."""
    words = [str(word) for word in command]
    times: list[float] = []
    while len(times) < 3 and sum(times) < 5:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        child = subprocess.run(words, capture_output=True, text=True, env=environment)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if child.returncode != 0:
            raise RuntimeError(f"{' '.join(words)} failed:\n{child.stderr}")
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def released_program(folder: Path) -> Path:
    """PARTSIM_RELEASED names that program, if it is already built in its own source tree."""
    if built := os.environ.get("PARTSIM_RELEASED"):
        return Path(built)
    try:
        return runpy.run_path(str(TOP / "scripts/compare-builds"))["build_commit"](RELEASED_COMMIT, folder)
    except subprocess.CalledProcessError as error:
        raise RuntimeError(f"commit {RELEASED_COMMIT} cannot be built: {error}") from error


def fastest(action: Callable[[], Run]) -> Run:
    """Noise only slows a run: the best of three, or of fewer once they have taken 5 s."""
    runs = [action()]
    while len(runs) < 3 and sum(run.seconds for run in runs) < 5:
        runs.append(action())
    return min(runs, key=lambda run: run.seconds)


def set_options(settings: Sequence[str]) -> list[str]:
    return [word for setting in settings for word in ("--set", setting)]


def overlay(settings: Sequence[str], changes: Sequence[str]) -> list[str]:
    return list({setting.split("=")[0]: setting for setting in [*settings, *changes]}.values())


class Benchmarks:
    def __init__(self, build: Path, pg_bin: Path) -> None:
        self.build = build
        self.pg_bin = pg_bin

    def simulate(self, scenario: Path, *settings: str, jobs: int = 1) -> Run:
        command = [self.build / "partsim", "run", scenario, "--format", "csv", "--jobs", jobs]
        run = execute([*command, *set_options(settings)])
        if any(row["status"] != "ok" for row in run.rows()):
            raise RuntimeError(f"{scenario.name} with {' '.join(settings)} is not ok at each point")
        return run

    def best(self, scenario: Path, *settings: str, jobs: int = 1) -> Run:
        return fastest(lambda: self.simulate(scenario, *settings, jobs=jobs))

    @staticmethod
    def queue_seconds(*command: object) -> float:
        mean_time, seconds = map(float, execute(command).output.split())
        if not 9 < mean_time < 11:
            raise RuntimeError(f"{command} gives a mean time of {mean_time}, where theory gives 10")
        return seconds

    def engine(self) -> Iterator[Finding]:
        programs = self.build / "benchmarks"
        rounds = [
            [self.queue_seconds(programs / name) for name in ("queue_engine", "queue_lindley")]
            for _ in range(15)
        ]
        engine_s, loop_s = map(min, zip(*rounds))
        yield Finding(
            "M/M/1, a million customers, beside a loop with no events",
            f"{engine_s * 1e3:.0f} ms; loop {loop_s * 1e3:.0f} ms",
            engine_s / loop_s,
            "× its time",
            at_most=2,
        )
        others = {
            "SimGrid": [programs / "queue_simgrid", HERE / "simgrid-platform.xml"],
            "SimPy": [sys.executable, HERE / "queue_simpy.py"],
        }
        for name, command in others.items():
            other_s = min(self.queue_seconds(*command) for _ in range(2))
            work = f"The same, beside {name}"
            yield Finding(work, f"{name} {other_s:.2f} s", other_s / engine_s, "× faster", 20)

    def mix(self) -> Iterator[Finding]:
        scenario = REFERENCE / "bloat-mix.ini"
        banner = execute([self.pg_bin / "postgres", "--version"]).output.split()[2]
        version = next(name for name in VERSIONS if f"{banner}.".startswith(f"{name}."))
        settings = [f"server.version={version}"]
        ours = self.best(scenario, *settings, "run.duration=60s", "run.replications=1")
        our_rate = ours.number("transactions") / ours.seconds
        measure = [self.build / "partsim", "measure", scenario, "--pg-bin", self.pg_bin]
        measure += ["--rounds", 3, "--format", "csv"]
        real = execute([*measure, *set_options([*settings, "run.duration=3s"])])
        yield Finding(
            f"60 s of the 1:10000 mix, beside pgbench on {version}",
            f"{our_rate / 1e6:.1f} million a second; pgbench {real.number('tps'):,.0f}",
            our_rate / real.number("tps"),
            "× its rate",
            1000,
        )

    @staticmethod
    def on_every_version(names: Sequence[str]) -> Iterator[tuple[Path, str]]:
        for version in VERSIONS:
            for name in names:
                declarative = not name.startswith("inherit")
                if float(version) >= (12 if "generic" in name else 10 if declarative else 0):
                    yield REFERENCE / f"{name}.ini", version

    def worst(
        self, names: Sequence[str], settings: Sequence[str], badness: Callable[[Run], float]
    ) -> tuple[Run, str]:
        """Of all versions and those scenarios; the worst few are run again, in case of noise."""
        cases = {
            f"{path.stem} on {version}": (path, f"server.version={version}", *settings)
            for path, version in self.on_every_version(names)
        }
        runs = {name: self.simulate(*case) for name, case in cases.items()}
        repeated = set()
        while (name := max(runs, key=lambda name: badness(runs[name]))) not in repeated:
            repeated.add(name)
            runs[name] = min(runs[name], self.best(*cases[name]), key=badness)
        return runs[name], f"{name}, the worst of {len(runs)}"

    def point(self) -> Iterator[Finding]:
        names = ["inherit-select", "inherit-insert", "insert-simple", "unpruned-simple"]
        names += ["select-simple", "select-prepared", "select-generic"]
        names += ["update-simple", "update-generic"]
        settings = ["t.partitions=10000", LARGE_LOCK_TABLE, "run.precision=1%"]
        run, case = self.worst(names, settings, lambda run: run.seconds)
        yield Finding(
            "One point to 1%, one client, 10,000 partitions, beside 60 s",
            f"{run.seconds * 1e3:.0f} ms: {case}",
            60 / run.seconds,
            "× faster",
            300,
        )

    def grid(self) -> Iterator[Finding]:
        settings = [
            *MANY_CORES,
            LARGE_LOCK_TABLE,
            "sweep.client.clients=1, 2, 4, 8, 16, 32, 64, 96, 128, 160, 192, 224, 288",
            "sweep.t.partitions=1, 3, 10, 30, 100, 300, 1000, 2000, 5000, 10000",
        ]

        def twice_at_once() -> Run:
            """Shows how much the machine's two CPUs slow each other."""
            with ThreadPoolExecutor(2) as pool:
                runs = pool.map(lambda _: self.simulate(COUNT, *settings), range(2))
            return max(runs, key=lambda run: run.seconds)

        rounds = [
            (self.simulate(COUNT, *settings, jobs=2), self.simulate(COUNT, *settings), twice_at_once())
            for _ in range(7)
        ]
        two, one, pair = (min(runs, key=lambda run: run.seconds) for runs in zip(*rounds))
        if two.output != one.output or len(two.rows()) != 130:
            raise RuntimeError("the grid is not the same 130 rows with one job and with two")
        work = "`count.ini` on a 13 × 10 grid with two jobs, beside 130 runs of 15 s"
        yield Finding(work, f"{two.seconds:.2f} s", 130 * 15 / two.seconds, "× faster", 30)
        work = "The same, beside one job"
        measured = f"one job {one.seconds:.2f} s; two separate runs gain {2 * one.seconds / pair.seconds:.2f}×"
        yield Finding(work, measured, one.seconds / two.seconds, "× faster", 1.8)

    def contended(self) -> Iterator[Finding]:
        settings = ["t.partitions=1000", "client.clients=224", "run.precision=2%"]
        run = self.best(COUNT, *MANY_CORES, *settings)
        exact = self.simulate(COUNT, *MANY_CORES, *settings, "run.exact=on")
        tps, exact_tps = run.number("tps"), exact.number("tps")
        work = "`count.ini` to 2%, 1,000 partitions, 224 clients, beside 15 s"
        yield Finding(work, f"{run.seconds * 1e3:.0f} ms", 15 / run.seconds, "× faster", 15)
        yield Finding(
            "The same, beside `--exact`",
            f"{tps:,.0f} tps; exact {exact_tps:,.0f} tps, in {exact.seconds:.1f} s",
            100 * abs(tps / exact_tps - 1),
            "% apart",
            at_most=5,
        )

    def scaling(self) -> Iterator[Finding]:
        usual = ["t.partitions=1000", "client.clients=32", "server.max_connections=1000"]
        usual += [*MANY_CORES, LARGE_LOCK_TABLE]
        scenarios = [COUNT, REFERENCE / "select-simple.ini", REFERENCE / "update-generic.ini"]
        changes = {
            "partitions": ([], ["t.partitions=10000"]),
            "clients": ([], ["client.clients=320"]),
            "duration": (["run.duration=2s"], ["run.duration=20s"]),
        }
        for what, sizes in changes.items():
            pairs = {
                path.stem: [self.best(path, *overlay(usual, size)) for size in sizes]
                for path in scenarios
            }
            name = max(pairs, key=lambda name: pairs[name][1].seconds / pairs[name][0].seconds)
            small, large = (run.seconds for run in pairs[name])
            measured = f"{small * 1e3:,.0f} ms to {large * 1e3:,.0f} ms: {name}, the worst of {len(pairs)}"
            work = f"Ten times the {what}"
            yield Finding(work, measured, large / small, "× the time", at_most=12)
        name = max(pairs, key=lambda name: pairs[name][1].peak_mb / pairs[name][0].peak_mb)
        small, large = (run.peak_mb for run in pairs[name])
        measured = f"{small:.1f} MB to {large:.1f} MB: {name}, the worst of {len(pairs)}"
        work = "Memory, with ten times the duration"
        yield Finding(work, measured, large / small, "× as much", at_most=1.1)

    def memory(self) -> Iterator[Finding]:
        names = ["inherit-select", "unpruned-simple", "select-generic"]
        settings = ["t.partitions=100000", "client.clients=1000", "server.max_connections=1100"]
        run, case = self.worst(names, [*settings, LARGE_LOCK_TABLE], lambda run: run.peak_mb)
        work = "100,000 partitions and 1,000 clients"
        yield Finding(work, f"{case}, in {run.seconds:.1f} s", run.peak_mb, " MB", at_most=1000)

    def released(self) -> Iterator[Finding]:
        rare = HERE / "rare-script.ini"
        works: list[tuple[str, list[object], float]] = []
        for weight in (100_000, 1_000_000):
            command = ["explain", rare, "--set", f"look.weight={weight}"]
            works.append((f"`explain` with a rare script, at 1:{weight:,}", command, 10))
        for weight in (10_000, 100_000):
            command = ["capacity", rare, "--vary", "client.rate", "--require", "p99_ms<=5"]
            command += set_options([f"look.weight={weight}", "client.rate=10000"])
            works.append((f"`capacity` for the rate of that mix, at 1:{weight:,}", command, 10))
        command = ["capacity", "daily-partitions", "--vary", "events.partitions", "--require", "p99_ms<=20"]
        works.append(("The README's `capacity` example", command, 4))
        command = ["run", COUNT, *set_options([*MANY_CORES, "client.clients=64", "run.duration=60s"])]
        works.append(("60 s of `count.ini` with 64 contending clients", command, 3))
        own_data = {name: value for name, value in os.environ.items() if name != "PARTSIM_DATA"}
        with tempfile.TemporaryDirectory() as folder:
            released = released_program(Path(folder))
            for work, arguments, target in works:
                ours_s = cpu_seconds([self.build / "partsim", *arguments], dict(os.environ))
                released_s = cpu_seconds([released, *arguments], own_data)
                measured = f"{ours_s:.2f} s of CPU; `{RELEASED_COMMIT}` {released_s:.2f} s"
                yield Finding(work, measured, released_s / ours_s, "× faster", target)

    def schema(self) -> Iterator[Finding]:
        size, read_s, parse_s = map(float, execute([self.build / "benchmarks/schema_load"]).output.split())
        yield Finding(
            f"Loading a {size / 1e6:.1f} MB dump of 1,500 tables and 5,000 partitions, beside parsing it",
            f"{read_s * 1e3:.0f} ms; libpg_query {parse_s * 1e3:.0f} ms",
            read_s / parse_s,
            "× its time",
            at_most=3,
        )

    def migration(self) -> Iterator[Finding]:
        settings = ["orders.partitions=1000", "order_items.partitions=1000", "client.protocol=prepared"]
        run = self.best(SHOP, *settings)
        command = [self.build / "partsim", "migration", SHOP, HERE / "migration.sql", "--jobs", 1]
        command += set_options(settings)
        figures = fastest(lambda: execute([*command, "--format", "csv"]))
        if len(figures.rows()) != 50 or any(row["status"] != "ok" for row in figures.rows()):
            raise RuntimeError("the migration is not 50 statements that are all ok")
        checks = {
            "A migration of 50 statements on 1,000 partitions, as CSV, beside one `run`": figures,
            "The same, with the search for recipes": fastest(lambda: execute(command)),
        }
        for work, check in checks.items():
            measured = f"{check.seconds:.2f} s; `run` {run.seconds * 1e3:.0f} ms"
            yield Finding(work, measured, check.seconds / run.seconds, "× its time", at_most=10)

    def advice(self) -> Iterator[Finding]:
        def settings(orders_per_day: int) -> list[str]:
            tables = ["orders.partitions=732", "order_items.partitions=732"]
            rows = [f"orders.rows_per_day={orders_per_day}", f"order_items.rows_per_day={3 * orders_per_day}"]
            server = ["server.memory=128GB", "server.shared_buffers=32GB", "client.protocol=prepared"]
            return [*tables, *rows, *server]

        def advise(orders_per_day: int) -> Run:
            command = [self.build / "partsim", "advise", SHOP, "--table", "orders", "--jobs", 1]
            return fastest(lambda: execute([*command, *set_options(settings(orders_per_day))]))

        run = self.best(SHOP, *settings(4_000_000))
        large, small = advise(4_000_000), advise(4_000)
        yield Finding(
            "`advise` on the shop with 2 TB of orders, one job, beside `run`",
            f"{large.seconds:.1f} s; `run` {run.seconds:.2f} s",
            large.seconds / run.seconds,
            "× its time",
            at_most=40,
        )
        yield Finding(
            "Its memory, beside that with a thousandth of the rows",
            f"{large.peak_mb:.1f} MB; {small.peak_mb:.1f} MB",
            large.peak_mb / small.peak_mb,
            "× as much",
            at_most=1.25,
        )

    def log(self) -> Iterator[Finding]:
        logs = TOP / "tests/cli/logs"
        for form in ("debian", "csv", "json"):
            write = [sys.executable, logs / "write.py", form, "rails", "django", "jdbc", "pgx", "php"]
            part = execute(write).output.encode()
            with tempfile.NamedTemporaryFile() as file:
                for _ in range(10**9 // len(part) + 1):
                    file.write(part)
                file.flush()
                grep = fastest(lambda: execute(["env", "LC_ALL=C", "grep", "-c", "duration", file.name]))
                command = [self.build / "partsim", "import", "--schema", logs / "schema.sql"]
                ours = fastest(lambda: execute([*command, "--log", file.name]))
            work = f"Importing 1 GB of {'stderr' if form == 'debian' else form + 'log'}, beside `grep -c`"
            measured = f"{ours.seconds:.1f} s; grep {grep.seconds:.2f} s"
            yield Finding(work, measured, ours.seconds / grep.seconds, "× its time", at_most=20)
        yield Finding("Its memory", "the last of those", ours.peak_mb, " MB", at_most=200)

    def experiments(self) -> Iterator[Finding]:
        with tempfile.TemporaryDirectory() as folder:
            run = fastest(lambda: execute([self.build / "partsim", "experiments", "--out", folder]))
        work = "The five experiments with their figures, beside one 60 s run"
        yield Finding(work, f"{run.seconds:.1f} s", 60 / run.seconds, "× faster", 10)
        yield Finding("Their memory", "the largest process", run.peak_mb, " MB", at_most=200)


PARTS = ["engine", "mix", "point", "grid", "contended", "scaling", "memory", "released", "schema", "migration", "advice", "log", "experiments"]


def find_pg_bin() -> Path:
    servers = Path("/usr/lib/postgresql").glob("*/bin/postgres")
    newest = max(servers, key=lambda path: float(path.parts[-3]), default=Path("/usr/bin/postgres"))
    return Path(os.environ.get("PG_BIN") or newest.parent)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds the built partsim")
    parser.add_argument("parts", nargs="*", help=f"only some of: {', '.join(PARTS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is named {', '.join(unknown)}; there are {', '.join(PARTS)}")
    benchmarks = Benchmarks(arguments.build.resolve(), find_pg_bin())
    print("| Work | Measured | Result | Target | |\n|---|---|---|---|---|", flush=True)
    all_met = True
    for part in arguments.parts or PARTS:
        try:
            for finding in getattr(benchmarks, part)():
                print(finding.line(), flush=True)
                all_met = all_met and finding.is_met()
        except (OSError, RuntimeError) as error:
            print(f"| {part} | | | | **not measured** |", flush=True)
            print(error, file=sys.stderr)
            all_met = False
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
