"""An application in an ORM's style, full of values that must stay secret.

    clinic.py schema                prints its DDL and its rows
    clinic.py drive DSN PROTOCOL SETTINGS COUNT
                                    runs so many transactions and the nightly job, with those
                                    settings; prints how often each ran, and its rows in pg_locks
    clinic.py check INI PROTOCOL REPORT
                                    compares an imported scenario with that
"""

import ctypes
import datetime
import json
import random
import re
import statistics
import sys
from pathlib import Path

from logged_apps import locks_of, sections, sql_of

SCHEMA = """
create type urgency as enum ('routine', 'soon', 'now');
create table doctors (id serial primary key, name text, pin int, door_code smallint, fee numeric(8,2));
create table patients (id bigint primary key, email text, born date, card bigint, profile jsonb,
                       doctor_id int references doctors) partition by hash (id);
create index on patients (email);
create table logins (token uuid primary key, patient_id bigint, address inet) partition by hash (token);
create table visits (id bigserial, patient_id bigint not null, doctor_id int references doctors,
                     at timestamptz not null, urgency urgency, amount numeric(8,2), note text,
                     primary key (id, at)) partition by range (at);
create index on visits (patient_id, at);
create table audits (day date not null, patient_id bigint, what text) partition by range (day);
select format('create table %s_%s partition of %1$s for values with (modulus 8, remainder %2$s)', t, n)
from unnest(array['patients', 'logins']) t, generate_series(0, 7) n \\gexec
select format('create table %s_%s partition of %1$s for values from (%3$L) to (%4$L)', t,
              to_char(current_date + n, 'YYYYMMDD'), current_date + n, current_date + n + 1)
from unnest(array['visits', 'audits']) t, generate_series(-20, 2) n \\gexec
insert into doctors (name) select 'd' from generate_series(1, 900);
insert into patients select n, 'p' || n, null, n, '{}', 1 + n % 900 from generate_series(1, 5000) n;
insert into logins select md5(n::text)::uuid, n from generate_series(1, 2000) n;
insert into visits (patient_id, doctor_id, at)
select 1 + n % 5000, 1 + n % 900, now() - n * interval '2 minutes' from generate_series(1, 14000) n;
analyze;
"""
LOCKS = "select count(*) from pg_locks where pid = {} and locktype = 'relation' and relation >= 16384"
libpq = ctypes.CDLL("libpq.so.5")
libpq.PQgetvalue.restype = libpq.PQerrorMessage.restype = ctypes.c_char_p
for function in (libpq.PQconnectdb, libpq.PQexec, libpq.PQexecParams, libpq.PQprepare, libpq.PQexecPrepared):
    function.restype = ctypes.c_void_p


class Connection:
    def __init__(self, dsn: str, protocol: str = "simple"):
        self.handle = ctypes.c_void_p(libpq.PQconnectdb(dsn.encode()))
        self.protocol = protocol
        self.names: dict[str, bytes] = {}

    def send(self, sql: str, values: tuple) -> int:
        if self.protocol == "simple" or not values:
            literals = [str(v) if isinstance(v, (int, float)) else f"'{v}'" for v in values]
            return libpq.PQexec(self.handle, sql.format(*literals).encode())
        count = len(values)
        text = sql.format(*(f"${n + 1}" for n in range(count))).encode()
        array = (ctypes.c_char_p * count)(*(str(value).encode() for value in values))
        if self.protocol == "extended":
            return libpq.PQexecParams(self.handle, text, count, None, array, None, None, 0)
        if sql not in self.names:
            self.names[sql] = f"a{len(self.names)}".encode()
            libpq.PQprepare(self.handle, self.names[sql], text, count, None)
        return libpq.PQexecPrepared(self.handle, self.names[sql], count, array, None, None, 0)

    def __call__(self, sql: str, *values, may_fail: bool = False) -> str | None:
        result = ctypes.c_void_p(self.send(sql, values))
        if libpq.PQresultStatus(result) > 2 and not may_fail:
            sys.exit(libpq.PQerrorMessage(self.handle).decode())
        return libpq.PQgetvalue(result, 0, 0).decode() if libpq.PQntuples(result) else None


