\set id random(1, 3000)
insert into letters (account_id, tags, body) select account_id, tags, body from letters where id = :id;
