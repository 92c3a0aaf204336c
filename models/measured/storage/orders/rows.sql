alter table documents alter body set storage external;
insert into customers select g, md5(g::text), repeat('n', 23) from generate_series(0, 99999) g;
insert into orders select g, floor(random() * 200), floor(random() * 100000),
    timestamptz '2026-01-01' + g * interval '120 days' / 300000, 1, 'x' from generate_series(0, 299999) g;
insert into lines select g / 2, floor(random() * 20000), 1 from generate_series(0, 599999) g;
insert into documents select g, repeat('d', 5000) from generate_series(0, 5999) g;
