\set room random_exponential(0, 1999, 8)
select max(body) from messages where room_id = :room and sent_at >= '2026-02-20';
