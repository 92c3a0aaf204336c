\set id random(1, 200000)
update accounts set balance = balance + 1 where id = :id;
