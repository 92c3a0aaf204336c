\set n random(0, 199999)
select * from messages where id = md5(:n::text)::uuid;
