\set tenant random_zipfian(0, 199, 1.2)
select sum(total) from orders where tenant_id = :tenant and created_at >= '2026-04-01';
