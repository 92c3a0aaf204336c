\set room random(0, 1999)
select * from messages where room_id = :room order by sent_at desc limit 10;
