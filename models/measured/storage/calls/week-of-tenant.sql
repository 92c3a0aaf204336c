\set tenant random_zipfian(0, 2999, 1.1)
select sum(seconds) from calls where tenant_id = :tenant and started_at >= '2026-02-04';
