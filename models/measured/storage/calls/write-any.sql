\set id random(0, 299999)
update calls set seconds = seconds + 1 where id = :id;
