\set id random(1, 4000)
update scans set checked = not checked where id = :id;
