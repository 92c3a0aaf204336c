\set id random(1, 200000)
begin;
update accounts set balance = balance - 5 where id = :id;
insert into entries (account_id, amount) values (:id, 5);
commit;
