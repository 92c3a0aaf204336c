insert into rooms select g, 0, 'r' from generate_series(0, 1999) g;
insert into messages select md5(g::text)::uuid, floor(random() * 2000), floor(random() * 20000),
    timestamptz '2026-01-01' + g * interval '60 days' / 200000, repeat('m', 50 + floor(random() * 200)::int)
    from generate_series(0, 199999) g;
