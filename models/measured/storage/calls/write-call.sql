\set tenant random_zipfian(0, 2999, 1.1)
\set n random(1000000, 2000000000)
\set status random(0, 4)
insert into calls (tenant_id, is_billed, session, ref, status, seconds, price, day, started_at, agent) values (:tenant, false, gen_random_uuid(), md5(:n::text), :status, 1, 12.5, '2026-02-17', '2026-02-17 23:59:59', repeat('a', 70));
