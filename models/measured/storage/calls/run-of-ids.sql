\set id random(0, 299000)
select sum(seconds) from calls where id between :id and :id + 500;
