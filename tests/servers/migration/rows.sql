insert into plans select n, 'plan' from generate_series(1, 3) n;
insert into tags select n, 'tag' from generate_series(1, 3) n;
insert into "user" select n, n || '@example.org', 'name', 1 + n % 3, n from generate_series(1, 20) n;
insert into events select n, timestamptz '2026-09-02' + n * interval '1 day', 1 + n % 20, n, 'kind'
    from generate_series(1, 100) n;
insert into billing."Invoices" select n, (array['n', 's', 'x'])[1 + n % 3], n from generate_series(1, 30) n;
insert into billing.west values (100, 'w', 1);
