\set id random(280000, 299999)
\set status random(5, 30000)
update calls set status = :status where id = :id;
