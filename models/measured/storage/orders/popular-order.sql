\set id permute(random_zipfian(0, 299999, 1.05), 300000)
select * from orders where id = :id;
