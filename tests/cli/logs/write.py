"""write.py FORMAT WORKLOAD...: prints a made-up log of schema.sql, in the style of some drivers.

Every value that must not reach a scenario holds "secret", or is one of three numbers and a date
that the test looks for.
"""

import csv
import datetime
import json
import random
import sys
import uuid

START = datetime.datetime(2026, 4, 20, 12)
CARD = 4929173846501273
PREFIXES = {
    "default": "{time} UTC [{pid}] ",
    "debian": "{time} UTC [{pid}] {role}@{database} ",
    "rds": "{second} UTC:10.0.0.7(5{pid}):{role}@{database}:[{pid}]:",
    "own": "<{application}|{role}|{database}|{pid}|{time} UTC> ",
}
entries = []
draw = random.Random(1)


class Session:
    count = 100

    def __init__(self, application, role="app", database="shop", at_s=0.0):
        Session.count += 1
        self.fields = dict(pid=Session.count, application=application, role=role, database=database)
        self.at_s = at_s

    def now(self):
        return START + datetime.timedelta(seconds=self.at_s)

    def say(self, message, detail="", severity="LOG", statement=""):
        time = self.now().isoformat(" ", "milliseconds")
        entry = dict(self.fields, time=time, second=time[:19], severity=severity)
        entries.append((self.at_s, dict(entry, message=message, detail=detail, statement=statement)))

    def timed(self, message, detail="", ms=0.2):
        self.at_s += ms / 1000
        self.say(f"duration: {ms:.3f} ms  {message}", detail)

    def query(self, sql, ms=0.2):
        self.timed(f"statement: {sql}", ms=ms)

    def execute(self, sql, *values, name="<unnamed>"):
        quoted = ("NULL" if v is None else "'" + str(v).replace("'", "''") + "'" for v in values)
        detail = ", ".join(f"${i + 1} = {value}" for i, value in enumerate(quoted))
        detail = detail and f"parameters: {detail}"
        if name == "<unnamed>":
            self.timed(f"parse {name}: {sql}")
        self.timed(f"bind {name}: {sql}", detail)
        self.timed(f"execute {name}: {sql}", detail)


def turns(sessions, count, pause_s):
    for _ in range(count):
        for session in sessions:
            session.at_s += pause_s
            yield session


def user():
    return draw.randint(1, 50000)


def email():
    return f"secret{user()}@example.com"


def key():
    return uuid.UUID(int=draw.getrandbits(128))


def rails():
    for s in turns([Session(f"puma: worker {n}") for n in range(4)], 100, 0.1):
        who = user()
        s.query("BEGIN")
        s.execute('SELECT "users".* FROM "users" WHERE "users"."id" = $1 LIMIT $2 /*secret*/', who, 1, name="a1")
        for _ in range(draw.randint(2, 8)):
            s.execute('SELECT "stock".* FROM "stock" WHERE "id" = $1 AND "region" = $2', user(), "eu", name="a2")
        s.query("SAVEPOINT active_record_1")
        sql = 'INSERT INTO "orders" ("user_id", "state", "total", "created_at") VALUES ($1, $2, $3, $4)'
        s.execute(sql, who, "open", user() / 100, s.now(), name="a3")
        s.query("RELEASE SAVEPOINT active_record_1")
        s.query("COMMIT")


def django():
    for s in turns([Session("gunicorn", "web")], 200, 0.2):
        since = s.now() - datetime.timedelta(days=draw.uniform(7, 15))
        until = since + datetime.timedelta(days=3)
        s.query(f"SELECT COUNT(*) FROM orders\nWHERE created_at >= '{since}+00:00'::timestamptz -- secret\n"
                f"AND created_at < '{until}+00:00'::timestamptz LIMIT 21")
        s.query(f"SELECT * FROM files WHERE tenant IN ({', '.join(repr(str(key())) + '::uuid' for _ in range(3))})")
        s.query(f"SELECT * FROM stock WHERE region = '{draw.choice(['eu', 'eu', 'eu', 'us'])}'")
        month = draw.randint(1, 3)
        s.query(f"SELECT sum(total) FROM orders WHERE created_at >= '2026-0{month}-01' "
                f"AND created_at < '2026-0{month + 1}-01'")
        s.query("BEGIN")
        s.query(f'SAVEPOINT "s{user()}_secret"')
        s.say("duplicate key", f"Key (email)=({email()}) already exists.", "ERROR", f"INSERT {email()!r}")
        s.query(f'ROLLBACK TO SAVEPOINT "s{user()}_secret"')
        s.query(f"UPDATE users SET notes = '{{\"a\": \"secret\"}}' WHERE email = '{email()}'")
        s.query("COMMIT")


def jdbc():
    s = Session("PostgreSQL JDBC Driver", "batch")
    s.execute("SET application_name = 'secret'")
    for _ in turns([s], 200, 0.05):
        s.execute("BEGIN", name="S_1")
        first = 2999000 - int(draw.expovariate(1 / 50000))
        s.execute("select * from events e1_0 where e1_0.id between $1 and $2", first, first + 500, name="S_2")
        s.execute("COMMIT", name="S_3")


def pgx():
    for s in turns([Session("api", "go")], 200, 0.05):
        ids = ",".join(str(user()) for _ in range(draw.randint(5, 9)))
        s.execute("select * from users where id = any($1)", f"{{{ids}}}", name="stmtcache_1")
        ids = ",".join(str(draw.randint(2000000, 2900000)) for _ in range(4))
        s.execute("select * from events where id = any($1)", f"{{{ids}}}", name="stmtcache_2")
        s.execute("select * from stock where region = any($1)", "{eu,us}", name="stmtcache_3")
        s.execute("select * from notes where tenant = $1", int(draw.paretovariate(0.5)) % 5000, name="stmtcache_4")
        s.execute("select * from orders where state = $1 and created_at > now() - $2::interval",
                  "open", "2 days", name="stmtcache_5")


