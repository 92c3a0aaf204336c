\set room random(0, 1999)
\set sender random(0, 19999)
begin;
insert into messages values (gen_random_uuid(), :room, :sender, '2026-03-01 23:59:59', repeat('m', 150));
update rooms set posts = posts + 1 where id = :room;
commit;
