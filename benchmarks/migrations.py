#!/usr/bin/env python3
"""Scores predictions of migrations against the files in models/measured/migrations.

Usage: migrations.py PARTSIM [durations | stalls | overflows]
       migrations.py PARTSIM measure-overflows BINARIES

BINARIES is a folder of PostgreSQL's programs, with {} for the version.
"""

import csv
import io
import json
import math
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "models/measured/migrations"
STALL_MS = 100  # a shorter wait is no stall
# `measure` waits for what is under way when its time is up, and a simulation does not.
UNTIL_ALL_END = {"run.duration": "20s"}


def read(name):
    with open(FOLDER / name, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def partsim(command, scenario, settings, *options):
    arguments = [sys.argv[1], command, str(FOLDER / scenario), *options]
    for key, value in settings.items():
        arguments += ["--set", f"{key}={value}"]
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    if not done.stdout:
        sys.exit(done.stderr)
    return done.stdout


def predict(scenario, settings):
    return json.loads(partsim("run", scenario, settings, "--format", "json"))["points"][0]


def keys_of(row):
    return {
        key: value
        for key, value in row.items()
        if "." in key and value and not key.startswith(("script.", "event."))
    }


def durations():
    ratios = []
    for row in read("durations.csv"):
        for event in predict(row["scenario"], keys_of(row))["events"]:
            measured = float(row[f"event.{event['name']}.longest_ms"])
            ratios.append(event["longest_ms"] / measured)
            print(
                f"{row['scenario']:13} {row['server.version']} {event['name']:17}"
                f"{measured:9.1f} ms, predicted {event['longest_ms']:9.1f}  x{ratios[-1]:.2f}"
            )
    within = sum(0.5 <= ratio <= 2 for ratio in ratios)
    factors = sorted(max(ratio, 1 / ratio) for ratio in ratios)
    print(
        f"durations: {within} of {len(ratios)} within a factor of 2; "
        f"median {factors[len(factors) // 2]:.2f}, worst {factors[-1]:.2f}"
    )


def stalls():
    rows = read("stalls.csv")
    right = 0
    for row in rows:
        measured = float(row["max_ms"])
        predicted = predict(row["scenario"], {**keys_of(row), **UNTIL_ALL_END})["max_ms"]
        right += max(measured, predicted) < STALL_MS or abs(predicted / measured - 1) <= 0.1
        print(f"{measured:7.0f} ms, predicted {predicted:7.0f}  {row['change.sql'][:70]}")
    print(f"stalls: {right} of {len(rows)} within 10%, or rightly none")


def overflow_settings(row, partitions):
    return {
        "server.version": row["version"],
        "change.sql": row["command"],
        "readings.partitions": partitions,
    }


def bracket(fits, guess, step):
    """A count of partitions that fits, and one about `step` times as large that does not."""
    low = math.floor(guess / math.sqrt(step))
    high = None
    while not fits(low):
        low, high = math.floor(low / step), low
    while high is None:
        larger = math.ceil(low * step)
        low, high = (larger, None) if fits(larger) else (low, larger)
    return low, high


def predicted_partitions(row):
    def fits(partitions):
        result = predict("overflow.ini", {**overflow_settings(row, partitions), **UNTIL_ALL_END})
        return result["events"][0]["failures"] == 0

    low, high = bracket(fits, 400, 2)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(middle) else (low, middle)
    return low


def overflows():
    rows = read("overflows.csv")
    errors = []
    for row in rows:
        low, high, predicted = int(row["fits"]), int(row["overflows"]), predicted_partitions(row)
        errors.append(max(abs(predicted / low - 1), abs(predicted / (high - 1) - 1)))
        print(f"{row['version']} {low:5} to {high:5}, predicted {predicted:5}  {row['command']}")
    within = sum(error <= 0.05 for error in errors)
    print(f"overflows: {within} of {len(rows)} surely within 5%; at worst {max(errors):.1%}")


def measure_overflows(binaries):
    """Fills the empty cells of overflows.csv."""
    rows = read("overflows.csv")
    for row in rows:
        if row["fits"]:
            continue

        def fits(partitions, row=row):
            settings = overflow_settings(row, partitions)
            folder = binaries.format(row["version"])
            text = partsim("measure", "overflow.ini", settings, "--pg-bin", folder)
            measured = next(csv.DictReader(io.StringIO(text)))
            if "event_failures" not in measured and "shared memory" not in measured["notes"]:
                sys.exit(measured["notes"])
            return measured.get("event_failures") == "0"

        row["fits"], row["overflows"] = bracket(fits, predicted_partitions(row), 1.04)
        with open(FOLDER / "overflows.csv", "w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0].keys(), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)


def main():
    scores = {"durations": durations, "stalls": stalls, "overflows": overflows}
    chosen = sys.argv[2:] or list(scores)
    if len(sys.argv) == 4 and chosen[0] == "measure-overflows":
        measure_overflows(chosen[1])
    elif len(sys.argv) >= 2 and all(name in scores for name in chosen):
        for name in chosen:
            scores[name]()
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
