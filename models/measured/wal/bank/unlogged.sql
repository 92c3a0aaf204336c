\set id random(1, 200000)
insert into visits (account_id) values (:id);
