\set id random(290000, 300000)
update trips set ended_at = now(), fare = 12.5 where id = :id;
