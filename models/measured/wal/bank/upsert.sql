\set id random(1, 200000)
insert into accounts values (:id, 'n' || :id, 1, 0, 'x', now()) on conflict (id) do update set balance = accounts.balance + 1;
