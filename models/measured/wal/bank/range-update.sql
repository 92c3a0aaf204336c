\set id random(1, 199980)
update entries set amount = amount + 1 where id between :id and :id + 19;
