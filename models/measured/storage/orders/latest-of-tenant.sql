\set tenant random(0, 199)
select * from orders where tenant_id = :tenant order by created_at desc limit 20;
