\set vehicle random(1, 60000)
delete from trips where vehicle_id = :vehicle;