def ago(**span) -> datetime.datetime:
    return datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(**span)


def patient() -> int:
    return random.randint(1, 5000)


def token() -> str:
    return f"5ec2e700-0000-4000-8000-{random.getrandbits(48):012x}"


def marks(count: int) -> str:
    return ", ".join(["{}"] * count)


def sign_in(run):
    who = patient()
    run('SELECT "patients"."id" AS sign_in FROM "patients" WHERE "email" = {} LIMIT {}', f"secret{who}@x.org", 1)
    run('INSERT INTO "logins" ("token", "patient_id", "address") VALUES ({}, {}, {})', token(), who, "10.77.41.9")


def book(run):
    who = patient()
    run('SELECT id AS book FROM patients WHERE id = {} FOR UPDATE /* user:secret */', who)
    run("SAVEPOINT active_record_1")
    run(
        f"INSERT INTO visits (patient_id, doctor_id, at, urgency, amount, note) VALUES ({marks(6)}) RETURNING id",
        *(who, random.randint(1, 900), ago(), random.choice(["routine", "soon"]), 64.7, "secret cough"),
    )
    run("RELEASE SAVEPOINT active_record_1")
    run("INSERT INTO audits VALUES ({}, {}, $q$secret$q$ || E'secret\\n' || U&'secret')", ago().date(), who)


def history(run):
    run("SELECT id AS history FROM visits WHERE patient_id = {} AND at >= {} ORDER BY at DESC LIMIT {}",
        patient(), ago(days=6), 20)  # fmt: skip
    for _ in range(random.randint(2, 6)):
        run("SELECT * FROM doctors WHERE id = {} LIMIT {}", random.randint(1, 900), 1)


def ward(run):
    run("SELECT id AS ward FROM doctors WHERE id = {}", random.randint(1, 900))
    for _ in range(random.randint(3, 5)):
        run("SELECT * FROM patients WHERE id = {}", patient())


def preload(run):
    ids = [patient() for _ in range(random.randint(3, 7))]
    run(f"SELECT id AS preload FROM patients WHERE id IN ({marks(len(ids))})", *ids)


def by_array(run):
    run("SELECT id AS by_array FROM patients WHERE id = ANY ({})", str({patient() for _ in range(4)}))


def tokens(run):
    run(f"SELECT patient_id AS tokens FROM logins WHERE token IN ({marks(3)})", token(), token(), token())


def agenda(run):
    day = ago(days=random.randint(2, 15)).date()
    run(
        "SELECT v.id AS agenda FROM visits v JOIN doctors d ON d.id = v.doctor_id "
        "WHERE v.at >= {} AND v.at < {} AND d.id = {} ORDER BY v.at LIMIT {} OFFSET {}",
        *(day, day + datetime.timedelta(days=2), random.randint(1, 900), 25, 25 * random.randint(0, 2)),
    )


def unlock(run):
    run("SELECT id AS unlock FROM doctors WHERE id = {} AND pin = {} AND door_code = {}", 437, 7300, 862)
    run("UPDATE doctors SET fee = fee + {}, pin = {} WHERE id = {}", 38.6, random.choice([519, 683]), 437)


def own_page(run):
    run("SELECT set_config('app.user', {}, true)", "947")
    run("SET LOCAL app.key = 'secret'")
    run("SELECT id AS own_page FROM patients WHERE id = {} AND born = {} AND card = {}", 761, "1984-03-07", 4929173519)
    run("UPDATE patients SET profile = profile || {} WHERE id = {} AND profile->>'secret' <> {}",
        '{"secret": 86420}', 761, "593")  # fmt: skip
    run("SELECT count(*) FROM doctors WHERE fee > {} AND pin BETWEEN {} AND {}", 27.3, 358, 358)


def rare(run):
    run("SELECT id AS rare FROM doctors WHERE pin = {}", random.choice([4170, 9260]))
    run("SELECT pg_advisory_xact_lock({})", 829)


MIX = {sign_in: 4, book: 4, history: 4, ward: 2, preload: 3, by_array: 2, tokens: 2, agenda: 2, unlock: 2,
       own_page: 2, rare: 1}  # fmt: skip
