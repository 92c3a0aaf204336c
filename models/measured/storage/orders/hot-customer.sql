\set id random_zipfian(0, 99999, 1.1)
select * from orders where customer_id = :id;
