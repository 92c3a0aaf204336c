\set id random(0, 299999)
begin;
select * from orders where id = :id for update;
update orders set total = total + 1 where id = :id;
commit;
