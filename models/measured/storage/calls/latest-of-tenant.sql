\set tenant random(0, 2999)
select id, agent from calls where tenant_id = :tenant order by started_at desc limit 10;
