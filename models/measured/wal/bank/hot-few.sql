\set id random(1, 3000)
update accounts set balance = balance + 1, changed_at = now() where id = :id;
