\set id random_gaussian(0, 99999, 5)
select * from customers where id = :id;
