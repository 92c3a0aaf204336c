\set id 300000 - random_zipfian(1, 300000, 1.05)
select * from orders where id = :id;
