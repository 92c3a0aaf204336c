\set id random(1, 199980)
insert into entries (account_id, amount) select g, 1 from generate_series(:id::bigint, :id::bigint + 19) g;