def pgbouncer():
    for s in turns([Session("pooled", "pool")], 100, 0.05):
        s.query(f"SET app.tenant = {user()}")
        s.execute("select * from notes where id = $1", user(), name="S_1")
        s.query("DISCARD ALL")


def php():
    for turn in range(100):
        s = Session("php", "cron", at_s=turn * 0.1)
        s.query(f"update users set card = {CARD} where id = {user()}; select * from users where born = '1984-03-07'")


def upkeep():
    s = Session("psql", "admin", at_s=1)
    s.query("create table orders_2026_04 partition of orders for values from ('2026-04-01') to ('2026-05-01')")
    s.query("drop table orders_2025_12")
    s.query("alter table users add column token text default 'secret' check (card <> 4929173846501273)")
    s.query("alter table users add column card bigint")
    s.query("create table users (id bigint)")
    backup = Session("pg_dump", "admin", at_s=2)
    for sql in ["BEGIN", "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
                "LOCK TABLE public.users IN ACCESS SHARE MODE", "COPY public.users (id) TO stdout;"]:
        backup.query(sql)
    for sql in ["begin", "select count(*) from orders"]:
        s.query(sql)
    s.at_s += 5
    s.query("commit")


def secrets():
    for s in turns([Session("tool")], 3, 0.1):
        for sql in [
            "alter role app password 'secret'",
            "create user mapping for app server s options (password 'secret')",
            "create function f() returns text language sql as $$ select 'secret' from users $$",
            "do $x$ begin perform secret from users; end $x$",
            "comment on table users is 'secret'",
            "select secret secret secret from users",
            "select * from users where email = 'cut secret",
            "begin; set local role secret; set local app.key to secret; set local search_path = secret, public; "
            "set time zone 'secret'; listen secret; notify secret, 'secret'; prepare secret as select 'secret'; "
            "declare secret cursor for select * from users; fetch 1 from secret; close secret; commit",
            "select set_config('app.token', 'secret', true), nextval('secret') from users",
            "select /* secret /* nested */ secret */ E'secret\\'secret', $q$secret$q$, U&'secret', 'a'\n'secret' from users",
            "select * from users where email like '%secret%' and tags @> '{secret}' and notes->>'secret' = 'secret'",
            f"select * from users where card in ({CARD}, 73519, -86420.975) and born = date '1984-03-07'",
            "select born::timestamp at time zone 'secret', to_char(born, 'secret') from users",
            "select * from stock where region = 'secret'",
            "copy users to '/secret'",
        ]:
            s.query(sql)
        s.execute("update users set email = $1, card = $2, born = $3, notes = $4", "it's\nsecret", CARD, "1984-03-07", None)
        s.execute("select * from users where card = $1", draw.choice([CARD, CARD + 73519]))


def elsewhere():
    for s in turns([Session("other", database="staging")], 20, 0.1):
        s.query("select * from users where email is null")


def slow():
    for s in turns([Session("report")], 20, 5):
        s.query(f"select * from orders where user_id = {user()}", ms=draw.uniform(250, 900))


def timed(sampled: float):
    """Statements under 20 ms are logged with that chance."""
    for s in turns([Session("report")], 3000, 0.5):
        ms = draw.lognormvariate(1, 1.8)
        if ms >= 20 or draw.random() < sampled:
            s.query(f"select * from orders where user_id = {user()}", ms=ms)


def unsampled():
    timed(1)


def sampled():
    timed(0.05)


def commits(ms: float):
    for s in turns([Session("writer")], 20, 0.1):
        s.query(f"update users set email = null where id = {user()}", ms=ms)


def flushed():
    commits(0.8)


def unflushed():
    commits(0.08)


def lone_numbers():
    for s in turns([Session("tool")], 20, 0.1):
        s.query("select id from users where id in (437, 519) and id <> 437 order by 1 limit 25")
        s.query("select id % 16 from orders where created_at > current_date - 14 and user_id = 519")
        s.query("update users set id = coalesce(id, 0) + 437 where id >= 2519")


def write(form, e):
    if form == "json":
        names = dict(user="role", dbname="database", session_id="pid", error_severity="severity", message="message",
                     detail="detail", statement="statement", application_name="application")
        members = {name: str(e[field]) for name, field in names.items() if e[field]}
        print(json.dumps({"timestamp": e["time"] + " UTC", **members}, separators=(",", ":")))
    elif form == "csv":
        row = [e["time"] + " UTC", e["role"], e["database"], e["pid"], "", f"6a.{e['pid']:x}", 1, "", "", "3/0", 0,
               e["severity"], "00000", e["message"], e["detail"], "", "", "", "", e["statement"], "", "", e["application"]]
        csv.writer(sys.stdout, lineterminator="\n").writerow(row)
    else:
        for label, text in [(e["severity"], e["message"]), ("DETAIL", e["detail"]), ("STATEMENT", e["statement"])]:
            if text:
                print(PREFIXES[form].format(**e) + f"{label}:  " + text.replace("\n", "\n\t"))


for workload in sys.argv[2:]:
    globals()[workload]()
for _, entry in sorted(entries, key=lambda pair: pair[0]):
    write(sys.argv[1], entry)
