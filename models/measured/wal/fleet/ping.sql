\set vehicle random(1, 60000)
update vehicles set odometer = odometer + 1.5, seen_at = now() where id = :vehicle;
