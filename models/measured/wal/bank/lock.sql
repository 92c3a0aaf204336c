\set id random(1, 200000)
select balance from accounts where id = :id for update;
