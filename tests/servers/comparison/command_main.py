"""Runs random DDL on a server and through partsim, and counts how often the two agree."""

import argparse
import os
import random
import subprocess
import tempfile
from collections import Counter

from .command_effects import OWN_TRANSACTION, WATCH, compare, observe, predict
from .command_schemas import RandomSchema, read_catalog
from .commands import Commands
from .postgres import SUPERUSER, Cluster, Connection

ASPECTS = ["refusal", "locks", "entries", "rewrite", "build", "scan"]


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pg-bin", required=True, help="the folder of the server's programs")
    parser.add_argument("--program", required=True, help="the built tests/servers/run_commands")
    parser.add_argument("--seed", type=int, default=1, help="of the first schema; the next ones count on")
    parser.add_argument("--schemas", type=int, default=10)
    parser.add_argument("--statements", type=int, default=30, help="about so many for each schema")
    parser.add_argument("--show", action="store_true", help="print each schema and every statement")
    parser.add_argument("--require", action="append", default=[], metavar="ASPECT=PERCENT", help=", ".join(ASPECTS))
    return parser.parse_args()


def write_scenario(cluster, schema, folder, is_dumped):
    text = "".join(sql + ";\n" for sql in schema.ddl)
    if is_dumped:
        dump = [cluster.program("pg_dump"), "-s", "-N", "watch", cluster.dsn("postgres", SUPERUSER)]
        text = subprocess.check_output(dump, text=True)
    with open(os.path.join(folder, "schema.sql"), "w") as file:
        file.write(text)
    with open(os.path.join(folder, "scenario.ini"), "w") as file:
        file.write(f"[server]\nversion = {cluster.version}\n[schema]\nfile = schema.sql\n[script s]\nsql = select 1\n")
        file.write("".join(f"[table {name}]\nrows = 0\n" for name in schema.tables))
    return file.name


def run_schema(cluster, connection, seed, options, folder):
    """Yields the kind, the text and the comparison of each statement, until the two schemas part."""
    rng = random.Random(seed)
    schema = RandomSchema(rng, cluster.major)
    connection.run("drop schema public cascade; create schema public; " + "; ".join(schema.ddl))
    scenario = write_scenario(cluster, schema, folder, is_dumped=rng.random() < 0.3)
    if options.show:
        print(*schema.ddl, sep=";\n")
    commands, statements, observed = Commands(rng, cluster.major), [], []
    while len(statements) < options.statements:
        kind, steps = commands.draw(read_catalog(connection, cluster.major))
        for sql in steps:
            in_block = rng.random() < (0.1 if OWN_TRANSACTION.match(sql) else 0.6 if sql.startswith(("reindex", "cluster")) else 1)
            statements.append((sql, in_block))
            # A backend that has cached a partition's constraint no longer locks its parent to read that.
            with Connection(cluster.dsn("postgres", SUPERUSER)) as fresh:
                observed.append((kind, observe(fresh, sql, in_block)))
            if observed[-1][1].refusal:
                break
    predicted, failure = predict(options.program, scenario, statements)
    for number, ((sql, _), (kind, real)) in enumerate(zip(statements, observed), 1):
        if failure and number >= len(predicted):
            yield kind, sql, {"refusal": failure}
            return
        found = compare(real, predicted[number - 1])
        yield kind, sql, found
        if found["refusal"]:
            return


def main():
    options = parse_arguments()
    compared, agreed = Counter(), Counter()
    with Cluster(options.pg_bin) as cluster, tempfile.TemporaryDirectory() as folder:
        with Connection(cluster.dsn("postgres", SUPERUSER)) as connection:
            connection.run("; ".join(f"create role owner{number:02}" for number in range(100)))
            connection.run(WATCH)
            for seed in range(options.seed, options.seed + options.schemas):
                for kind, sql, found in run_schema(cluster, connection, seed, options, folder):
                    compared.update(found.keys())
                    agreed.update(aspect for aspect, difference in found.items() if not difference)
                    if options.show:
                        print(f"{sql};")
                    for aspect, difference in found.items():
                        if difference:
                            print(f"seed {seed}, {kind}: {sql}\n    {aspect}: {difference}")
                connection.run("vacuum pg_class, pg_attribute, pg_depend" if cluster.major >= 11 and seed % 10 == 0 else "select")
    print(cluster.version, *(f"{aspect} {agreed[aspect]}/{compared[aspect]}" for aspect in ASPECTS), sep=", ")
    required = (requirement.split("=") for requirement in options.require)
    return int(any(not compared[aspect] or 100 * agreed[aspect] < float(share) * compared[aspect] for aspect, share in required))
