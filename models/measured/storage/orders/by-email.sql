\set n random(0, 99999)
select * from customers where email = md5(:n::text);
