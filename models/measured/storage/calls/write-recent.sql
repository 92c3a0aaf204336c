\set id random(280000, 299999)
update calls set seconds = seconds + 1 where id = :id;
