\set id random(1, 4000)
insert into scans (vehicle_id, labels, image, checked) select vehicle_id, labels, image, false from scans where id = :id;
