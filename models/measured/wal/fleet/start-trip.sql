\set vehicle random(1, 60000)
insert into trips (vehicle_id, ticket, started_at, route) values (:vehicle, gen_random_uuid(), '2026-03-05 23:59:59', repeat('r', 119));
