insert into readings (number, batch, meter, level, checked, installed, read_at, remark)
    select g, g / 40, 'm' || (10000 + floor(random() * 4000)), random(), 0, date '2020-01-01' + floor(random() * 2000)::int,
    timestamp '2026-01-01' + g * interval '30 days' / 160000, case when random() < 0.3 then repeat('r', 200) end
    from generate_series(0, 159999) g;
