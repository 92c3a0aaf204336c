-- Times the commands from which the costs in src/postgres/cost/command_costs.def were worked out.
-- Run it in an empty database of a server with the default settings, and fsync and autovacuum off:
--   psql -Xq -f benchmarks/command-times.sql
create function timed(label text, units float8, command text, runs int default 1) returns text
language plpgsql as $$
declare
    start timestamptz := clock_timestamp();
begin
    for i in 1..runs loop
        execute replace(command, '#', i::text);
    end loop;
    return format('%-44s %10s ns each', label,
        round(extract(epoch from clock_timestamp() - start) * 1e9 / units / runs));
end $$;
\pset tuples_only
\pset format unaligned
\set n 400000

create table narrow as select i::bigint id, hashint4(i) scattered from generate_series(1, :n) i;
create table wide as
select i::bigint id, hashint4(i) scattered, i % 10 few, left(md5(i::text), 23) word,
    now() + i * interval '1s' as at, (hashint4(i) % 100000 / 100.0)::numeric(12, 2) price,
    jsonb_build_object('k', md5(i::text)) document, point(hashint4(i), hashint4(-i)) place,
    repeat(md5(i::text), 5) padding
from generate_series(1, :n) i;
create table sample as select * from wide limit 30000;
create table small as select * from wide limit 50000;
vacuum;
checkpoint;
select relname, relpages from pg_class where relname in ('narrow', 'wide', 'sample');
set max_parallel_maintenance_workers = 0;
set max_parallel_workers_per_gather = 0;

select timed('check, narrow', :n, 'alter table narrow add check (scattered <> id)', 2);
select timed('check, wide', :n, 'alter table wide add check (scattered <> id)', 2);
select timed('B-tree in order, narrow', :n, 'create unique index on narrow (id)');
select timed('B-tree scattered, narrow', :n, 'create index on narrow (scattered)');
select timed('B-tree of ten values', :n, 'create index on wide (few)');
select timed('B-tree of text', :n, 'create index on wide (word)');
select timed('B-tree of numerics', :n, 'create index on wide (price)');
select timed('B-tree of an expression', :n, 'create index on wide (lower(word))');
set maintenance_work_mem = '4MB';
select timed('B-tree scattered, through files', :n, 'create index on narrow (scattered)');
select timed('B-tree in order, through files', :n, 'create index on narrow (id)');
reset maintenance_work_mem;
set max_parallel_maintenance_workers = 2;
select timed('B-tree scattered, with a worker', :n, 'create index on narrow (scattered)');
select timed('B-tree in order, with a worker', :n, 'create index on narrow (id)');
set max_parallel_maintenance_workers = 0;
select timed('hash', :n, 'create index on narrow using hash (scattered)');
select timed('BRIN', :n, 'create index on narrow using brin (id)');
select timed('GIN of two keys', 50000, 'create index on small using gin (document)');
create table tagged as
select array(select hashint4(i * 20 + j) % 1000 from generate_series(1, 20) j) tags
from generate_series(1, 50000) i;
select timed('GIN, for each key that rows share', 1000000, 'create index on tagged using gin (tags)');
select timed('GiST of points', 50000, 'create index on small using gist (place)');
alter table small add during int8range;
update small set during = int8range(id, id + 1);
select timed('GiST of ranges', 50000, 'create index on small using gist (during)');
create table child as select id % 100000 + 1 id from narrow;
analyze child, narrow;
select timed('foreign key', :n, 'alter table child add foreign key (id) references narrow (id)');
create table narrow2 as table narrow;
create table wide2 as table wide;
select timed('rewrite, narrow', :n, 'alter table narrow2 alter scattered type bigint');
select timed('rewrite, wide', :n, 'alter table wide2 alter scattered type bigint');
select timed('analyze one column in order', 30000, 'analyze sample (id)', 5);
select timed('analyze two', 30000, 'analyze sample (id, at)', 5);
select timed('analyze one scattered', 30000, 'analyze sample (scattered)', 5);
select timed('analyze one of ten values', 30000, 'analyze sample (few)', 5);
select timed('analyze one of text', 30000, 'analyze sample (word)', 5);
select timed('analyze one of numerics', 30000, 'analyze sample (price)', 5);
select timed('analyze one of documents', 30000, 'analyze sample (document)', 5);
select timed('analyze one column of a large table', 30000, 'analyze narrow (id)', 2);
select timed('copy, narrow', :n, 'copy narrow to ''/dev/null''');
select timed('copy, wide', :n, 'copy wide (id, word, at, price, padding) to ''/dev/null''');

create table parent (id bigint, a int, b int) partition by list (id);
select timed('create a table', 1, 'create table t# (id bigint, a int, b int)', 300);
select timed('create a partitioned table', 1, 'create table v# (id bigint, a int, b int) partition by list (id)', 300);
select timed('create an empty index', 1, 'create index on t# (id)', 300);
select timed('attach', 1, 'alter table parent attach partition t# for values in (#)', 300);
select timed('add a column, for each partition', 300, 'alter table parent add c# int', 3);
select timed('add a check, for each partition', 300, 'alter table parent add check (a > -#)', 3);
select timed('create an index, for each partition', 300, 'create index on parent (a)');
insert into parent select i % 300 + 1, i, i, i, i, i from generate_series(1, 3000) i;
select timed('analyze six columns, for each partition', 300, 'analyze parent');
-- Files are removed at the commit.
\timing on
\echo truncate 300 tables and 600 indexes
truncate parent;
\echo drop them, with 900 checks
drop table parent;
\echo drop a partitioned table
drop table v1;
drop table v2;
\echo drop a table of one file
drop table wide2;
\echo vacuum a clean table
vacuum wide;
\echo vacuum a new one
vacuum narrow2;
\echo build concurrently, and not
create index concurrently on narrow2 (scattered);
create index on narrow2 (scattered);
create index concurrently on narrow2 (id);
create index on narrow2 (id);
\echo the first and second command of a connection
\connect
alter table sample add x int;
alter table sample add y int;
\echo its first and second scan of pages in shared buffers
alter table sample add check (id > 0);
alter table sample add check (id > -1);
\connect
create table x (id bigint primary key);
create table y (id bigint primary key);
