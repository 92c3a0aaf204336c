\set id random(1, 200000)
\set branch random(0, 499)
update accounts set branch = :branch where id = :id;
