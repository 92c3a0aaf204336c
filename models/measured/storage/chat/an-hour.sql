\set hour random(0, 1439)
select max(title) from messages m join rooms r on r.id = m.room_id
    where sent_at >= timestamptz '2026-01-01' + :hour * interval '1 hour'
    and sent_at < timestamptz '2026-01-01 01:00' + :hour * interval '1 hour';
