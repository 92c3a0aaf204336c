insert into calls select g, floor(random() * 3000), false, gen_random_uuid(), md5(g::text), floor(random() * 5),
    floor(random() * 600), 10 + floor(random() * 9000) / 100, date '2026-01-01' + g / 6250,
    timestamptz '2026-01-01' + g * interval '48 days' / 300000, repeat('a', 40 + floor(random() * 61)::int)
    from generate_series(0, 299999) g;
