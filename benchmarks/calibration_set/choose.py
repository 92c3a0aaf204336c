#!/usr/bin/python3
"""Chooses the points of the five-minute calibration by what they tell the fit, and prints them.

Each step takes the point that, for its seconds, most narrows the costs and the predictions of all
the other points. What a point tells is how its tps follows each cost, by `explain --sensitivity`.
It needs NumPy (python3-numpy in Debian).
"""

import argparse
import csv
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy

import generate

SPREAD, SPEED_SPREAD, ROW_NOISE = 0.35, 1.5, 0.12  # as the fit has them
POINT_S, PARTITION_S, RELATION_S, ROW_S = 0.75, 0.0007, 0.003, 3e-6

# What the generated set lacks: a flushed log, new connections, inheritance and heap trimming. They come
# first, because turning fsync on makes the server flush all that it has written.
FIXED = [("plain-flush", {}), ("connect", {"t.partitions": 16}), ("connect", {"t.partitions": 1024}),
         ("inherited-insert", {}), ("inherited-select", {"t.partitions": 256}),
         ("trimming", {"t.partitions": 200, "client.protocol": "simple"}),
         ("trimming", {"t.partitions": 200, "client.protocol": "prepared"})]


def keys_of(database, size, script, protocol):
    folder = f"generated/{database.name}"
    return {"scenario": f"{folder}/scenario.ini", "q.file": f"{folder}/{script.name}.sql", "client.protocol": protocol,
            **{f"{table.name}.partitions": size for table in database.partitioned()}}


def shares(partsim, folder, keys):
    settings = [f"--set={key}={folder / value if key == 'q.file' else value}" for key, value in keys.items() if key != "scenario"]
    command = [partsim, "explain", folder / keys["scenario"], "--sensitivity", "--format=json", "--set=server.machine=zen4", *settings]
    effects = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return {effect["cost"]: -10 * effect["effect"] for effect in effects}


def build_seconds(database, size):
    seconds = 0.3
    for table in database.tables:
        relations = 1 + len(table.indexes) + len(table.constraints)
        rows = table.keys.get("rows") or table.keys["rows_per_day"] * size
        seconds += relations * (rows * ROW_S + (size * RELATION_S if table in database.partitioned() else 0))
    return seconds


def choose(points, slopes, seconds):
    """The covariance is updated as in a Kalman filter. The last column is the common speed."""
    costs = slopes.shape[1] - 1
    covariance = numpy.diag([SPREAD**2] * costs + [SPEED_SPREAD**2])
    wanted = slopes.T @ slopes / len(points) + numpy.diag([0.3 / costs] * costs + [0])
    chosen, built = [], set()
    while seconds > 0:
        moved = slopes @ covariance
        surprise = (moved * slopes).sum(1) + ROW_NOISE**2
        gains = ((moved @ wanted) * moved).sum(1) / surprise
        gains[chosen] = 0
        # Later points share the tables, so one point bears only part of building them.
        builds = numpy.array([0 if (d.name, size) in built else build_seconds(d, size) for d, size, _, _ in points])
        times = numpy.array([POINT_S + size * PARTITION_S for _, size, _, _ in points])
        best = int(numpy.argmax(gains / (times + builds / 3)))
        covariance -= numpy.outer(moved[best], moved[best]) / surprise[best]
        seconds -= times[best] + builds[best]
        built.add((points[best][0].name, points[best][1]))
        chosen.append(best)
    return sorted(chosen)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("partsim")
    parser.add_argument("folder", type=Path, help="models/calibration")
    parser.add_argument("--seconds", type=float, default=200)
    arguments = parser.parse_args()
    points = [(database, *point) for database in generate.databases(1) for point in generate.points(database)]
    rows = [keys_of(*point) for point in points]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = list(pool.map(lambda keys: shares(arguments.partsim, arguments.folder.resolve(), keys), rows))
    names = sorted({name for each in found for name in each})
    slopes = numpy.array([[each.get(name, 0) for name in names] + [1] for each in found])
    fixed = [{"scenario": f"one-client/{name}.ini", **keys} for name, keys in FIXED]
    rows = fixed + [rows[i] for i in choose(points, slopes, arguments.seconds)]
    writer = csv.DictWriter(sys.stdout, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)


if __name__ == "__main__":
    main()
