\set vehicle random(1, 60000)
\set id random(1, 300000)
begin;
select state from vehicles where id = :vehicle for update;
update vehicles set seen_at = now() where id = :vehicle;
select fare from trips where id = :id;
insert into trips (vehicle_id, ticket, started_at, route) values (:vehicle, gen_random_uuid(), '2026-03-05 23:59:59', 'depot');
commit;
