\set vehicle random(1, 60000)
\set depot random(0, 39)
update vehicles set depot = :depot where id = :vehicle;
