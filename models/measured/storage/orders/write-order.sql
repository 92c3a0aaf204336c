\set tenant random(0, 199)
\set customer random(0, 99999)
\set sku random(0, 19999)
insert into orders values (nextval('order_ids'), :tenant, :customer, '2026-04-30 23:59:59', 1, 'x') returning id \gset
insert into lines values (:id, :sku, 1);
