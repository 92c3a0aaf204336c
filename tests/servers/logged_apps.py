"""Runs the shipped applications as weighted mixes, and checks what `import --log` makes of them.

    logged_apps.py copy APPS        copies them here, with their dates moved to today
    logged_apps.py mix APP          prints pgbench's options for the application's mix
    logged_apps.py check APP INI PROTOCOL REPORT
                                    compares an imported scenario with the original scripts, whose
                                    runs pgbench's report counts
"""

import csv
import datetime
import io
import re
import subprocess
import sys
from pathlib import Path

WRITTEN_FOR = datetime.date(2026, 12, 25)
NEW_YEAR_S = 1767225600


def copy(source: Path) -> None:
    shift = datetime.datetime.now(datetime.timezone.utc).date() - WRITTEN_FOR
    for path in source.glob("*/**/*.sql"):
        text = re.sub(
            r"'(\d{4}-\d\d-\d\d)",
            lambda day: f"'{datetime.date.fromisoformat(day[1]) + shift}",
            path.read_text(),
        )
        target = path.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text.replace(str(NEW_YEAR_S), str(NEW_YEAR_S + 86400 * shift.days)))


def scripts_of(app: str) -> list[Path]:
    return sorted(Path(app, "scripts").glob("*.sql"))


def skeleton(script: str) -> str:
    """Its statements without their values."""
    sql = re.sub(r"^\s*(\\|--).*$", "", script, flags=re.M).lower()
    for pattern, value in [
        (r"\(case when :choice .*? end\)", "?"),
        (r"cast\((:\w+) as text\)", "?"),
        (r"(?<!:):\w+|'[^']*'|\b\d+(\.\d+)?\b", "?"),
        (r"\s+", ""),
    ]:
        sql = re.sub(pattern, value, sql)
    return sql


def sections(text: str) -> dict[str, str]:
    return dict(re.findall(r"^\[([^\]\n]*)\]\n((?:(?!\[).*\n)*)", text, flags=re.M))


def sql_of(body: str) -> str:
    block = re.search(r"^sql = \|\n((?:    .*\n)+)", body, flags=re.M)
    return block[1] if block else re.search(r"^sql = (.*)", body, flags=re.M)[1]


def locks_of(scenario: Path, known: dict[str, str], protocol: str, scripts: list[str], keys: str = "") -> list[float]:
    """Of each script alone, on the imported tables."""
    kept = [name for name in known if name.split()[0] in ("server", "run", "schema", "table")]
    text = "".join(f"[{name}]\n{known[name]}" for name in kept)
    files = [scenario.with_suffix(f".{number}.sql") for number in range(len(scripts))]
    for file, script in zip(files, scripts):
        file.write_text(script)
    alone = scenario.with_suffix(".alone.ini")
    alone.write_text(
        f"{text}[client]\nprotocol = {protocol}\n[script q]\n{keys}file = {files[0].name}\n"
        f"[sweep]\nq.file = {', '.join(file.name for file in files)}\n"
    )
    command = ["partsim", "run", alone, "--format", "csv", "--jobs", "1", "--set", "run.precision=5%"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [float(row["locks"]) for row in csv.DictReader(io.StringIO(output))]


def check(app: str, scenario: Path, protocol: str, report: Path) -> list[str]:
    known = sections(scenario.read_text())
    imported = [body for name, body in known.items() if name.startswith("script ")]
    found = {skeleton(sql_of(body)): body for body in imported}
    runs = [int(count) for count in re.findall(r"^ - (\d+) transactions", report.read_text(), re.M)]
    paths = scripts_of(app)
    faults = [f"{path} is missing" for path in paths if skeleton(path.read_text()) not in found]
    if len(imported) != len(paths) or len(runs) != len(paths):
        faults.append(f"{len(paths)} scripts, {len(runs)} counted and {len(imported)} imported")
    if f"protocol = {protocol}\n" not in known.get("client", ""):
        faults.append(f"there is not one group of clients with the {protocol} protocol")
    if faults:
        return faults
    bodies = [found[skeleton(path.read_text())] for path in paths]
    weights = [float(re.search(r"^weight = (.*)", body, flags=re.M)[1]) for body in bodies]
    texts = [path.read_text() for path in paths] + [sql_of(body) for body in bodies]
    locks = locks_of(scenario, known, protocol, texts)
    for path, count, weight, own, got in zip(paths, runs, weights, locks, locks[len(paths) :]):
        if abs(weight / sum(weights) / (count / sum(runs)) - 1) > 0.1:
            faults.append(f"{path} ran {count} times of {sum(runs)}, and has the weight {weight}")
        if got != own:
            faults.append(f"{path} holds {own} locks, and {got} once imported")
    return faults


def main(verb: str, *words: str) -> int:
    if verb == "copy":
        copy(Path(words[0]))
    elif verb == "mix":
        for number, path in enumerate(scripts_of(words[0])):
            print(f"--file={path}@{1 + number % 3}")
    else:
        faults = check(words[0], Path(words[1]), words[2], Path(words[3]))
        print("\n".join(faults))
        return len(faults) > 0
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
