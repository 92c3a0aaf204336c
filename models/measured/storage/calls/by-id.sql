\set id random(0, 299999)
select agent from calls where id = :id;
