\set id random(0, 299999)
select * from orders o join lines l on l.order_id = o.id join customers c on c.id = o.customer_id where o.id = :id;
