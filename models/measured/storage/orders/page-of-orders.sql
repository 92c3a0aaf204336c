\set id random(0, 299000)
select sum(quantity) from orders o join lines l on l.order_id = o.id where o.id between :id and :id + 49;
