\set day random(0, 55)
select max(body) from messages where sent_at >= timestamptz '2026-01-01' + :day * interval '1 day'
    and sent_at < timestamptz '2026-01-06' + :day * interval '1 day';
