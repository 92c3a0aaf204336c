\set day random(0, 119)
select sum(total) from orders where created_at >= timestamptz '2026-01-01' + :day * interval '1 day'
    and created_at < timestamptz '2026-01-02' + :day * interval '1 day';
