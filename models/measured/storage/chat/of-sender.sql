\set sender random(0, 19999)
select max(body) from messages where sender_id = :sender and sent_at >= '2026-02-26';