SECRETS = (
    r"secret|5ec2e7|10\.77|1984-03-07|492917|86420|"
    r"(?<![\w.])(437|7300|862|38\.6|64\.7|519|683|947|761|593|27\.3|358|4170|9260|829)(?![\d.])"
)
# These figures come from the clock, and may equal a secret by chance.
TIMED = r"^(rate|think_time|\w+_scale|extra_\w+) =.*|^.*\d ms.*|^; .* a second.*"


def nightly(run):
    old, new = ago(days=20).date(), ago(days=-3).date()
    run(f"CREATE TABLE IF NOT EXISTS audits_{new:%Y%m%d} PARTITION OF audits "
        f"FOR VALUES FROM ('{new}') TO ('{new + datetime.timedelta(days=1)}')")  # fmt: skip
    run(f"DROP TABLE IF EXISTS audits_{old:%Y%m%d}")
    run("ALTER TABLE doctors ALTER pin SET DEFAULT 862")
    run("ALTER TABLE doctors ALTER name SET DEFAULT 'secret'")
    run("COMMENT ON TABLE doctors IS 'secret'")
    run("DO $$ BEGIN RAISE LOG 'secret'; END $$")
    run("NOTIFY doctors, 'secret'")
    run("ALTER ROLE nobody PASSWORD 'secret'", may_fail=True)
    run("SELECT secret FROM doctors WHERE pin = 'secret'", may_fail=True)
    run("ALTER TABLE doctors ALTER pin DROP DEFAULT, ALTER name DROP DEFAULT")


def drive(dsn: str, protocol: str, settings: str, count: str) -> None:
    random.seed(1)
    watch = Connection(dsn)
    run = Connection(f"{dsn} application_name=web options='{settings}'", protocol)
    locks: dict[str, list[int]] = {script.__name__: [] for script in MIX}
    for script in random.choices(list(MIX), list(MIX.values()), k=int(count)):
        run("BEGIN")
        script(run)
        locks[script.__name__].append(int(watch(LOCKS, libpq.PQbackendPID(run.handle))))
        run("COMMIT")
    nightly(Connection(f"{dsn} application_name=cron options='{settings}'"))
    print(json.dumps(locks))


def check(scenario: Path, protocol: str, report: Path) -> list[str]:
    """Keys fall into hash partitions by chance, so a count must be one that was common."""
    text = scenario.read_text()
    known = sections(text)
    real = json.loads(report.read_text())
    bodies = [body for name, body in known.items() if name.startswith("script ")]
    found = {name: [body for body in bodies if f" AS {name} " in body] for name in real}
    faults = [f"{name} has {len(own)} scripts" for name, own in found.items() if len(own) != 1]
    written = re.sub(TIMED, "", text, flags=re.M)
    faults += [f"{leak[0]} is given away" for leak in re.finditer(SECRETS, written)]
    found = {name: own[0] for name, own in found.items() if own}
    keys = "".join(set(re.findall(r"^array_length = .*\n", text, flags=re.M)))
    locks = locks_of(scenario, known, protocol, [sql_of(body) for body in found.values()], keys)
    for (name, body), got in zip(found.items(), locks):
        late = sorted(real[name][len(real[name]) // 2 :])
        # A transaction that a busy machine holds up for a second becomes an event.
        if not 0.9 <= int(re.search(r"^weight = (.*)", body, flags=re.M)[1]) / len(real[name]) <= 1:
            faults.append(f"{name} ran {len(real[name])} times, and has another weight")
        if not late[len(late) // 10] <= got <= late[-1 - len(late) // 10]:
            faults.append(f"{name} holds {statistics.median(late)} locks ({late[0]} to {late[-1]}), not {got}")
    return faults + [f"no event has {word}" for word in (":next", ":oldest") if word not in text]


if __name__ == "__main__":
    if sys.argv[1] == "schema":
        print(SCHEMA)
    elif sys.argv[1] == "drive":
        drive(*sys.argv[2:])
    else:
        sys.exit("\n".join(check(Path(sys.argv[2]), sys.argv[3], Path(sys.argv[4]))) or None)
