\set id random(1, 200000)
delete from entries where id = :id;
