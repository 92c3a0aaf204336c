\set meter random(10000, 13999)
\set back random(500, 1900)
insert into readings (number, batch, meter, level, checked, installed, read_at) values (160000, 4000, 'm' || :meter, 1, 0, date '2026-01-30' - :back, '2026-01-30 23:59:59');
