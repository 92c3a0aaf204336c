\set tag random(0, 499)
insert into letters (account_id, tags, body) values (1, array[lpad(:tag::text, 8, '0')], 'short');
