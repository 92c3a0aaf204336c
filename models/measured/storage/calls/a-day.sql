\set day random(0, 47)
select sum(seconds) from calls where day = date '2026-01-01' + :day;
