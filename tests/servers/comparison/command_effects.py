"""What a statement does, as the server shows it and as partsim predicts it."""

import re
import subprocess
from collections import Counter

from .postgres import ServerError

OWN_TRANSACTION = re.compile(r"vacuum|.* concurrently")
WORK = ("scan", "key", "rewrite", "build")

RELATIONS = """
select c.oid, c.relkind, c.relfilenode, pg_stat_get_xact_numscans(c.oid),
    case when owner.relkind = 't' then 'toast index of ' || heap.relname
         when c.relkind = 't' then 'toast of ' || heap.relname
         else coalesce('index of ' || owner.relname, c.relname) end
from pg_class c left join pg_index on indexrelid = c.oid left join pg_class owner on owner.oid = indrelid
    left join pg_class heap on heap.reltoastrelid = coalesce(owner.oid, c.oid)
where c.oid >= 16384"""
LOCKS = """select locktype, coalesce(relation, 0), mode from pg_locks
where pid = pg_backend_pid() and (relation >= 16384 or locktype = 'object')"""

# The last transaction of DETACH CONCURRENTLY can be seen only from inside.
WATCH = f"""create schema if not exists watch;
create or replace function watch.locks() returns event_trigger language plpgsql as $$ begin
    perform set_config('watch.locks', (select string_agg(concat_ws(',', a, b, c), ' ') from ({LOCKS}) l (a, b, c)), false);
end $$;
create event trigger watch on ddl_command_end when tag in ('ALTER TABLE') execute procedure watch.locks()"""


class Effect:
    def __init__(self):
        self.refusal = None
        self.unmodelled = None
        self.locks = Counter()  # of relation and mode, in the last transaction; None if that cannot be seen
        self.objects = 0
        self.work = {kind: Counter() for kind in WORK}
        self.sees_scans = True
        self.old_tables = set()


def _relations(connection):
    return {oid: (kind, file, int(scans), label) for oid, kind, file, scans, label in connection.rows(RELATIONS)}


def _attempt(connection, sql, in_block):
    connection.run("begin" if in_block else "select")
    before = _relations(connection)
    connection.run(sql)
    locks = connection.rows(LOCKS) if in_block else None
    if not in_block and " detach " in sql:
        locks = [row.split(",") for row in connection.rows("select current_setting('watch.locks')")[0][0].split()]
    after = _relations(connection)
    connection.run("commit" if in_block else "select")
    return before, locks, after


def observe(connection, sql, in_block):
    effect = Effect()
    try:
        before, locks, after = _attempt(connection, sql, in_block)
    except ServerError as error:
        connection.run("rollback")
        effect.refusal = str(error)
        return effect
    known = {**before, **after}
    effect.locks = None if locks is None else Counter(
        (known[oid][3] if oid in known else "?", mode[: -len("Lock")]) for kind, oid, mode in locks if kind == "relation")
    effect.objects = sum(kind == "object" for kind, _, _ in locks or [])
    effect.sees_scans = in_block
    old_files = {file for _, file, _, _ in before.values()}
    for oid, (kind, file, scans, label) in after.items():
        if kind in "rm" and oid in before and file not in old_files:
            effect.work["rewrite"][label] += 1
        if kind in "rm" and oid in before and scans > before[oid][2]:
            effect.work["scan"][label] += 1
        if kind == "i" and label.startswith("index of ") and file not in old_files:
            effect.work["build"][label[len("index of ") :]] += 1
    effect.old_tables = {label for oid, (_, _, _, label) in known.items() if oid in before}
    return effect


def predict(program, scenario, statements):
    """One Effect for each (sql, in_block), and the message of a failure that ended the run."""
    lines = "".join("-+"[in_block] + sql + "\n" for sql, in_block in statements)
    run = subprocess.run([program, scenario], input=lines, capture_output=True, text=True)
    effects = []
    for line in run.stdout.splitlines():
        what, _, rest = line.partition("\t")
        if what == "statement":
            effects.append(Effect())
        elif what == "refused":
            effects[-1].refusal = rest
        elif what == "unmodelled":
            effects[-1].unmodelled = rest
        elif what == "commit":
            effects[-1].locks, effects[-1].objects = Counter(), 0
        elif what == "objects":
            effects[-1].objects += int(rest)
        elif what in WORK:
            effects[-1].work[what][rest] += 1
        elif what.startswith("un"):
            effects[-1].locks -= Counter([(rest, what[2:])])
        else:
            effects[-1].locks[rest, what] += 1
    return effects, (run.stderr.strip() or f"exit status {run.returncode}") if run.returncode else None


def _listed(counts):
    return ", ".join(f"{' '.join(item) if isinstance(item, tuple) else item}" + f" x{n}" * (n > 1) for item, n in sorted(counts.items()))


def _difference(real, model):
    parts = [f"{title} {_listed(counts)}" for title, counts in [("lacks", real - model), ("adds", model - real)] if counts]
    return "; ".join(parts)


def _lock_difference(real, model):
    """A relation that is gone by the end has no name on the server, and matches by its mode alone."""
    lacked, added = real - model, model - real
    for label, mode in sorted(added.elements()):
        if lacked["?", mode] > 0 and " of " in label:
            lacked["?", mode] -= 1
            added[label, mode] -= 1
    return _difference(+lacked, +added)


def compare(real, model):
    """For each aspect that the server shows: how the model differs, or an empty text."""
    if real.refusal or model.refusal:
        agree = bool(real.refusal) == bool(model.refusal)
        return {"refusal": "" if agree else f"server: {real.refusal}; partsim: {model.refusal}"}
    found = {"refusal": ""}
    if real.locks is not None:
        found["locks"] = _lock_difference(real.locks, model.locks)
        total = sum(real.locks.values()) + real.objects
        predicted = sum(model.locks.values()) + model.objects
        is_near = abs(predicted - total) <= max(2, 0.05 * total)
        found["entries"] = "" if is_near else f"{total} with {real.objects} objects, not {predicted} with {model.objects}"
    old = Counter({table: count for table, count in model.work["rewrite"].items() if table in real.old_tables})
    found["rewrite"] = _difference(real.work["rewrite"], old)
    found["build"] = _difference(real.work["build"], model.work["build"])
    # The check of a foreign key is a query, which on empty tables may read neither side.
    if real.sees_scans and not model.work["key"] and not model.unmodelled:
        read = set(model.work["scan"] + model.work["build"]) & real.old_tables
        rewritten = set(real.work["rewrite"])
        found["scan"] = _difference(Counter(set(real.work["scan"]) - rewritten), Counter(read - rewritten))
    return found
