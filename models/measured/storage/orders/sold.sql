\set sku random(0, 19999)
select sum(quantity) from lines where sku = :sku;
