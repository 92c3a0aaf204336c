\set a random(0, 299999)
\set b random(0, 299999)
\set c random(0, 299999)
select * from orders where id in (:a, :b, :c);
