"""Random DDL for a schema as it is now. Some of it is wrong on purpose, or too new for the server."""

from .command_schemas import INDEXES, TOUCH, bound

NEW_COLUMNS = [
    "text", "integer", "varchar(20) default 'x'", "boolean not null default false", "timestamptz default now()",
    "float8 default random()", "integer default draw()", "integer default one()", "bigserial", "positive",
    "integer check ({name} > 0)", "integer not null", "jsonb not null default '{{}}'", "integer unique", "mood",
    "bigint generated always as (id + 1) stored", "bigint generated always as identity",
]
RETYPES = {
    "integer": ["bigint", "integer", "text", "numeric", "positive", "boolean"],
    "bigint": ["bigint", "numeric", "integer"],
    "text": ["varchar", "varchar(100)", "text", "integer", 'text collate "POSIX"'],
    "character": ["varchar(200)", "varchar(10)", "text", "varchar"],
    "numeric": ["numeric(14, 2)", "numeric(14, 4)", "numeric", "float8"],
    "timestamp": ["timestamptz", "timestamp(3)", "timestamp", "date"],
    "jsonb": ["json", "text"],
}


class NothingFits(Exception):
    pass


class Commands:
    """Each method whose name is in KINDS gives a statement, or a list of them."""

    def __init__(self, rng, major):
        self.rng, self.major = rng, major
        self.count = 0
        self.catalog = {}

    def draw(self, catalog):
        self.catalog = catalog
        for _ in range(100):
            kind = self.rng.choices(list(KINDS), KINDS.values())[0]
            try:
                made = getattr(self, kind)()
            except NothingFits:
                continue
            return kind, [made] if isinstance(made, str) else made
        return "create_table", [f"create table {self.new('t')} (id bigint, k integer, j integer)"]

    def new(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    def maybe(self, text, share=0.5):
        return text if self.rng.random() < share else ""

    def pick(self, items):
        items = list(items)
        if not items:
            raise NothingFits
        return self.rng.choice(items)

    def relation(self, kinds, fits=lambda _: True):
        return self.pick(each for each in self.catalog.values() if each.kind in kinds and fits(each))

    def table(self, fits=lambda _: True):
        """Mostly one without a parent."""
        is_top = self.rng.random() < 0.7
        return self.relation("rp", lambda table: fits(table) and not (is_top and table.parent))

    def column(self, table, with_keys=0.15):
        has_keys = self.rng.random() < with_keys
        return self.pick(name for name in table.columns if has_keys or name not in ("id", "k", "j"))

    def children(self, table):
        return [each for each in self.catalog.values() if each.parent == table.name]

    def is_partition(self, table):
        return bool(table.parent) and self.catalog[table.parent].kind == "p"

    def alter(self, table, command):
        return f"alter table {self.maybe('only ', 0.06)}{table.name} {command}"

    def add_column(self, table=None):
        name = self.new("c")
        definition = self.rng.choice(NEW_COLUMNS).format(name=name)
        command = f"add column {self.maybe('if not exists ', 0.2 * (self.major >= 10))}{name} {definition}"
        return command if table else self.alter(self.table(), command)

    def drop_column(self):
        table = self.table()
        return f"alter table {table.name} drop column {self.column(table, 0.05)}{self.maybe(' cascade', 0.3)}"

    def retype(self):
        table = self.table()
        column = self.column(table, 0.3)
        new = self.pick(RETYPES.get(table.columns[column].split("(")[0].split()[0], ["text"]))
        using = self.maybe(f" using {column}::{new.split(' collate')[0]}", 0.3)
        return self.alter(table, f"alter column {column} type {new}{using}")

    def column_command(self, table):
        column = self.column(table, 0.3)
        command = self.rng.choice(["set not null"] * 3 + ["drop not null", "set default null", "drop default",
                                  "set statistics 50", "set (n_distinct = 5)"])
        return f"alter column {column} {command}"

    def alter_column(self):
        table = self.table()
        return self.alter(table, self.column_command(table))

    def proved_not_null(self):
        table, name = self.table(), self.new("filled")
        column = self.column(table, 0.5)
        steps = [f"add constraint {name} check ({column} is not null) not valid"]
        steps += [f"validate constraint {name}"] * (self.rng.random() < 0.8)
        steps += [f"alter column {column} set not null", f"drop constraint {name}"]
        return [f"alter table {table.name} {step}" for step in steps]

    def several(self):
        table = self.table()
        makers = [self.add_column, self.add_column, self.column_command, self.check]
        return f"alter table {table.name} " + ", ".join(self.rng.choice(makers)(table) for _ in range(self.rng.randint(2, 3)))

    def check(self, table):
        return f"add constraint {self.new('rule')} check ({self.column(table, 0.5)} is not null or id > 0)" + (
            self.maybe(" no inherit", 0.1) + self.maybe(" not valid"))

    def add_check(self):
        table = self.table()
        return self.alter(table, self.check(table))

    def add_unique(self):
        kind = self.rng.choice(["unique", "unique", "primary key"])
        columns = self.rng.choice(["id, k, j"] * 3 + ["id"])
        return self.alter(self.table(), f"add constraint {self.new('once')} {kind} ({columns})")

    def unique_using_index(self):
        table, index = self.table(), self.new("ix")
        kind = self.rng.choice(["unique", "primary key"])
        return [f"create unique index {index} on {table.name} (id, k, j)",
                f"alter table {table.name} add constraint {self.rng.choice([index, self.new('once')])} {kind} using index {index}"]

    def referenced(self):
        return self.table(lambda table: "ptrue" in table.constraints.values())

    def add_key(self):
        name, table = self.new("link"), self.table()
        steps = [self.alter(table, f"add constraint {name} foreign key (id, k, j) references {self.referenced().name} "
                                   f"on delete {self.rng.choice(['cascade', 'restrict', 'set null'])}")]
        if self.rng.random() < 0.4:
            steps = [steps[0] + " not valid", f"alter table {table.name} validate constraint {name}"]
        return steps

    def key_by_partitions(self):
        table = self.table(lambda table: table.kind == "p")
        key = f"foreign key (id, k, j) references {self.referenced().name} on update cascade"
        steps = []
        for child in self.children(table):
            name = self.new("link")
            if child.kind == "r" and self.rng.random() < 0.85:
                steps += [f"alter table {child.name} add constraint {name} {key} not valid",
                          f"alter table {child.name} validate constraint {name}"]
        return steps + [f"alter table {table.name} add constraint {self.new('link')} {key}"]

    def reference_column(self):
        target, table = self.new("t"), self.table()
        return [f"create table {target} (id bigint primary key, k integer, j integer)",
                f"alter table {table.name} add column {self.new('c')} bigint{self.maybe(' default 1', 0.3)} references {target}"]

    def change_constraint(self):
        table = self.table(lambda table: table.constraints)
        name = self.pick(table.constraints)
        command = self.rng.choice([f"drop constraint {name}"] * 3 + [
            f"drop constraint {name} cascade", f"validate constraint {name}", "drop constraint if exists missing",
            f"rename constraint {name} to {self.new('named')}"])
        return f"alter table {table.name} {command}"

    def create_index(self):
        table = self.table()
        definition = self.rng.choice(INDEXES).format(self.column(table))
        unique = self.maybe("unique ", 0.1)
        return f"create {unique}index {self.maybe('concurrently ', 0.15)}{self.new('ix')} on {table.name} {definition}"

    def index_by_partitions(self):
        table, name = self.table(lambda table: table.kind == "p" and self.major >= 11), self.new("ix")
        definition = self.rng.choice(INDEXES).format(self.column(table))
        attaches = self.rng.random() < 0.7
        steps = []

        def build(parent, index):
            steps.append(f"create index {index} on only {parent.name} {definition}")
            for child in self.children(parent):
                own = self.new("ix")
                build(child, own)
                steps.append(f"alter index {index} attach partition {own}")

        if attaches:
            build(table, name)
            return steps
        steps = [f"create index {self.new('ix')} on {child.name} {definition}" for child in self.children(table)[:2]]
        return steps + [f"create index {name} on {table.name} {definition}"]

    def change_index(self):
        name = self.relation("iI").name
        return self.rng.choice([f"drop index {name}"] * 3 + [
            f"drop index concurrently {name}", f"drop index if exists {name} cascade", f"reindex index {name}",
            f"alter index {name} rename to {self.new('ix')}", f"alter index {name} set (fillfactor = 80)",
            f"comment on index {name} is 'x'", f"reindex index concurrently {name}"])

    def create_table(self):
        name = self.new("t")
        parts = [f"id {self.rng.choice(['bigint', 'bigserial', 'bigint generated always as identity'])}", "k integer", "j integer"]
        parts += [self.maybe("note text"), self.maybe("primary key (id, k, j)")]
        if self.rng.random() < 0.4:
            parts.append(f"foreign key (id, k, j) references {self.referenced().name}")
        return f"create table {self.maybe('if not exists ')}{name} ({', '.join(filter(None, parts))})" + self.maybe(" partition by range (k)", 0.25)

    def create_child(self):
        return f"create table {self.new('t')} () inherits ({self.table().name})"

    def slot(self, parent):
        slot = self.rng.randint(2, 12)
        return slot, "default" if self.rng.random() < 0.1 else bound(parent.strategy, slot)

    def create_partition(self):
        parent = self.table(lambda table: table.kind == "p")
        below = self.maybe(" partition by range (j)", 0.1)
        return f"create table {self.new('t')} partition of {parent.name} {self.slot(parent)[1]}{below}"

    def attach(self):
        parent, name = self.table(lambda table: table.kind == "p"), self.new("t")
        slot, values = self.slot(parent)
        key = "j" if parent.parent else "k"
        within = f"{key} >= {slot * 10} and {key} < {slot * 10 + 10}" if parent.strategy == "range" else f"{key} in ({slot * 10}, {slot * 10 + 1})"
        including = self.rng.choice(["including all", "including defaults including constraints", "including constraints", ""])
        steps = [f"create table {name} (like {parent.name} {including})"]
        if self.rng.random() < 0.5:
            steps.append(f"alter table {name} add constraint {self.new('fits')} check ({self.maybe(f'{key} is not null and ', 0.7)}{within})")
        if self.children(parent) and self.rng.random() < 0.3:
            steps.append(f"alter table {self.children(parent)[-1].name} add constraint {self.new('lacks')} check (not ({within}))")
        return steps + [f"alter table {parent.name} attach partition {name} {values}"]

    def detach(self):
        child = self.relation("rp", self.is_partition)
        parent = self.catalog[child.parent]
        steps = [f"alter table {parent.name} detach partition {child.name}{self.maybe(' concurrently', 0.3)}"]
        return steps + self.rng.choice([[], [f"drop table {child.name}"], [f"alter table {parent.name} attach partition {child.name} {self.slot(parent)[1]}"]])

    def inherit(self):
        child = self.relation("r", lambda table: table.parent and not self.is_partition(table))
        return [f"alter table {child.name} {verb} {child.parent}" for verb in ["no inherit", "inherit"][: self.rng.randint(1, 2)]]

    def drop_table(self):
        return f"drop table {self.relation('rp').name}{self.maybe(' cascade', 0.4)}"

    def truncate(self):
        return f"truncate {self.table().name}{self.maybe(' restart identity', 0.2)}{self.maybe(' cascade')}"

    def maintain(self):
        verbs = ["analyze"] * 3 + ["vacuum", "vacuum full", "vacuum analyze", "reindex table", "reindex table concurrently", "lock table"]
        return f"{self.rng.choice(verbs)} {self.table().name}"

    def cluster(self):
        index = self.relation("iI")
        return f"cluster {index.owner} using {index.name}"

    def set_table(self):
        table = self.table()
        return self.rng.choice([self.alter(table, command) for command in [
            "set (fillfactor = 70)", "set (autovacuum_enabled = false)", "reset (fillfactor)", "set unlogged",
            "enable row level security", "replica identity full", "disable trigger user", "enable trigger all",
            f"rename to {self.new('t')}", f"rename column {self.column(table, 0)} to {self.new('c')}",
        ]] + [f"alter table {table.name} owner to {self.new_owner()}", f"grant select on {table.name} to public",
              f"comment on table {table.name} is 'x'", f"comment on column {table.name}.id is 'x'",
              f"create statistics {self.new('st')} on id, k from {table.name}"])

    def new_owner(self):
        return f"owner{self.new('')[-2:].zfill(2)}"

    def trigger(self):
        table = self.table()
        if table.triggers and self.rng.random() < 0.6:
            name = self.pick(table.triggers)
            return self.rng.choice([f"drop trigger {name} on {table.name}", f"alter table {table.name} disable trigger {name}",
                                    f"alter trigger {name} on {table.name} rename to {self.new('tr')}"])
        timing, each = self.rng.choice(["before", "after"]), self.rng.choice(["row", "row", "statement"])
        return f"create trigger {self.new('tr')} {timing} insert on {table.name} for each {each} execute procedure touch()"

    def policy(self):
        table = self.table()
        if table.policies:
            return f"drop policy {table.policies[0]} on {table.name}"
        return f"create policy {self.new('own')} on {table.name} using (id in (select id from {self.table().name}))"

    def view(self):
        if self.rng.random() < 0.3:
            return f"drop view {self.relation('v').name}{self.maybe(' cascade')}"
        source, name = self.relation("rpv"), self.new("v")
        query = f"select s.id, {self.column(source)} from {source.name} s"
        return self.rng.choice([[f"create view {name} as {query}"] + [f"create or replace view {name} as {query} where id > 0"],
                                [f"create materialized view {name} as {query}", f"refresh materialized view {name}", f"drop materialized view {name}"]])

    def sequence(self):
        name, table = self.new("s"), self.table()
        return self.rng.choice([
            [f"create sequence {name}", f"alter sequence {name} owned by {table.name}.id",
             f"alter table {table.name} alter column id set default nextval('{name}')"],
            [f"alter sequence {self.relation('S').name} restart with 5"],
            [f"drop sequence {self.relation('S').name}{self.maybe(' cascade')}"]])

    def code(self):
        table = self.table()
        return self.rng.choice([
            f"alter type mood add value '{self.new('label')}'", f"create type {self.new('kind')} as enum ('x')",
            f"create function {self.new('f')}() returns bigint language sql as $$ select count(*) from {table.name} $$",
            [f"drop type mood{self.maybe(' cascade', 0.2)}", "create type mood as enum ('calm')"],
            [f"drop function touch(){self.maybe(' cascade', 0.2)}", TOUCH],
            f"alter domain positive add constraint {self.new('rule')} check (value < 100)",
            f"do $$ begin alter table {table.name} add column {self.new('c')} text; exception when duplicate_column then null; end $$"])


KINDS = {
    "add_column": 8, "drop_column": 3, "retype": 7, "alter_column": 4, "proved_not_null": 1, "several": 3,
    "add_check": 3, "add_unique": 3, "unique_using_index": 1, "add_key": 4, "key_by_partitions": 1,
    "reference_column": 1, "change_constraint": 5, "create_index": 5, "index_by_partitions": 1, "change_index": 5,
    "create_table": 2, "create_child": 1, "create_partition": 5, "attach": 4, "detach": 5, "inherit": 1,
    "drop_table": 3, "truncate": 2, "maintain": 4, "cluster": 1, "set_table": 6, "trigger": 3, "policy": 1,
    "view": 2, "sequence": 1, "code": 2,
}
