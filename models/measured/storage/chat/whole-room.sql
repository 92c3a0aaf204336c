\set room random(0, 1999)
select max(body) from messages where room_id = :room;
